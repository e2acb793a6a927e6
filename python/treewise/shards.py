"""Jobs split over any `concurrent.futures.Executor`: processes here, or a cluster.

With a `folder`, each finished shard is stored there, and a restarted job runs only the others.
Only the driver touches the folder.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import Any, TypeVar

from treewise import _literals, _native, puzzle, queens
from treewise._errors import Error, InputError
from treewise.combinatorics import Space

__all__ = ["count_queens", "map_reduce", "merge", "solve_puzzles"]

T = TypeVar("T")
R = TypeVar("R")
Folder = str | os.PathLike[str] | None

_FORMAT = {"format": "treewise shard", "version": 1}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


class _Store:
    """A folder of one job's finished shards."""

    def __init__(self, folder: Folder, problem: str, count: int) -> None:
        self._folder = None if folder is None else Path(folder)
        self._problem, self._count = problem, count
        if self._folder is not None:
            self._folder.mkdir(parents=True, exist_ok=True)

    def _heading(self, index: int) -> dict[str, Any]:
        return _FORMAT | {"problem": self._problem, "shard": f"{index}/{self._count}"}

    def load(self) -> dict[int, Any]:
        finished = {}
        for file in sorted(self._folder.glob("shard-*.json")) if self._folder else ():
            try:
                index, record = int(file.stem[len("shard-") :]), json.loads(file.read_bytes())
                value, digest = record.pop("value"), record.pop("digest")
                intact = digest == _digest(value)
            except (ValueError, KeyError, TypeError, AttributeError):
                intact = False
            if not intact:
                raise InputError(f"{file} is damaged; delete it to run that shard again")
            if record != self._heading(index):
                raise InputError(f"{file} belongs to another job, {record}; use another folder")
            finished[index] = _literals.read(value)
        return finished

    def save(self, index: int, result: object) -> None:
        if self._folder is not None:
            value = _literals.write(result)
            record = self._heading(index) | {"value": value, "digest": _digest(value)}
            _native.write_whole(self._folder / f"shard-{index}.json", json.dumps(record) + "\n")


def _run(
    executor: Executor,
    task: Callable[[int], Callable[[], R]],
    count: int,
    folder: Folder,
    problem: str,
    is_final: Callable[[R], bool] = lambda _: True,
) -> list[R]:
    """The results of shards 1 to `count`. If one fails, the others are still stored."""
    if count < 1:
        raise InputError(f"there must be at least one shard, not {count}")
    store = _Store(folder, problem, count)
    results, indices, failure = store.load(), range(1, count + 1), None
    futures = {executor.submit(task(index)): index for index in indices if index not in results}
    try:
        for future in as_completed(futures):
            if error := future.exception():
                failure = failure or error
                continue
            results[futures[future]] = result = future.result()
            if is_final(result):
                store.save(futures[future], result)
    finally:
        for future in futures:
            future.cancel()
    if failure:
        raise failure
    return [results[index] for index in indices]


def merge(parts: Iterable[Mapping[str, Any]]) -> int:
    """Adds up the results of `queens.count_shard`, or of the command's `--shard --json`.

    Refuses gaps, repeats, and shards of different problems or splits.
    """
    return _native.merge(list(parts))


def count_queens(
    n: int,
    executor: Executor,
    *,
    shards: int = 64,
    unique: bool = False,
    folder: Folder = None,
    threads: int | None = 1,
) -> int:
    """`queens.count` in `shards` parts, each on `threads` threads."""

    def task(index: int) -> Callable[[], dict[str, Any]]:
        return functools.partial(
            queens.count_shard, n, index, shards, unique=unique, threads=threads
        )

    return merge(_run(executor, task, shards, folder, f"queens {n}, unique={unique}"))


def solve_puzzles(
    starts: Iterable[puzzle.Board],
    executor: Executor,
    *,
    goal: puzzle.Board | None = None,
    size: puzzle.Size | None = None,
    method: puzzle.Method = "auto",
    shards: int = 64,
    folder: Folder = None,
    timeout: float | None = None,
    threads: int | None = 1,
) -> list[puzzle.Solution | Error]:
    """`puzzle.solve_all` in `shards` parts. A part that runs out of `timeout` is not stored."""
    target = puzzle._target(goal, size)
    written = [(puzzle._text(start), *target) for start in starts]
    count = min(shards, max(1, len(written)))

    def task(index: int) -> Callable[[], list[puzzle._Outcome]]:
        share = written[index - 1 :: count]
        return functools.partial(puzzle._outcomes, share, method, timeout, threads)

    def is_final(share: list[puzzle._Outcome]) -> bool:
        return all(fields["outcome"] != "gave_up" for _, fields in share)

    problem = f"puzzles {_digest(repr((written, method)))}"
    shares = _run(executor, task, count, folder, problem, is_final)
    return [
        puzzle._answer(shares[place % count][place // count], boards, method)
        for place, boards in enumerate(written)
    ]


def map_reduce(
    space: Space[T],
    mapper: Callable[[Space[T]], R],
    reducer: Callable[[R, R], R],
    executor: Executor,
    *,
    shards: int = 64,
    folder: Folder = None,
    name: str | None = None,
) -> R:
    """Calls `mapper` on consecutive, non-empty parts of `space`, and reduces the results in order.

    A `folder` needs a `name` for the mapper; change it when the mapper changes. Stored results
    must be Python literals, so that loading them runs no code.
    """
    if folder is not None and name is None:
        raise InputError("a folder needs a name for the job, so that another is never resumed")
    count = min(shards, max(1, space.size))
    problem = "" if folder is None else f"{name} over {_digest(space._identity())}"

    def task(index: int) -> Callable[[], R]:
        return functools.partial(mapper, space.shard(index, count))

    return functools.reduce(reducer, _run(executor, task, count, folder, problem))
