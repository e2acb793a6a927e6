"""`.tw` files by byte range and by tensor."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Self

from treewise import _dtypes, _native
from treewise._errors import InputError
from treewise._sources import Base, File, open_base, positional

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Opened:
    """An open archive, which threads and forked processes can share."""

    def __init__(
        self, file: File, base: Base | None, timeout: float | None, threads: int | None
    ) -> None:
        self._budget = timeout, threads
        archive = _native.Archive(positional(file), open_base(base, file), self._budget)
        self._open: _native.Archive | None = archive

    @property
    def _archive(self) -> _native.Archive:
        if (archive := self._open) is None:
            raise ValueError("the file is closed")
        return archive

    def close(self) -> None:
        """Closes the file, if it was given as a path."""
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Archive(Opened):
    """A `.tw` file opened to read parts of it. Only the chunks that a read touches are decoded.

    Threads and forked processes can share one. `timeout` and `threads` hold for each call.
    """

    def __init__(
        self,
        file: File,
        *,
        base: Base | None = None,
        timeout: float | None = None,
        threads: int | None = None,
    ) -> None:
        super().__init__(file, base, timeout, threads)

    @property
    def size(self) -> int:
        """The length of the content."""
        return self._archive.size

    def read(self, offset: int, size: int) -> bytes:
        """`size` bytes of the content, from `offset` on."""
        if not 0 <= offset <= offset + size <= self.size:
            raise InputError(f"bytes {offset} to {offset + size} are not within the {self.size}")
        return self._archive.read(offset, size, self._budget)

    def tensors(self) -> dict[str, tuple[str, tuple[int, ...]]]:
        """Each tensor's dtype and shape, by name. Empty unless the content is safetensors."""
        tensors = self._archive.tensors(False, self._budget)
        return {t["name"]: (t["dtype"], tuple(t["shape"])) for t in tensors}

    def tensor(self, name: str, *, raw: bool = False) -> NDArray[Any]:
        """One tensor as a NumPy array.

        NumPy has no bfloat16, so that becomes float32, exactly. With `raw`, any tensor comes as
        unsigned integers that hold its bits; values of under eight bits stay packed in bytes.
        `safe_open` gives the true dtypes.
        """
        import numpy

        tensor = self._archive.tensor(name, self._budget)
        start, dtype, shape = tensor["range"]["start"], tensor["dtype"], tensor["shape"]
        if not (raw or dtype == "BF16" or _dtypes.is_plain(dtype)):
            raise InputError(f"NumPy has no {dtype}; pass raw=True for the bits")
        content = numpy.empty(tensor["range"]["end"] - start, "u1")
        self._archive.read_many([(start, content.data)], self._budget)
        values: NDArray[Any]
        if raw and content.size < math.prod(shape):
            rows = math.prod(shape[:-1])
            return content.reshape(*shape[:-1], -1) if content.size % rows == 0 else content
        elif raw:
            values = content.view(f"<u{content.size // max(1, math.prod(shape)) or 1}")
        elif dtype == "BF16":
            values = numpy.left_shift(content.view("<u2"), 16, dtype="u4").view("f4")
        else:
            values = content.view(_dtypes.NAMES[dtype])
        return values.reshape(shape)


def load_tensor(
    file: File,
    name: str,
    *,
    raw: bool = False,
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """One tensor of a compressed safetensors file, as `Archive.tensor` gives it."""
    with Archive(file, base=base, timeout=timeout, threads=threads) as archive:
        return archive.tensor(name, raw=raw)
