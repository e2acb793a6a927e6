"""Search over Python callables: costs, goal tests, endless successors and explanations."""

import itertools
import math
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from treewise import GaveUp, InputError, NoSolution, puzzle, queens, search

WEIGHTED = [
    search.dijkstra,
    lambda *problem: search.a_star(*problem, lambda _: 0),
    lambda *problem: search.ida_star(*problem, lambda _: 0),
]


@pytest.mark.parametrize("algorithm", WEIGHTED)
def test_costs_add_up_whatever_their_type(algorithm):
    for first, second, total in [
        (np.uint8(200), np.uint8(100), 300),
        (np.float16(60000), np.float16(60000), 120000),
        (np.True_, np.True_, 2),
        (Fraction(1, 3), Fraction(1, 6), Fraction(1, 2)),
    ]:
        costs = {0: [(1, first)], 1: [[2, second]]}
        assert algorithm(0, costs.get, (2).__eq__).cost == total


@pytest.mark.parametrize("algorithm", WEIGHTED)
def test_an_infinite_cost_is_no_move(algorithm):
    matrix = np.array([[0, 1, math.inf], [math.inf, 0, 2], [math.inf, math.inf, 0]])
    assert algorithm(0, lambda node: enumerate(matrix[node]), (2).__eq__).states == [0, 1, 2]
    with pytest.raises(NoSolution):
        algorithm(2, lambda node: enumerate(matrix[node]), (0).__eq__)
    with pytest.raises(InputError, match="zero or more"):
        algorithm(0, lambda _: [(1, -math.inf)], (2).__eq__)


def test_successors_have_their_shape_or_are_refused():
    grid = {(0, 0): {(0, 1): 5}, (0, 1): {}}
    assert search.dijkstra((0, 0), grid.get, (0, 1).__eq__).cost == 5
    for successors in (["ab"], [1], [(1, 2, 3)]):
        with pytest.raises(TypeError, match=r"\(state, cost\)"):
            search.dijkstra(0, {0: successors}.get, (1).__eq__)


def test_a_comparison_that_is_not_implemented_is_made_in_full():
    onward = {0: [1], 1: ["c"], "c": [np.int64(7)], 7: [8.5], 8.5: []}.get
    assert search.breadth_first(0, onward, "c".__eq__).states == [0, 1, "c"]
    assert search.breadth_first(0, onward, lambda state: "c".__eq__(state)).cost == 2
    assert search.breadth_first(0, onward, (7).__eq__).cost == 3
    assert search.breadth_first(7, onward, (8).__le__).states == [7, 8.5]
    assert list(search.backtrack([], lambda _: [], list.append, list.remove, "c".__eq__)) == []


def test_endless_successors_heed_a_timeout():
    with pytest.raises(GaveUp):
        search.dijkstra(0, lambda _: zip(itertools.count(), itertools.count()), bool, timeout=0.05)
    with pytest.raises(GaveUp):
        next(search.backtrack([], lambda _: itertools.count(), min, min, bool, timeout=0.05))


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
def test_endless_successors_are_refused_within_two_gibibytes():
    program = """
import itertools, resource
from treewise import LimitError, search
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
try:
    search.dijkstra(0, lambda _: (((n, 0), 1) for n in itertools.count()), bool)
except LimitError:
    print("refused")
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "refused\n"


def test_types_reject_successors_without_costs(tmp_path):
    mypy = pytest.importorskip("mypy.api")
    program = """
from treewise import search
def plain(n: int) -> list[int]: return [n + 1]
def priced(n: int) -> list[tuple[int, float]]: return [(n + 1, 0.5)]
search.dijkstra(0, priced, bool)
search.breadth_first(0, plain, bool)
search.dijkstra(0, plain, bool)
search.breadth_first(0, priced, bool)
search.dijkstra(0, priced, bool, labelled=True)
"""
    report = mypy.run(["--config-file=", "--cache-dir", str(tmp_path), "-c", program])[0]
    assert {line.split(":")[1] for line in report.splitlines() if ": error" in line} == set("789")


def amounts_of_fifty(taken, **options):
    amounts = [50, 20, -20]
    return search.backtrack(
        taken,
        lambda taken: range(taken[-1] + 1 if taken else 0, 3),
        list.append,
        list.remove,
        lambda taken: sum(amounts[at] for at in taken) == 50,
        **options,
    )


def test_a_solution_can_be_extended():
    assert list(amounts_of_fifty([])) == [(0,)]
    assert list(amounts_of_fifty([], extend_solutions=True)) == [(0,), (0, 1, 2)]


def test_explaining_a_backtrack_leaves_it_where_it_was():
    taken = []
    solutions = amounts_of_fifty(taken, extend_solutions=True)
    assert solutions.explain(limit=1).captions[-1] == "Apply 0: this is a solution."
    assert taken == []
    assert next(solutions) == (0,)
    assert "(0, 1, 2)" in solutions.explain().svg()
    assert taken == [0]
    assert list(solutions) == [(0, 1, 2)]


def test_a_path_and_its_absence_explain_themselves_and_can_be_pickled():
    tolls = {"a": {"b": 1, "c": 5}, "b": {"c": 2}, "c": {}}
    path = search.dijkstra("a", lambda town: tolls[town], "c".__eq__)
    assert "From b, reach c at cost 3: that is cheaper than before." in path.explain().captions
    assert pickle.loads(pickle.dumps(path)) == path
    with pytest.raises(NoSolution) as raised:
        search.bidirectional("c", "a", lambda town: tolls[town], lambda _: [])
    assert "no path" in str(raised.value.explain())
    assert pickle.loads(pickle.dumps(raised.value)).proof == raised.value.proof


def test_a_board_keeps_its_shape():
    pandas = pytest.importorskip("pandas")
    assert puzzle.solve([[1], [0], [2], [3]]).moves == "DD"
    assert puzzle.solve(np.array([[1, 0, 2, 3]])).moves == "RR"
    rows = [[1, 2, 3, 4], [5, 6, 0, 7]]
    assert puzzle.solve(pandas.DataFrame(rows)).moves == "R"
    with pytest.raises(TypeError, match="set"):
        puzzle.solve({1, 2, 3, 0})
    with pytest.raises(InputError, match='for a column, pass size="4x1"') as raised:
        puzzle.solve("1/0/2/3")
    assert (raised.value.kind, puzzle.solve("1/0/2/3", size="4x1").moves) == ("ambiguous", "DD")
    with pytest.raises(GaveUp):
        puzzle.count_by_distance((3, 4), timeout=0)


def test_queens_are_listed_within_a_timeout_and_checked_only_in_order():
    with pytest.raises(GaveUp):
        list(queens.solutions(20, timeout=0.05))
    with pytest.raises(TypeError, match="dict"):
        queens.check({1: 2, 2: 4, 3: 1, 4: 3})


def test_a_checkpoint_is_no_other_output(tmp_path):
    count = "treewise queens count 9 --checkpoint c.svg"
    for rest in ("> c.svg", "--picture c.svg"):
        done = subprocess.run(f"{count} {rest}", shell=True, cwd=tmp_path, capture_output=True)
        assert (done.returncode, b"would replace" in done.stderr) == (2, True)
    assert "checkpoint" in (tmp_path / "c.svg").read_text()
