"""Each way to hold a graph in Python is taken for what it is, or refused."""

import itertools
import math
import pickle
import subprocess
import sys

import igraph
import networkx
import numpy
import pandas
import pytest
import scipy.sparse

import treewise
from treewise import graph

EDGES = [(0, 1, 2), (1, 2, 0.5), (0, 2, 7), (2, 3, 1)]
MATRIX = [[0, 2, 7, 0], [0, 0, 0.5, 0], [0, 0, 0, 1], [0, 0, 0, 0]]


def made(kind=networkx.DiGraph, name="length"):
    return kind([(a, b, {name: weight}) for a, b, weight in EDGES])


def weighted_sources():
    frame = pandas.DataFrame(EDGES, columns=["from", "to", "cost"])
    multi = made(networkx.MultiDiGraph)
    infinite = [[entry or math.inf for entry in row] for row in MATRIX]
    yield from [EDGES, iter(EDGES), numpy.array(EDGES), numpy.array(EDGES, "f4")]
    yield from [MATRIX, infinite, numpy.array(MATRIX), pandas.DataFrame(MATRIX)]
    yield from [scipy.sparse.csr_array(MATRIX), scipy.sparse.dok_matrix(numpy.array(MATRIX))]
    yield from [made(), made().edges, made().edges(data=True), made().edges(data="length")]
    yield from [multi, multi.edges, multi.edges(keys=True, data=True)]
    yield from [list(made().edges(data=True)), list(multi.edges(keys=True, data=True))]
    yield from [networkx.to_dict_of_dicts(made()), igraph.Graph.from_networkx(made())]
    yield from [frame, frame.set_index(["from", "to"]), frame.to_dict("records")]
    yield from [pandas.DataFrame(EDGES), frame.itertuples(index=False)]


@pytest.mark.parametrize("source", [*weighted_sources()], ids=lambda source: type(source).__name__)
def test_every_source_gives_the_same_weighted_graph(source):
    whole = graph.Graph(source)
    assert sorted(whole.edges) == sorted(edge[:2] for edge in EDGES)
    assert {type(node) for node in whole.nodes} == {int}
    found = graph.path(whole, 0, 3)
    assert (found.path, found.length) == ([0, 1, 2, 3], 3.5)


def test_views_keep_their_direction_and_no_key_becomes_a_weight():
    assert graph.cycles(networkx.DiGraph([(1, 2), (2, 1)]).edges)[0].cycle == [1, 2]
    assert graph.path(networkx.Graph([(1, 2)]).edges, 2, 1).length == 1
    multi = networkx.MultiDiGraph([(1, 2), (2, 3)])
    assert graph.path(multi.edges(keys=True), 1, 3).length == 2


def test_weights_follow_the_rules_of_the_command():
    with pytest.raises(treewise.InputError, match='no column or attribute "lenght"'):
        graph.Graph(made(), weight="lenght")
    with pytest.raises(treewise.InputError, match=r'may be weights.*weight="capacity"'):
        graph.path(made(name="capacity"), 0, 3)
    assert graph.order(made(name="capacity")) == [0, 1, 2, 3]
    assert graph.path(graph.Graph(made(name="capacity"), weight="capacity"), 0, 3).length == 3.5
    assert graph.path(graph.Graph(made(), weight=None), 0, 3).length == 2
    with pytest.raises(treewise.InputError, match="edge 0"):
        graph.path(networkx.DiGraph([(0, 1, {}), (1, 2, {"length": 5})]), 0, 2)


def test_a_small_square_needs_the_call_that_settles_it():
    rows = [[0, 1, 0], [0, 0, 1], [0, 0, 0]]
    for source in [rows, numpy.array(rows), tuple(map(tuple, rows)), [[0, 1], [0, 0]]]:
        with pytest.raises(treewise.InputError, match="from_matrix"):
            graph.order(source)
    assert graph.order(graph.Graph.from_matrix(rows, labels="abc")) == ["a", "b", "c"]
    assert graph.Graph.from_edges(rows).edges == [(0, 1), (0, 0), (0, 0)]
    for source in [scipy.sparse.csr_array(rows), numpy.array(rows, bool)]:
        assert graph.order(source) == [0, 1, 2]
    assert graph.order(pandas.DataFrame(rows, [*"abc"], [*"abc"])) == ["a", "b", "c"]
    assert graph.Graph.from_matrix([[0, 3], [3, 0]], undirected=True).edges == [(0, 1)]


def test_a_frame_means_what_its_file_would():
    tasks = pandas.DataFrame({"task": [1, 2, 3], "depends on": [2, None, 1]})
    assert graph.order(tasks) == [2, 1, 3]
    lists = pandas.DataFrame({"job": [*"abc"], "needs": [["b", "c"], [], "b"]})
    assert graph.order(lists) == ["b", "c", "a"]
    streets = pandas.DataFrame({"u": [1, 2], "v": [2, 3], "oneway": [False, True]})
    assert graph.Graph(streets).edges == [(1, 2), (2, 3), (2, 1)]


def test_empty_arrays_are_empty_graphs():
    for source in [numpy.empty((0, 2), int), numpy.array([]), [], {}]:
        assert graph.order(source) == []


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        (made().adj, "the networkx graph itself"),
        (made().nodes, "the networkx graph itself"),
        (dict(made().edges), "an edge with attributes"),
        (networkx.node_link_data(made()), "nodes=nodes"),
        (([1, 2], [(1, 2), (2, 1)]), "nodes=nodes"),
        ({"a": [("b", 5)], "b": []}, "dict.pairs"),
        ({("a", "b"): 5}, "edge, weight"),
        ({"source": [1, 2], "target": [2, 1]}, "zip"),
        ([[1, 2], [2], []], "adjacency lists"),
        (numpy.arange(10).reshape(2, 5), "transpose"),
        (pandas.Series({"a": ["b", "c"]}), "to_dict"),
        (pandas.DataFrame({"x": [1], "y": [2]}), "source and target"),
        (b"a b", "no graph"),
    ],
)
def test_what_would_be_misread_is_refused_with_advice(source, advice):
    with pytest.raises(treewise.InputError, match=advice):
        graph.cycles(source)


def test_no_output_replaces_the_file_that_a_graph_came_from(tmp_path):
    path = tmp_path / "g.dot"
    path.write_text(text := "digraph { a -> b -> a }")
    read = graph.read(path)
    for source in [
        path,
        read,
        read.reversed(),
        graph.Graph(read),
        pickle.loads(pickle.dumps(read)),
    ]:
        with pytest.raises((treewise.InputError, OSError)):
            graph.cycles(source).explain().save(path)
        with pytest.raises((treewise.InputError, OSError)):
            graph.save_baseline(source, path)
    assert path.read_text() == text


def test_endless_records_are_refused():
    with pytest.raises(treewise.LimitError, match="has not ended"):
        graph.order(itertools.repeat({"source": 1, "target": 2}))


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_endless_edges_are_refused_within_two_gibibytes():
    script = """
import itertools, resource, treewise.graph
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
treewise.graph.Graph(itertools.repeat((1, 2, 3)))"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "LimitError: an iterator has not ended" in run.stderr
