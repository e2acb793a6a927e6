import graphlib
import itertools
import pickle
import random

import networkx
import numpy
import pytest

import treewise
from treewise import graph


def random_graphs(kind):
    for seed in range(150):
        rng = random.Random(seed)
        size, made = rng.randint(2, 8), kind()
        for _ in range(rng.randint(1, 12)):
            ends = (("n", rng.randrange(size)) for _ in range(2))
            made.add_edge(*ends, weight=rng.randint(0, 9))
        yield made


def test_every_kind_of_source(tmp_path):
    edges = [(3, 1), (1, 2), (3, 2)]
    dependencies = {1: [3], 2: {1, 3}}
    sources = [edges, iter(edges), [list(edge) for edge in edges], set(edges), dependencies]
    sources += [networkx.DiGraph(edges), numpy.array(edges), numpy.array(edges, "u8")]
    for source in [*sources, graph.Graph(edges), numpy.asfortranarray(edges, "i2")]:
        assert graph.order(source) == [3, 1, 2]
    assert list(graphlib.TopologicalSorter(dependencies).static_order()) == [3, 1, 2]
    (tmp_path / "g.dot").write_text("digraph { a -> b; b -> a [color=red] }")
    assert graph.cycles(tmp_path / "g.dot")[0].cycle == ["a", "b"]
    assert graph.order(graph.read(tmp_path / "g.dot", drop=["color=red"])) == ["a", "b"]


def test_a_doubtful_file_names_the_argument_that_settles_it(tmp_path):
    (tmp_path / "g").write_text("Build order\nlib app\n")
    with pytest.raises(treewise.InputError, match=r'pass skip=1; .* pass format="pairs"'):
        graph.order(tmp_path / "g")
    assert graph.order(graph.read(tmp_path / "g", skip=1)) == ["lib", "app"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        graph.read(tmp_path / "absent")


def test_an_oversized_file_is_refused(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(513 << 20)
    with pytest.raises(treewise.LimitError, match="huge: larger than the limit of 512 MiB"):
        graph.read(tmp_path / "huge")


def test_one_graph_answers_many_questions():
    chain = graph.Graph([(n, n + 1) for n in range(600_000)])
    assert [graph.path(chain, n, 2 * n).length for n in range(4)] == [0, 1, 2, 3]
    assert graph.dfs(chain, 599_999).postorder == [600_000, 599_999]
    with pytest.raises(treewise.InputError, match="no node -1"):
        graph.bfs(chain, -1)


def test_answers_are_the_callers_own_objects():
    first, second = object(), object()
    assert graph.order([(first, second)]) == [first, second]
    assert graph.order([("c", "a"), ("b", "a")], key=str) == ["b", "c", "a"]
    assert graph.order(graph.Graph([("a", "b")]).reversed()) == ["b", "a"]


def test_directed_answers_match_networkx():
    for made in random_graphs(networkx.MultiDiGraph):
        expected = sorted(map(sorted, networkx.strongly_connected_components(made)))
        assert sorted(map(sorted, graph.components(made))) == expected
        if networkx.is_directed_acyclic_graph(made):
            layers = [sorted(layer) for layer in networkx.topological_generations(made)]
            assert [sorted(layer) for layer in graph.layers(made)] == layers
        else:
            with pytest.raises(treewise.CycleError) as caught:
                graph.order(made)
            cycle = caught.value.cycle
            assert all(made.has_edge(*ends) for ends in itertools.pairwise([*cycle, cycle[0]]))
            assert len(cycle) == min(map(len, networkx.simple_cycles(made)))
        start, *_, goal = [*made, *made]
        if networkx.has_path(made, start, goal):
            length = networkx.shortest_path_length(made, start, goal, "weight")
            assert graph.path(made, start, goal).length == length
        else:
            with pytest.raises(treewise.NoSolution):
                graph.path(made, start, goal)
        made.remove_edges_from(graph.cut(networkx.DiGraph(made)).edges * 12)
        assert networkx.is_directed_acyclic_graph(made)


def test_euler_trails_match_networkx():
    for made in random_graphs(networkx.MultiGraph):
        if networkx.has_eulerian_path(made):
            assert sorted(graph.euler(made).edges) == list(range(made.number_of_edges()))
        else:
            with pytest.raises(treewise.NoSolution) as caught:
                graph.euler(made)
            assert all(made.degree(node) % 2 for node in caught.value.proof.get("nodes", []))


def test_traversals_and_routes():
    diamond = [(0, 1), (0, 2), (1, 3), (2, 3)]
    assert graph.dfs(diamond).postorder == [3, 1, 2, 0]
    assert graph.bfs(diamond, 0) == [[0], [1, 2], [3]]
    assert ("cross", 2, 3) in graph.events(diamond)
    streets = [("a", "b", 100), *((*ends, 1) for ends in ("ac", "cb", "ad", "db"))]
    assert graph.postman(streets, undirected=True).length == 106
    assert graph.path({"a": {"b": 0.1}, "b": {"c": 0.2}}, "a", "c").length == 0.3
    assert graph.tsort(b"b c a c") == ([b"a", b"b", b"c"], [])
    restored = pickle.loads(pickle.dumps(graph.Graph(streets, undirected=True)))
    assert graph.postman(restored).length == 106


def test_a_baseline_accepts_only_known_cycles(tmp_path):
    known, path = [("a", "b"), ("b", "c"), ("c", "a")], tmp_path / "cycles.txt"
    graph.save_baseline(known, path)
    assert not graph.cycles(known, baseline=path)
    assert graph.cycles([*known, ("c", "b")], baseline=path)[0].new_edges == [("c", "b")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (["ab"], "edge 0"),
        ([(1, 2), (3,)], "edge 1"),
        ({"a": "bc"}, "are text"),
        ([(1, 2, -1)], "edge 0"),
        ([(1, 2, 5), (2, 3)], "every edge or to none"),
        ([(1, 2), (2, 3, 5)], "every edge or to none"),
        ([(5, 6)], "no node 1"),
    ],
)
def test_bad_graphs_are_refused(source, cause):
    with pytest.raises(treewise.InputError, match=cause):
        graph.path(source, 1, 2)


def test_a_long_search_in_a_small_graph_is_not_given_up():
    # Every cycle of this torus is long, and no few nodes break them all.
    side = 140
    cells = list(itertools.product(range(side), repeat=2))
    edges = [((x, y), ((x + dx) % side, (y + 1 - dx) % side)) for x, y in cells for dx in (0, 1)]
    (tangle,) = graph.cycles(edges)
    assert (len(tangle.nodes), len(tangle.cycle)) == (side * side, side)


def test_a_large_graph_keeps_its_nodes_edges_and_weights_in_order():
    rng = random.Random(3)
    edges = [(f"n{rng.randrange(9000)}", f"n{rng.randrange(9000)}", at) for at in range(20_001)]
    made = graph.Graph(edges)
    assert list(made.nodes) == list(dict.fromkeys(node for edge in edges for node in edge[:2]))
    assert list(made.edges) == [edge[:2] for edge in edges]
    source, target, _ = edges[-1]
    peer = networkx.MultiDiGraph()
    peer.add_weighted_edges_from(edges)
    expected = networkx.dijkstra_path_length(peer, source, target)
    assert graph.path(made, source, target).length == expected
