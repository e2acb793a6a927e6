"""Packages, impact, rules, reductions and schedules."""

import os
import pickle
from decimal import Decimal
from itertools import pairwise
from pathlib import PurePath

import networkx as nx
import pytest

from treewise import CycleError, GaveUp, InputError, LimitError, NoSolution, graph

APP = {
    "ui.form": ["db.rows", "db.keys"],
    "ui.menu": ["ui.form", "db.rows"],
    "db.rows": ["db.keys", "util", "util.text"],
    "util": ["ui.theme"],
}


def test_packages_know_the_edges_behind_them():
    packages = pickle.loads(pickle.dumps(graph.group(APP, 1)))
    assert graph.cut(packages).edges == [("util", "ui")]
    assert packages.behind("db", "util") == [("db.rows", "util"), ("db.rows", "util.text")]
    assert graph.path(packages, "ui", "util").length == 2
    kept = graph.subgraph(APP, exclude="*.theme")
    assert graph.order(graph.group(kept, 1)) == ["util", "db", "ui"]


def test_a_dense_graph_of_packages_is_drawn_as_a_matrix():
    packages = graph.group([(f"p{a}.x", f"p{b}.x") for a in range(7) for b in range(7)], 1)
    for answer in graph.cut(packages), graph.cycles(packages):
        assert "from each row to each column" in answer.explain().svg()


def test_searches_start_at_lists_globs_and_files():
    assert graph.bfs(APP, ["db.k*", "util"]) == [["db.keys", "util"], ["ui.theme"]]
    changed = graph.nodes_of_files(APP, [PurePath("src/ui/form.py"), "README.md"])
    assert graph.bfs(graph.Graph(APP).reversed(), changed) == [["ui.form"], ["ui.menu"]]
    assert graph.nodes_of_files(graph.group(APP, 1), "db/keys.py\ndb/rows.py\n") == ["db"]
    assert graph.bfs([((0, 1), 2)], (0, 1)) == [[(0, 1)], [2]]
    with pytest.raises(InputError, match=r'did you mean "db\.rows"'):
        graph.dfs(APP, "db.rwos")
    with pytest.raises(InputError, match="no node '1'"):
        graph.dfs([(1, 2)], "1")


@pytest.mark.parametrize("seed", range(5))
def test_answers_agree_with_networkx(seed):
    random = nx.gnm_random_graph(40, 160, seed)
    dag = nx.DiGraph(sorted(edge) for edge in random.edges)
    assert set(graph.reduce(dag).edges) == set(nx.transitive_reduction(dag).edges)
    assert graph.critical(dag).length == nx.dag_longest_path_length(dag)
    paths, expected = graph.all_paths(random, 0, 39), sorted(nx.all_shortest_paths(random, 0, 39))
    assert sorted(paths) == sorted(paths) == expected and paths.count == len(expected)


def test_no_path_is_proven():
    with pytest.raises(NoSolution) as caught:
        graph.all_paths(APP, "util", "db.*")
    assert caught.value.proof == {"reachable": ["util", "ui.theme"]}


def test_rules_and_their_baseline(tmp_path):
    [broken] = found = graph.check(APP, layers=["ui", "db"], forbid=[("util", "db")])
    assert (broken.source, broken.chain) == ("db", ["db.rows", "util", "ui.theme"])
    assert "db must not reach ui" in str(found.explain())
    assert len(graph.check(APP, layers=[["ui", "db"]])) == 2
    with pytest.raises(InputError, match="no rule"):
        graph.check(APP)

    path = tmp_path / "known"
    graph.save_baseline(APP, path, forbid="db:ui")
    assert not graph.check(APP, forbid="db:ui", baseline=path)
    [broken] = graph.check(APP | {"util.text": ["ui.form"]}, forbid="db:ui", baseline=path)
    assert broken.chain == ["db.rows", "util.text", "ui.form"]
    assert broken.culprits + broken.alternatives[0] == list(pairwise(broken.chain))


def test_a_baseline_names_the_culprit_and_is_not_lost(tmp_path):
    path, diamond = tmp_path / "known", ["ab", "ba", "bc", "bd", "ce", "de"]
    edges = [tuple(ends) for ends in diamond]
    graph.save_baseline(edges, path)
    found = graph.cycles([*edges, ("e", "a")], baseline=path)
    assert (found.culprits, found.optimal, len(found[0].new_edges)) == ([("e", "a")], True, 5)
    with pytest.raises(InputError, match="shares no node"):
        graph.cycles([("Permission", "denied")], baseline=path)

    path.write_text("a b\nb a\n")
    with pytest.raises(InputError, match="not replaced"):
        graph.save_baseline(path, path)
    os.truncate(path, (512 << 20) + 1)
    with pytest.raises(LimitError, match="512 MiB"):
        graph.cycles(edges, baseline=path)


def test_a_schedule_takes_durations():
    plan = graph.critical({"c": ["a", "b"]}, {"a": 0.1, "b": 0.2, "c": 0.1, "alone": 0})
    assert (plan.path, plan.length) == (["b", "c"], 0.3)
    assert plan.tasks["a"] == (0, 0.1, 0.1) and plan.tasks["alone"].slack == 0.3
    assert "on the critical path" in plan.explain().svg()
    with pytest.raises(InputError, match="'b' has no duration"):
        graph.critical([("a", "b")], {"a": 1})
    with pytest.raises(CycleError):
        graph.critical([(1, 2), (2, 1)])


def test_durations_follow_their_tasks_into_packages(tmp_path):
    path = tmp_path / "tasks.csv"
    path.write_text("task,days,depends on\nx.a,9,\nb.a,2,\nb.b,0.5,b.a\nc.a,1,b.b\n")
    tasks = graph.read(path, weight="days")
    assert graph.critical(path).length == graph.critical(tasks).length == 9
    assert graph.critical(graph.subgraph(tasks, exclude="x")).length == 3.5
    plan = graph.critical(graph.group(graph.subgraph(tasks, exclude="x"), 1))
    assert (plan.path, plan.length) == (["b", "c"], 3.5)


def test_a_whole_length_is_exact_and_any_other_is_a_float():
    assert graph.path([(1, 2, 49854061449806448911)], 1, 2).length == 49854061449806448911
    assert graph.cut([(1, 1, 49854061449806448911)]).cost == 49854061449806448911
    assert graph.path([(1, 2, Decimal("0.1")), (2, 3, 0.2)], 1, 3).length == 0.3
    assert type(graph.path([(1, 2, 1 / 3), (2, 3, 1000 / 7)], 1, 3).length) is float


def test_a_reduction_gives_dot_and_heeds_its_timeout():
    edges = [("a", "b"), ("b", "c"), ("a", "c")]
    assert graph.reduce(edges).dot().endswith('  "a" -> "b";\n  "b" -> "c";\n}\n')
    with pytest.raises(GaveUp):
        graph.reduce(edges, timeout=0)
