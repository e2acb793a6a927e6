"""Choosing nodes by name, and merging them into packages."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable
from typing import Any

from treewise import _native
from treewise._errors import InputError
from treewise.graph._graph import Graph, Source, as_graph, timed

Nodes = Hashable | list[Any] | set[Any]
"""A node, a glob, or a list or set of them."""


class Packages(Graph):
    """What `group` returns: a graph whose edges stand for those between two packages."""

    _members: Graph
    _depth: int
    _grouping: _native.Grouping

    def behind(self, source: str, target: str) -> list[tuple[Any, Any]]:
        """The original edges from one package to another."""
        ends = [self._number(source), self._number(target)]
        return self._grouping.behind(self._members._csr, self._members._nodes, ends)

    def __reduce__(self) -> tuple[Any, ...]:
        return group, (self._members, self._depth)


def _merged(members: Graph, depth: int, merge: str) -> Packages:
    native, names, grouping = _native.graph_group(
        members._csr, members._nodes, max(depth, 0), merge
    )
    packages = Packages.__new__(Packages)
    packages._take(members._like(native, names))
    packages._members, packages._depth, packages._grouping = members, depth, grouping
    return packages


def group(source: Source, depth: int, *, undirected: bool = False) -> Packages:
    """Merges nodes by the first `depth` parts of their names, which end at `.`, `/` or `::`.

    An edge costs as much to cut as all those `behind` it.
    """
    return _merged(as_graph(source, undirected, "weight"), depth, "sum")


def for_shortest_paths(source: Source, undirected: bool) -> Graph:
    """The weighted graph. A path takes only the lightest of the edges between two packages."""
    if isinstance(source, Packages):
        return _merged(as_graph(source._members, undirected, "weight"), source._depth, "lightest")
    return as_graph(source, undirected, "weight")


def for_longest_paths(source: Source, own_durations: bool) -> tuple[Graph, list[str] | None]:
    """The weighted graph, and its `own_durations` if any. A package takes the sum of its tasks'."""
    if not isinstance(source, Packages):
        graph, times = timed(source) if own_durations else (as_graph(source, False, "weight"), None)
        # The weights of a task table are its durations again, and no lags.
        return graph if graph._durations is None else Graph(graph, weight=None), times
    members, durations = for_longest_paths(source._members, own_durations)
    packages = _merged(members, source._depth, "heaviest")
    return packages, durations and packages._grouping.durations(durations)


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def subgraph(
    source: Source,
    only: str | Iterable[str] = (),
    *,
    exclude: str | Iterable[str] = (),
    undirected: bool = False,
) -> Graph:
    """The nodes that `only` covers, or all, but for those that `exclude` covers.

    A name or glob covers itself and what lies under it.
    """
    whole = as_graph(source, undirected, "weight")
    if isinstance(whole, Packages):
        raise InputError("take the subgraph first, and group that")
    kept = _native.graph_filter(whole._csr, whole._nodes, _listed(only), _listed(exclude))
    return Graph._built(whole._like(*kept))


def nodes_of_files(source: Source, files: str | Iterable[str | os.PathLike[str]]) -> list[Any]:
    """The nodes that changed `files` stand for: paths, or what `git diff --name-only` printed.

    Files that the graph lacks are left out, but it is an error if all are.
    """
    graph = as_graph(source)
    if not isinstance(files, str):
        files = "\n".join(os.fspath(file).replace(os.sep, "/") for file in files)
    if not isinstance(graph, Packages):
        return _native.graph_files(graph._nodes, files)
    changed = nodes_of_files(graph._members, files)
    return group(Graph([], nodes=changed), graph._depth).nodes


def numbers(graph: Graph, nodes: Nodes) -> list[int]:
    """The numbers of `nodes`. A string that is no node is a glob."""
    found = []
    for node in nodes if isinstance(nodes, list | set) else [nodes]:
        try:
            found.append(graph._number(node))
        except InputError:
            is_text = isinstance(node, str) and all(isinstance(name, str) for name in graph._nodes)
            if not is_text:
                raise
            found += _native.graph_select(graph._nodes, str(node))
    # The order of a set differs between runs.
    return sorted(found) if isinstance(nodes, set) else found
