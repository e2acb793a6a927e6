"""Exact cover with colours: tilings, Sudoku, word grids, rosters.

A solution is a set of options in which each primary item stands exactly once, and each secondary
item at most once, or in several options that give it the same colour.
"""

from __future__ import annotations

import functools
import itertools
import operator
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any, Literal

from treewise import _native
from treewise._errors import Error, GaveUp, InputError, NoSolution
from treewise._explained import Explained
from treewise._native import Explanation

__all__ = ["Estimate", "Problem", "Solution"]

Option = Iterable[Hashable] | Mapping[Any, Hashable]
Format = Literal["dlx", "matrix"]

_NO_ITEM = ("not_found", None, None, None)
_AMBIGUOUS = ("ambiguous", None, None, None)
_PLAIN = 0xFFFFFFFF


class Solution(tuple[Any, ...], Explained):
    """The labels of the chosen options, in the problem's order."""


@dataclass(frozen=True)
class Estimate:
    """The size of a whole search, from random probes. The errors are standard errors."""

    probes: int
    nodes: float
    nodes_error: float
    solutions: float
    solutions_error: float
    seconds: float
    """How long counting would take here."""


class Problem:
    """Items, and the options that cover them.

    `options` is a list, whose options go by their places from 0, or a dict from label to option.
    An option is a collection of hashable items, or a dict from each item to its colour or None.
    It may also be a NumPy, SciPy or pandas matrix of 0 and 1, with a row for each option.

    Every item of an option is primary unless it is among `secondary`. Give `primary` too where an
    item may be in no option, since it still has to be covered.
    """

    _sources: tuple[str, ...] = ()

    def __init__(
        self,
        options: Iterable[Option] | Mapping[Any, Option],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
    ) -> None:
        if len(getattr(options, "shape", ())) == 2:
            if primary is not None:
                raise TypeError("a matrix's items are its columns: give only the secondary ones")
            self._problem = _of_matrix(options, secondary)
            return
        if isinstance(options, str | os.PathLike):
            raise TypeError("for text use Problem.parse, and for a file Problem.read")
        if isinstance(options, Set):
            raise TypeError("a set of options has no order: give a list, or a dict by label")
        if hasattr(options, "to_dict"):
            options = options.to_dict()
        labels = tuple(options) if isinstance(options, Mapping) else None
        rows = options.values() if isinstance(options, Mapping) else options
        if primary is None:
            rows = _unless_matrix(iter(rows))
        self._problem = _native.CoverProblem(rows, labels, primary, secondary)

    @classmethod
    def _of(cls, problem: _native.CoverProblem, sources: tuple[str, ...] = ()) -> Problem:
        self = cls.__new__(cls)
        self._problem, self._sources = problem, sources
        return self

    @classmethod
    def from_matrix(cls, matrix: Any, *, secondary: Iterable[Hashable] = ()) -> Problem:
        """Rows of 0 and 1, an option each. The items are the columns, from 0."""
        if len(getattr(matrix, "shape", ())) == 2:
            return cls(matrix, secondary=secondary)
        rows, optional = [list(row) for row in matrix], list(secondary)
        width = len(rows[0]) if rows else 0
        for place, row in enumerate(rows):
            if len(row) != width or row.count(0) + row.count(1) != width:
                raise InputError(f"row {place} is not {width} columns of 0 and 1")
        options = (itertools.compress(range(width), row) for row in rows)
        return cls(options, primary=_others(range(width), optional), secondary=optional)

    @classmethod
    def parse(cls, text: str, *, format: Format | None = None, secondary: int = 0) -> Problem:
        """Knuth's DLX text, or a 0/1 matrix of which the last `secondary` columns are secondary."""
        return cls._of(_native.CoverProblem.read(None, text, format, secondary))

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], *, format: Format | None = None, secondary: int = 0
    ) -> Problem:
        """As `parse`, from a file."""
        problem = _native.CoverProblem.read(path, "", format, secondary)
        return cls._of(problem, (os.path.abspath(path),))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._problem.arrays(), self._sources)

    def __repr__(self) -> str:
        primary, options = self._problem.size()
        secondary = len(self._problem.items) - primary
        return f"<Problem of {primary} primary and {secondary} secondary items, {options} options>"

    @property
    def primary(self) -> tuple[Any, ...]:
        """The items to cover exactly once."""
        return self._problem.items[: self._problem.size()[0]]

    @property
    def secondary(self) -> tuple[Any, ...]:
        """The items to cover at most once, or in one colour."""
        return self._problem.items[self._problem.size()[0] :]

    def option(self, label: Any) -> dict[Any, Any]:
        """Each item of an option, with its colour or None."""
        return self._problem.entries(self._numbers([label])[0])

    @functools.cached_property
    def _places(self) -> dict[Any, int]:
        return {label: place for place, label in enumerate(self._problem.labels or ())}

    def _numbers(self, labels: Iterable[Any]) -> list[int]:
        if isinstance(labels, str):
            raise TypeError(f"give a list of labels, such as [{labels!r}]")
        if self._problem.labels is None:
            numbers = list(map(operator.index, labels))
            if numbers and not 0 <= min(numbers) <= max(numbers) < self._problem.size()[1]:
                wrong = min(numbers) if min(numbers) < 0 else max(numbers)
                raise InputError(f"there is no option {wrong}: they count from 0", _NO_ITEM)
            return numbers
        try:
            return list(map(self._places.__getitem__, labels))
        except KeyError as missing:
            raise InputError(f"there is no option {missing}", _NO_ITEM) from None

    def _search(
        self, force: Iterable[Any], shard: tuple[int, int] | None = None
    ) -> _native.CoverSearch:
        return _native.CoverSearch(self._problem, self._numbers(force), shard)

    def solve(
        self, *, force: Iterable[Any] = (), timeout: float | None = None, threads: int | None = None
    ) -> Solution:
        """The first solution that has the options in `force`, or else raises `NoSolution`."""
        forced = self._numbers(force)
        found = _native.CoverSearch(self._problem, forced, None).solve((timeout, threads))
        answer = self._answer(found, forced)
        if isinstance(answer, Error):
            raise answer
        return answer

    def solve_all(
        self,
        batch: Iterable[Iterable[Any]],
        *,
        timeout: float | None = None,
        threads: int | None = None,
    ) -> list[Solution | Error]:
        """`solve` for each list of options to force: its solution, `NoSolution` or `GaveUp`."""
        puzzles = list(map(self._numbers, batch))
        found = self._search(()).solve_each(puzzles, (timeout, threads))
        return list(map(self._answer, found, puzzles))

    def _answer(
        self, found: list[Any] | tuple[str, dict[str, Any]] | None, forced: list[int]
    ) -> Solution | Error:
        if found is None:
            return GaveUp("gave up: the time ran out")
        answer = Solution(found) if isinstance(found, list) else NoSolution(*found)
        return answer._explained_by(_explain, self, forced, 1)

    def count(
        self, *, force: Iterable[Any] = (), timeout: float | None = None, threads: int | None = None
    ) -> int:
        """The number of solutions that have the options in `force`."""
        return self._search(force).count((timeout, threads))

    def count_shard(
        self,
        index: int,
        shards: int,
        *,
        force: Iterable[Any] = (),
        timeout: float | None = None,
        threads: int | None = None,
    ) -> dict[str, Any]:
        """Part `index` of a count, as the command's JSON, for `treewise.shards.merge`."""
        return self._search(force, (index, shards)).count_shard((timeout, threads))

    def solutions(
        self,
        *,
        force: Iterable[Any] = (),
        limit: int | None = None,
        shard: tuple[int, int] | None = None,
        timeout: float | None = None,
        threads: int | None = None,
    ) -> Iterator[tuple[Any, ...]]:
        """The solutions, lazily and always in the same order. `shard` is `(index, shards)`."""
        search = self._search(force, shard).solutions(limit, (timeout, threads))
        return itertools.chain.from_iterable(iter(search.take, []))

    def estimate(
        self,
        *,
        force: Iterable[Any] = (),
        probes: int | None = None,
        seed: int = 0,
        timeout: float | None = None,
        threads: int | None = None,
    ) -> Estimate:
        """Knuth's estimate of the whole search, from random paths down its tree."""
        fields, seconds = self._search(force).estimate(probes, seed, (timeout, threads))
        return Estimate(**fields, seconds=seconds)

    def explain(
        self, *, force: Iterable[Any] = (), limit: int | None = None, timeout: float | None = None
    ) -> Explanation:
        """The steps of the search, up to `limit` solutions."""
        return _explain(self, self._numbers(force), limit, timeout)._read_from(self._sources)


def _explain(
    problem: Problem, forced: list[int], limit: int | None, timeout: float | None
) -> Explanation:
    return _native.CoverSearch(problem._problem, forced, None).explain(limit, (timeout, None))


def _unpickled(arrays: tuple[Any, ...], sources: tuple[str, ...]) -> Problem:
    return Problem._of(_native.CoverProblem.from_arrays(*arrays), sources)


def _in_order(items: Set[Any]) -> list[Any]:
    """The members of a set, in the same order in every run."""

    def spelling(item: Any) -> str:
        if isinstance(item, frozenset):
            return str(sorted(map(spelling, item)))
        return str(list(map(spelling, item))) if isinstance(item, tuple) else repr(item)

    is_plain = set(map(type, items)) in ({int}, {str})
    return sorted(items) if is_plain else sorted(items, key=spelling)


def _unless_matrix(options: Iterator[Any]) -> Iterator[Any]:
    """`options`, unless they could all be rows of a 0/1 matrix. Longer rows repeat an item."""
    seen: list[Any] = []
    for option in itertools.islice(options, 100_000):
        seen.append(option)
        is_row = isinstance(option, list | tuple) or len(getattr(option, "shape", ())) == 1
        if not is_row or len(option) != len(seen[0]) or not set(option) <= {0, 1}:
            return itertools.chain(seen, options)
    if seen and len(seen[0]):
        raise InputError(
            "these options could be rows of 0 and 1; if so, use Problem.from_matrix; "
            "if 0 and 1 are items, pass primary=",
            _AMBIGUOUS,
        )
    return itertools.chain(seen, options)


def _others(columns: Iterable[Any], secondary: list[Any]) -> list[Any]:
    """The columns that are primary."""
    listed, optional = list(columns), set(secondary)
    if len(set(listed)) < len(listed) or len(optional) < len(secondary):
        raise InputError("a column is named twice")
    if unknown := optional.difference(listed):
        raise InputError(f"the matrix has no column {unknown.pop()!r}", _NO_ITEM)
    return [column for column in listed if column not in optional]


def _of_matrix(matrix: Any, secondary: Iterable[Hashable]) -> _native.CoverProblem:
    import numpy

    height, width = matrix.shape
    _native.CoverProblem.check_size(width, height)
    columns, labels = list(range(width)), None
    if hasattr(matrix, "iloc"):
        columns, labels = list(matrix.columns), tuple(matrix.index)
        if len(set(labels)) < height:
            raise InputError("two rows have the same label")
    if hasattr(matrix, "tocsr"):
        table = matrix.tocsr(copy=True)
        table.sum_duplicates()
        table.eliminate_zeros()
        rows, places, values = table.tocoo().row, table.indices, table.data
    else:
        table = numpy.asarray(matrix)
        rows, places = numpy.nonzero(table != 0)
        values = table[rows, places]
    for wrong in numpy.flatnonzero(values != 1)[:1]:
        raise InputError(
            f"row {rows[wrong]}, column {places[wrong]} holds {values[wrong]}, not 0 or 1; "
            "if the rows list items, pass them as lists"
        )
    optional = list(secondary)
    items = (*_others(columns, optional), *optional)
    number = {item: place for place, item in enumerate(items)}
    entries = numpy.full((len(places), 2), _PLAIN, "<u4")
    entries[:, 0] = numpy.array([number[column] for column in columns], "<u4")[places]
    ends = numpy.bincount(rows, minlength=height).cumsum().astype("<u4")
    primary = width - len(optional)
    return _native.CoverProblem.from_arrays(
        primary, items, (), labels, ends.tobytes(), entries.tobytes()
    )
