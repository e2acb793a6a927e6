"""Writing tensors as a compressed safetensors file."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterator, Mapping
from typing import Any

from treewise import _dtypes, _native
from treewise._buffers import contiguous, is_instance
from treewise._errors import InputError
from treewise._sources import Base, open_base

_ORDER = {code: place for place, code in enumerate(_dtypes.NAMES)}


class _Joined:
    """A readable file of buffers, each of which is made only when it is reached."""

    def __init__(self, buffers: Iterator[Any]) -> None:
        self._buffers, self._rest = buffers, memoryview(b"")

    def read(self, size: int, /) -> memoryview:
        while not self._rest and (buffer := next(self._buffers, None)) is not None:
            self._rest = memoryview(buffer)
        piece, self._rest = self._rest[:size], self._rest[size:]
        return piece


def _describe(name: object, tensor: Any) -> tuple[str, list[int], int]:
    """The dtype, shape and size in bytes that the header gives `tensor`."""
    if not isinstance(name, str) or name == "__metadata__":
        raise InputError(f"{name!r} cannot be the name of a tensor")
    is_torch = is_instance(tensor, "torch", "Tensor")
    if not (
        is_torch
        or is_instance(tensor, "numpy", "ndarray")
        or is_instance(tensor, "numpy", "generic")
    ):
        raise InputError(f"{name!r} is a {type(tensor).__name__}, not a tensor or an array")
    code, shape = _dtypes.code_of(tensor.dtype), list(tensor.shape)
    if code is None:
        raise InputError(f"{name!r} has dtype {tensor.dtype}, which safetensors lacks")
    if code != "F4":
        return code, shape, math.prod(shape) * tensor.dtype.itemsize
    if is_torch and shape:
        shape[-1] *= 2
    return code, shape, math.prod(_dtypes.pairs(shape))


def _bytes_of(tensor: Any) -> Any:
    if is_instance(tensor, "torch", "Tensor"):
        return contiguous(tensor)[0]
    native = tensor if tensor.dtype.isnative else tensor.astype(tensor.dtype.newbyteorder())
    flat: Any = contiguous(native)[0]
    return flat[::2] & 15 | flat[1::2] << 4 if _dtypes.code_of(tensor.dtype) == "F4" else flat


def save(
    tensors: Mapping[str, Any],
    filename: str | os.PathLike[str],
    metadata: Mapping[str, str] | None,
    base: Base | None,
    budget: tuple[float | None, int | None],
) -> None:
    """Writes the bytes that safetensors would, compressed as they are made."""
    if not all(isinstance(text, str) for item in (metadata or {}).items() for text in item):
        raise InputError("metadata maps strings to strings")
    described = {name: _describe(name, tensor) for name, tensor in tensors.items()}
    names = sorted(described, key=lambda name: (_ORDER[described[name][0]], name))
    header: dict[str, object] = {} if metadata is None else {"__metadata__": dict(metadata)}
    end = 0
    for name in names:
        code, shape, size = described[name]
        header[name] = {"dtype": code, "shape": shape, "data_offsets": [end, end + size]}
        end += size
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)

    def content() -> Iterator[Any]:
        yield len(text).to_bytes(8, "little") + text
        yield from (_bytes_of(tensors[name]) for name in names)

    _native.compress_to(_Joined(content()), os.fspath(filename), open_base(base, filename), budget)
