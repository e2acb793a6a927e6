"""Runs the C core of ZipNN 0.5.4 with the package's default settings, without PyTorch.

zipnn_peer.py time WIDTH THREADS FILE            prints seconds to encode and decode, and the size
zipnn_peer.py compress WIDTH THREADS FILE OUT
zipnn_peer.py decompress WIDTH THREADS FILE OUT

WIDTH is 2 for bf16 and 4 for fp32. The whole file is taken as one array of that type.
"""

import sys
import time
from pathlib import Path

import zipnn_core  # type: ignore[import-not-found]

BYTE_ORDER = {2: 10, 4: 220}
CHUNK = 256 * 1024
HEADER = 32
REPEATS = 4


def compress(data: bytearray, width: int, threads: int) -> bytes:
    """The core reorders the bits of `data` in place."""
    header = bytearray(len(data).to_bytes(8, "little").ljust(HEADER, b"\0"))
    packed: bytes = zipnn_core.zipnn_core(
        header, data, width, 1, BYTE_ORDER[width], 0, CHUNK, 0.95, 10, threads
    )
    return packed


def decompress(packed: bytes, width: int, threads: int) -> bytes:
    length = int.from_bytes(packed[:8], "little")
    data: bytes = zipnn_core.combine_dtype(
        memoryview(packed)[HEADER:], width, 1, BYTE_ORDER[width], CHUNK, length, threads
    )
    return data


def read_writable(path: Path) -> bytearray:
    data = bytearray(path.stat().st_size)
    with path.open("rb", buffering=0) as file:
        assert file.readinto(data) == len(data)
    return data


def measure(content: bytes, width: int, threads: int) -> tuple[float, float, int]:
    data = bytearray(content)
    started = time.perf_counter()
    packed = compress(data, width, threads)
    encoded = time.perf_counter()
    restored = decompress(packed, width, threads)
    decoded = time.perf_counter()
    assert restored == content
    return encoded - started, decoded - encoded, len(packed)


def main() -> None:
    verb, width, threads, source = (
        sys.argv[1],
        int(sys.argv[2]),
        int(sys.argv[3]),
        Path(sys.argv[4]),
    )
    if verb == "time":
        content = source.read_bytes()
        runs = [measure(content, width, threads) for _ in range(REPEATS)]
        print(*(min(column) for column in zip(*runs, strict=True)))
    elif verb == "compress":
        Path(sys.argv[5]).write_bytes(compress(read_writable(source), width, threads))
    else:
        Path(sys.argv[5]).write_bytes(decompress(source.read_bytes(), width, threads))


if __name__ == "__main__":
    main()
