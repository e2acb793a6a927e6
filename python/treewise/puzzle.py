"""Sliding puzzles of any shape and goal.

A board is text such as `"264137058"`, a flat list of tiles, or a list of rows. The blank is 0.
The default goal is 1, 2, ... with the blank last. `size` is `(rows, columns)` or `"3x4"`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from treewise import _native
from treewise._errors import Error, GaveUp, InputError, LimitError, NoSolution
from treewise._explained import Explained
from treewise._native import Explanation

__all__ = ["Replay", "Solution", "count_by_distance", "replay", "scramble", "solve", "solve_all"]

Board = str | Iterable[int] | Iterable[Iterable[int]]
Size = tuple[int, int] | str
Method = Literal["auto", "optimal", "quick", "breadth-first", "breadth-first-dense"]
_Written = tuple[str, str | None, str | None]
_Outcome = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Solution(Explained):
    """Moves that lead to the goal: `U`, `D`, `L` or `R` for the way the blank goes."""

    length: int
    moves: str
    optimal: bool
    """Whether it is proven that no solution is shorter."""
    lower_bound: int


class Replay(NamedTuple):
    """What some moves did."""

    solved: bool
    tiles: list[int]
    """The tile that each move slid."""
    board: list[list[int]]


def _text(board: Any) -> str:
    if isinstance(board, str):
        return board
    if isinstance(board, Mapping | Set | bytes):
        raise TypeError(f"a board is text, tiles in order, or rows, not {type(board).__name__}")
    # Iterating over a data frame would give the names of its columns.
    cells = board.__array__().tolist() if hasattr(board, "__array__") else list(board)
    if cells and hasattr(cells[0], "__iter__") and not isinstance(cells[0], str):
        return "[{}]".format("".join(f"[{' '.join(map(str, row))}]" for row in cells))
    return " ".join(map(str, cells))


def _target(goal: Board | None, size: Size | None) -> tuple[str | None, str | None]:
    if size is not None and not isinstance(size, str):
        size = "x".join(map(str, size))
    return None if goal is None else _text(goal), size


def _explain(written: _Written, method: Method, timeout: float | None) -> Explanation:
    return _native.Puzzle(*written).explain(method, (timeout, None))


def _outcomes(
    written: list[_Written], method: Method, timeout: float | None, threads: int | None
) -> list[_Outcome]:
    """A plain function, so that an executor can send it to another process."""
    return _native.solve_puzzles(written, method, (timeout, threads))


def _answer(outcome: _Outcome, written: _Written, method: Method) -> Solution | Error:
    sentence, fields = outcome[0], dict(outcome[1])
    match fields.pop("outcome"):
        case "solved":
            return Solution(**fields)._explained_by(_explain, written, method)
        case "unsolvable":
            return NoSolution(sentence, fields)._explained_by(_explain, written, method)
        case "gave_up":
            gave_up = GaveUp(sentence)
            gave_up.lower_bound = fields["lower_bound"]
            return gave_up
        case "limit":
            return LimitError(sentence)
        case _:
            return InputError(sentence, (fields["kind"], None, None, None))


def solve(
    start: Board,
    goal: Board | None = None,
    *,
    size: Size | None = None,
    method: Method = "auto",
    timeout: float | None = None,
    threads: int | None = None,
) -> Solution:
    """A solution: by default a proven shortest one up to 4x4, and a quick one beyond.

    Raises `NoSolution`, with the parity that proves it, or `GaveUp`, with a lower bound.
    """
    [answer] = solve_all([start], goal, size=size, method=method, timeout=timeout, threads=threads)
    if isinstance(answer, Error):
        raise answer
    return answer


def solve_all(
    starts: Iterable[Board],
    goal: Board | None = None,
    *,
    size: Size | None = None,
    method: Method = "auto",
    timeout: float | None = None,
    threads: int | None = None,
) -> list[Solution | Error]:
    """For each start, its solution or the exception that `solve` would raise. Uses all cores."""
    target = _target(goal, size)
    written = [(_text(start), *target) for start in starts]
    outcomes = _outcomes(written, method, timeout, threads)
    return [_answer(*pair, method) for pair in zip(outcomes, written, strict=True)]


def replay(
    start: Board, moves: str, goal: Board | None = None, *, size: Size | None = None
) -> Replay:
    """Plays `moves` from `start`. A move that cannot be made raises `InputError`."""
    return Replay(*_native.Puzzle(_text(start), *_target(goal, size)).replay(moves))


def scramble(
    size: Size | None = None, *, goal: Board | None = None, seed: int | None = None
) -> list[list[int]]:
    """A board drawn uniformly from those that can reach the goal."""
    return _native.Puzzle.at_goal(*_target(goal, size)).scramble(seed)


def count_by_distance(
    size: Size | None = None, *, goal: Board | None = None, timeout: float | None = None
) -> list[int]:
    """How many boards are 0, 1, 2, ... moves from the goal, for up to 12 cells."""
    return _native.Puzzle.at_goal(*_target(goal, size)).distances((timeout, None))
