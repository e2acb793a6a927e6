import itertools
import json
import subprocess
import sys

import ml_dtypes
import numpy
import pytest
import safetensors
import safetensors.numpy
import safetensors.torch
import torch
import transformers

import treewise

DTYPES = """bool uint8 int8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64
    complex64 float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz float8_e8m0fnu
    float4_e2m1fn_x2""".split()  # noqa: SIM905


def bits(tensor):
    flat = torch.empty(tensor.shape, dtype=tensor.dtype).copy_(tensor).reshape(-1)
    return tensor.dtype, tensor.shape, flat.view(torch.uint8).tolist() if flat.numel() else []


def command(*arguments):
    subprocess.run(["treewise", *arguments], check=True)


@pytest.fixture
def files(tmp_path):
    """Tensors of every dtype, and the files that safetensors and treewise save them as."""
    torch.manual_seed(0)
    tensors = {"scalar": torch.tensor(2.5), "none": torch.zeros(0, 3), "é": torch.randn(7, 5, 3)}
    for name in DTYPES:
        content = torch.randint(2 if name == "bool" else 256, (6, 320), dtype=torch.uint8)
        tensors[name] = content.view(getattr(torch, name))
    plain, packed = tmp_path / "m.safetensors", tmp_path / "m.safetensors.tw"
    safetensors.torch.save_file(tensors, plain, {"format": "pt"})
    treewise.torch.save_file(tensors, packed, {"format": "pt"})
    return tensors, plain, packed


def test_every_dtype_is_saved_and_loaded_as_safetensors_does(files):
    tensors, plain, packed = files
    assert treewise.decompress(packed.read_bytes()) == plain.read_bytes()
    loaded = treewise.torch.load_file(packed)
    assert list(loaded) == list(safetensors.torch.load_file(plain))
    assert all(bits(loaded[name]) == bits(tensor) for name, tensor in tensors.items())
    loaded["float32"].zero_()
    assert all(bits(loaded[name]) == bits(tensors[name]) for name in tensors.keys() - {"float32"})
    assert treewise.torch.load_file(packed, "meta")["é"].is_meta
    # They share no storage, so safetensors takes them back.
    safetensors.torch.save(loaded)


@pytest.mark.parametrize("framework", ["pt", "numpy"])
def test_safe_open_answers_as_safetensors_does(files, framework):
    _, plain, packed = files
    indexes = [0, -1, slice(None), slice(2, 5), slice(1, 7, 2), ..., (3, 1), (..., slice(1, 2))]
    indexes += [(slice(4, 6), slice(None), 2)]
    with (
        safetensors.safe_open(plain, framework) as theirs,
        treewise.safe_open(packed, framework) as ours,
    ):
        for call in ("keys", "offset_keys", "metadata"):
            assert getattr(ours, call)() == getattr(theirs, call)()
        for name, call in itertools.product(theirs.keys(), ("get_shape", "get_dtype")):
            assert getattr(ours.get_slice(name), call)() == getattr(theirs.get_slice(name), call)()
        for index in indexes:
            assert ours.get_slice("é")[index].tolist() == theirs.get_slice("é")[index].tolist()


def test_numpy_gets_the_values_that_torch_has(files, tmp_path):
    tensors, plain, packed = files
    arrays = treewise.numpy.load_file(packed)
    assert arrays["bfloat16"].dtype == ml_dtypes.bfloat16
    for name in [name for name in DTYPES if name.startswith(("bfloat", "float8"))]:
        with numpy.errstate(invalid="ignore"):
            numpy.testing.assert_array_equal(arrays[name].astype("f4"), tensors[name].float())
    treewise.numpy.save_file(arrays, tmp_path / "again.tw", {"format": "pt"})
    assert treewise.decompress((tmp_path / "again.tw").read_bytes()) == plain.read_bytes()
    halves = torch.tensor([0x72], dtype=torch.uint8).view(torch.float4_e2m1fn_x2)
    treewise.torch.save_file({"w": halves}, packed)
    assert treewise.numpy.load_file(packed)["w"].tolist() == [1.0, 6.0]


def test_any_dense_tensor_is_compressed_by_its_type():
    values = torch.randn(300, 200, requires_grad=True)
    odd = [
        values.T,
        values[:1, 3],
        values[0, 0],
        values[:0],
        torch.randn(4, dtype=torch.cfloat).conj(),
    ]
    for tensor in [torch.zeros(8), values, values.bfloat16(), values > 0, *odd]:
        assert list(treewise.decompress(treewise.compress(tensor))) == bits(tensor.detach())[2]
    assert treewise.compress(values) == treewise.compress(values.detach().numpy())
    with pytest.raises(TypeError, match="dense"):
        treewise.compress(values.to_sparse())


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore")
def test_forked_loaders_share_one_open_file(tmp_path):
    rows = torch.randn(64, 20_000)
    treewise.torch.save_file({"rows": rows}, tmp_path / "rows.tw")
    with treewise.safe_open(tmp_path / "rows.tw", "pt") as file:
        options = {"sampler": range(64), "num_workers": 3, "multiprocessing_context": "fork"}
        loader = torch.utils.data.DataLoader(file.get_slice("rows"), 4, **options)
        assert torch.cat(list(loader)).equal(rows)


@pytest.mark.parametrize("shard_size", ["1GB", "100KB"])
def test_transformers_gives_equal_logits_from_a_mirror_and_from_a_delta(tmp_path, shard_size):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "vocab_size": 300}
    config = transformers.LlamaConfig(**sizes, num_attention_heads=4, tie_word_embeddings=True)
    model = transformers.LlamaForCausalLM(config).bfloat16()
    model.generation_config.max_new_tokens = 7
    old, new, small, delta = (tmp_path / name for name in ("old", "new", "small", "delta"))
    model.save_pretrained(old, max_shard_size="70KB")
    model.model.norm.weight.data *= 2
    model.save_pretrained(new, max_shard_size=shard_size)
    command("compress", "-r", new, "-o", small)
    command("compress", "-r", new, "-o", delta, "--base", old)
    assert sum(file.stat().st_size for file in delta.glob("*.tw")) < 5000
    ids, auto = torch.arange(12)[None], transformers.AutoModelForCausalLM
    for options in (
        {},
        {"dtype": torch.float32, "attn_implementation": "eager", "rms_norm_eps": 0.1},
    ):
        expected = auto.from_pretrained(new, **options)
        for loaded in (
            treewise.torch.from_pretrained(auto, small, **options),
            treewise.torch.from_pretrained(type(model), delta, base=old, **options),
        ):
            assert loaded(ids).logits.equal(expected(ids).logits)
            assert loaded.generation_config.max_new_tokens == 7 and not loaded.training
            assert loaded.lm_head.weight is loaded.model.embed_tokens.weight
    with pytest.raises(treewise.InputError, match="base="):
        treewise.torch.from_pretrained(auto, delta)


def test_a_tensor_that_no_shard_holds_is_refused(tmp_path):
    treewise.torch.save_file({"a": torch.ones(2)}, tmp_path / "1.safetensors.tw")
    index = {"weight_map": {"a": "1.safetensors", "b": "1.safetensors"}}
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(treewise.InputError, match="'b'"):
        treewise.torch.load_folder(tmp_path)
