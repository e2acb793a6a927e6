"""Huffman codes over any hashable symbols."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, Literal, NamedTuple, TypeVar, overload

from treewise import _literals, _native
from treewise._errors import InputError
from treewise._native import Explanation, decode_block, encode_block

__all__ = ["Bits", "Code", "Node", "decode_block", "encode_block", "tree"]

S = TypeVar("S", bound=Hashable)
T = TypeVar("T", bound=Hashable)
Weight = int | float | Decimal
Method = Literal["textbook", "lower-index-left", "canonical"]


def _exact(number: str) -> int | Decimal:
    return int(number) if number.isdigit() else Decimal(number)


def _plain(symbol: Any) -> Any:
    """An equal symbol without NumPy's scalars, which have no literal."""
    if type(symbol) is tuple:
        return tuple(map(_plain, symbol))
    return symbol.item() if type(symbol).__module__ == "numpy" else symbol


def _listed(weights: Any) -> Any:
    """Refuses what would iterate as something other than weights in order."""
    if isinstance(weights, str | bytes | bytearray):
        raise InputError("this is a message, not weights: use Code.of(message)")
    if isinstance(weights, Mapping):
        raise InputError("these are symbols with weights: pass their .values()")
    if isinstance(weights, set | frozenset):
        raise InputError("a set has no order to number its weights by: pass a list")
    return weights


def _is_bytes(message: Any) -> bool:
    """Whether `message` is a plain row of unsigned bytes."""
    if (kind := type(message)) in (bytes, str, list):
        return kind is bytes
    try:
        view = memoryview(message)
    except (TypeError, ValueError):
        return False
    return view.format == "B" and view.ndim == 1 and view.c_contiguous


@dataclass(frozen=True, repr=False)
class Bits:
    """The first `length` bits of `data`, highest bit first. It prints as 0s and 1s."""

    data: bytes
    length: int

    @classmethod
    def parse(cls, text: str) -> Bits:
        """Reads 0s and 1s, skipping white space."""
        return cls(*_native.parse_bits(text))

    def __len__(self) -> int:
        return self.length

    def __str__(self) -> str:
        return _native.bit_string(self.data, self.length)

    def __repr__(self) -> str:
        return f"Bits.parse('{self}')" if self.length <= 200 else f"<{self.length} Bits>"


def _unpack(bits: Bits | str) -> tuple[bytes, int]:
    return _native.parse_bits(bits) if isinstance(bits, str) else (bits.data, bits.length)


class Code(Mapping[S, str], Generic[S]):
    """An optimal prefix code: a mapping from each symbol to its word of 0s and 1s.

    `weights` maps symbols to weights, or lists the weights of the symbols 0, 1, 2, ... Decimal
    weights are exact. `max_length` gives the best canonical code that has no longer word.
    """

    @overload
    def __init__(
        self, weights: Mapping[S, Weight], *, method: Method = ..., max_length: int | None = None
    ) -> None: ...
    @overload
    def __init__(
        self: Code[int],
        weights: Iterable[Weight],
        *,
        method: Method = ...,
        max_length: int | None = None,
    ) -> None: ...
    def __init__(
        self, weights: Any, *, method: Method = "textbook", max_length: int | None = None
    ) -> None:
        # As for `dict`, `keys` marks a mapping. A pandas Series is one, but iterates its values.
        if hasattr(weights, "keys"):
            symbols, amounts = list(weights.keys()), (weight for _, weight in weights.items())
        else:
            symbols, amounts = None, _listed(weights)
        self._adopt(_native.Codebook(symbols, amounts, method, max_length))

    def _adopt(self, book: _native.Codebook) -> None:
        self._book = book
        self._sources: list[str] = []
        self._words: dict[S, str] = book.words()

    @staticmethod
    def of(
        message: Iterable[T], *, method: Method = "textbook", max_length: int | None = None
    ) -> Code[T]:
        """The code for the counts of a message's symbols, which stand sorted if they can be."""
        counts = _native.count_symbols(message, _is_bytes(message))
        with contextlib.suppress(TypeError):
            counts = dict(sorted(counts.items()))
        return Code(counts, method=method, max_length=max_length)

    @property
    def wpl(self) -> int | Decimal:
        """The weighted path length: the sum of each weight times the length of its word."""
        return _exact(self._book.wpl())

    def encode(
        self, message: Iterable[S], *, timeout: float | None = None, threads: int | None = None
    ) -> Bits:
        """The words of `message`, one after another. Bytes are fastest."""
        return Bits(*self._book.encode(message, _is_bytes(message), (timeout, threads)))

    def decode(self, bits: Bits | str, *, timeout: float | None = None) -> list[S]:
        """The symbols that `bits` spell."""
        return self._book.decode(*_unpack(bits), (timeout, None))

    def decode_bytes(
        self: Code[int],
        bits: Bits | str,
        *,
        timeout: float | None = None,
        threads: int | None = None,
    ) -> bytes:
        """As `decode`, and much faster, for a code whose symbols are the integers 0 to 255."""
        return self._book.decode_bytes(*_unpack(bits), (timeout, threads))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as JSON. The command reads codes over characters and over bytes."""
        saved = json.loads(self._book.to_json())
        for entry, symbol in zip(saved["codes"], map(_plain, self), strict=True):
            plain = type(symbol) in (str, int)
            entry["symbol"] = symbol if plain else {"python": _literals.write(symbol)}
        _native.write_whole(path, json.dumps(saved) + "\n")

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Code[Any]:
        """Reads and checks what `save` or `treewise huffman code --json` wrote."""
        code: Code[Any] = Code.__new__(Code)
        saved, symbols = json.loads(_native.read_saved_code(path)), []
        try:
            for number, entry in enumerate(saved["codes"]):
                stored = entry["symbol"]
                symbol = _literals.read(stored["python"]) if isinstance(stored, dict) else stored
                symbols.append(symbol)
                entry["symbol"] = [number, str(symbol).encode(errors="replace").decode()]
            code.__setstate__((symbols, json.dumps(saved)))
        except (ValueError, KeyError, TypeError, RecursionError) as cause:
            reason = f"it lacks {cause}" if isinstance(cause, KeyError) else cause
            facts = ("malformed", str(path), None, None)
            raise InputError(f"{path}: not a saved code: {reason}", facts) from None
        code._sources = [os.path.abspath(path)]
        return code

    def explain(self, bits: Bits | str | None = None) -> Explanation:
        """How the tree was built or, given `bits`, the walk that decodes them."""
        explanation = self._book.explain(None if bits is None else _unpack(bits))
        return explanation._read_from(self._sources)

    def _repr_svg_(self) -> str:
        return self.explain().svg()

    def __getstate__(self) -> tuple[list[S], str]:
        return list(self), self._book.to_json()

    def __setstate__(self, state: tuple[list[S], str]) -> None:
        self._adopt(_native.Codebook.from_json(*state))

    def __getitem__(self, symbol: S) -> str:
        return self._words[symbol]

    def __iter__(self) -> Iterator[S]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def __str__(self) -> str:
        return self._book.table()

    def __repr__(self) -> str:
        return f"<Code {self._words}>" if len(self) <= 30 else f"<Code of {len(self)} symbols>"


class Node(NamedTuple):
    """A row of the node table. Nodes are numbered from 1, and 0 means none."""

    weight: int | Decimal
    parent: int
    left: int
    right: int


def tree(weights: Iterable[Weight], *, lower_index_left: bool = False) -> list[Node]:
    """The node table: the leaves as given, then a node for each merge, so the root is last."""
    rows = _native.huffman_tree(_listed(weights), lower_index_left)
    return [Node(_exact(weight), *links) for weight, *links in rows]
