"""The bytes of buffers, arrays and tensors."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Buffer

_FLOATS = {"bfloat16": "bf16", "float32": "f32", "complex64": "f32", "f": "f32"}
_BY_WIDTH = {2: "u16", 4: "u32", 8: "u64"}


def is_instance(value: object, module: str, name: str) -> bool:
    """Like `isinstance`, for a class of a package that need not be installed."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def element_type(kind: str, width: int) -> str | None:
    """The `dtype` that suits elements of this name and size in bytes, if one does."""
    return _FLOATS.get(kind) or _BY_WIDTH.get(width)


def contiguous(data: Any) -> tuple[Buffer, str | None]:
    """The bytes of `data` in C order, and the element type that suits them."""
    if is_instance(data, "torch", "Tensor"):
        return _of_tensor(data)
    if is_instance(data, "numpy.ma", "MaskedArray"):
        raise TypeError("the mask would be lost; pass .filled(), or .data and .mask apart")
    if hasattr(data, "dtype") and hasattr(data, "__array__"):
        array = data.__array__()
        if array.dtype.hasobject:
            raise TypeError("an array of Python objects has no bytes of its own")
        # Types such as bfloat16 and datetime64 offer no buffer, but a view of their bytes does.
        own = element_type(array.dtype.name, array.itemsize) if array.dtype.isnative else None
        return array.ravel().view("u1"), own
    view = memoryview(data)
    return view if view.c_contiguous else view.tobytes(), element_type(view.format, view.itemsize)


def _of_tensor(tensor: Any) -> tuple[Buffer, str | None]:
    torch = sys.modules["torch"]
    if tensor.layout != torch.strided or tensor.is_quantized or tensor.is_meta:
        raise TypeError("only a dense tensor with data has bytes of its own; try .to_dense()")
    dense = tensor.detach().cpu().resolve_conj().resolve_neg().contiguous()
    flat = dense.as_strided((dense.numel(),), (1,)).view(torch.uint8).numpy()
    return flat, element_type(str(tensor.dtype).removeprefix("torch."), tensor.element_size())
