"""`.tw` files: as streams, by byte range, and by tensor."""

from __future__ import annotations

import builtins
import contextlib
import io
import os
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any, BinaryIO, Literal, Self, TextIO, cast, overload

from treewise import _native
from treewise._compression import contiguous
from treewise._errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Buffer

File = str | os.PathLike[str] | IO[bytes]

_BUFFER_BYTES = 1 << 20
_STRETCH_BYTES = 8 << 20
_NUMPY_TYPES = {"BOOL": "?", "C64": "<c8", "F16": "<f2", "F32": "<f4", "F64": "<f8"} | {
    f"{sign.upper()}{8 * width}": f"<{sign}{width}" for sign in "iu" for width in (1, 2, 4, 8)
}


def _borrow(file: File, mode: str, owned: contextlib.ExitStack) -> IO[bytes]:
    """Opens a path, for `owned` to close. A file object stays the caller's."""
    if isinstance(file, str | os.PathLike):
        return owned.enter_context(builtins.open(file, mode + "b"))
    return file


class _Reading(io.RawIOBase):
    def __init__(self, file: File) -> None:
        self._owned = contextlib.ExitStack()
        self._file = _borrow(file, "r", self._owned)
        self._stream = _native.Reader(self._file)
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
                self._archive.read_into(self._position, room)
        self._position += count
        return count

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_BUFFER_BYTES), b""))

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if self._archive is None:
            self._file.seek(0)
            self._archive = _native.Archive(self._file)
        position = offset + (0, self._position, self._archive.size)[whence]
        if position < 0:
            raise ValueError(f"negative seek position {position}")
        self._position = position
        return position

    def close(self) -> None:
        with self._owned:
            super().close()


class _Writing(io.BufferedIOBase):
    def __init__(self, file: File, mode: str, dtype: str | None) -> None:
        self._owned = contextlib.ExitStack()
        self._stream: _native.Writer | None = None
        self._pending = bytearray()
        self._position = 0
        # In this order, a bad dtype is refused before the file is emptied.
        stream = _native.Writer(dtype)
        self._file = _borrow(file, mode, self._owned)
        self._stream = stream

    @contextlib.contextmanager
    def _writing(self) -> Iterator[_native.Writer]:
        """The stream, given what is pending. After a failure it is never finished, so that the
        file reads as cut short."""
        stream, self._stream = self._stream, None
        if stream is None:
            raise ValueError("the file is closed, or an earlier write failed")
        self._deliver(stream.write(self._pending))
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
        view = memoryview(contiguous(buffer)[0])
        if self._stream is not None and len(self._pending) + view.nbytes < _BUFFER_BYTES:
            self._pending += view
        else:
            with self._writing() as stream:
                for start in range(0, view.nbytes, _STRETCH_BYTES):
                    self._deliver(stream.write(view.cast("B")[start : start + _STRETCH_BYTES]))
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
) -> BinaryIO: ...
@overload
def open(
    file: File,
    mode: Literal["rt", "wt", "xt", "at"],
    *,
    encoding: str = "utf-8",
    errors: str | None = None,
    newline: str | None = None,
) -> TextIO: ...
def open(
    file: File,
    mode: str = "rb",
    *,
    dtype: str | None = None,
    encoding: str = "utf-8",
    errors: str | None = None,
    newline: str | None = None,
) -> IO[Any]:
    """Opens a `.tw` file, by path or on a binary file object, as `gzip.open` does.

    `dtype` is as in `compress`. A seek while reading decodes only the chunks that are then read.
    """
    action, kind = mode[:1], mode[1:]
    if action not in ("r", "w", "x", "a") or kind not in ("", "b", "t"):
        raise InputError(f"{mode!r} is no mode; use r, w, x or a, then b or t")
    if kind == "t":
        # A bad encoding must be refused before the file is emptied.
        io.TextIOWrapper(io.BytesIO(), encoding, errors, newline).close()
    if action == "r":
        binary = cast(BinaryIO, io.BufferedReader(_Reading(file), _BUFFER_BYTES))
    else:
        binary = cast(BinaryIO, _Writing(file, action, dtype))
    return io.TextIOWrapper(binary, encoding, errors, newline) if kind == "t" else binary


class Archive:
    """A `.tw` file opened to read parts of it. Only the chunks that a read touches are decoded."""

    def __init__(self, file: File) -> None:
        with contextlib.ExitStack() as owned:
            self._archive = _native.Archive(_borrow(file, "r", owned))
            self._owned = owned.pop_all()

    @property
    def size(self) -> int:
        """The length of the content."""
        return self._archive.size

    def read(self, offset: int, size: int) -> bytes:
        """`size` bytes of the content, from `offset` on."""
        if not 0 <= offset <= offset + size <= self.size:
            raise InputError(f"bytes {offset} to {offset + size} are not within the {self.size}")
        return self._archive.read(offset, size)

    def tensors(self) -> dict[str, tuple[str, tuple[int, ...]]]:
        """Each tensor's dtype and shape, by name. Empty unless the content is safetensors."""
        return {t["name"]: (t["dtype"], tuple(t["shape"])) for t in self._archive.tensors()}

    def tensor(self, name: str, *, raw: bool = False) -> NDArray[Any]:
        """One tensor as a NumPy array.

        NumPy has no bfloat16, so that becomes float32, exactly. With `raw`, any tensor comes as
        unsigned integers that hold its bits, which is the only way for fp8.
        """
        import numpy

        tensor = self._archive.tensor(name)
        start, end = tensor["range"]["start"], tensor["range"]["end"]
        content = numpy.empty(end - start, "u1")
        self._archive.read_into(start, content.data)
        if raw:
            width = content.size // max(1, int(numpy.prod(tensor["shape"])))
            values = content.view(f"<u{width or 1}")
        elif tensor["dtype"] == "BF16":
            values = numpy.left_shift(content.view("<u2"), 16, dtype="u4").view("f4")
        elif tensor["dtype"] in _NUMPY_TYPES:
            values = content.view(_NUMPY_TYPES[tensor["dtype"]])
        else:
            raise InputError(f"NumPy has no {tensor['dtype']}; pass raw=True for the bits")
        return values.reshape(tensor["shape"])

    def close(self) -> None:
        """Closes the file, if it was given as a path."""
        self._owned.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def load_tensor(file: File, name: str, *, raw: bool = False) -> NDArray[Any]:
    """One tensor of a compressed safetensors file, as `Archive.tensor` gives it."""
    with Archive(file) as archive:
        return archive.tensor(name, raw=raw)


def inspect(file: File) -> dict[str, Any]:
    """Checks a whole `.tw` file, and returns what `treewise inspect --json` prints."""
    with contextlib.ExitStack() as owned:
        return _native.inspect(_borrow(file, "r", owned))
