"""Orders, searches, reductions and cuts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from treewise import _native
from treewise._explained import Explained
from treewise._native import Explanation
from treewise.graph._answers import Cut, Groups, Order, Visits, cycle_error
from treewise.graph._graph import Graph, Source, as_graph
from treewise.graph._packages import Nodes, Packages, numbers


def _explain(
    graph: Graph, verb: str, given: list[int] | None, timeout: float | None
) -> Explanation:
    return graph._csr.explain(graph._nodes, verb, given, (timeout, None))


def _begin(source: Source, start: Nodes, undirected: bool) -> tuple[Graph, list[int] | None]:
    """The graph, and the numbers of the starts."""
    graph = as_graph(source, undirected)
    return graph, None if start is None else numbers(graph, start)


def order(
    source: Source, *, key: Callable[[Any], Any] | None = None, timeout: float | None = None
) -> Order:
    """A topological order. With `key`, always the ready node with the smallest key comes next.

    Raises `CycleError`, which carries a shortest cycle.
    """
    graph, ranks = as_graph(source), None
    if key is not None:
        keys = [key(node) for node in graph._nodes]
        ranks = [0] * len(keys)
        for rank, node in enumerate(sorted(range(len(keys)), key=keys.__getitem__)):
            ranks[node] = rank
    found, nodes = graph._csr.order(graph._nodes, ranks, (timeout, None))
    if not found:
        raise cycle_error(nodes)._explained_by(_explain, graph, "order", ranks)
    return Order(nodes)._explained_by(_explain, graph, "order", ranks)


def layers(source: Source, *, timeout: float | None = None) -> Groups:
    """What can run side by side: each node in its earliest layer. Raises `CycleError`."""
    graph = as_graph(source)
    found, nodes = graph._csr.layers(graph._nodes, (timeout, None))
    if not found:
        raise cycle_error(nodes)._explained_by(_explain, graph, "layers", None)
    return Groups(nodes)._explained_by(_explain, graph, "layers", None)


def components(source: Source, *, undirected: bool = False) -> list[list[Any]]:
    """The strong components, in an order that respects every edge between two of them."""
    graph = as_graph(source, undirected)
    return graph._csr.components(graph._nodes)


@dataclass(frozen=True)
class Reduction(Explained):
    """The edges that suffice for every node to reach all that it reached."""

    edges: list[tuple[Any, Any]]
    minimal: bool
    """Whether it is proven that each is needed. Only a huge tangle can leave that open."""
    edge_numbers: list[int]
    _graph: Graph = field(repr=False, compare=False)

    def dot(self) -> str:
        """Every node and these edges, as Graphviz input."""
        return self._graph._csr.reduction_dot(self._graph._nodes)


def reduce(source: Source, *, timeout: float | None = None) -> Reduction:
    """The transitive reduction: only the edges that no other path implies."""
    graph = as_graph(source)
    edges, minimal, kept = graph._csr.reduce(graph._nodes, (timeout, None))
    return Reduction(edges, minimal, kept, graph)._explained_by(_explain, graph, "reduce", None)


def cut(source: Source, *, undirected: bool = False, timeout: float | None = None) -> Cut:
    """The cheapest edges to remove to end all cycles. Past the budget, a good cut, not proven."""
    graph = as_graph(source, undirected, "weight")
    found = Cut(*graph._csr.cut(graph._nodes, (timeout, None)))
    verb = "package_cut" if isinstance(graph, Packages) else "cut"
    return found._explained_by(_explain, graph, verb, None)


def dfs(source: Source, start: Nodes = None, *, undirected: bool = False) -> Visits:
    """Depth-first search from each `start`, or over everything."""
    graph, starts = _begin(source, start, undirected)
    return Visits(*graph._csr.dfs(graph._nodes, starts))._explained_by(
        _explain, graph, "dfs", starts
    )


def events(
    source: Source, start: Nodes = None, *, undirected: bool = False
) -> list[tuple[Any, ...]]:
    """The steps of `dfs`: `("discover", node)`, `("finish", node)`, and `(kind, a, b)` for each
    edge, where the kind is `"tree"`, `"back"`, `"forward"` or `"cross"`."""
    graph, starts = _begin(source, start, undirected)
    steps: list[tuple[Any, ...]] = graph._csr.events(graph._nodes, starts)
    return steps


def bfs(source: Source, start: Nodes = None, *, undirected: bool = False) -> Groups:
    """The levels of a breadth-first search from each `start`, or from every root."""
    graph, starts = _begin(source, start, undirected)
    return Groups(graph._csr.bfs(graph._nodes, starts))._explained_by(
        _explain, graph, "bfs", starts
    )


def tsort(pairs: bytes) -> tuple[list[bytes], list[list[bytes]]]:
    """The names in the order that `tsort` prints them, and the loops that it reports."""
    return _native.tsort(pairs)
