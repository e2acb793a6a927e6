"""Puts the benchmarks' real inputs into the folder that BENCH_DATA names."""

import os
import shutil
import sysconfig
import tarfile
from pathlib import Path

from huggingface_hub import hf_hub_download

MODELS = {
    "smollm2-bf16.safetensors": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "minilm-f32.safetensors": "sentence-transformers/all-MiniLM-L6-v2",
}


def pack_source(destination: Path) -> None:
    """Real source code that every machine has: Python's standard library."""
    library = Path(sysconfig.get_path("stdlib"))
    with tarfile.open(destination, "w", format=tarfile.GNU_FORMAT) as archive:
        for file in sorted(library.rglob("*.py")):
            if "site-packages" not in file.parts:
                archive.add(file, file.relative_to(library))


def main() -> None:
    folder = Path(os.environ["BENCH_DATA"])
    folder.mkdir(exist_ok=True)
    partial = folder / "partial"
    for name in [*MODELS, "source.tar"]:
        if (folder / name).exists():
            continue
        if name in MODELS:
            shutil.copyfile(hf_hub_download(MODELS[name], "model.safetensors"), partial)
        else:
            pack_source(partial)
        partial.rename(folder / name)


if __name__ == "__main__":
    main()
