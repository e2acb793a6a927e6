"""Shortest paths and backtracking over your own callables, whose exceptions pass through.

`successors(state)` gives the next states, which must be hashable. Where costs count, it gives
`(state, cost)` pairs or a dict of costs by state; an infinite cost is no move. With `labelled=True`
each starts with a name for the move: `(move, state)` or `(move, state, cost)`. A search without a
path raises `NoSolution`; one out of budget, `GaveUp`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import (
    Any,
    Generic,
    Literal,
    NamedTuple,
    SupportsFloat,
    TypedDict,
    TypeVar,
    Unpack,
    overload,
)

from treewise import _native
from treewise._errors import LimitError, NoSolution
from treewise._explained import Explained
from treewise._native import Explanation

__all__ = [
    "Budget",
    "Path",
    "a_star",
    "backtrack",
    "bidirectional",
    "breadth_first",
    "dijkstra",
    "distances",
    "ida_star",
]

S = TypeVar("S", bound=Hashable)
State = TypeVar("State")
Choice = TypeVar("Choice")
Successors = Callable[[S], Iterable[S]]
Labelled = Callable[[S], Iterable[tuple[object, S]]]
Weighted = Callable[[S], Iterable[tuple[S, SupportsFloat]] | dict[S, Any]]
LabelledWeighted = Callable[[S], Iterable[tuple[object, S, SupportsFloat]]]
_Any = Callable[[S], Iterable[Any]]


class Budget(TypedDict, total=False):
    """The limits of a path search. A node is one expanded state."""

    timeout: float | None
    max_nodes: int | None


@dataclass(frozen=True)
class Path(Explained, Generic[S]):
    """A way from the start to a goal, and the work that finding it took.

    `explain()` runs the search again, and shows its frontier at each step.
    """

    states: list[S]
    moves: list[Any] | None
    """The names of the moves, if `labelled`."""
    cost: Any
    expanded: int
    stored: int

    def _repr_svg_(self) -> None:
        """A notebook must not run the caller's code again unasked."""


class _Problem(NamedTuple):
    algorithm: str
    start: object
    successors: object
    labelled: bool
    is_goal: object = bool
    heuristic: object = None
    backward: tuple[object, object] | None = None

    @property
    def weighted(self) -> bool:
        return self.algorithm not in ("breadth_first", "distances")

    def run(
        self, explains: bool, /, timeout: float | None = None, max_nodes: int | None = None
    ) -> Any:
        callables = {**self._asdict(), "weighted": self.weighted}
        return _native.search(
            self.algorithm, self.start, callables, self.backward, timeout, max_nodes, explains
        )

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """An answer is pickled without its callables, which mostly cannot be."""
        return type(None), ()


def _explain(problem: _Problem | None, timeout: float | None) -> Explanation:
    if problem is None:
        raise TypeError("a copy of an answer has no steps to show")
    explanation: Explanation = problem.run(True, timeout)
    return explanation


def _path(problem: _Problem, **budget: Unpack[Budget]) -> Path[Any]:
    statistics, found = problem.run(False, **budget)
    if found is None:
        no_path = NoSolution("no goal can be reached from the start", statistics)
        raise no_path._explained_by(_explain, problem)
    states, steps = found
    cost: Any = len(steps)
    if problem.weighted:
        # NumPy's scalars would wrap or round in their own width.
        cost = sum(amount.item() if hasattr(amount, "item") else amount for _, amount in steps)
    if isinstance(cost, int) and cost >= 2**53:
        raise LimitError("costs are compared as floats, so whole ones must stay below 2**53")
    moves = [label for label, _ in steps] if problem.labelled else None
    path = Path(states, moves, cost, statistics["expanded"], statistics["stored"])
    return path._explained_by(_explain, problem)


@overload
def breadth_first(
    start: S,
    successors: Successors[S],
    is_goal: Callable[[S], object],
    *,
    labelled: Literal[False] = False,
    **budget: Unpack[Budget],
) -> Path[S]: ...
@overload
def breadth_first(
    start: S,
    successors: Labelled[S],
    is_goal: Callable[[S], object],
    *,
    labelled: Literal[True],
    **budget: Unpack[Budget],
) -> Path[S]: ...
def breadth_first(
    start: S,
    successors: _Any[S],
    is_goal: Callable[[S], object],
    *,
    labelled: bool = False,
    **budget: Unpack[Budget],
) -> Path[S]:
    """A path with the fewest moves."""
    return _path(_Problem("breadth_first", start, successors, labelled, is_goal), **budget)


@overload
def bidirectional(
    start: S,
    goal: S,
    successors: Successors[S],
    predecessors: Successors[S],
    *,
    labelled: Literal[False] = False,
    **budget: Unpack[Budget],
) -> Path[S]: ...
@overload
def bidirectional(
    start: S,
    goal: S,
    successors: Labelled[S],
    predecessors: Labelled[S],
    *,
    labelled: Literal[True],
    **budget: Unpack[Budget],
) -> Path[S]: ...
def bidirectional(
    start: S,
    goal: S,
    successors: _Any[S],
    predecessors: _Any[S],
    *,
    labelled: bool = False,
    **budget: Unpack[Budget],
) -> Path[S]:
    """A path with the fewest moves, searched from both ends.

    Where every move can be undone, pass `successors` twice.
    """
    return _path(
        _Problem("breadth_first", start, successors, labelled, backward=(goal, predecessors)),
        **budget,
    )


@overload
def distances(
    start: S,
    successors: Successors[S],
    *,
    labelled: Literal[False] = False,
    **budget: Unpack[Budget],
) -> dict[S, int]: ...
@overload
def distances(
    start: S, successors: Labelled[S], *, labelled: Literal[True], **budget: Unpack[Budget]
) -> dict[S, int]: ...
def distances(
    start: S, successors: _Any[S], *, labelled: bool = False, **budget: Unpack[Budget]
) -> dict[S, int]:
    """Every reachable state with its distance in moves, nearest first."""
    found: dict[S, int] = _Problem("distances", start, successors, labelled).run(False, **budget)
    return found


@overload
def dijkstra(
    start: S,
    successors: Weighted[S],
    is_goal: Callable[[S], object],
    *,
    labelled: Literal[False] = False,
    **budget: Unpack[Budget],
) -> Path[S]: ...
@overload
def dijkstra(
    start: S,
    successors: LabelledWeighted[S],
    is_goal: Callable[[S], object],
    *,
    labelled: Literal[True],
    **budget: Unpack[Budget],
) -> Path[S]: ...
def dijkstra(
    start: S,
    successors: _Any[S],
    is_goal: Callable[[S], object],
    *,
    labelled: bool = False,
    **budget: Unpack[Budget],
) -> Path[S]:
    """A cheapest path."""
    return _path(_Problem("dijkstra", start, successors, labelled, is_goal), **budget)


@overload
def a_star(
    start: S,
    successors: Weighted[S],
    is_goal: Callable[[S], object],
    heuristic: Callable[[S], SupportsFloat],
    *,
    labelled: Literal[False] = False,
    **budget: Unpack[Budget],
) -> Path[S]: ...
@overload
def a_star(
    start: S,
    successors: LabelledWeighted[S],
    is_goal: Callable[[S], object],
    heuristic: Callable[[S], SupportsFloat],
    *,
    labelled: Literal[True],
    **budget: Unpack[Budget],
) -> Path[S]: ...
def a_star(
    start: S,
    successors: _Any[S],
    is_goal: Callable[[S], object],
    heuristic: Callable[[S], SupportsFloat],
    *,
    labelled: bool = False,
    **budget: Unpack[Budget],
) -> Path[S]:
    """A cheapest path, provided that `heuristic` never overestimates the cost to a goal."""
    return _path(_Problem("a_star", start, successors, labelled, is_goal, heuristic), **budget)


@overload
def ida_star(
    start: S,
    successors: Weighted[S],
    is_goal: Callable[[S], object],
    heuristic: Callable[[S], SupportsFloat],
    *,
    labelled: Literal[False] = False,
    **budget: Unpack[Budget],
) -> Path[S]: ...
@overload
def ida_star(
    start: S,
    successors: LabelledWeighted[S],
    is_goal: Callable[[S], object],
    heuristic: Callable[[S], SupportsFloat],
    *,
    labelled: Literal[True],
    **budget: Unpack[Budget],
) -> Path[S]: ...
def ida_star(
    start: S,
    successors: _Any[S],
    is_goal: Callable[[S], object],
    heuristic: Callable[[S], SupportsFloat],
    *,
    labelled: bool = False,
    **budget: Unpack[Budget],
) -> Path[S]:
    """As `a_star`, remembering only the current path."""
    return _path(_Problem("ida_star", start, successors, labelled, is_goal, heuristic), **budget)


def backtrack(
    state: State,
    choices: Callable[[State], Iterable[Choice]],
    apply: Callable[[State, Choice], object],
    undo: Callable[[State, Choice], object],
    is_solution: Callable[[State], object],
    *,
    extend_solutions: bool = False,
    shard: tuple[int, int] = (1, 1),
    timeout: float | None = None,
    max_nodes: int | None = None,
) -> _native.Backtrack[Choice]:
    """The choices that make each solution, lazily and depth-first.

    `apply` and `undo` change `state` in place; it is the solution while that is being yielded.
    To prune, leave a choice out. A solution is a leaf, unless `extend_solutions` is true.
    `shard=(i, n)` searches part `i` of `n`, from 1. The iterator's `explain()` shows the tree.
    """
    callables = (state, choices, apply, undo, is_solution)
    return _native.Backtrack(callables, shard, extend_solutions, timeout, max_nodes)
