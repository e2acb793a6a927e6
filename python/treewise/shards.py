"""Jobs split over any `concurrent.futures.Executor`, or a Dask `Client`.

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
from typing import Any, Protocol, TypeVar

from treewise import _literals, _native, _shard_results, cover, puzzle, queens
from treewise._errors import Error, InputError
from treewise._fingerprint import Fingerprint
from treewise.combinatorics import Arrangements

__all__ = ["count_covers", "count_queens", "map_reduce", "merge", "solve_puzzles"]

S = TypeVar("S", bound=Arrangements[Any])
R = TypeVar("R")
Folder = str | os.PathLike[str] | None


class Client(Protocol):
    """A `distributed.Client`."""

    def get_executor(self, **options: Any) -> Executor: ...


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


class _Store:
    """A folder of one job's finished shards, whose results are Python literals."""

    def __init__(self, folder: Folder, problem: str, count: int) -> None:
        if count < 1:
            raise InputError(f"there must be at least one shard, not {count}")
        self._folder = None if folder is None else Path(folder)
        self._problem, self.count = problem, count
        if self._folder is not None:
            self._folder.mkdir(parents=True, exist_ok=True)

    def _heading(self, index: int) -> dict[str, Any]:
        shard = f"{index}/{self.count}"
        return {"format": "treewise shard", "version": 1, "problem": self._problem, "shard": shard}

    def _write(self, result: object) -> str:
        return _literals.write(result)

    def _read(self, file: Path, index: int, heading: dict[str, Any], value: str) -> Any:
        _check_job(file, heading, self._heading(index))
        return _literals.read(value)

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
                cause = f"{file} is damaged; delete it to run that shard again"
                raise InputError(cause, ("damaged", str(file), None, None))
            finished[index] = self._read(file, index, record, value)
        return finished

    def save(self, index: int, result: object) -> None:
        if self._folder is not None:
            value = self._write(result)
            record = self._heading(index) | {"value": value, "digest": _digest(value)}
            _native.write_whole(self._folder / f"shard-{index}.json", json.dumps(record) + "\n")


def _check_job(file: Path, found: dict[str, Any], expected: dict[str, Any]) -> None:
    if found != expected:
        raise InputError(f"{file} belongs to another job, {found}; use another folder")


class _SpaceStore(_Store):
    """The folder of a `map_reduce`. Version 2 knows its job by content, and keeps more types."""

    def __init__(
        self,
        folder: Folder,
        name: str,
        space: Arrangements[Any],
        mapper: object,
        count: int,
        adopt: bool,
    ) -> None:
        bound = (mapper.args, mapper.keywords) if isinstance(mapper, functools.partial) else None
        items = Fingerprint((space._arguments(), space._in_whole()[1]))
        job = items.digest if bound is None else Fingerprint((items.digest, bound), type).digest
        super().__init__(folder, f"{name} over {job}", count)
        self._name, self._space, self._is_doubtful = name, space, items.is_abbreviated and not adopt

    def _heading(self, index: int) -> dict[str, Any]:
        return super()._heading(index) | {"version": 2}

    def _write(self, result: object) -> str:
        return _shard_results.write(result)

    def _read(self, file: Path, index: int, heading: dict[str, Any], value: str) -> Any:
        if heading.get("version") != 1:
            _check_job(file, heading, self._heading(index))
            return _shard_results.read(value)
        _check_job(file, heading, self._heading(index) | self._first_heading)
        if self._is_doubtful:
            cause = (
                f"{file} knows its items only by their repr, which abbreviates arrays; "
                "if they have not changed since it was stored, pass adopt=True"
            )
            raise InputError(cause, ("ambiguous", str(file), None, None))
        self.save(index, result := _literals.read(value))
        return result

    @functools.cached_property
    def _first_heading(self) -> dict[str, Any]:
        """How version 1 named the job."""
        (family, k, counts, _), (_, ranks) = self._space._definition(), self._space._in_whole()
        family, k = (k, 0) if family == "subsets" else (family, k)
        bounds = (hex(ranks.start), hex(ranks.stop), hex(ranks.step))
        identity = f"{family} {k} {self._space._axes[0]!r} {counts} {bounds}"
        return {"version": 1, "problem": f"{self._name} over {_digest(identity)}"}


def _run(
    executor: Executor | Client,
    task: Callable[[int], Callable[[], R]],
    store: _Store,
    is_final: Callable[[R], bool] = lambda _: True,
) -> list[R]:
    """The results of shards 1 to `count`. If one fails, the others are still stored."""
    if hasattr(executor, "get_executor"):
        # Dask would take calls that look alike for one.
        executor = executor.get_executor(pure=False)
    results, indices, failure = store.load(), range(1, store.count + 1), None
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
    """Adds up the results of a `count_shard`, or of the command's `--shard --json`.

    Refuses gaps, repeats, and shards of different problems or splits.
    """
    return _native.merge(list(parts))


def count_queens(
    n: int,
    executor: Executor | Client,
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

    return merge(_run(executor, task, _Store(folder, f"queens {n}, unique={unique}", shards)))


def count_covers(
    problem: cover.Problem,
    executor: Executor | Client,
    *,
    force: Iterable[Any] = (),
    shards: int = 64,
    folder: Folder = None,
    threads: int | None = 1,
) -> int:
    """`problem.count` in `shards` parts, each on `threads` threads."""
    forced = tuple(force)

    def task(index: int) -> Callable[[], dict[str, Any]]:
        return functools.partial(problem.count_shard, index, shards, force=forced, threads=threads)

    return merge(_run(executor, task, _Store(folder, problem._search(forced).job(), shards)))


def solve_puzzles(
    starts: Iterable[puzzle.Board],
    executor: Executor | Client,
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
    shares = _run(executor, task, _Store(folder, problem, count), is_final)
    return [
        puzzle._answer(shares[place % count][place // count], boards, method)
        for place, boards in enumerate(written)
    ]


def map_reduce(
    space: S,
    mapper: Callable[[S], R],
    reducer: Callable[[R, R], R],
    executor: Executor | Client,
    *,
    shards: int = 64,
    folder: Folder = None,
    name: str | None = None,
    adopt: bool = False,
) -> R:
    """Calls `mapper` on consecutive, non-empty parts of `space`, and reduces the results in order.

    A `folder` knows its job by the content of the space, the arguments of a `functools.partial`,
    and a `name`; change that when the mapper's code or other data changes. `adopt` vouches that
    arrays among the items are those that shards of version 1 were stored for.
    """
    count = min(shards, max(1, space.size))
    if folder is None:
        store = _Store(None, "", count)
    elif name is None:
        raise InputError("a folder needs a name for the job, so that another is never resumed")
    else:
        store = _SpaceStore(folder, name, space, mapper, count, adopt)

    def task(index: int) -> Callable[[], R]:
        return functools.partial(mapper, space.shard(index, count))

    return functools.reduce(reducer, _run(executor, task, store))
