"""`.tw` files: as streams."""

from __future__ import annotations

import builtins
import contextlib
import io
import os
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any, BinaryIO, Literal, TextIO, cast, overload

from treewise import _native
from treewise._buffers import contiguous
from treewise._errors import InputError
from treewise._sources import Base, File, open_base, positional

if TYPE_CHECKING:
    from typing_extensions import Buffer

_BUFFER_BYTES = 1 << 20
_STRETCH_BYTES = 8 << 20


def _borrow(file: File, mode: str, owned: contextlib.ExitStack) -> IO[bytes]:
    """Opens a path, for `owned` to close. A file object stays the caller's."""
    if isinstance(file, str | os.PathLike):
        return owned.enter_context(builtins.open(file, mode + "b"))
    return file


class _Reading(io.RawIOBase):
    def __init__(self, file: File, base: Base | None) -> None:
        self._owned = contextlib.ExitStack()
        self._base = open_base(base, file)
        self._file = _borrow(file, "r", self._owned)
        self._stream = _native.Reader(self._file, self._base)
        self._archive: _native.Archive | None = None
        self._position = 0
        # An archive is a whole file, so one that starts midway can only be streamed.
        self._seekable = getattr(self._file, "seekable", bool)() and self._file.tell() == 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def readinto(self, buffer: Buffer) -> int:
        if self._archive is None:
            count = self._stream.read_into(buffer)
        else:
            room = memoryview(buffer).cast("B")[: max(0, self._archive.size - self._position)]
            if count := len(room):
                self._archive.read_many([(self._position, room)], (None, None))
        self._position += count
        return count

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_BUFFER_BYTES), b""))

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if self._archive is None:
            self._archive = _native.Archive(positional(self._file), self._base, (None, None))
        position = offset + (0, self._position, self._archive.size)[whence]
        if position < 0:
            raise ValueError(f"negative seek position {position}")
        self._position = position
        return position

    def close(self) -> None:
        with self._owned:
            super().close()


class _Writing(io.BufferedIOBase):
    def __init__(self, file: File, mode: str, dtype: str | None, base: Base | None) -> None:
        self._owned = contextlib.ExitStack()
        self._stream: _native.Writer | None = None
        self._pending = bytearray()
        self._pending_dtype: str | None = None
        self._position = 0
        # In this order, a bad dtype or base is refused before the file is emptied.
        opened = open_base(base, file)
        if opened is not None and isinstance(file, str | os.PathLike):
            opened.guard(os.fspath(file))
        stream = _native.Writer(dtype, opened)
        self._file = _borrow(file, mode, self._owned)
        self._stream = stream

    @contextlib.contextmanager
    def _writing(self) -> Iterator[_native.Writer]:
        """The stream, given what is pending. After a failure it is never finished, so that the
        file reads as cut short."""
        stream, self._stream = self._stream, None
        if stream is None:
            raise ValueError("the file is closed, or an earlier write failed")
        self._deliver(stream.write(self._pending, self._pending_dtype))
        self._pending.clear()
        yield stream
        self._stream = stream

    def _deliver(self, compressed: bytes) -> None:
        while compressed:
            # A raw file may take only a part, and some file objects return nothing.
            compressed = compressed[self._file.write(compressed) or len(compressed) :]

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def write(self, buffer: Buffer) -> int:
        flat, dtype = contiguous(buffer)
        view = memoryview(flat)
        fits = len(self._pending) + view.nbytes < _BUFFER_BYTES
        if self._stream is not None and fits and dtype == self._pending_dtype:
            self._pending += view
        else:
            with self._writing() as stream:
                self._pending_dtype = dtype
                for start in range(0, view.nbytes, _STRETCH_BYTES):
                    stretch = view.cast("B")[start : start + _STRETCH_BYTES]
                    self._deliver(stream.write(stretch, dtype))
        self._position += view.nbytes
        return view.nbytes

    def flush(self) -> None:
        if self._stream is not None:
            with self._writing() as stream:
                self._deliver(stream.flush())
            self._file.flush()

    def close(self) -> None:
        with self._owned:
            try:
                if self._stream is not None:
                    with self._writing() as stream:
                        self._deliver(stream.finish())
            finally:
                self._stream = None
                super().close()


@overload
def open(
    file: File,
    mode: Literal["r", "rb", "w", "wb", "x", "xb", "a", "ab"] = "rb",
    *,
    dtype: str | None = None,
    base: Base | None = None,
) -> BinaryIO: ...
@overload
def open(
    file: File,
    mode: Literal["rt", "wt", "xt", "at"],
    *,
    base: Base | None = None,
    encoding: str = "utf-8",
    errors: str | None = None,
    newline: str | None = None,
) -> TextIO: ...
def open(
    file: File,
    mode: str = "rb",
    *,
    dtype: str | None = None,
    base: Base | None = None,
    encoding: str = "utf-8",
    errors: str | None = None,
    newline: str | None = None,
) -> IO[Any]:
    """Opens a `.tw` file, by path or on a binary file object, as `gzip.open` does.

    `dtype` and `base` are as in `compress`; without them, each array that is written is split by
    its own type. A seek while reading decodes only the chunks that are then read.
    """
    action, kind = mode[:1], mode[1:]
    if action not in ("r", "w", "x", "a") or kind not in ("", "b", "t"):
        raise InputError(f"{mode!r} is no mode; use r, w, x or a, then b or t")
    if kind == "t":
        # A bad encoding must be refused before the file is emptied.
        io.TextIOWrapper(io.BytesIO(), encoding, errors, newline).close()
    if action == "r":
        binary = cast(BinaryIO, io.BufferedReader(_Reading(file, base), _BUFFER_BYTES))
    else:
        binary = cast(BinaryIO, _Writing(file, action, dtype, base))
    return io.TextIOWrapper(binary, encoding, errors, newline) if kind == "t" else binary


def inspect(
    file: File,
    *,
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Checks a whole `.tw` file, and returns what `treewise inspect --json` prints."""
    with contextlib.ExitStack() as owned:
        return _native.inspect(_borrow(file, "r", owned), open_base(base, file), (timeout, threads))
