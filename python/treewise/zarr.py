"""The Zarr codec `"treewise"`. Each chunk is one `.tw` stream.

Installing treewise registers it, so an array that uses it opens without an import.
"""

# mypy: disable-error-code="import-not-found, import-untyped, misc, unused-ignore"
from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import Any, Self

import numcodecs
import numcodecs.abc
import numcodecs.compat
import zarr.abc.codec
import zarr.registry

from treewise._buffers import element_type
from treewise._compression import compress, decompress

__all__ = ["Codec", "Format2Codec"]

_NAME = "treewise"


@dataclass(frozen=True)
class Codec(zarr.abc.codec.BytesBytesCodec):
    """A compressor for Zarr format 3, which splits chunks into byte planes by the array's dtype."""

    is_fixed_size = False

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        if data.get("name") != _NAME or data.get("configuration"):
            raise ValueError(f"{data} does not describe the {_NAME} codec")
        return cls()

    def to_dict(self) -> dict[str, Any]:
        return {"name": _NAME, "configuration": {}}

    # Zarr works on several chunks at once, so each takes one thread.
    def _encode_sync(self, chunk_bytes: Any, chunk_spec: Any) -> Any:
        dtype = chunk_spec.dtype.to_native_dtype()
        element = None if dtype.hasobject else element_type(dtype.name, dtype.itemsize)
        packed = compress(chunk_bytes.as_numpy_array(), dtype=element, threads=1)
        return chunk_spec.prototype.buffer.from_bytes(packed)

    def _decode_sync(self, chunk_bytes: Any, chunk_spec: Any) -> Any:
        content = decompress(chunk_bytes.as_numpy_array(), threads=1)
        return chunk_spec.prototype.buffer.from_bytes(content)

    async def _encode_single(self, chunk_bytes: Any, chunk_spec: Any) -> Any:
        return await asyncio.to_thread(self._encode_sync, chunk_bytes, chunk_spec)

    async def _decode_single(self, chunk_bytes: Any, chunk_spec: Any) -> Any:
        return await asyncio.to_thread(self._decode_sync, chunk_bytes, chunk_spec)

    def compute_encoded_size(self, input_byte_length: int, chunk_spec: Any) -> int:
        raise NotImplementedError("the size depends on the content")


class Format2Codec(numcodecs.abc.Codec):
    """The same compressor for Zarr format 2, and for other users of numcodecs."""

    codec_id = _NAME

    def encode(self, buf: Any) -> bytes:
        # This keeps the order of memory, as numcodecs asks, and the dtype.
        return compress(numcodecs.compat.ensure_contiguous_ndarray(buf), threads=1)

    def decode(self, buf: Any, out: Any = None) -> Any:
        return numcodecs.compat.ndarray_copy(decompress(buf, threads=1), out)


zarr.registry.register_codec(_NAME, Codec)
numcodecs.register_codec(Format2Codec)
