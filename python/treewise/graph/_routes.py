"""Euler trails and postman walks."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from treewise import _native
from treewise._errors import NoSolution
from treewise._explained import Explained
from treewise._native import Explanation
from treewise.graph._graph import Graph, Source, as_graph


@dataclass(frozen=True)
class Trail(Explained):
    """A route over every edge once: its nodes, and the numbers of its edges."""

    trail: list[Any]
    closed: bool
    edges: list[int]


@dataclass(frozen=True)
class Walk(Explained):
    """A shortest closed walk over every edge."""

    walk: list[Any]
    length: int | float
    edges: list[int]
    repeated: list[tuple[Any, Any, int]]
    """The ends of each edge that is taken more than once, and how often."""
    repeated_length: int | float


def _explain(graph: Graph, verb: str, start: int | None, timeout: float | None) -> Explanation:
    return _native.explain_route(graph._compact, graph._nodes, verb, start, (timeout, None))


def _no_route(graph: Graph, sentence: str, proof: dict[str, Any]) -> NoSolution:
    def named(value: Any) -> Any:
        if isinstance(value, list):
            return [named(entry) for entry in value]
        if isinstance(value, dict):
            return value | {"node": named(value["node"])}
        return value if isinstance(value, str) else graph._nodes[value]

    return NoSolution(sentence, {field: named(value) for field, value in proof.items()})


def euler(source: Source, start: Hashable = None, *, undirected: bool = False) -> Trail:
    """A trail over every edge once. Raises `NoSolution`, with the reason."""
    graph = as_graph(source, undirected)
    number = None if start is None else graph._number(start)
    fields, obstacle = _native.graph_euler(graph._compact, graph._nodes, number)
    if obstacle:
        raise _no_route(graph, *obstacle)._explained_by(_explain, graph, "euler", number)
    return Trail(*fields)._explained_by(_explain, graph, "euler", number)


def postman(
    source: Source,
    start: Hashable = None,
    *,
    undirected: bool = False,
    timeout: float | None = None,
) -> Walk:
    """The shortest closed walk over every edge. Raises `NoSolution`, with the reason."""
    graph = as_graph(source, undirected, "weight")
    number = None if start is None else graph._number(start)
    fields, obstacle = _native.graph_postman(graph._compact, graph._nodes, number, (timeout, None))
    if obstacle:
        raise _no_route(graph, *obstacle)._explained_by(_explain, graph, "postman", number)
    return Walk(*fields)._explained_by(_explain, graph, "postman", number)
