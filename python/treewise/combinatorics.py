"""Subsets, combinations, permutations and products as lazy sequences, of any size."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, TypeVar, overload

from treewise import _native
from treewise._errors import InputError, LimitError
from treewise._native import Explanation
from treewise._subset_sum import SubsetSum, size_bounds

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

__all__ = [
    "Arrangements",
    "Combinations",
    "Permutations",
    "Product",
    "Space",
    "SubsetSum",
    "Subsets",
]

A = TypeVar("A")
T = TypeVar("T")
Equal: TypeAlias = Literal["keep", "merge"] | None
Order: TypeAlias = Literal["lexicographic", "bit-vector", "binary", "gray", "size"]

_MOST_EXPLAINED_ITEMS = 100_000

_new = _native.Space.__new__


class Arrangements(_native.Space[A], Sequence[A]):
    """What every space has, be its arrangements tuples or dicts. Nothing is listed until asked for.

    A slice is again a space. Use `size` where `len` would overflow. The `timeout` that it was made
    with holds for each long call that has none of its own.
    """

    _origin: tuple[Self, range] | None = None

    def _in_whole(self) -> tuple[Self, range]:
        """The space that it is a slice of, and its ranks there."""
        return self._origin or (self, range(self.size))

    def _slice(self, window: slice) -> Self:
        whole, ranks = self._in_whole()
        return whole._part(ranks[window])

    def _part(self, ranks: range) -> Self:
        low, high = sorted((ranks[0], ranks[-1])) if ranks else (0, -1)
        part = _new(type(self), self, "slice", (low, high + 1, abs(ranks.step), ranks.step < 0))
        part._origin = self, ranks
        return part

    def __bool__(self) -> bool:
        return self.size > 0

    def __reversed__(self) -> Iterator[A]:
        return iter(self[::-1])

    def count(self, value: Any) -> int:
        """1 if the arrangement is in this space, else 0."""
        if value not in self:
            return 0
        # It refuses an item that could be any of several equal ones.
        self.index(value)
        return 1

    def shard(self, index: int, count: int) -> Self:
        """Part `index` of `count` consecutive, even parts. Parts count from 1."""
        return self[slice(*self._shard(index, count))]

    def batches(self, rows: int = 65536, *, dtype: DTypeLike = "int64") -> Iterator[NDArray[Any]]:
        """Every arrangement in order, as NumPy arrays. A smaller `dtype` is faster, but can wrap.

        A row holds indices into the items. For subsets it holds how often each item is taken.
        """
        if rows < 1:
            raise InputError(f"a batch needs at least one row, not {rows}")
        make, cursor, size = self._batch_maker(dtype), self._rows(), self.size
        return (make(min(rows, size - done), cursor.fill) for done in range(0, size, rows))

    def take(
        self, ranks: ArrayLike, *, dtype: DTypeLike = "int64", timeout: float | None = None
    ) -> NDArray[Any]:
        """The arrangements at `ranks`, as rows like those of `batches`. So is `space[ranks]`."""
        import numpy

        # NumPy would turn a list of large and small integers into floats.
        given = numpy.asarray(ranks, None if hasattr(ranks, "dtype") else object)
        flat, size = given.reshape(-1), self.size
        wanted: Any
        if given.dtype.kind in "iu" and size < 2**63:
            low, high = (int(flat.min()), int(flat.max())) if flat.size else (0, -1)
            wanted = flat.astype(numpy.int64)
            wanted = numpy.where(wanted < 0, wanted + size, wanted) if low < 0 else wanted
        else:
            wanted = flat.tolist()
            if any(isinstance(rank, bool) for rank in wanted):
                raise TypeError("ranks must be integers; for a mask, pass numpy.flatnonzero(mask)")
            wanted = list(map(operator.index, wanted))
            low, high = min(wanted, default=0), max(wanted, default=-1)
            wanted = [rank + size if rank < 0 else rank for rank in wanted]
        if low < -size or high >= size:
            raise IndexError("a rank is past the end of the space")
        batch = self._batch_maker(dtype)(
            flat.size, lambda table, cell: self._fill_ranks(wanted, table, cell, timeout)
        )
        return batch.reshape(*given.shape, batch.shape[1])

    def _batch_maker(
        self, dtype: DTypeLike
    ) -> Callable[[int, Callable[[Any, int], object]], NDArray[Any]]:
        """What makes a batch from its number of rows, and from what fills a table."""
        import numpy

        (family, _, counts, _), (width, axes) = self._definition(), self._layout()
        largest = max((length - 1 for length, _ in axes), default=0)
        if family in ("subsets", "sizes"):
            largest = max(counts) if isinstance(counts, list) else 1
        kind = numpy.dtype(dtype)
        if largest > _largest_in(kind):
            raise InputError(f"{kind} cannot hold every index; pass a wider dtype, or dtype=object")
        cells = [cells for _, cells in axes]
        is_narrow = max(cells, default=1) == 1
        is_direct = is_narrow and kind.kind in "iub" and kind.isnative

        def make(rows: int, fill: Callable[[Any, int], object]) -> NDArray[Any]:
            table = numpy.empty((rows, width), kind if is_direct else numpy.uint32)
            if table.size:
                fill(table, table.itemsize)
            if is_narrow or not width:
                return table.astype(kind, copy=False)
            return _join_cells(table, cells * (width // sum(cells)), largest).astype(kind)

        return make

    def explain(self, rank: int | None = None, *, timeout: float | None = None) -> Explanation:
        """The recursion tree that lists it or, given a rank, that arrangement digit by digit."""
        if sum(length for length, _ in self._layout()[1]) > _MOST_EXPLAINED_ITEMS:
            raise LimitError(f"explanations take at most {_MOST_EXPLAINED_ITEMS} items")
        labels = [_labels(axis) for axis in self._axes]
        if rank is None:
            return self._explain(labels, None, timeout)
        whole, ranks = self._in_whole()
        if not -self.size <= rank < self.size:
            raise IndexError("the rank is past the end of the space")
        return whole._explain(labels, ranks[rank], timeout)

    def _repr_svg_(self) -> str | None:
        (_, _, counts, _), (width, axes) = self._definition(), self._layout()
        total = sum(counts) if isinstance(counts, list) else sum(length for length, _ in axes)
        return self.explain().svg() if max(total, width) <= 100 else None

    def _arguments(self) -> tuple[Sequence[Any], str, Any, Equal]:
        """What makes the whole space: the items or axes, the family, its parameter and `equal`."""
        family, parameter, counts, keeps = self._definition()
        items = self._axes if family == "product" else self._axes[0]
        if isinstance(counts, list):
            pairs = zip(items, counts, strict=True)
            return (
                tuple(x for x, copies in pairs for _ in range(copies)),
                family,
                parameter,
                "merge",
            )
        return items, family, parameter, "keep" if keeps else None

    def __reduce__(self) -> tuple[Any, ...]:
        if self._origin:
            return Arrangements._part, self._origin
        return _rebuild, (type(self), *self._arguments(), self._timeout)

    def __eq__(self, other: object) -> bool:
        """Whether both are the same slice of the same kind of space over equal items."""
        if not isinstance(other, Arrangements):
            return NotImplemented
        return (
            self._definition() == other._definition()
            and (self._origin is other._origin or self._in_whole()[1] == other._in_whole()[1])
            and len(self._axes) == len(other._axes)
            and all(map(_are_same_items, self._axes, other._axes))
        )

    def __hash__(self) -> int:
        return hash((*self._definition()[:2], self._in_whole()[1]))

    def __repr__(self) -> str:
        if self._origin:
            whole, ranks = self._origin
            stop = "" if ranks.stop < 0 else _literal(ranks.stop)
            step = "" if ranks.step == 1 else f":{_literal(ranks.step)}"
            return f"{whole!r}[{_literal(ranks.start)}:{stop}{step}]" if ranks else f"{whole!r}[:0]"
        items, family, parameter, equal = self._arguments()
        arguments = [repr(items), repr(parameter)]
        if family == "product":
            repeat, keys = parameter
            axes = items if keys is None else [dict(zip(keys, items, strict=True))]
            arguments = [*map(repr, axes), *[f"repeat={repeat}"] * (repeat != 1)]
        elif family == "sizes":
            arguments[1] = f"k={range(parameter[0], parameter[1] + 1)}"
        elif family == "replacement":
            arguments.append("replacement=True")
        elif family == "permutations" and parameter == len(items):
            del arguments[1]
        if equal:
            arguments.append(f"equal={equal!r}")
        return f"{type(self).__name__}({', '.join(arguments)})"


def _rebuild(kind: type[Arrangements[A]], *arguments: Any) -> Arrangements[A]:
    return _new(kind, *arguments)


def _literal(number: int) -> str:
    # Python refuses to print integers of thousands of decimal digits.
    return str(number) if number.bit_length() < 2000 else hex(number)


def _labels(items: Iterable[object]) -> list[str]:
    labels = [str(item) for item in items]
    if len(set(labels)) < len(labels):
        return [f"{label} #{number}" for number, label in enumerate(labels, 1)]
    return labels


def _are_same_items(first: Sequence[Any], second: Sequence[Any]) -> bool:
    if isinstance(first, range) and isinstance(second, tuple):
        return tuple(first[: len(second) + 1]) == second
    if isinstance(first, tuple) and isinstance(second, range):
        return _are_same_items(second, first)
    return first == second


def _largest_in(kind: Any) -> float:
    """The last of the whole numbers from 0 that a NumPy type holds exactly."""
    import numpy

    if kind.kind in "iu":
        return int(numpy.iinfo(kind).max)
    if kind.kind == "f":
        return 2 << int(numpy.finfo(kind).nmant)
    return {"b": 1, "O": float("inf")}.get(kind.kind, -1)


def _join_cells(table: NDArray[Any], cells: list[int], largest: int) -> NDArray[Any]:
    """A column for each axis, from columns of 32-bit limbs, so many to an axis."""
    import numpy

    limbs = iter(table.T.astype(numpy.uint64 if largest < 2**64 else object))
    columns = []
    for count in cells:
        column = next(limbs)
        for _ in range(count - 1):
            column = column << 32 | next(limbs)
        columns.append(column)
    return numpy.stack(columns, axis=1)


class Space(Arrangements[tuple[T, ...]]):
    """Tuples drawn from one list of items, in the order that those were given.

    If some items are equal, `equal="keep"` makes each an item of its own, as in itertools, and
    `equal="merge"` gives each distinct tuple once.
    """

    @property
    def items(self) -> Sequence[T]:
        """The items, once each if merged. The indices in `batches` point into this."""
        return self._axes[0]


class Subsets(Space[T]):
    """Every subset of `items`; or those of the sizes `k`, smallest first."""

    def __new__(
        cls,
        items: Iterable[T],
        order: Order | None = None,
        *,
        k: int | range | None = None,
        equal: Equal = None,
        timeout: float | None = None,
    ) -> Self:
        if k is None:
            order = "lexicographic" if order is None else order
            return _new(cls, items, "subsets", order, equal, timeout)
        if order not in (None, "size"):
            raise InputError(f'k goes with the order "size", not {order!r}')
        return _new(cls, items, "sizes", size_bounds(k), equal, timeout)


class Combinations(Space[T]):
    """Every selection of `k` of `items`, in the order of itertools."""

    def __new__(
        cls,
        items: Iterable[T],
        k: int,
        *,
        replacement: bool = False,
        equal: Equal = None,
        timeout: float | None = None,
    ) -> Self:
        return _new(cls, items, "replacement" if replacement else "combinations", k, equal, timeout)


class Permutations(Space[T]):
    """Every sequence of `k` of `items`, or of all, in the order of itertools.

    In permutations of all the items, equal ones merge by default: the odds stay the same.
    """

    def __new__(
        cls,
        items: Iterable[T],
        k: int | None = None,
        *,
        equal: Equal = None,
        timeout: float | None = None,
    ) -> Self:
        return _new(cls, items, "permutations", k, equal, timeout)


class Product(Arrangements[A]):
    """An item from each axis, in the order of itertools: tuples, or dicts for a dict of axes.

    An axis that is a space or a `range` is never expanded, and can have any length.
    """

    @overload
    def __new__(  # type: ignore[overload-overlap]
        cls,
        axes: Mapping[T, Iterable[Any]],
        /,
        *,
        equal: Equal = None,
        timeout: float | None = None,
    ) -> Product[dict[T, Any]]: ...
    @overload
    def __new__(
        cls,
        *axes: Iterable[T],
        repeat: int = 1,
        equal: Equal = None,
        timeout: float | None = None,
    ) -> Product[tuple[T, ...]]: ...
    def __new__(
        cls, *axes: Any, repeat: int = 1, equal: Equal = None, timeout: float | None = None
    ) -> Product[Any]:
        keys = None
        if len(axes) == 1 and isinstance(axes[0], Mapping):
            keys, axes = tuple(axes[0]), tuple(axes[0].values())
            if repeat != 1:
                raise InputError("named axes cannot repeat")
            for key, axis in zip(keys, axes, strict=True):
                if isinstance(axis, str | bytes | Mapping) or not isinstance(axis, Iterable):
                    raise InputError(f"the axis {key!r} is one value; write [{axis!r}]")
        return _new(cls, axes, "product", (repeat, keys), equal, timeout)

    @property
    def axes(self) -> tuple[Sequence[Any], ...]:
        """The items of each axis. The columns of `batches` point into these, in turn."""
        return self._axes
