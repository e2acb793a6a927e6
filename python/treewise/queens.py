"""N-Queens. A solution gives each row's column, from 1; a square is `(row, column)`, from 1."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any

from treewise import _native
from treewise._errors import NoSolution
from treewise._explained import Explained
from treewise._native import Explanation

__all__ = ["Solution", "Verdict", "check", "count", "count_shard", "explain", "solutions", "solve"]

Square = tuple[int, int]
_Board = str | list[int] | tuple[int, list[Square], list[Square]]
_is_solution = _native.QueensBoard.is_solution


def _given(board: int | str, queens: Iterable[Square], blocked: Iterable[Square]) -> _Board:
    placed, closed = list(queens), list(blocked)
    if isinstance(board, str) and (placed or closed):
        raise TypeError("give either a drawing, or a size with queens and blocked squares")
    return board if isinstance(board, str) else (board, placed, closed)


def _native_board(board: _Board) -> _native.QueensBoard:
    if isinstance(board, str):
        return _native.QueensBoard.parse(board)
    if isinstance(board, list):
        return _native.QueensBoard.from_columns(board)
    return _native.QueensBoard(*board)


def _explain(board: _Board, seed: int | None, timeout: float | None) -> Explanation:
    return _native_board(board).explain(seed, (timeout, None))


class Solution(tuple[int, ...], Explained):
    """Each row's column, from 1."""


@dataclass(frozen=True)
class Verdict(Explained):
    """Whether a board is a solution. It is true if so."""

    valid: bool
    reason: str | None = None
    proof: dict[str, Any] | None = None

    def __bool__(self) -> bool:
        return self.valid


def count(
    n: int | str,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    unique: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> int:
    """The number of solutions, or with `unique` of solutions up to symmetry.

    The board is as for `solve`. With a `checkpoint` file, a count that was stopped resumes where it
    was. That and `unique` need an empty board.
    """
    board = _native_board(_given(n, queens, blocked))
    return _native.count_queens(board, unique, None, checkpoint, (timeout, threads))


def count_shard(
    n: int | str,
    index: int,
    shards: int,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    unique: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Part `index` of a count, as the command's JSON, for `treewise.shards.merge`."""
    board = _native_board(_given(n, queens, blocked))
    return _native.count_queens(board, unique, (index, shards), checkpoint, (timeout, threads))


def solutions(
    n: int | str,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    unique: bool = False,
    timeout: float | None = None,
    threads: int | None = None,
) -> Iterator[tuple[int, ...]]:
    """The solutions in lexicographic order, lazily. With `unique`, one of each symmetry class.

    The board is as for `solve`. `timeout` counts from this call.
    """
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    board = _native_board(_given(n, queens, blocked))
    return _take_all(_native.QueensSolutions(board, unique), deadline, threads)


def _take_all(
    search: _native.QueensSolutions, deadline: float, threads: int | None
) -> Iterator[tuple[int, ...]]:
    wanted = 1
    while found := search.take(wanted, (max(deadline - time.monotonic(), 0), threads)):
        yield from found
        wanted = min(2 * wanted, 4096)


def solve(
    board: int | str,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    seed: int = 0,
    timeout: float | None = None,
) -> Solution:
    """One solution, which differs by `seed`. Raises `NoSolution` if it is proven that none exists.

    `board` is a size, with any `queens` already placed and squares `blocked`; or a drawing, with
    `Q` for a queen, `x` for a blocked square and `.` for an open one.
    """
    given = _given(board, queens, blocked)
    columns, obstacle = _native_board(given).solve(seed, (timeout, None))
    if obstacle:
        raise NoSolution(*obstacle)._explained_by(_explain, given, seed)
    return Solution(columns)._explained_by(_explain, given, seed)


def check(board: Iterable[int] | str) -> Verdict:
    """Whether each row's column, or a drawing, is a solution; if not, why. Takes linear time."""
    # Iterating over these gives keys, the names of columns, or no order at all.
    if type(board) is not list and (isinstance(board, Mapping | Set) or hasattr(board, "columns")):
        raise TypeError(f"give each row's column in order, not a {type(board).__name__}")
    given: _Board = board if isinstance(board, str) else list(board)
    if isinstance(given, list) and _is_solution(given):
        # The usual answer, without the constructor of a frozen class, which costs more than it.
        verdict = object.__new__(Verdict)
        verdict.__dict__["valid"] = True
        return verdict._explained_by(_explain, given, None)
    obstacle = _native_board(given).check()
    verdict = Verdict(False, *obstacle) if obstacle else Verdict(True)
    return verdict._explained_by(_explain, given, None)


def explain(n: int, *, limit: int | None = None, timeout: float | None = None) -> Explanation:
    """The steps of row-by-row backtracking on an empty board, up to `limit` solutions."""
    return _native.explain_queens(n, limit, (timeout, None))
