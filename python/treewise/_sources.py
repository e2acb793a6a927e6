"""Paths, buffers and file objects as bytes that are read by position."""

from __future__ import annotations

import io
import os
import threading
from collections.abc import Callable, Sequence
from typing import IO, TYPE_CHECKING, Any, TypeAlias, Union

from treewise import _native
from treewise._buffers import contiguous, is_instance
from treewise._errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Buffer

File = str | os.PathLike[str] | IO[bytes]
Base: TypeAlias = Union[File, "Buffer", Sequence[Union[File, "Buffer"]]]
Source: TypeAlias = Union[str, "Buffer", tuple[int, Callable[[int, int], "Buffer"]]]


def positional(file: Any) -> Source:
    """A path, a buffer, or the size of a file object and a function that reads a part of it."""
    if isinstance(file, str | os.PathLike):
        # Unlike the library's, this error holds the name.
        os.stat(file)
        return os.fsdecode(file)
    if type(file) is io.BytesIO:
        return file.getvalue()
    if not hasattr(file, "read"):
        return contiguous(file)[0]
    if not getattr(file, "seekable", lambda: True)():
        raise InputError("reading by position needs a file that can seek, not a pipe")
    size = file.seek(0, os.SEEK_END)
    if hasattr(os, "pread") and type(getattr(file, "raw", file)) is io.FileIO:
        return size, lambda offset, length: os.pread(file.fileno(), length, offset)
    if is_instance(file, "fsspec.spec", "AbstractBufferedFile") and _reads_ahead(file):
        return size, lambda offset, length: file._fetch_range(offset, offset + length)
    turn = threading.Lock()

    def read(offset: int, length: int) -> Any:
        with turn:
            file.seek(offset)
            return file.read(length)

    return size, read


def _reads_ahead(file: Any) -> bool:
    """Whether fsspec would add a block of megabytes to each read. Other caches are left in use."""
    return getattr(getattr(file, "cache", None), "name", None) in ("readahead", "bytes")


def open_base(base: Base | None, content: object) -> _native.Base | None:
    """`base`, or a list that starts with it and goes on to its own bases, opened for `content`."""
    if base is None:
        return None
    name = os.path.basename(content) if isinstance(content, str | os.PathLike) else None
    opened = None
    for link in reversed(base) if isinstance(base, list | tuple) else [base]:
        source = positional(link)
        label = os.path.basename(str(getattr(link, "name", "")).removesuffix(".tw")) or "a buffer"
        opened = _native.Base(source, name if isinstance(source, str) else label, opened)
    return opened
