import subprocess
import sys

import fsspec
import numpy
import pytest
import zarr

import treewise.fsspec
import treewise.zarr

VALUES = numpy.random.default_rng(0).normal(size=(300, 500)).astype("f4")


@pytest.mark.parametrize(
    "options",
    [
        {"compressors": treewise.zarr.Codec()},
        {"compressors": {"name": "treewise"}, "shards": (200, 500)},
        {"compressors": treewise.zarr.Format2Codec(), "zarr_format": 2},
        {"compressors": {"id": "treewise"}, "zarr_format": 2, "order": "F"},
    ],
)
def test_zarr_stores_arrays_by_their_type(tmp_path, options):
    for values in (VALUES > 0, VALUES.astype("i8"), VALUES):
        zarr.create_array(tmp_path, data=values, chunks=(100, 250), overwrite=True, **options)
        assert (zarr.open_array(tmp_path)[7:, 200:] == values[7:, 200:]).all()
    assert zarr.open_array(tmp_path).nbytes_stored() < 0.85 * VALUES.nbytes


@pytest.mark.parametrize(
    "options",
    [{"compressors": {"name": "treewise"}}, {"compressors": {"id": "treewise"}, "zarr_format": 2}],
)
def test_an_array_opens_without_an_import(tmp_path, options):
    zarr.create_array(tmp_path, data=numpy.arange(100), **options)
    script = f"import zarr; print(zarr.open_array({str(tmp_path)!r})[:].sum())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "4950\n"


def test_zarr_stores_text(tmp_path):
    array = zarr.create_array(tmp_path, shape=2, dtype=str, compressors=treewise.zarr.Codec())
    array[:] = numpy.array(["树", "tree"])
    assert zarr.open_array(tmp_path)[:].tolist() == ["树", "tree"]


def test_fsspec_infers_the_compression(tmp_path):
    path = str(tmp_path / "values.npy.tw")
    with fsspec.open(path, "wb", compression="infer") as file:
        numpy.save(file, VALUES)
    assert treewise.inspect(path)["compressed"] < 0.85 * VALUES.nbytes
    with fsspec.open(path, compression="infer") as file:
        assert (numpy.load(file) == VALUES).all()
    with fsspec.open("memory://notes", "wt", compression="treewise") as file:
        file.write("one\ntwo\n")
    with fsspec.open("memory://notes", "rt", compression="treewise") as file:
        assert list(file) == ["one\n", "two\n"]


def test_one_tensor_of_a_remote_model_takes_three_fetches(tmp_path):
    arrays = {f"layer{index}": VALUES + index for index in range(30)}
    treewise.numpy.save_file(arrays, tmp_path / "model.tw")
    stored, fetches = (tmp_path / "model.tw").read_bytes(), []

    class Remote(fsspec.AbstractFileSystem):
        def cat_file(self, path, start=None, end=None):
            fetches.append(len(stored[start:end]))
            return stored[start:end]

        def info(self, path):
            return {"name": path, "size": len(stored), "type": "file"}

    with Remote().open("model.tw") as remote, treewise.safe_open(remote, "numpy") as file:
        assert (file.get_tensor("layer17") == arrays["layer17"]).all()
    assert len(fetches) == 3 and sum(fetches) < VALUES.nbytes + 100_000
