"""Compressed safetensors files, read through the interface of safetensors."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from treewise import _dtypes
from treewise._archive import Opened
from treewise._errors import InputError
from treewise._sources import Base, File

_ALIGNMENT = 64
# Small tensors share allocations of this size, which get huge pages: faulting in ordinary ones
# takes longer than decoding.
_ARENA_BYTES = 64 << 20


class _Entry(NamedTuple):
    dtype: str
    shape: list[int]
    start: int
    size: int


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT


def _arenas(entries: Iterable[_Entry]) -> Iterator[list[_Entry]]:
    arena: list[_Entry] = []
    size = 0
    for entry in entries:
        if arena and size + entry.size > _ARENA_BYTES:
            yield arena
            arena, size = [], 0
        arena.append(entry)
        size += entry.size
    yield arena


def _allocate(entries: list[_Entry]) -> Iterator[Any]:
    """Aligned bytes for each, all in one allocation."""
    import numpy

    arena = numpy.empty(sum(_padded(entry.size) for entry in entries) + _ALIGNMENT, "u1")
    start = -arena.ctypes.data % _ALIGNMENT
    for entry in entries:
        yield arena[start : start + entry.size]
        start += _padded(entry.size)


class safe_open(Opened):
    """Opens a compressed safetensors file, as `safetensors.safe_open` opens a plain one.

    `filename` may be a binary file object, such as one from fsspec. `framework` is `"pt"` or
    `"numpy"`. Tensors are writable, and are decoded straight into their own memory, so `backend`
    has no effect. A delta needs its `base`. `timeout` and `threads` hold for each call.
    """

    def __init__(
        self,
        filename: File,
        framework: str,
        device: Any = "cpu",
        *,
        backend: str = "mmap",
        base: Base | None = None,
        timeout: float | None = None,
        threads: int | None = None,
    ) -> None:
        if framework not in ("pt", "torch", "pytorch", "np", "numpy"):
            raise InputError(
                f'{framework!r} is no framework that treewise loads; use "pt" or "numpy"'
            )
        self._convert = _dtypes.as_numpy if framework in ("np", "numpy") else _dtypes.as_torch
        self._device = None if device is None or str(device) == "cpu" else device
        if self._device is not None and self._convert is _dtypes.as_numpy:
            raise InputError(f"NumPy has no device {device!r}")
        super().__init__(filename, base, timeout, threads)
        self._entries: dict[str, _Entry] = {}
        for tensor in self._archive.tensors(True, self._budget):
            name, start, end = tensor["name"], tensor["range"]["start"], tensor["range"]["end"]
            if name in self._entries:
                raise InputError(f"several tensors are called {name!r}")
            self._entries[name] = _Entry(tensor["dtype"], tensor["shape"], start, end - start)
        if not self._entries and self._header().keys() - {"__metadata__"}:
            raise InputError("the safetensors header is malformed")

    def _header(self) -> dict[str, Any]:
        archive = self._archive
        size = int.from_bytes(archive.read(0, min(8, archive.size), self._budget), "little")
        if 2 <= size <= archive.size - 8 and archive.read(8, 1, self._budget) == b"{":
            try:
                return dict(json.loads(archive.read(8, size, self._budget).decode()))
            except (UnicodeDecodeError, json.JSONDecodeError, RecursionError):
                pass
        raise InputError("what was compressed is not a safetensors file")

    def _entry(self, name: str) -> _Entry:
        if name not in self._entries:
            raise InputError(f"no tensor is called {name!r}")
        return self._entries[name]

    def _load(self, entries: Iterable[_Entry]) -> list[Any]:
        arenas = list(_arenas(entries))
        tensors = []
        # On the way to another device, only one arena is held at a time.
        for batch in [arenas] if self._device is None else [[arena] for arena in arenas]:
            parts = [part for arena in batch for part in zip(arena, _allocate(arena), strict=True)]
            self._archive.read_many([(entry.start, room) for entry, room in parts], self._budget)
            for entry, room in parts:
                tensor = self._convert(room, entry.dtype, entry.shape)
                tensors.append(tensor if self._device is None else tensor.to(self._device))
        return tensors

    def keys(self) -> list[str]:
        """The names of the tensors, sorted."""
        return sorted(self._entries)

    def offset_keys(self) -> list[str]:
        """The names of the tensors, in the order of their data."""
        return list(self._entries)

    def metadata(self) -> dict[str, str] | None:
        """The text that the header holds beside the tensors, if any."""
        return self._header().get("__metadata__")

    def get_tensor(self, name: str) -> Any:
        """One tensor."""
        return self._load([self._entry(name)])[0]

    def get_tensors(self) -> dict[str, Any]:
        """Every tensor by name. Quicker than one by one, as reading and decoding overlap."""
        return dict(zip(self._entries, self._load(self._entries.values()), strict=True))

    def get_slice(self, name: str) -> Slice:
        """One tensor, to be indexed. Only the rows that an index selects are decoded."""
        return Slice(self, self._entry(name))


class Slice:
    """A tensor that is not yet loaded."""

    def __init__(self, file: safe_open, entry: _Entry) -> None:
        self._file, self._entry = file, entry

    def get_shape(self) -> list[int]:
        """Its extent along each axis."""
        return list(self._entry.shape)

    def get_dtype(self) -> str:
        """Its dtype as the file spells it, such as `"BF16"`."""
        return self._entry.dtype

    def __getitem__(self, index: Any) -> Any:
        entry = self._entry
        first, *others = index if isinstance(index, tuple) and index else (index,)
        is_number = hasattr(first, "__index__") and getattr(first, "ndim", 0) == 0
        is_number = is_number and "bool" not in str(getattr(first, "dtype", type(first)))
        by_rows = entry.shape and entry.size and entry.size % entry.shape[0] == 0
        if by_rows and is_number:
            row = range(entry.shape[0])[operator.index(first)]
            rows, index = range(row, row + 1), (0, *others)
        elif by_rows and isinstance(first, slice) and (first.step or 1) > 0:
            rows = range(entry.shape[0])[first]
            index = (slice(None, None, rows.step), *others)
        else:
            return self._file._load([entry])[0][index]
        row_size, count = entry.size // entry.shape[0], max(0, rows.stop - rows.start)
        start = entry.start + rows.start * row_size
        part = _Entry(entry.dtype, [count, *entry.shape[1:]], start, count * row_size)
        return self._file._load([part])[0][index]
