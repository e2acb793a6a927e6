"""The dtypes of safetensors, and those of NumPy and torch for them."""

from __future__ import annotations

import importlib
from typing import Any

from treewise._errors import InputError

# The name of each in torch and in NumPy, with ml_dtypes. safetensors stores tensors in this order,
# which keeps each aligned.
NAMES = {
    "U64": "uint64",
    "I64": "int64",
    "F64": "float64",
    "C64": "complex64",
    "F32": "float32",
    "U32": "uint32",
    "I32": "int32",
    "BF16": "bfloat16",
    "F16": "float16",
    "U16": "uint16",
    "I16": "int16",
    "F8_E5M2FNUZ": "float8_e5m2fnuz",
    "F8_E4M3FNUZ": "float8_e4m3fnuz",
    "F8_E8M0": "float8_e8m0fnu",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E5M2": "float8_e5m2",
    "I8": "int8",
    "U8": "uint8",
    "F4": "float4_e2m1fn",
    "BOOL": "bool",
}
_CODES = {name: code for code, name in NAMES.items()} | {"float4_e2m1fn_x2": "F4"}


def code_of(dtype: object) -> str | None:
    """What safetensors calls a dtype of NumPy or torch."""
    return _CODES.get(getattr(dtype, "name", str(dtype).removeprefix("torch.")))


def is_plain(code: str) -> bool:
    """Whether NumPy has this dtype by itself."""
    return code in NAMES and not NAMES[code].startswith(("bfloat", "float8", "float4"))


def pairs(shape: list[int]) -> list[int]:
    """The shape of the bytes of an F4 tensor, each of which holds two values."""
    if not shape or shape[-1] % 2:
        raise InputError(f"an F4 tensor of shape {shape} has half a byte in each row")
    return [*shape[:-1], shape[-1] // 2]


def as_numpy(content: Any, code: str, shape: list[int]) -> Any:
    """A NumPy array over the bytes of `content`."""
    import numpy

    if is_plain(code):
        return content.view(NAMES[code]).reshape(shape)
    try:
        dtype = getattr(importlib.import_module("ml_dtypes"), NAMES[code])
    except (ImportError, KeyError, AttributeError):
        raise InputError(f"NumPy has no {code}; install ml_dtypes, or load into torch") from None
    if code == "F4":
        # ml_dtypes gives each value a byte.
        content = numpy.stack([content & 15, content >> 4], axis=-1)
    return content.view(dtype).reshape(shape)


def as_torch(content: Any, code: str, shape: list[int]) -> Any:
    """A tensor over the bytes of `content`."""
    torch = importlib.import_module("torch")
    dtype = getattr(torch, NAMES.get(code, "") + "_x2" * (code == "F4"), None)
    if dtype is None:
        raise InputError(f"this version of torch has no {code}")
    shape = pairs(shape) if code == "F4" else shape
    if content.size == 0:
        return torch.empty(shape, dtype=dtype, device="cpu")
    return torch.frombuffer(content, dtype=dtype).view(shape)
