"""The questions that a graph can be asked."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from typing import Any

from treewise import _native
from treewise._errors import CycleError, InputError, NoSolution
from treewise._native import Explanation
from treewise.graph._answers import Cut, Cycles, Groups, Order, Path, Tangle, Visits
from treewise.graph._graph import Graph, Source, as_graph

_SHOWN_NODES = 20


def _explain(
    graph: Graph, verb: str, given: list[int] | bytes | None, timeout: float | None
) -> Explanation:
    numbers, baseline = (None, given) if isinstance(given, bytes) else (given, None)
    return graph._compact.explain(graph._nodes, verb, numbers, baseline, (timeout, None))


def _begin(source: Source, start: Hashable, undirected: bool, weight: str | None = None) -> Any:
    """The graph, the number of the start, and that number as `_explain` takes it."""
    graph = as_graph(source, undirected, weight)
    number = None if start is None else graph._number(start)
    return graph, number, None if number is None else [number]


def _cycle_error(cycle: list[Any]) -> CycleError:
    shown = [repr(node) for node in cycle[:_SHOWN_NODES]] + ["..."] * (len(cycle) > _SHOWN_NODES)
    return CycleError(f"there is a cycle: {' -> '.join([*shown, shown[0]])}", {"cycle": cycle})


def order(source: Source, *, key: Callable[[Any], Any] | None = None) -> Order:
    """A topological order. With `key`, always the ready node with the smallest key comes next.

    Raises `CycleError`, which carries a shortest cycle.
    """
    graph, ranks = as_graph(source), None
    if key is not None:
        keys = [key(node) for node in graph._nodes]
        ranks = [0] * len(keys)
        for rank, node in enumerate(sorted(range(len(keys)), key=keys.__getitem__)):
            ranks[node] = rank
    found, nodes = graph._compact.order(graph._nodes, ranks)
    if not found:
        raise _cycle_error(nodes)._explained_by(_explain, graph, "order", ranks)
    return Order(nodes)._explained_by(_explain, graph, "order", ranks)


def layers(source: Source) -> Groups:
    """What can run side by side: each node in its earliest layer. Raises `CycleError`."""
    graph = as_graph(source)
    found, nodes = graph._compact.layers(graph._nodes)
    if not found:
        raise _cycle_error(nodes)._explained_by(_explain, graph, "layers", None)
    return Groups(nodes)._explained_by(_explain, graph, "layers", None)


def components(source: Source, *, undirected: bool = False) -> list[list[Any]]:
    """The strong components, in an order that respects every edge between two of them."""
    graph = as_graph(source, undirected)
    return graph._compact.components(graph._nodes)


def _check_names(graph: Graph) -> None:
    if len({str(node) for node in graph._nodes}) < len(graph._nodes):
        raise InputError("a baseline names nodes by str(node), and two nodes have the same one")


def cycles(
    source: Source,
    *,
    baseline: str | os.PathLike[str] | None = None,
    undirected: bool = False,
    timeout: float | None = None,
) -> Cycles:
    """Each tangle with its shortest cycle. With a `baseline` file, only those with a new cycle."""
    graph, known = as_graph(source, undirected), None
    if baseline is not None:
        _check_names(graph)
        with open(baseline, "rb") as file:
            known = file.read()
    tangles = graph._compact.cycles(graph._nodes, known, (timeout, None))
    return Cycles(Tangle(*fields) for fields in tangles)._explained_by(
        _explain, graph, "cycles", known
    )


def save_baseline(source: Source, path: str | os.PathLike[str]) -> None:
    """Writes the baseline that accepts today's cycles, in the command's format."""
    graph = as_graph(source)
    _check_names(graph)
    _native.write_whole(path, graph._compact.baseline(graph._nodes))


def cut(source: Source, *, undirected: bool = False, timeout: float | None = None) -> Cut:
    """The cheapest edges to remove to end all cycles. Past the budget, a good cut, not proven."""
    graph = as_graph(source, undirected, "weight")
    found = Cut(*graph._compact.cut(graph._nodes, (timeout, None)))
    return found._explained_by(_explain, graph, "cut", None)


def dfs(source: Source, start: Hashable = None, *, undirected: bool = False) -> Visits:
    """Depth-first search from `start`, or over everything."""
    graph, number, given = _begin(source, start, undirected)
    return Visits(*graph._compact.dfs(graph._nodes, number))._explained_by(
        _explain, graph, "dfs", given
    )


def events(
    source: Source, start: Hashable = None, *, undirected: bool = False
) -> list[tuple[Any, ...]]:
    """The steps of `dfs`: `("discover", node)`, `("finish", node)`, and `(kind, a, b)` for each
    edge, where the kind is `"tree"`, `"back"`, `"forward"` or `"cross"`."""
    graph, number, _ = _begin(source, start, undirected)
    steps: list[tuple[Any, ...]] = graph._compact.events(graph._nodes, number)
    return steps


def bfs(source: Source, start: Hashable = None, *, undirected: bool = False) -> Groups:
    """The levels of a breadth-first search from `start`, or from every root."""
    graph, number, given = _begin(source, start, undirected)
    return Groups(graph._compact.bfs(graph._nodes, number))._explained_by(
        _explain, graph, "bfs", given
    )


def path(source: Source, start: Hashable, goal: Hashable, *, undirected: bool = False) -> Path:
    """A shortest path, by weight where there are weights. Raises `NoSolution`."""
    graph = as_graph(source, undirected, "weight")
    ends = [graph._number(start), graph._number(goal)]
    nodes, length = graph._compact.path(graph._nodes, *ends)
    if length is None:
        error = NoSolution(f"no path leads from {start!r} to {goal!r}", {"reachable": nodes})
        raise error._explained_by(_explain, graph, "path", ends)
    return Path(nodes, length)._explained_by(_explain, graph, "path", ends)


def tsort(pairs: bytes) -> tuple[list[bytes], list[list[bytes]]]:
    """The names in the order that `tsort` prints them, and the loops that it reports."""
    return _native.tsort(pairs)
