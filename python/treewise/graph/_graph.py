"""The one graph type."""

from __future__ import annotations

import itertools
import os
from collections.abc import Hashable, Iterable
from typing import Any, Literal

from treewise import _native
from treewise._errors import InputError
from treewise.graph._built import Built, Wanted, of_file, rebuilt
from treewise.graph._convert import convert
from treewise.graph._edges import of_edges
from treewise.graph._matrices import of_matrix

Source = Any
"""Edges, a mapping, a table, a matrix, another library's graph, a path, or a `Graph`."""


class Graph:
    """A graph converted once. `nodes` adds nodes, such as those without edges.

    Weights come from the usual attribute or column, such as `weight` or `length`. `weight` names
    another, and `None` ignores weights from any source.
    """

    _csr: _native.Graph
    _nodes: list[Any]
    _sources: tuple[str, ...] = ()
    """The files that it was read from, which no output may replace."""
    _mixed = False
    """Whether its file had both one-way and two-way edges."""
    _durations: dict[Any, str] | str | None = None
    """Those of a task table, or why it does not give them all."""
    _lookups = 0
    _numbers: dict[Any, int] | None = None

    def __init__(
        self,
        source: Source,
        *,
        nodes: Iterable[Hashable] = (),
        undirected: bool = False,
        weight: str | None = "weight",
    ) -> None:
        self._take(_build(source, Wanted(nodes, undirected, weight)))

    @classmethod
    def from_edges(
        cls, edges: Iterable[Any], *, nodes: Iterable[Hashable] = (), undirected: bool = False
    ) -> Graph:
        """From `(source, target)` or `(source, target, weight)`, even if they form a square."""
        return cls._built(of_edges(edges, Wanted(nodes, undirected, "weight")))

    @classmethod
    def from_matrix(
        cls, matrix: Any, *, labels: Iterable[Hashable] | None = None, undirected: bool = False
    ) -> Graph:
        """From an adjacency matrix, whose nodes are `labels` or numbered from 0.

        `matrix[a][b]` weighs the edge from `a` to `b`. 0 means no edge, unless infinity does.
        """
        return cls._built(of_matrix(matrix, labels, Wanted((), undirected, "weight")))

    @classmethod
    def _of(cls, native: _native.Graph, nodes: list[Any]) -> Graph:
        return cls._built(Built(native, nodes))

    @classmethod
    def _built(cls, built: Built) -> Graph:
        graph = cls.__new__(cls)
        graph._take(built)
        return graph

    def _take(self, built: Built) -> None:
        self._csr, self._nodes, self._sources, self._mixed, self._durations = built

    def _like(self, native: _native.Graph, nodes: list[Any]) -> Built:
        """Another graph that comes from the same file."""
        return Built(native, nodes, self._sources, self._mixed, self._durations)

    @property
    def nodes(self) -> list[Any]:
        """The nodes, in order of first mention."""
        return list(self._nodes)

    @property
    def edges(self) -> list[tuple[Any, Any]]:
        """The edges as given. An answer's edge numbers point into this."""
        return self._csr.edges(self._nodes)

    def reversed(self) -> Graph:
        """The same graph with every arrow turned."""
        return Graph._built(self._like(self._csr.reversed(), self._nodes))

    def _number(self, node: Hashable) -> int:
        try:
            if self._numbers is None:
                # The start and goal of one question are found sooner than an index is built.
                self._lookups += 1
                if self._lookups <= 2:
                    return self._nodes.index(node)
                self._numbers = dict(zip(self._nodes, itertools.count()))
            return self._numbers[node]
        except (KeyError, TypeError, ValueError):
            facts = ("not_found", None, None, None)
            raise InputError(f"the graph has no node {node!r}", facts) from None

    def _weighted_edges(self) -> Iterable[tuple[Any, ...]]:
        return Built(self._csr, self._nodes).weighted_edges()

    def __getstate__(self) -> tuple[Any, ...]:
        undirected, depends, _ = self._csr.shape()
        parts = self._weighted_edges(), self._nodes, False, depends, undirected, True
        return *parts, self._sources, self._mixed, self._durations

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._take(Built(*_native.Graph.build(*state[:6]), *state[6:]))

    def __repr__(self) -> str:
        undirected, _, edges = self._csr.shape()
        kind = "undirected" if undirected else "directed"
        return f"<Graph, {kind}, {len(self._nodes)} nodes, {edges} edges>"


def _build(source: Source, wanted: Wanted) -> Built:
    if isinstance(source, Graph):
        return rebuilt(source._like(source._csr, source._nodes), wanted)
    return convert(source, wanted)


def as_graph(source: Source, undirected: bool = False, weight: str | None = None) -> Graph:
    if isinstance(source, Graph) and not (undirected and not source._csr.shape()[0]):
        return source
    return Graph._built(_build(source, Wanted((), undirected, weight)))


def timed(source: Source) -> tuple[Graph, list[str] | None]:
    """The graph with its weights and, if it is a table of tasks, the exact duration of each."""
    wanted = Wanted((), False, "weight", durations=True)
    graph = source if isinstance(source, Graph) else Graph._built(_build(source, wanted))
    if isinstance(graph._durations, str):
        raise InputError(graph._durations)
    if graph._durations is None:
        return graph, None
    try:
        return graph, [graph._durations[node] for node in graph._nodes]
    except KeyError as missing:
        raise InputError(f"the task {missing} has no duration") from None


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    skip: int = 0,
    undirected: bool = False,
    drop: Iterable[str] = (),
    columns: tuple[str, str] | list[str] | None = None,
    weighted: bool = True,
    weight: str | None = None,
    names: Literal["auto", "id", "label"] = "auto",
    dev: bool = False,
    timeout: float | None = None,
) -> Graph:
    """Reads any format of `treewise graph`. The arguments are that command's options."""
    options = {
        "format": format,
        "skip": skip,
        "undirected": undirected,
        "drop": [drop] if isinstance(drop, str) else list(drop),
        "columns": columns,
        "weighted": weighted,
        "weight": weight,
        "names": names,
        "dev": dev,
    }
    return Graph._built(of_file(os.fsdecode(path), options, timeout))
