"""Subsets that reach a sum."""

from __future__ import annotations

import itertools
import operator
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from treewise import _native
from treewise._errors import GaveUp, InputError, NoSolution
from treewise._explained import Explained

if TYPE_CHECKING:
    from decimal import Decimal

    from numpy.typing import DTypeLike, NDArray

    Amount: TypeAlias = int | float | Decimal | str

T = TypeVar("T")

_MOST_BATCH_BYTES = 64 << 20


def size_bounds(k: int | range) -> tuple[int, int]:
    """The smallest and the largest of the sizes `k`."""
    sizes = k if isinstance(k, range) else range(operator.index(k), operator.index(k) + 1)
    if sizes.start < 0 or sizes.step != 1:
        raise InputError(f"k must be zero or more, or a range of such sizes in steps of 1, not {k}")
    return (min(sizes[0], sys.maxsize), min(sizes[-1], sys.maxsize)) if sizes else (1, 0)


class SubsetSum(Explained, Generic[T]):
    """The subsets of `amounts` that add up to `total`, give or take `within`, of the sizes `k`.

    It iterates as tuples, fewest items first: of the keys of a dict or a pandas Series, and else of
    the items themselves, whose amount `key` gives. Amounts are exact decimals; a float counts as it
    prints. Each is an item of its own. `timeout` holds for each iteration, and for each call that
    has none of its own.
    """

    items: tuple[T, ...]
    """What the matches are made of. The columns of `batches` stand for these."""

    def __init__(
        self,
        amounts: Mapping[T, Any] | Iterable[T],
        total: Amount,
        *,
        within: Amount = 0,
        k: int | range | None = None,
        key: Callable[[Any], Amount] | None = None,
        timeout: float | None = None,
        threads: int | None = None,
    ) -> None:
        if isinstance(amounts, str | bytes):
            raise TypeError("amounts must be a collection of numbers, not one text")
        most = _native.SubsetSum.MAX_AMOUNTS + 1
        if callable(labelled := getattr(amounts, "items", None)):
            pairs = list(itertools.islice(labelled(), most))
        else:
            pairs = [(item, item) for item in itertools.islice(amounts, most)]
        self.items = tuple(item for item, _ in pairs)
        texts = [str(value if key is None else key(value)) for _, value in pairs]
        self._arguments = texts, str(total), str(within), None if k is None else size_bounds(k)
        self._problem = _native.SubsetSum(*self._arguments)
        self._timeout, self._threads = timeout, threads
        self._explained_by(_explain, self._arguments, threads)

    def _budget(self, timeout: float | None) -> tuple[float | None, int | None]:
        return self._timeout if timeout is None else timeout, self._threads

    def _matches(self, labels: Iterable[Any], timeout: float | None) -> Iterator[tuple[Any, ...]]:
        return itertools.chain.from_iterable(self._problem.matches(labels, self._budget(timeout)))

    def __iter__(self) -> Iterator[tuple[T, ...]]:
        return self._matches(self.items, None)

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    def positions(self, *, timeout: float | None = None) -> Iterator[tuple[int, ...]]:
        """The matches as positions in `items`, which tell equal amounts apart."""
        return self._matches(range(len(self.items)), timeout)

    def batches(
        self, rows: int = 65536, *, dtype: DTypeLike = "int64", timeout: float | None = None
    ) -> Iterator[NDArray[Any]]:
        """The matches as NumPy arrays of up to `rows` rows, with a 1 for each item taken."""
        import numpy

        if rows < 1:
            raise InputError(f"a batch needs at least one row, not {rows}")
        width, matches = len(self.items), self._problem.matches((), self._budget(timeout))
        rows = min(rows, _MOST_BATCH_BYTES // (8 * width + 1))
        filled = rows
        while filled == rows:
            table, filled = numpy.zeros((rows, width), numpy.uint8), 0
            try:
                while filled < rows and (
                    more := matches.fill(table[filled:].data, rows - filled, width)
                ):
                    filled += more
            except GaveUp:
                if filled:
                    yield table[:filled].astype(dtype, copy=False)
                raise
            if filled:
                yield table[:filled].astype(dtype, copy=False)

    def first(self, *, timeout: float | None = None) -> tuple[T, ...]:
        """A match with the fewest items. Raises `NoSolution`, with the nearest sums, if none."""
        started = time.perf_counter()
        for found in self._matches(self.items, timeout):
            return found
        try:
            spent, (limit, threads) = time.perf_counter() - started, self._budget(timeout)
            left = None if limit is None else max(0.0, limit - spent)
            below, above, message = self._problem.nearest((left, threads), spent)
            nearest = {"below": _decimal(below), "above": _decimal(above)}
        except GaveUp:
            nearest, message = None, self._problem.no_match()
        error = NoSolution(message, {"nearest": nearest})
        raise error._explained_by(_explain, self._arguments, self._threads)

    def count(self, *, timeout: float | None = None) -> int:
        """How many matches there are."""
        return self._problem.count(self._budget(timeout))

    def nearest(self, *, timeout: float | None = None) -> tuple[Decimal | None, Decimal | None]:
        """The closest sums below and above those that match, where a subset has one."""
        below, above, _ = self._problem.nearest(self._budget(timeout), None)
        return _decimal(below), _decimal(above)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_problem"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _problem=_native.SubsetSum(*state["_arguments"]))

    def __repr__(self) -> str:
        amounts, total, within, sizes = self._arguments
        options = "" if within == "0" else f" ± {within}"
        options += "" if sizes is None else f", {sizes[0]} to {sizes[1]} at a time"
        return f"<SubsetSum of {len(amounts)} amounts to {total}{options}>"


def _decimal(text: str | None) -> Decimal | None:
    from decimal import Decimal

    return None if text is None else Decimal(text)


def _explain(arguments: Any, threads: int | None, timeout: float | None) -> _native.Explanation:
    return _native.SubsetSum(*arguments).explain((timeout, threads))
