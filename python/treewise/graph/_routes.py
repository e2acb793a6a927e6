"""Euler trails and postman walks."""

from __future__ import annotations

import os
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from treewise import _native
from treewise._errors import NoSolution
from treewise._explained import Explained
from treewise._native import Explanation
from treewise.graph._graph import Graph, Source, as_graph
from treewise.graph._streets import Streets


@dataclass(frozen=True)
class Trail(Explained):
    """A route over every edge once: its nodes, and the numbers of its edges."""

    trail: list[Any]
    closed: bool
    edges: list[int]


@dataclass(frozen=True)
class Leg:
    """The steps from one turn to the next. It prints as a direction."""

    turn: str
    """start, straight, bear_left, bear_right, left, right, back or, without coordinates, onto."""
    street: str
    length: int | float
    step: int
    """Its first step, as an index into the walk's nodes and edges."""
    _sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self._sentence


class _Found:
    """A search's own answer. It does not survive pickling; the fields made from it do."""

    def __init__(self, streets: Streets | None = None, route: _native.Route | None = None) -> None:
        self._nodes, self._sources = (streets._nodes, streets._sources) if streets else ([], ())
        self._route = route

    def __reduce__(self) -> tuple[Any, ...]:
        return _Found, ()

    def route(self) -> _native.Route:
        if self._route is None:
            raise TypeError("a copied answer has only its fields, not its streets")
        return self._route

    def explain(self, timeout: float | None) -> Explanation:
        return self.route().explain(self._nodes, (timeout, None))


@dataclass(frozen=True)
class Walk(Explained):
    """A walk over every required edge."""

    walk: list[Any]
    length: int | float
    edges: list[int]
    repeated: list[tuple[Any, Any, int]]
    """The ends of each edge that is taken more often than covering it needs, and how often."""
    repeated_length: int | float
    optimal: bool
    """Whether it is proven that no walk is shorter."""
    lower_bound: int | float
    u_turns: int
    left_out: list[int]
    """With `reachable`, the numbers of the required edges that it does not cover."""
    left_out_length: int | float

    _found = _Found()

    def turns(self) -> list[Leg]:
        """Where to turn, and onto which street."""
        return [Leg(*fields) for fields in self._found.route().turns()]

    def positions(self) -> list[tuple[float, float]]:
        """Each `(longitude, latitude)` along it, or `(x, y)` on a projected map."""
        return [(x, y) for x, y in self._found.route().positions()]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as `.gpx` or `.geojson`."""
        _native.write_whole(path, self._found.route().export(path), self._found._sources)


def _explain(graph: Graph, verb: str, start: int | None, timeout: float | None) -> Explanation:
    return _native.explain_route(graph._csr, graph._nodes, verb, start, (timeout, None))


def _no_route(nodes: list[Any], sentence: str, proof: dict[str, Any]) -> NoSolution:
    def named(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [named(entry) for entry in value]
        if isinstance(value, dict):
            return value | {"node": named(value["node"])}
        return value if isinstance(value, str) else nodes[value]

    return NoSolution(sentence, {name: named(value) for name, value in proof.items()})


def euler(
    source: Source,
    start: Hashable = None,
    *,
    undirected: bool = False,
    timeout: float | None = None,
) -> Trail:
    """A trail over every edge once. Raises `NoSolution`, with the reason."""
    graph = as_graph(source, undirected)
    number = None if start is None else graph._number(start)
    fields, obstacle = _native.graph_euler(
        graph._csr, graph._nodes, number, graph._mixed, (timeout, None)
    )
    if obstacle:
        raise _no_route(graph._nodes, *obstacle)._explained_by(_explain, graph, "euler", number)
    return Trail(*fields)._explained_by(_explain, graph, "euler", number)


def postman(
    source: Source | Streets,
    start: Hashable = None,
    *,
    end: Hashable = None,
    undirected: bool = False,
    both_ways: bool = False,
    reachable: bool = False,
    weight: str | None = "weight",
    timeout: float | None = None,
) -> Walk:
    """The shortest walk over every required edge. Raises `NoSolution`, with the reason.

    It obeys the attributes `oneway` and `required`; see `Streets`. `start` and `end` are nodes or
    `(latitude, longitude)`, and `end` can be `"any"`. `both_ways` takes each two-way street in both
    directions, and `reachable` leaves out what cannot be covered.

    Where one-way and two-way edges mix, or some are optional, the search stops after a fixed amount
    of work, or at `timeout` if that is given. The walk then says whether it is `optimal`.
    """
    if not isinstance(source, Streets):
        source = Streets(source, undirected=undirected, weight=weight, timeout=timeout)
    elif undirected or weight != "weight":
        raise TypeError("pass undirected and weight to Streets(...)")
    first = None if start is None else source._number(start)
    is_anywhere = end == "any" and end not in source._nodes
    last = None if end is None or is_anywhere else source._number(end)
    route = source._native.route(first, (last, is_anywhere), both_ways, reachable, (timeout, None))
    found = _Found(source, route)
    explainer: tuple[Any, ...] = (_Found.explain, found)
    if source._graph is not None and end is None and not (both_ways or reachable):
        explainer = (_explain, source._graph, "postman", first)
    fields, obstacle = route.answer(source._nodes)
    if obstacle:
        raise _no_route(source._nodes, *obstacle)._explained_by(*explainer)
    walk = Walk(*fields)
    walk.__dict__["_found"] = found
    return walk._explained_by(*explainer)
