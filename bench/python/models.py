"""Model files against the tools that their users have. Each answer is checked.

    models.py sizes FILE:DTYPE...      any file, against peers that are told its type
    models.py sparse FILE:DTYPE...     pruned weights, against pcodec and zstd
    models.py deltas OLD NEW DTYPE     two safetensors files, against z4ai and ZipNN
    models.py load FILE                into torch, against safetensors
    models.py zarr FILE:DTYPE...       Zarr and fsspec, against Blosc and zstd

DTYPE is bf16, f16 or f32. Codecs get one thread each; loaders get all cores.
"""

import io
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy

import treewise

WIDTHS = {"bf16": 2, "f16": 2, "f32": 4}
NAMES = {"bf16": "bfloat16", "f16": "float16", "f32": "float32"}


def best(work, seconds=1.0):
    started, least = time.perf_counter(), float("inf")
    while time.perf_counter() - started < seconds:
        result = None
        before = time.perf_counter()
        result = work()
        least = min(least, time.perf_counter() - before)
    return least, result


def race(title, data, codecs):
    """Prints each codec's size and speeds, and how many times the first one's they are."""
    print(title)
    ours = None
    for name, (pack, unpack) in codecs.items():
        packing, packed = best(pack)
        unpacking, unpacked = best(partial(unpack, packed))
        assert bytes(memoryview(unpacked)) == data, name
        figures = len(packed), packing, unpacking
        ours = ours or figures
        size, slower_in, slower_out = (a / b for a, b in zip(figures, ours, strict=True))
        print(
            f"  {name:10} {len(packed) / len(data):.4f} ({size:.3f}x)"
            f"  compress {len(data) / packing / 1e6:6.0f} MB/s ({slower_in:.1f}x the time)"
            f"  decompress {len(data) / unpacking / 1e6:6.0f} MB/s ({slower_out:.1f}x)"
        )


def typed(arguments):
    for argument in arguments:
        path, dtype = argument.rsplit(":", 1)
        data = Path(path).read_bytes()
        yield Path(path).name, data[: len(data) // 4 * 4], dtype


def by_treewise(data, base=None):
    return (
        partial(treewise.compress, data, base=base, threads=1),
        partial(treewise.decompress, base=base, threads=1),
    )


def by_zstd(data, level):
    import zstandard

    return partial(zstandard.ZstdCompressor(level=level).compress, data), zstandard.decompress


def by_zipnn(data, dtype, base=None):
    from zipnn import ZipNN

    delta = {"delta_compressed_type": "byte"} if base else {}
    codec = ZipNN(input_format="byte", bytearray_dtype=NAMES[dtype], threads=1, **delta)
    # Without a base it rearranges its input in place.
    return (
        lambda: bytes(codec.compress(data if base else bytearray(data), delta_second_data=base)),
        partial(codec.decompress, delta_second_data=base),
    )


def by_blosc(data, dtype):
    import blosc2

    blosc2.set_nthreads(1)
    options = {"typesize": WIDTHS[dtype], "codec": blosc2.Codec.ZSTD, "clevel": 1, "nthreads": 1}
    return partial(blosc2.compress2, data, **options), partial(blosc2.decompress2, nthreads=1)


def by_openzl(data, dtype):
    import openzl.ext as zl

    compressor, entropy = zl.Compressor(), zl.graphs.Entropy()
    split = {
        "bf16": zl.nodes.BFloat16Deconstruct,
        "f16": zl.nodes.Float16Deconstruct,
        "f32": zl.nodes.Float32Deconstruct,
    }[dtype]
    graph = split()(compressor, sign_frac=zl.graphs.Store(), exponent=entropy)
    compressor.select_starting_graph(graph)
    values = numpy.frombuffer(data, f"u{WIDTHS[dtype]}")

    def pack():
        context = zl.CCtx()
        context.ref_compressor(compressor)
        context.set_parameter(zl.CParam.FormatVersion, zl.MAX_FORMAT_VERSION)
        return context.compress([zl.Input(zl.Type.Numeric, values)])

    return pack, lambda packed: zl.DCtx().decompress(packed)[0].content.as_nparray()


def sizes(*arguments):
    for name, data, dtype in typed(arguments):
        peers = {"zstd -1": by_zstd(data, 1), "Blosc2": by_blosc(data, dtype)}
        peers |= {"ZipNN": by_zipnn(data, dtype), "OpenZL": by_openzl(data, dtype)}
        race(name, data, {"treewise": by_treewise(data), **peers})


def sparse(*arguments):
    from pcodec import ChunkConfig, standalone

    for name, data, dtype in typed(arguments):
        values = numpy.frombuffer(data, f"u{WIDTHS[dtype]}")
        pco = partial(standalone.simple_compress, values, ChunkConfig())
        peers = {"pcodec": (pco, standalone.simple_decompress), "zstd -3": by_zstd(data, 3)}
        race(name, data, {"treewise": by_treewise(data), **peers})


def deltas(old, new, dtype):
    import z4ai

    base, data = Path(old).read_bytes(), Path(new).read_bytes()
    by_name = z4ai.model_delta
    codecs = {
        "treewise": by_treewise(data, base),
        "z4ai": (
            partial(by_name.compress, data, base, threads=1),
            partial(by_name.decompress, base=base),
        ),
    }
    # These two match by position.
    if len(base) == len(data):
        codecs["z4ai XOR"] = (
            partial(z4ai.compress_delta, data, base, dtype=dtype.replace("f3", "fp3"), threads=1),
            partial(z4ai.decompress_delta, reference=base),
        )
        codecs["ZipNN"] = by_zipnn(data, dtype, base)
    race(Path(new).name, data, codecs)


class Slow(io.RawIOBase):
    """Bytes that arrive at `rate` bytes a second, one read at a time."""

    def __init__(self, data, rate):
        self.data, self.rate, self.position = memoryview(data), rate, 0

    def seekable(self):
        return True

    def seek(self, offset, whence=0):
        self.position = offset + (0, self.position, len(self.data))[whence]
        return self.position

    def read(self, size=-1):
        piece = self.data[self.position :][: size if size >= 0 else None]
        self.position += len(piece)
        time.sleep(len(piece) / self.rate)
        return piece


def load(path):
    import safetensors.torch
    import torch

    def touched(tensors):
        for tensor in tensors.values():
            tensor.reshape(-1).view(torch.uint8).numpy()[::4096].sum()
        return tensors

    with tempfile.TemporaryDirectory() as folder:
        packed, copy = treewise.compress(Path(path).read_bytes()), Path(folder, "model.tw")
        copy.write_bytes(packed)
        theirs, expected = best(lambda: touched(safetensors.torch.load_file(path)))
        ours, found = best(lambda: touched(treewise.torch.load_file(copy)))
    assert found.keys() == expected.keys() and all(found[k].equal(expected[k]) for k in found)
    print(f"warm: {ours * 1e3:.0f} ms, safetensors {theirs * 1e3:.0f} ms ({ours / theirs:.2f}x)")
    for rate in (1e9, 250e6):
        # safetensors cannot read a file object, so it is charged only the time of the transfer.
        floor = Path(path).stat().st_size / rate
        ours, found = best(
            lambda rate=rate: touched(treewise.torch.load_file(Slow(packed, rate))), 2.0
        )
        assert all(found[k].equal(expected[k]) for k in expected)
        print(
            f"{rate / 1e6:.0f} MB/s: {ours * 1e3:.0f} ms, safetensors {floor * 1e3:.0f} ms or more"
            f" ({floor / ours:.2f}x faster)"
        )


def zarr(*arguments):
    import fsspec
    import zarr
    from zarr.codecs import BloscCodec

    import treewise.fsspec
    import treewise.zarr

    for name, data, dtype in typed(arguments):
        values = numpy.frombuffer(data, "f4" if dtype == "f32" else "f2")

        class Stored(dict):
            def __len__(self):
                return sum(map(len, self.values()))

        def write(codec, values=values):
            zarr.create_array(store := Stored(), data=values, chunks=(1 << 20,), compressors=codec)
            return store

        codecs = {"treewise": treewise.zarr.Codec()}
        for method in ("lz4", "zstd"):
            codecs[f"Blosc {method}"] = BloscCodec(cname=method, clevel=1, shuffle="shuffle")
        read = lambda store: zarr.open_array(store)[:]  # noqa: E731
        race(
            f"Zarr: {name}", data, {k: (partial(write, codec), read) for k, codec in codecs.items()}
        )

        def send(compression, data=data):
            with fsspec.open("memory://file", "wb", compression=compression) as file:
                file.write(data)
            return fsspec.filesystem("memory").cat("file")

        def receive(compression, _):
            with fsspec.open("memory://file", compression=compression) as file:
                return file.read()

        codecs = {k: (partial(send, k), partial(receive, k)) for k in ("treewise", "zstd")}
        race(f"fsspec: {name}", data, codecs)


if __name__ == "__main__":
    {job.__name__: job for job in (sizes, sparse, deltas, load, zarr)}[sys.argv[1]](*sys.argv[2:])
