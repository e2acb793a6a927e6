"""Exact cover through Python."""

import itertools
import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pandas
import pytest
import scipy.sparse

import treewise
from treewise import shards
from treewise.cover import Problem


def queens(n):
    squares = itertools.product(range(n), repeat=2)
    options = {(r, c): [("row", r), ("column", c), r + c, -n + r - c] for r, c in squares}
    return Problem(options, secondary=range(-2 * n, 2 * n))


def test_solutions_are_those_of_brute_force():
    chance = random.Random(1)
    for _ in range(150):
        options = [
            dict.fromkeys(chance.sample("abcd", chance.randint(1, 2)))
            | {item: chance.choice([None, 0, "red"]) for item in chance.sample([1, (2,)], 1)}
            for _ in range(8)
        ]

        def fits(one, other, options=options):
            shared = options[one].keys() & options[other].keys()
            return all(None is not options[one][item] == options[other][item] for item in shared)

        expected = [
            chosen
            for size in range(5)
            for chosen in itertools.combinations(range(8), size)
            if all(itertools.starmap(fits, itertools.combinations(chosen, 2)))
            and all(any(item in options[option] for option in chosen) for item in "abcd")
        ]
        problem = Problem(iter(options), primary=list("abcd"), secondary=[1, (2,)])
        assert sorted(problem.solutions()) == sorted(expected)
        copy = pickle.loads(pickle.dumps(problem))
        assert (copy.count(), copy.option(3)) == (len(expected), options[3])


def test_every_kind_of_matrix_is_the_same_problem(tmp_path):
    rows = [[1, 0, 1, 1], [0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0], [1, 0, 0, 0]]
    array, expected = numpy.array(rows), [(0, 1), (1, 3, 4), (2, 3, 4)]
    stored_zero = scipy.sparse.csr_matrix(array + numpy.eye(5, 4, -1))
    stored_zero[[1, 2, 3, 4], [0, 1, 2, 3]] = [0, 1, 1, 0]
    sparse = [scipy.sparse.coo_array(array), scipy.sparse.csc_matrix(array), stored_zero]
    for matrix in [array, array > 0, array.T.astype(float).T, pandas.DataFrame(array), *sparse]:
        assert sorted(Problem(matrix, secondary=[3]).solutions()) == expected
    assert sorted(Problem.from_matrix(rows, secondary=[3]).solutions()) == expected
    frame = pandas.DataFrame(array, index=list("vwxyz"), columns=list("abcd"))
    frame.to_csv(tmp_path / "frame.csv")
    for problem in (
        Problem(frame, secondary=["d"]),
        Problem.read(tmp_path / "frame.csv", secondary=1),
    ):
        assert (problem.solve(), problem.secondary) == (("v", "w"), ("d",))
    assert Problem(numpy.array([[1, 0]])).count() == 0


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Problem([[0, 1], [1, 0]]), "from_matrix"),
        (lambda: Problem([[1, 0, 1], [0, 1, 0]]), "from_matrix"),
        (lambda: Problem(numpy.array([[0, 1], [2, 3]])), "row 1, column 0 holds 2"),
        (lambda: Problem.from_matrix([[1, 0], [1]]), "row 1"),
        (lambda: Problem(["a b", "c"]), "text, not items"),
        (lambda: Problem([["a", "x:red"]], secondary=["x"]), "make the option a dict"),
        (lambda: Problem({"p": ["a", "a"]}), "option 'p': item 'a' is in the option twice"),
        (lambda: Problem([{"a": "red"}]), "primary item 'a' has a colour"),
        (lambda: Problem([["a", "b"]], primary=["a"]), "'b' is not one of .* pass secondary="),
        (lambda: Problem([["a"]], primary=["a"], secondary=["a"]), "given twice"),
        (lambda: Problem([["a"]]).solve(force=[1]), "no option 1"),
        (lambda: Problem({"p": ["a"]}).solve(force=["q"]), "no option 'q'"),
        (lambda: Problem.parse("1 0\n0 1\n"), 'pass format="matrix"'),
        (lambda: Problem.parse("a\nb\n"), "line 2"),
    ],
)
def test_what_could_be_misread_is_refused(make, cause):
    with pytest.raises(treewise.InputError, match=cause):
        make()


def test_no_solution_has_its_proof_in_the_callers_terms():
    problem = queens(4)
    with pytest.raises(treewise.NoSolution, match=r"\(0, 1\) and \(1, 1\) clash") as raised:
        problem.solve(force=[(0, 1), (1, 1)])
    proof = {"reason": "clash", "options": [(0, 1), (1, 1)], "item": ("column", 1)}
    assert raised.value.proof == proof
    solved, failed = problem.solve_all([[(0, 1)], [(0, 0)]])
    assert solved == ((0, 1), (1, 3), (2, 0), (3, 2))
    assert failed.proof == {"reason": "exhausted"}
    assert "dead end" in str(failed.explain()) and solved.explain().cost["solutions"] == 1


def test_sets_give_the_same_job_in_every_process():
    script = (
        "from treewise.cover import Problem\n"
        "options = [set('abc'), set('ad'), {'d', ('e', 1)}, {'b', 'c', ('e', 1)}]\n"
        "print(Problem(options).count_shard(1, 2))"
    )
    runs = [os.environ | {"PYTHONHASHSEED": seed} for seed in "123"]
    assert len({subprocess.check_output([sys.executable, "-c", script], env=e) for e in runs}) == 1


def test_shards_add_up_and_resume(tmp_path):
    problem = queens(9)
    parts = [list(problem.solutions(shard=(index, 3))) for index in (1, 2, 3)]
    assert sorted(itertools.chain(*parts)) == sorted(problem.solutions(threads=2))
    assert shards.merge(problem.count_shard(index, 3) for index in (1, 2, 3)) == 352
    with ThreadPoolExecutor(2) as executor:
        assert shards.count_covers(problem, executor, shards=3, folder=tmp_path) == 352
        with pytest.raises(treewise.InputError, match="another job"):
            shards.count_covers(problem, executor, shards=3, folder=tmp_path, force=[(0, 0)])
    assert shards.count_covers(problem, executor, shards=3, folder=tmp_path) == 352


def test_shards_run_on_dask():
    distributed = pytest.importorskip("distributed")
    local = {"n_workers": 1, "processes": False, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.Client(protocol="tcp", **local) as client:
        assert shards.count_covers(queens(8), client, shards=4) == 92


def test_an_endless_search_gives_up():
    problem = Problem(itertools.combinations(range(41), 2))
    for search in problem.solve, problem.count, lambda **budget: next(problem.solutions(**budget)):
        with pytest.raises(treewise.GaveUp):
            search(timeout=0.05)
    assert isinstance(problem.solve_all([[0]], timeout=0.05)[0], treewise.GaveUp)
    assert problem.estimate(probes=3).seconds > 1e9


def test_queens_are_counted_and_listed_around_obstacles():
    assert treewise.queens.count(8, blocked=[(3, 3), (6, 6), (6, 7), (7, 4)]) == 65
    assert list(treewise.queens.solutions(".*..\n....\n....\n....")) == [(3, 1, 4, 2)]
    parts = [treewise.queens.count_shard(8, index, 2, queens=[(1, 1)]) for index in (1, 2)]
    assert shards.merge(parts) == 4
