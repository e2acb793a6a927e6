"""Subsets, combinations and permutations as lazy sequences of tuples, of any size."""

from __future__ import annotations

import copy
import operator
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, SupportsIndex, TypeVar, overload

from treewise import _native
from treewise._errors import InputError, LimitError
from treewise._native import Explanation

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["Combinations", "Permutations", "Space", "Subsets"]

T = TypeVar("T")

# A longer range stays a range, so that drawing from billions of numbers takes no memory.
_LONGEST_LISTED_RANGE = 100_000


class _Items:
    """The different items, numbered by first appearance. Equal ones are copies of the first."""

    def __init__(self, given: Iterable[Any]) -> None:
        self._numbers: dict[Any, int] = {}
        self._unhashable: list[tuple[Any, int]] = []
        self.values: Sequence[Any]
        self.counts: int | list[int]
        if isinstance(given, range) and len(given) > _LONGEST_LISTED_RANGE:
            self.values = given
            self.counts = self.total = len(given)
            return
        values, counts = list[Any](), list[int]()
        self.values = values
        for item in given:
            number = self.find(item)
            if number is not None:
                counts[number] += 1
                continue
            try:
                self._numbers[item] = len(values)
            except TypeError:
                self._unhashable.append((item, len(values)))
            values.append(item)
            counts.append(1)
        self.values, self.total = tuple(values), sum(counts)
        self.counts = self.total if self.total == len(values) else counts

    def find(self, item: Any) -> int | None:
        if isinstance(self.values, range):
            whole = hasattr(item, "__index__") and operator.index(item) in self.values
            return self.values.index(operator.index(item)) if whole else None
        try:
            return self._numbers.get(item)
        except TypeError:
            # An array's `==` gives an array, so those count as equal only to themselves.
            same = (n for other, n in self._unhashable if other is item or (other == item) is True)
            return next(same, None)

    def numbers(self, arrangement: Iterable[Any]) -> list[int]:
        numbers = []
        for item in arrangement:
            number = self.find(item)
            if number is None:
                raise InputError(f"{item!r} is not one of the items")
            numbers.append(number)
        return numbers

    def labels(self) -> list[str]:
        if isinstance(self.values, range):
            raise LimitError(f"explanations take at most {_LONGEST_LISTED_RANGE} items")
        labels = [str(value) for value in self.values]
        unique = len(set(labels)) == len(labels)
        return labels if unique else [f"{label} #{n}" for n, label in enumerate(labels, 1)]


class Space(Sequence[tuple[T, ...]]):
    """What `Subsets`, `Combinations` and `Permutations` share. Nothing is listed until asked for.

    Order follows the items as given. With repeated items, each distinct arrangement occurs once.
    A slice is again a space. Use `size` where `len` would overflow.
    """

    def __init__(self, items: Iterable[T], family: str, k: int | None) -> None:
        if k is not None and k < 0:
            raise InputError(f"k must be zero or more, not {k}")
        self._items, self._family = _Items(items), family
        self._k = self._items.total if k is None else min(k, self._items.total + 1)
        self._connect(None)

    def _connect(self, ranks: range | None) -> None:
        self._whole = self._space = _native.Space(self._family, self._k, self._items.counts)
        self._ranks = range(self._whole.size())
        if ranks is not None:
            self._narrow(ranks)

    def _narrow(self, ranks: range) -> None:
        low, high = sorted((ranks[0], ranks[-1])) if ranks else (0, -1)
        self._space = self._whole.part(low, high + 1, abs(ranks.step), ranks.step < 0)
        self._ranks = ranks

    @property
    def items(self) -> Sequence[T]:
        """The different items, in order. The indices in `batches` point into this."""
        return self._items.values

    @property
    def size(self) -> int:
        """How many arrangements it holds."""
        return self._space.size()

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return bool(self._ranks)

    @overload
    def __getitem__(self, index: SupportsIndex) -> tuple[T, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> tuple[T, ...] | Self:
        if isinstance(index, slice):
            part = copy.copy(self)
            part._narrow(self._ranks[index])
            return part
        return self._whole.unrank(self._rank_in_whole(index), self.items)

    def _rank_in_whole(self, index: SupportsIndex) -> int:
        try:
            return self._ranks[index]
        except IndexError:
            raise IndexError(f"the rank is past the end of {self!r}") from None

    def __iter__(self) -> Iterator[tuple[T, ...]]:
        return self._space.cursor().tuples(self.items)

    def __reversed__(self) -> Iterator[tuple[T, ...]]:
        return iter(self[::-1])

    def __contains__(self, arrangement: Any) -> bool:
        try:
            return self._space.contains(self._items.numbers(arrangement))
        except (InputError, TypeError):
            return False

    def index(self, value: Iterable[T], start: int = 0, stop: int | None = None) -> int:
        """The rank of an arrangement. A subset or combination may give its items in any order."""
        rank = self._space.rank(self._items.numbers(value), self.items)
        if rank not in range(self.size)[start:stop]:
            raise InputError("the arrangement is not between start and stop")
        return rank

    def count(self, value: Any) -> int:
        """1 if the arrangement is in this space, else 0."""
        return int(value in self)

    def sample(self, count: int, seed: int | None = None) -> list[tuple[T, ...]]:
        """Different arrangements, drawn uniformly. A seed gives the same in every release."""
        return self._space.sample(count, seed, self.items)

    def shard(self, index: int, count: int) -> Self:
        """Part `index` of `count` consecutive, even parts. Parts count from 1."""
        return self[slice(*self._space.shard(index, count))]

    def batches(self, rows: int = 65536) -> Iterator[NDArray[Any]]:
        """Every arrangement in order, as NumPy arrays of the smallest unsigned type that fits.

        A row holds indices into `items`. For subsets it holds how often each item is taken.
        """
        import numpy

        if rows < 1:
            raise InputError(f"a batch needs at least one row, not {rows}")
        cursor, width, left = self._space.cursor(), self._space.width(), self.size
        counts = self._items.counts
        most_copies = max(counts) if isinstance(counts, list) else 1
        largest = most_copies if isinstance(self, Subsets) else max(len(self.items) - 1, 0)
        while left:
            batch = numpy.empty((min(rows, left), width), numpy.min_scalar_type(largest))
            cursor.fill(batch.data, batch.itemsize)
            left -= len(batch)
            yield batch

    def explain(self, rank: int | None = None, *, timeout: float | None = None) -> Explanation:
        """The recursion tree that lists it or, given a rank, that arrangement digit by digit."""
        if rank is None:
            return self._space.explain(self._items.labels(), None, (timeout, None))
        return self._whole.explain(self._items.labels(), self._rank_in_whole(rank), (timeout, None))

    def _repr_svg_(self) -> str | None:
        return self.explain().svg() if self._items.total <= 100 else None

    def _identity(self) -> str:
        """Text that differs between any two different spaces."""
        ranks = (hex(self._ranks.start), hex(self._ranks.stop), hex(self._ranks.step))
        return f"{self._family} {self._k} {self.items!r} {self._items.counts} {ranks}"

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __getstate__(self) -> tuple[_Items, str, int, range]:
        return self._items, self._family, self._k, self._ranks

    def __setstate__(self, state: tuple[_Items, str, int, range]) -> None:
        self._items, self._family, self._k, ranks = state
        self._connect(ranks)

    def __repr__(self) -> str:
        # Python refuses to print integers of thousands of digits.
        size = self.size if self.size < 10**40 else f"about 2**{self.size.bit_length()}"
        return f"<{size} {type(self).__name__} of {reprlib.repr(self.items)}>"


class Subsets(Space[T]):
    """Every subset of `items`, in one of four orders."""

    def __init__(
        self,
        items: Iterable[T],
        order: Literal["lexicographic", "bit-vector", "binary", "gray"] = "lexicographic",
    ) -> None:
        super().__init__(items, order, 0)


class Combinations(Space[T]):
    """Every selection of `k` of `items`, in the order of `itertools.combinations`."""

    def __init__(self, items: Iterable[T], k: int) -> None:
        super().__init__(items, "combinations", k)


class Permutations(Space[T]):
    """Every sequence of `k` of `items`, or of all, in the order of `itertools.permutations`."""

    def __init__(self, items: Iterable[T], k: int | None = None) -> None:
        super().__init__(items, "permutations", k)
