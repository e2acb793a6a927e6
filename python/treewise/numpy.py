"""NumPy arrays in compressed safetensors files, with the calls of `safetensors.numpy`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from treewise._saving import save
from treewise._sources import Base, File
from treewise._tensors import safe_open

__all__ = ["load_file", "save_file"]


def load_file(
    filename: File,
    *,
    backend: str = "mmap",
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Every array of a compressed safetensors file. bf16, fp8 and F4 need the ml_dtypes package."""
    with safe_open(
        filename, "numpy", backend=backend, base=base, timeout=timeout, threads=threads
    ) as file:
        return file.get_tensors()


def save_file(
    tensor_dict: Mapping[str, Any],
    filename: str | os.PathLike[str],
    metadata: Mapping[str, str] | None = None,
    *,
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> None:
    """Writes a `.tw` file that decompresses to safetensors. It appears whole or not at all.

    With a `base`, only the changes from it are stored.
    """
    save(tensor_dict, filename, metadata, base, (timeout, threads))
