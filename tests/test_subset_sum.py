import itertools
import pickle
import random
from decimal import Decimal

import numpy
import pytest

import treewise
from treewise.combinatorics import SubsetSum


@pytest.mark.parametrize("seed", range(8))
def test_matches_are_those_of_brute_force(seed):
    rng = random.Random(seed)
    cents = [rng.randint(-30, 90) for _ in range(13)]
    total, within, sizes = rng.randint(0, 200), seed % 3, range(seed % 4, 14 - seed)
    subsets = (subset for k in sizes for subset in itertools.combinations(range(13), k))
    expected = {s for s in subsets if abs(sum(cents[at] for at in s) - total) <= within}
    problem = SubsetSum([c / 100 for c in cents], total / 100, within=within / 100, k=sizes)
    found = list(problem.positions())
    assert (set(found), problem.count()) == (expected, len(found))
    assert found == sorted(found, key=len)
    rows = [row for batch in problem.batches(10) for row in batch]
    assert [tuple(numpy.flatnonzero(row)) for row in rows] == found


def test_matches_are_made_of_the_callers_labels():
    invoices = {"a": Decimal("12.50"), "b": "7.5", "c": numpy.float32(0.1), "d": 20}
    problem = pickle.loads(pickle.dumps(SubsetSum(invoices, 20)))
    assert list(problem) == [("d",), ("a", "b")]
    assert problem.explain().answer == ["20.0 = 20.0", "12.5 + 7.5 = 20.0"]
    assert SubsetSum(list(invoices.items()), 0.1, key=lambda row: row[1]).first()[0][0] == "c"
    pandas = pytest.importorskip("pandas")
    assert list(SubsetSum(pandas.Series([0.1, 0.2], index=[7, 9]), 0.3)) == [(7, 9)]


def test_no_match_names_the_nearest_sums():
    problem = SubsetSum([2.5, 4], 3)
    assert not problem and problem.nearest() == (Decimal("2.5"), 4)
    with pytest.raises(treewise.NoSolution, match=r"nearest sums are 2\.5 and 4\.0") as raised:
        problem.first()
    assert raised.value.proof == {"nearest": {"below": Decimal("2.5"), "above": 4}}


def test_giving_up_is_never_a_no():
    amounts = [random.Random(seed).randrange(10**16) for seed in range(100)]
    problem = SubsetSum(amounts, sum(amounts[::2]), timeout=0.02)
    for call in (list, bool, SubsetSum.first, SubsetSum.count):
        with pytest.raises(treewise.GaveUp):
            call(problem)


def test_bad_amounts_are_refused():
    for amount in (float("nan"), None, True, "1,200"):
        with pytest.raises(treewise.InputError, match="position 1"):
            SubsetSum([1, amount], 1)
    with pytest.raises(treewise.LimitError):
        SubsetSum(itertools.count(), 1)
    with pytest.raises(treewise.LimitError, match="round them"):
        SubsetSum([0.1 + 0.2, 5000], 1)
