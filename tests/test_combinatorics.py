import gc
import itertools
import math
import operator
import pickle
import random
import subprocess
import weakref
from functools import partial

import numpy
import pytest

import treewise
from treewise.combinatorics import Combinations, Permutations, Product, Subsets


@pytest.mark.parametrize("items", ["", "a", "dbca", "gfedcba"])
@pytest.mark.parametrize("k", [0, 1, 3, 7, 9])
def test_spaces_act_as_the_lists_of_itertools(items, k):
    rng = random.Random(k)
    pairs = [
        (Permutations, itertools.permutations),
        (Combinations, itertools.combinations),
        (partial(Combinations, replacement=True), itertools.combinations_with_replacement),
    ]
    for kind, peer in pairs:
        space, expected = kind(items, k), list(peer(items, k))
        assert (list(space), len(space), bool(space)) == (expected, len(expected), bool(expected))
        rows = [row for batch in space.batches(50) for row in batch.tolist()]
        assert [tuple(space.items[index] for index in row) for row in rows] == expected
        for _ in range(10):
            bounds = (rng.choice([None, rng.randint(-40, 40)]) for _ in range(2))
            window = slice(*bounds, rng.choice([1, 2, -1, -7, 100]))
            part, wanted = pickle.loads(pickle.dumps(space[window][1:])), expected[window][1:]
            assert list(part) == wanted
            for rank, arrangement in enumerate(wanted[:5]):
                assert (part[rank], part.index(arrangement)) == (arrangement, rank)
            assert all((each in part) == (each in wanted) for each in expected[:20])


@pytest.mark.parametrize("k", range(19))
def test_a_tuple_is_refilled_only_once_it_is_dropped(k):
    rng, kept = random.Random(k), []
    expected = list(itertools.islice(itertools.combinations(range(20), k), 500))
    space = Combinations(range(20), k)[:500]
    for rank, arrangement in enumerate(space):
        assert (arrangement, hash(arrangement)) == (expected[rank], hash(expected[rank]))
        if rng.random() < 0.2:
            kept.append((rank, arrangement))
    assert all(arrangement == expected[rank] for rank, arrangement in kept)
    assert [tuple(row) for row in next(space.batches())] == expected


@pytest.mark.parametrize("order", ["lexicographic", "bit-vector", "binary", "gray", "size"])
def test_a_loop_over_subsets_matches_their_ranks(order):
    for space in (
        Product("abc", [[], [1]], "wxyz", repeat=2),
        Subsets("abcdefghi", order),
        Subsets("aabcc", order, equal="merge")[1::2],
        Permutations("abcde"),
    ):
        assert list(map(list, space)) == [list(space[rank]) for rank in range(len(space))]


def test_huge_spaces():
    space = Permutations(range(40))
    assert space.size == math.factorial(40)
    assert space.index(space[10**30]) == 10**30
    assert space[-1] == next(reversed(space)) == tuple(range(39, -1, -1))
    assert sum(space.shard(index, 7).size for index in range(1, 8)) == space.size
    assert next(iter(Combinations(range(4 * 10**9), 2)[4 * 10**9 :])) == (1, 3)
    assert next(reversed(Permutations(range(6000)))) == tuple(range(5999, -1, -1))
    assert eval(repr(far := Permutations(range(5000))[-3:])) == far
    with pytest.raises(IndexError):
        space[space.size]


def test_repeated_and_unhashable_items():
    assert list(Permutations("oto")) == [tuple("oot"), tuple("oto"), tuple("too")]
    merged = Combinations([{"a": 1}, [2], {"a": 1}], 2, equal="merge")
    assert list(merged) == [({"a": 1},) * 2, ({"a": 1}, [2])]
    assert Combinations([numpy.zeros(2), numpy.ones(3), [1, 2, 3]], 1).size == 3
    assert list(Subsets([1, 2], "gray")) == [(), (1,), (1, 2), (2,)]
    assert next(Subsets("aab", "binary", equal="merge").batches()).max(axis=0).tolist() == [2, 1]


def test_a_sample_is_the_commands():
    arguments = ["treewise", "permutations", "sample", "3", "--seed", "7", "-n", "30"]
    lines = subprocess.check_output(arguments, text=True).splitlines()
    expected = [tuple(map(int, line.split())) for line in lines]
    assert Permutations(range(1, 31)).sample(3, seed=7) == expected


def test_errors_name_their_cause():
    with pytest.raises(ValueError, match="'z' is not one of the items"):
        Permutations("abc").index("abz")
    with pytest.raises(ValueError, match="'a'"):
        Permutations("abc").index("aab")
    for too_many in (range(10**9), range(10**30), itertools.repeat(0)):
        with pytest.raises(treewise.LimitError):
            Permutations(too_many)
    assert 5 not in Permutations("abc")


@pytest.mark.parametrize("items", [range(7, -9, -3), range(2**63 - 2, 2**63 + 2), range(0)])
def test_a_range_acts_as_its_list(items):
    space, listed = Permutations(items, 2), list(itertools.permutations(items, 2))
    assert list(space) == listed == [space[rank] for rank in range(-len(listed), 0)]
    assert [space.index(pair) for pair in listed] == list(range(len(listed)))
    assert all((number, 7) in listed for number in range(-12, 12) if (number, 7) in space)
    assert ((4.0, numpy.int8(7)) in space) == ((4, 7) in listed)
    assert (4.5, 7) not in space and ("4", 7) not in space


def test_ranks_are_checked_as_a_lists_are():
    space = Subsets("aabc", "gray", equal="merge")
    assert pickle.loads(pickle.dumps(space))[numpy.int64(-1)] == space[11]
    assert space.index(space[5], -7, 6) == 5
    with pytest.raises(ValueError, match="between start and stop"):
        space.index(space[5], 6)
    for rank in (12, -13, 10**30, -(10**30)):
        with pytest.raises(IndexError):
            space[rank]
    with pytest.raises(TypeError):
        space[1.0]
    with pytest.raises(treewise.InputError, match="not -1"):
        Combinations("abc", -1)
    assert not Combinations("abc", 10**30)


def test_an_item_that_holds_its_space_is_collected():
    class Item:
        pass

    item = Item()
    item.space = Permutations([item, 1, 2])
    item.walk = iter(item.space[1:])
    next(item.walk)
    alive = weakref.ref(item)
    del item
    gc.collect()
    assert alive() is None


def test_tied_measurements_are_not_merged_unasked():
    a, b = [5, 5, 4, 5, 4, 5], [3, 4, 4, 2, 4, 5]
    for make in (partial(Combinations, k=6), partial(Permutations, k=2), Subsets, Product):
        with pytest.raises(treewise.InputError, match=r'equal="keep".*equal="merge"'):
            make(a + b)
    space = Combinations(a + b, 6, equal="keep")
    assert list(space) == list(itertools.combinations(a + b, 6))
    assert round(sum(sum(group) >= sum(a) for group in space) / len(space), 3) == 0.061
    assert (5,) * 5 + (2,) in space and (5,) * 6 not in space
    with pytest.raises(treewise.InputError, match="several equal items"):
        space.index(a)
    assert Permutations("aab", equal="keep").size == 6


def test_a_wrong_order_is_refused():
    for order in ("combinations", "permutations", ""):
        with pytest.raises(treewise.InputError, match="not an order"):
            Subsets("abc", order)
    with pytest.raises(TypeError):
        Subsets("abc", 2)
    with pytest.raises(TypeError):
        Combinations("abc", None)


def test_a_set_has_the_same_order_in_every_process():
    assert Permutations(set("treewis")).items == tuple("eirstw")


def test_subsets_by_size():
    sized = [list(itertools.combinations("abcde", k)) for k in range(6)]
    assert list(Subsets("abcde", "size")) == list(itertools.chain(*sized))
    assert list(Subsets("abcde", k=range(2, 4))) == sized[2] + sized[3]
    assert list(Subsets("abcde", k=4)) == sized[4]
    assert not Subsets("abcde", k=range(2, 2))


@pytest.mark.parametrize("repeat", [0, 1, 2])
@pytest.mark.parametrize("axes", [[], ["ab", []], ["ab", range(3), [None]], [Subsets("xy"), "ab"]])
def test_products_act_as_those_of_itertools(axes, repeat):
    space, expected = Product(*axes, repeat=repeat), list(itertools.product(*axes, repeat=repeat))
    assert list(space) == expected == list(reversed(space))[::-1]
    assert [space.index(each) for each in expected] == list(range(len(space)))
    rows = [row for batch in space.batches(7) for row in batch.tolist()]
    assert [tuple(map(operator.getitem, space.axes * repeat, row)) for row in rows] == expected
    assert ("q",) not in space


def test_a_grid_gives_dicts_and_never_expands_an_axis():
    grid = Product({"lr": [0.1, 0.01], "order": Permutations(range(30)), "seed": range(5, 10**30)})
    assert grid.size == 2 * math.factorial(30) * (10**30 - 5)
    assert grid[-1] == {"lr": 0.01, "order": tuple(range(29, -1, -1)), "seed": 10**30 - 1}
    assert [point["seed"] for point in grid[10**30 - 6 :][:2]] == [10**30 - 1, 5]
    assert all(grid[grid.index(point)] == point for point in grid.shard(3, 7).sample(5, seed=1))
    assert grid[0] | {"seed": 4.5} not in grid and grid[0] | {"more": 1} not in grid
    assert grid.take([-1], dtype=object).tolist() == [[1, math.factorial(30) - 1, 10**30 - 6]]
    assert next(Product("ab", range(10**12))[-1:].batches()).tolist() == [[1, 10**12 - 1]]
    with pytest.raises(treewise.InputError, match=r"write \['adam'\]"):
        Product({"optimiser": "adam"})


def test_batches_are_safe_to_add_up():
    space = Combinations(range(200), 2)
    batch = next(space.batches())
    assert (batch[:, 0] + batch[:, 1]).max() == 397 and (batch[:, 0] - batch[:, 1]).min() == -199
    for dtype in ("uint8", "int16", ">i4", float):
        assert (next(space.batches(dtype=dtype)) == batch).all()
    with pytest.raises(treewise.InputError, match="int8 cannot hold"):
        space.batches(dtype="int8")
    assert next(Subsets("ab").batches(dtype=bool)).tolist()[1] == [True, False]


def test_an_array_of_ranks_gives_a_batch():
    for space in (Permutations("abcde")[::-2], Subsets("abcdef", "size"), Product("abc", "wxyz")):
        ranks, batch = numpy.array([[3, -1], [0, 3]]), next(space.batches())
        assert (space[ranks] == batch[ranks]).all() and (space[[5, -2]] == batch[[5, -2]]).all()
        assert space[[]].shape == (0, batch.shape[1])
        for wrong in ([len(space)], numpy.array([2**64 - 1], "uint64"), [-len(space) - 1]):
            with pytest.raises(IndexError):
                space[wrong]
        for wrong in ([1.0], numpy.array([True])):
            with pytest.raises(TypeError):
                space[wrong]
    huge = Permutations(range(30))
    assert [tuple(row) for row in huge[[10**30 + 1, 1]]] == [huge[10**30 + 1], huge[1]]


def test_spaces_are_equal_to_what_their_repr_and_pickle_make():
    wholes = [
        Permutations("aab"),
        Permutations("aab", equal="keep"),
        Permutations(range(4), 2),
        Combinations(range(4), 2),
        Combinations(range(4), 2, replacement=True),
        Combinations("abcd", 2),
        Subsets("abc"),
        Subsets("abc", "gray"),
        Subsets("abc", k=range(1, 3)),
        Product("abc", repeat=2),
        Product({"a": [1, 2], "b": Subsets("xy")}),
        Product({"a": [1, 2], "c": Subsets("xy")}),
    ]
    spaces = [part for whole in wholes for part in (whole, whole[1:], whole[::-2], whole[2:1])]
    for space in spaces:
        for copy in (eval(repr(space)), pickle.loads(pickle.dumps(space))):
            assert copy == space and hash(copy) == hash(space) and list(copy) == list(space)
        assert spaces.count(space) == 1
        assert space.explain().summary
    assert Permutations(range(3)) == Permutations([0, 1, 2])[:]


def test_long_calls_take_a_timeout():
    with pytest.raises(treewise.GaveUp):
        Permutations(range(10**6), timeout=0.01)[5]
    with pytest.raises(treewise.GaveUp):
        Permutations(range(12)).sample(10**7, timeout=0.01)
