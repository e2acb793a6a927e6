"""Importing this registers the fsspec compression `"treewise"`, for names that end in `.tw`."""

from __future__ import annotations

import importlib
from typing import IO, Any

from treewise._files import open as open_tw

__all__: list[str] = []


def _wrap(file: IO[bytes], mode: str = "rb", **options: Any) -> IO[bytes]:
    binary_mode: Any = mode[0] + "b"
    stream: IO[bytes] = open_tw(file, binary_mode, **options)
    return stream


importlib.import_module("fsspec.compression").register_compression(
    "treewise", _wrap, "tw", force=True
)
