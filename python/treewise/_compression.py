"""Compression in memory."""

from __future__ import annotations

from treewise import _native
from treewise._buffers import contiguous
from treewise._errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Buffer

    from treewise._sources import Base


def _opened(base: Base) -> _native.Base | None:
    # Imported late, to keep `import treewise` quick.
    from treewise._sources import open_base

    return open_base(base, None)


def compress(
    data: Buffer,
    *,
    dtype: str | None = None,
    base: Base | None = None,
    gzip: bool = False,
    timeout: float | None = None,
    threads: int | None = None,
) -> bytes:
    """Compresses any buffer, array or tensor to the `.tw` format, or to Huffman-only gzip.

    An array is split into byte planes by its own type, or by `dtype` (`"bf16"`, `"f32"`, ...).
    In other data, the types are found by content. Only a buffer with gaps is copied first.

    With a `base` (a path, a model's folder, a buffer or a binary file, compressed or not), only
    the changes from it are stored. If the base is a delta too, pass a list that goes on to
    its own base.
    """
    if type(data) is not bytes:
        data, own = contiguous(data)
        dtype = dtype or own
    if base is None:
        return _native.compress(data, dtype, gzip, None, (timeout, threads))
    if gzip:
        raise InputError("gzip takes no base")
    return _native.compress(data, dtype, gzip, _opened(base), (timeout, threads))


def decompress(
    data: Buffer,
    *,
    base: Base | None = None,
    max_size: int | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> bytes:
    """Decompresses and checks `.tw` or gzip data. Content past `max_size` raises `GaveUp`.

    A delta needs the `base` that it was made against.
    """
    opened = None if base is None else _opened(base)
    return _native.decompress(data, max_size, opened, (timeout, threads))
