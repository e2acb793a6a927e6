import itertools
import random
import subprocess
from decimal import Decimal

import numpy
import pandas
import pytest

import treewise
from treewise.huffman import Bits, Code, tree


def test_textbook_values():
    code = Code.of("abracadabra")
    assert code == {"a": "0", "b": "110", "c": "100", "d": "101", "r": "111"}
    assert (str(code.encode("abracadabra")), code.wpl) == ("01101110100010101101110", 23)
    weights = [5, 29, 7, 8, 14, 23, 3, 11]
    assert " ".join(Code(weights).values()) == "0001 10 1110 1111 110 01 0000 001"
    assert Code(weights, method="lower-index-left")[0] == "0110"
    assert max(map(len, Code(weights, max_length=3).values())) == 3
    assert tree(weights)[-1].weight == 100
    assert Code([0.1, 0.7, 0.8, 0.8]) == Code([1, 7, 8, 8])
    assert Code([0.1, 0.2]).wpl == Decimal("0.3")


@pytest.mark.parametrize("size", [0, 1, 500, 300_000])
def test_bytes_and_objects_give_the_words_in_order(size):
    data = bytes(random.Random(size).choices(range(40), range(1, 41), k=size))
    code = Code.of(data)
    bits = code.encode(data)
    assert str(bits) == "".join(code[byte] for byte in data)
    assert code.encode(list(data)) == bits == Bits.parse(str(bits))
    assert (code.decode_bytes(bits), code.decode(bits)) == (data, list(data))


def test_any_symbols_save_and_load(tmp_path):
    message = [("a", 1), None, 2.5, b"x", "1", 1, ("a", 1), 2**70]
    code, path = Code.of(message), tmp_path / "code.json"
    code.save(path)
    assert Code.load(path).decode(code.encode(message)) == message
    with pytest.raises(treewise.InputError, match="cannot be stored"):
        Code.of([object()]).save(path)
    assert Code.load(path) == code


def test_saved_codes_pass_to_and_from_the_command(tmp_path):
    path = tmp_path / "code.json"
    Code.of("abracadabra").save(path)
    arguments = ["treewise", "huffman", "encode", "--text", "cab", "--code", path]
    assert subprocess.check_output(arguments, text=True) == "1000110\n"
    arguments = ["treewise", "huffman", "code", "--text", "abracadabra", "--json"]
    path.write_bytes(subprocess.check_output(arguments))
    assert Code.load(path).decode("1000110") == list("cab")


def test_errors_name_their_cause(tmp_path):
    code, path = Code.of("abracadabra"), tmp_path / "code.json"
    with pytest.raises(treewise.InputError, match="'z' at index 2"):
        code.encode("abz")
    with pytest.raises(treewise.InputError, match="inside"):
        code.decode("011")
    with pytest.raises(treewise.InputError, match="negative"):
        Code({"a": -1})
    clash = '{"codes": [{"symbol": "a", "code": "0"}, {"symbol": "b", "code": "01"}]}'
    for text in ("", "[]", "{}", '{"codes": [{"symbol": [], "code": "0"}]}', clash):
        path.write_text(text)
        with pytest.raises(treewise.InputError, match="not a saved code"):
            Code.load(path)


def test_a_code_over_numpy_scalars_is_saved_with_plain_ones(tmp_path):
    path = tmp_path / "code.json"
    for message in ([*numpy.array([3, 1, 3, 7])], [(numpy.str_("a"), numpy.uint8(1)), 2**80]):
        code = Code.of(message)
        code.save(path)
        assert Code.load(path) == code


def test_weights_are_not_taken_for_something_else():
    counts = pandas.Series(list("abracadabra")).value_counts()
    assert Code(counts) == Code(counts.to_dict())
    for weights in ("123", b"abc", {1, 2, 3}):
        with pytest.raises(treewise.InputError, match=r"Code\.of|pass a list"):
            Code(weights)
    with pytest.raises(treewise.InputError, match="values"):
        tree({1: 5, 2: 7})


def test_a_huge_saved_code_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(3 << 30)
    with pytest.raises(treewise.LimitError, match=r"huge\.json: larger than the limit of 256 MiB"):
        Code.load(tmp_path / "huge.json")


def test_coding_obeys_a_timeout():
    code = Code.of(b"ab")
    with pytest.raises(treewise.GaveUp):
        code.encode(b"ab" * 1000, timeout=0)
    with pytest.raises(treewise.GaveUp):
        code.decode("01", timeout=0)


@pytest.mark.parametrize("build", [Code, Code.of, tree])
def test_endless_symbols_meet_the_limit(build):
    with pytest.raises(treewise.LimitError, match="at most 2097152 symbols"):
        build(itertools.count())


def test_a_list_made_in_parts_is_whole():
    code, count = Code.of("ab"), (1 << 21) + 1
    message = code.decode(Bits(bytes(count - 1) + b"\x01", 8 * count))
    assert (len(message), message.index("b")) == (8 * count, 8 * count - 1)
