"""Compression in memory."""

from __future__ import annotations

from treewise import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Buffer

_FLOATS = {"bfloat16": "bf16", "float32": "f32", "f": "f32"}
_BY_WIDTH = {2: "u16", 4: "u32", 8: "u64"}


def contiguous(data: Any) -> tuple[Buffer, str | None]:
    """The bytes of `data` in C order, and the element type that suits them."""
    if hasattr(data, "dtype") and hasattr(data, "ravel"):
        if data.dtype.hasobject:
            raise TypeError("an array of Python objects has no bytes of its own")
        # Types such as bfloat16 and datetime64 offer no buffer, but a view of their bytes does.
        kind, width = data.dtype.name, data.dtype.itemsize
        flat = data.ravel().view("u1")
    else:
        view = memoryview(data)
        kind, width = view.format, view.itemsize
        flat = view if view.c_contiguous else view.tobytes()
    return flat, _FLOATS.get(kind) or _BY_WIDTH.get(width)


def compress(
    data: Buffer, *, dtype: str | None = None, gzip: bool = False, threads: int | None = None
) -> bytes:
    """Compresses any buffer to the `.tw` format, or to Huffman-only gzip.

    An array is split into byte planes by its own type, or by `dtype` (`"bf16"`, `"f32"`, ...).
    A safetensors file is recognised by its content. Only a buffer with gaps is copied first.
    """
    if type(data) is not bytes:
        data, own = contiguous(data)
        dtype = dtype or own
    return _native.compress(data, dtype, gzip, threads)


def decompress(data: Buffer, *, max_size: int | None = None, threads: int | None = None) -> bytes:
    """Decompresses and checks `.tw` or gzip data. Content past `max_size` raises `GaveUp`."""
    return _native.decompress(data, max_size, threads)
