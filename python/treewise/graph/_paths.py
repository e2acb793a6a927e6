"""Shortest and longest paths."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from treewise import _native
from treewise._errors import InputError, NoSolution
from treewise._explained import Explained
from treewise._native import Explanation
from treewise.graph._answers import Number, cycle_error
from treewise.graph._graph import Graph, Source
from treewise.graph._packages import Nodes, for_longest_paths, for_shortest_paths, numbers

_Ends = tuple[list[int], list[int]]


@dataclass(frozen=True)
class Path(Explained):
    """A shortest path, with its weight or number of edges."""

    path: list[Any]
    length: Number


@dataclass(frozen=True, eq=False)
class Paths(Explained):
    """Every shortest path. Each loop over it makes them anew, one at a time."""

    count: int
    length: Number
    _paths: _native.PathIterator = field(repr=False)

    def __iter__(self) -> Iterator[list[Any]]:
        return self._paths.copy()


class Task(NamedTuple):
    """The earliest start and finish of a task, and how much later it can be without harm."""

    start: Number
    finish: Number
    slack: Number


@dataclass(frozen=True)
class Schedule(Explained):
    """A longest path in the order of work, its length, and every task by earliest start."""

    path: list[Any]
    length: Number
    tasks: dict[Any, Task]


def _explain_path(graph: Graph, ends: _Ends, timeout: float | None) -> Explanation:
    return _native.explain_path(graph._csr, graph._nodes, ends, (timeout, None))


def path(
    source: Source,
    start: Nodes,
    goal: Nodes,
    *,
    undirected: bool = False,
    timeout: float | None = None,
) -> Path:
    """A shortest path from any start to any goal, by weight if any. Raises `NoSolution`."""
    graph = for_shortest_paths(source, undirected)
    ends = numbers(graph, start), numbers(graph, goal)
    nodes, length = _native.graph_path(graph._csr, graph._nodes, ends, (timeout, None))
    if length is None:
        error = NoSolution(f"no path leads from {start!r} to {goal!r}", {"reachable": nodes})
        raise error._explained_by(_explain_path, graph, ends)
    return Path(nodes, length)._explained_by(_explain_path, graph, ends)


def all_paths(
    source: Source,
    start: Nodes,
    goal: Nodes,
    *,
    undirected: bool = False,
    timeout: float | None = None,
) -> Paths:
    """Every shortest `path`, lazily, with their number. Raises `NoSolution`."""
    graph = for_shortest_paths(source, undirected)
    ends = numbers(graph, start), numbers(graph, goal)
    paths, count, length = _native.graph_all_paths(graph._csr, graph._nodes, ends, (timeout, None))
    if length is None:
        path(graph, start, goal, timeout=timeout)  # Raises, with the proof.
    return Paths(int.from_bytes(count, "little"), length, paths)._explained_by(
        _explain_path, graph, ends
    )


def _durations(graph: Graph, durations: Mapping[Any, Any]) -> list[str]:
    missing = [node for node in graph._nodes if node not in durations]
    if missing:
        raise InputError(f"{missing[0]!r} has no duration")
    return [str(durations[node]) for node in graph._nodes]


def _explain_critical(graph: Graph, times: list[str] | None, timeout: float | None) -> Explanation:
    return _native.explain_critical(graph._csr, graph._nodes, times, (timeout, None))


def critical(
    source: Source, durations: Mapping[Any, Any] | None = None, *, timeout: float | None = None
) -> Schedule:
    """The longest path, and each task's earliest start and slack. Raises `CycleError`.

    Time is `durations`, or a task table's own; without any, the weights or number of edges.
    """
    graph, times = for_longest_paths(source, durations is None)
    if durations is not None:
        durations = dict(durations)
        if not durations.keys() <= set(graph._nodes):
            graph = Graph(graph, nodes=durations)
        times = _durations(graph, durations)
    nodes, *rest = _native.graph_critical(graph._csr, graph._nodes, times, (timeout, None))
    if not rest:
        raise cycle_error(nodes)._explained_by(_explain_critical, graph, times)
    found = Schedule(nodes, rest[0], {task: Task(*fields) for task, fields in rest[1]})
    return found._explained_by(_explain_critical, graph, times)
