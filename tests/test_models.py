"""Saving and loading arrays, deltas, and files that threads and forks share."""

import gzip
import io
import json
import os
import struct
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import treewise
from treewise.numpy import load_file, save_file

RANDOM = numpy.random.default_rng(0)
ARRAYS = {
    "w": RANDOM.normal(size=(700, 500)).astype("f4"),
    "strided": RANDOM.normal(size=(30, 20, 4)).T,
    "big-endian": numpy.arange(5, dtype=">i2"),
    "scalar": numpy.float16(2),
    "none": numpy.zeros((0, 3), "u8"),
    "mask": numpy.array([True, False]),
}

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")


def same(found, expected):
    return found.keys() == expected.keys() and all(
        numpy.array_equal(found[name], array) and found[name].dtype.name == array.dtype.name
        for name, array in expected.items()
    )


@pytest.fixture
def model(tmp_path):
    save_file(ARRAYS, tmp_path / "model.safetensors.tw", {"step": "1"})
    return tmp_path / "model.safetensors.tw"


def test_arrays_come_back_writable_from_any_kind_of_file(model):
    class Short(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 50_000))

    with model.open("rb") as opened:
        for file in (
            model,
            str(model),
            opened,
            io.BytesIO(model.read_bytes()),
            Short(model.read_bytes()),
        ):
            loaded = load_file(file)
            assert same(loaded, ARRAYS)
            assert all(array.flags.writeable and array.flags.aligned for array in loaded.values())
    with treewise.safe_open(model, "numpy") as file:
        assert (file.keys(), file.metadata()) == (sorted(ARRAYS), {"step": "1"})
    with pytest.raises(ValueError, match="closed"):
        file.get_tensor("w")
    save_file({}, model)
    assert load_file(model) == {}


def test_a_slice_is_what_numpy_gives(model):
    indexes = [
        3,
        -1,
        numpy.int8(2),
        slice(1, 3),
        slice(3, 1),
        slice(-3, 99, 2),
        slice(None, None, -1),
    ]
    indexes += [
        (),
        ...,
        None,
        True,
        [0, 2],
        numpy.array([1]),
        (1, ..., slice(2, 4)),
        (2, slice(5), [1, 2]),
    ]
    with treewise.safe_open(model, "numpy") as file:
        for name, index in ((name, index) for name in ("strided", "w") for index in indexes):
            if name == "strided" or not isinstance(index, tuple):
                assert numpy.array_equal(file.get_slice(name)[index], ARRAYS[name][index])
        with pytest.raises(IndexError):
            file.get_slice("w")[700]


def test_a_refused_save_keeps_the_old_file(model):
    kept = model.read_bytes()
    for arrays, options in [
        ({"w": [1]}, {}),
        ({"w": numpy.array(["text"])}, {}),
        ({"__metadata__": ARRAYS["w"]}, {}),
        (ARRAYS, {"metadata": {"step": 1}}),
        (ARRAYS, {"base": model}),
        (ARRAYS, {"base": model.parent}),
    ]:
        with pytest.raises(treewise.InputError):
            save_file(arrays, model, **options)
    with pytest.raises(treewise.GaveUp):
        save_file(ARRAYS, model, timeout=0)
    with pytest.raises(treewise.InputError, match="same job"):
        treewise.open(model, "wb", base=model)
    assert model.read_bytes() == kept and list(model.parent.iterdir()) == [model]


def test_other_content_is_not_an_empty_model():
    for content in (b"", b"plain text", struct.pack("<Q", 7) + b'{"a":1}'):
        with pytest.raises(treewise.InputError, match="safetensors"):
            load_file(io.BytesIO(treewise.compress(content)))


def test_a_chain_of_checkpoints(model):
    second, third = model.with_name("second.tw"), model.with_name("third.tw")
    later, last = ({**ARRAYS, "w": ARRAYS["w"] * numpy.float32(by)} for by in (1.00001, 1.00002))
    save_file(later, second, base=model)
    save_file(last, third, base=[second, model])
    assert third.stat().st_size < 0.4 * model.stat().st_size
    assert same(load_file(third, base=[second, model]), last)
    assert treewise.inspect(third)["bases"][0]["name"].endswith("/second")
    content = treewise.decompress(second.read_bytes(), base=model.read_bytes())
    with treewise.open(second, base=model) as file:
        assert file.read() == content
        assert (file.seek(900_000), file.read(9)) == (900_000, content[900_000:900_009])
    for base, cause in [(None, "pass base="), (second, "model.safetensors"), (model, "wrong base")]:
        with pytest.raises(treewise.InputError, match=cause):
            load_file(third, base=base)


def test_an_array_is_a_base_for_another():
    old = ARRAYS["w"]
    delta = treewise.compress(new := numpy.nextafter(old, 9), base=old)
    assert len(delta) < old.nbytes / 100
    assert treewise.decompress(delta, base=old) == new.tobytes()


def test_a_file_takes_the_type_of_each_array():
    rows, stored = ARRAYS["w"][:, :260].copy(), io.BytesIO()
    with treewise.open(stored, "wb") as file:
        for row in rows:
            file.write(row)
    assert treewise.decompress(stored.getvalue()) == rows.tobytes()
    assert stored.getvalue()[15:-60] in treewise.compress(rows, dtype="f32")
    with pytest.raises(TypeError, match="mask"):
        treewise.compress(numpy.ma.masked_less(rows, 0))


def test_four_bit_values_stay_packed_in_raw_bytes():
    header = json.dumps({"w": {"dtype": "F4", "shape": [2, 4], "data_offsets": [0, 4]}}).encode()
    stored = io.BytesIO(treewise.compress(struct.pack("<Q", len(header)) + header + b"\1\2\3\4"))
    assert treewise.load_tensor(stored, "w", raw=True).tolist() == [[1, 2], [3, 4]]


def test_bytes_after_gzip_data_are_ignored_with_a_warning():
    for trailing in (b"x", b"more\0\0\0\x01", b"\xff" * 9):
        with pytest.warns(RuntimeWarning, match="follow"):
            assert treewise.decompress(gzip.compress(b"content") + trailing) == b"content"


def test_threads_share_an_archive(model):
    class Plain(io.BytesIO):
        pass

    content, starts = treewise.decompress(model.read_bytes()), range(0, 1_300_000, 20_011)
    for file in (model, Plain(model.read_bytes())):
        with treewise.Archive(file) as archive, ThreadPoolExecutor(4) as pool:
            parts = pool.map(archive.read, starts, [99_999] * len(starts))
            assert list(parts) == [content[start : start + 99_999] for start in starts]


@needs_fork
def test_children_work_while_the_parent_compresses_and_reads(model, fresh_python):
    program = f"""
        import os, signal, threading, warnings, treewise
        warnings.simplefilter("ignore")
        opened = open({str(model)!r}, "rb")
        archives = treewise.Archive(opened.name), treewise.Archive(opened)
        content = archives[0].read(0, archives[0].size)
        packed = treewise.compress(content * 2, threads=2)
        def work():
            sound = all(one.read(9, 1_200_000) == content[9:1_200_009] for one in archives)
            return sound and treewise.compress(content * 2, threads=2) == packed
        def keep_working():
            while not done and work():
                pass
        done, busy, failures = False, threading.Thread(target=keep_working), 0
        busy.start()
        for _ in range(25):
            if not (child := os.fork()):
                signal.alarm(20)
                os._exit(not work())
            failures += os.waitpid(child, 0)[1] != 0
        print(failures, busy.is_alive())
        done = True
    """
    assert fresh_python(program) == "0 True\n"
