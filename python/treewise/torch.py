"""torch tensors in compressed safetensors files, with the calls of `safetensors.torch`."""

from __future__ import annotations

import copy
import importlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treewise._errors import InputError
from treewise._saving import save
from treewise._sources import Base, File
from treewise._tensors import safe_open

__all__ = ["from_pretrained", "load_file", "load_folder", "save_file"]

# These are for the model, though its configuration has fields of the same names.
_MODEL_OPTIONS = ("attn_implementation", "dtype", "quantization_config", "torch_dtype")


def load_file(
    filename: File,
    device: Any = "cpu",
    *,
    backend: str = "mmap",
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Every tensor of a compressed safetensors file."""
    with safe_open(
        filename, "pt", device, backend=backend, base=base, timeout=timeout, threads=threads
    ) as file:
        return file.get_tensors()


def save_file(
    tensors: Mapping[str, Any],
    filename: str | os.PathLike[str],
    metadata: Mapping[str, str] | None = None,
    *,
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> None:
    """Writes a `.tw` file that decompresses to safetensors. It appears whole or not at all.

    Tensors are fetched from their device one at a time. They need not be contiguous, and those
    that share memory are each stored. With a `base`, only the changes from it are stored.
    """
    save(tensors, filename, metadata, base, (timeout, threads))


def load_folder(
    folder: str | os.PathLike[str],
    device: Any = "cpu",
    *,
    variant: str | None = None,
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """The state dict of a transformers model, sharded or not, that `compress -r` has mirrored.

    `timeout` holds for each shard.
    """
    suffix = f".{variant}" if variant else ""
    whole, index = f"model{suffix}.safetensors", f"model.safetensors.index{suffix}.json"
    if Path(folder, whole + ".tw").exists():
        places = {}
    elif Path(folder, index).exists():
        places = json.loads(Path(folder, index).read_bytes())["weight_map"]
    else:
        raise InputError(f"{folder} has neither {whole}.tw nor {index}")
    tensors: dict[str, Any] = {}
    for shard in sorted(set(places.values())) or [whole]:
        if Path(shard).name != shard:
            raise InputError(f"{index} names {shard!r}, which is outside its folder")
        path = Path(folder, shard + ".tw")
        tensors |= load_file(path, device, base=base, timeout=timeout, threads=threads)
    # transformers would fill a missing tensor with random numbers.
    if missing := sorted(places.keys() - tensors.keys()):
        raise InputError(f"{index} lists {missing[0]!r}, which no shard holds")
    return tensors


def from_pretrained(
    model_class: Any,
    folder: str | os.PathLike[str],
    *,
    base: Base | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    **options: Any,
) -> Any:
    """`model_class.from_pretrained(folder, **options)` for a mirror from `compress -r`.

    `model_class` is a class of transformers, such as `AutoModelForCausalLM`. Nothing is written to
    disk. If the folder holds deltas, `base` is the folder that they were made against.
    """
    transformers = importlib.import_module("transformers")
    folder = Path(folder, options.pop("subfolder", ""))
    variant = options.pop("variant", None)
    tensors = load_folder(folder, variant=variant, base=base, timeout=timeout, threads=threads)
    remote_code = {"trust_remote_code": options.pop("trust_remote_code", None)}
    config = options.pop("config", None)
    if not isinstance(config, transformers.PretrainedConfig):
        config_class = getattr(model_class, "config_class", None) or transformers.AutoConfig
        kept = {name: options.pop(name) for name in _MODEL_OPTIONS if name in options}
        config, unused = config_class.from_pretrained(
            config or folder, return_unused_kwargs=True, **remote_code, **options
        )
        options = {name: unused[name] for name in options.keys() & unused.keys()} | kept
    if not issubclass(model_class, transformers.PreTrainedModel):
        # An Auto class takes no state dict, but an empty model shows which class it stands for.
        with importlib.import_module("torch").device("meta"):
            model_class = type(model_class.from_config(copy.deepcopy(config), **remote_code))
        if not isinstance(config, model_class.config_class):
            config = config.get_text_config()
    if "generation_config" not in options and (folder / "generation_config.json").exists():
        options["generation_config"] = transformers.GenerationConfig.from_pretrained(folder)
    model = model_class.from_pretrained(None, config=config, state_dict=tensors, **options)
    # A pipeline finds the tokenizer by this.
    model.name_or_path = model.config.name_or_path = str(folder)
    return model
