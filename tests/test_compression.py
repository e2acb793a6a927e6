import array
import gzip
import io
import json
import random
import struct
import subprocess

import numpy
import pytest

import treewise
from treewise import huffman


def skewed(size):
    return numpy.random.default_rng(size).geometric(0.3, size).astype("u1").tobytes()


def safetensors(tensors):
    header, content = {}, b""
    for name, (dtype, values) in tensors.items():
        offsets = [len(content), len(content) + values.nbytes]
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": offsets}
        content += values.tobytes()
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + content


@pytest.mark.parametrize("size", [0, 1, 1000, 70_000, 140_000, 5_000_000])
def test_round_trips_and_matches_the_command(size):
    data = skewed(size)
    packed = treewise.compress(data)
    assert type(packed) is bytes
    assert treewise.decompress(packed) == data
    assert treewise.compress(memoryview(bytearray(data)), threads=3) == packed
    assert subprocess.check_output(["treewise", "compress", "-c"], input=data) == packed
    assert gzip.decompress(treewise.compress(data, gzip=True)) == data
    assert treewise.decompress(gzip.compress(data, 1)) == data


def test_arrays_are_split_by_their_type():
    values = numpy.random.default_rng(1).normal(size=(300, 200)).astype("f4")
    packed = treewise.compress(values)
    assert packed == treewise.compress(values.tobytes(), dtype="f32")
    assert packed == treewise.compress(array.array("f", values.ravel()))
    assert len(packed) < 0.95 * len(treewise.compress(values, dtype="u8"))
    assert packed == treewise.compress(values.tobytes())
    for odd in (values.T, values[::2], values.astype(">f8"), numpy.arange(9).astype("M8[s]")):
        assert treewise.decompress(treewise.compress(odd)) == odd.tobytes()
    with pytest.raises(TypeError):
        treewise.compress(numpy.array([None]))


def test_damage_and_limits_are_errors():
    packed = treewise.compress(skewed(50_000))
    for damaged in (packed[:-1], packed[:900] + bytes([packed[900] ^ 1]) + packed[901:], b"text"):
        with pytest.raises(treewise.InputError):
            treewise.decompress(damaged)
        with pytest.raises(treewise.InputError), treewise.open(io.BytesIO(damaged)) as file:
            file.read()
    with pytest.raises(treewise.GaveUp):
        treewise.decompress(packed, max_size=49_999)


def test_files_write_append_read_and_seek(tmp_path):
    path, data, rng = tmp_path / "data.tw", skewed(3_000_000), random.Random(1)
    with treewise.open(path, "wb") as file:
        for piece in (data[:5], data[5:2_000_000], data[2_000_000:]):
            assert file.write(piece) == len(piece)
    assert path.read_bytes() == treewise.compress(data)
    with treewise.open(path, "ab") as file:
        file.write(b"more")
    data += b"more"
    with treewise.open(path) as file:
        assert file.read(10) + file.read() == data
        for _ in range(10):
            place = file.seek(rng.randrange(len(data) + 10))
            assert file.read(5000) == data[place : place + 5000]
    assert treewise.inspect(path)["chunks"] >= 3


def test_a_file_left_open_is_finished_at_exit(tmp_path, fresh_python):
    path = tmp_path / "open.tw"
    fresh_python(f"import treewise; file = treewise.open({str(path)!r}, 'wb'); file.write(b'abc')")
    assert treewise.decompress(path.read_bytes()) == b"abc"


def test_a_refused_open_leaves_the_file_alone(tmp_path):
    path = tmp_path / "kept.tw"
    with treewise.open(path, "wt") as file:
        file.write("树\nline\n")
    for mode, options in [("wb", {"dtype": "f7"}), ("wt", {"encoding": "no"}), ("x", {})]:
        with pytest.raises((treewise.InputError, LookupError, FileExistsError)):
            treewise.open(path, mode, **options)
    with treewise.open(path, "rt") as file:
        assert list(file) == ["树\n", "line\n"]


def test_an_error_of_the_underlying_file_passes_through():
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(28, "full")

    with pytest.raises(OSError, match="full"), treewise.open(Full(), "wb") as file:
        file.write(b"lost?")


def test_one_tensor_loads_from_a_compressed_model():
    weights = numpy.random.default_rng(2).normal(size=(40, 30)).astype("f4")
    halves = (weights.view("u4") >> 16).astype("u2")
    tensors = {
        "w": ("F32", weights),
        "b": ("BF16", halves),
        "e": ("F8_E4M3", numpy.arange(6, dtype="u1")),
        "none": ("I64", numpy.zeros((0, 3), "i8")),
    }
    model = io.BytesIO(treewise.compress(safetensors(tensors)))
    with treewise.Archive(model) as archive:
        assert archive.tensors()["b"] == ("BF16", (40, 30))
        assert (archive.tensor("w") == weights).all()
        assert (archive.tensor("b").view("u4") == weights.view("u4") & 0xFFFF0000).all()
        assert (archive.tensor("b", raw=True) == halves).all()
        assert archive.tensor("none").shape == (0, 3)
        with pytest.raises(treewise.InputError, match="raw=True"):
            archive.tensor("e")
    with pytest.raises(treewise.InputError, match="absent"):
        treewise.load_tensor(model, "absent")


def test_raw_blocks():
    data = skewed(9000)
    assert huffman.decode_block(huffman.encode_block(data), len(data)) == data


def test_gzip_is_read_whatever_its_trailer_says():
    for parts in ([b"abc" * 100, b"d"], [b"d", b"abc" * 100], [bytes(1 << 20)], [b""]):
        packed, content = b"".join(map(gzip.compress, parts)), b"".join(parts)
        assert treewise.decompress(packed) == treewise.decompress(packed + bytes(9)) == content
        assert treewise.decompress(packed, max_size=len(content)) == content
        if content:
            with pytest.raises(treewise.GaveUp):
                treewise.decompress(packed, max_size=len(content) - 1)
