"""Files from other people's writers give the same graph, or a refusal."""

import collections
import csv
import functools
import gzip
import json
import random
import re
import warnings

import igraph
import networkx
import pandas
import pytest

import treewise
from treewise import graph

ROUNDS = 24
WORDS = ["apple", "bread", "chalk", "dune", "ember", "fig", "grape", "honey"]
# Words of titles, prose and formats, which mean nothing as the name of a node.
LOADED = re.findall(
    r"\w+",
    "order graph the is not list my edges nodes title report network error example this digraph "
    "dependencies flowchart weight created sample vertices pairs a c p strict package",
)
AWKWARD = ["New York", "a,b", "x;y", "# of users", 'say "hi"', "树", "a|b", "it's", "1.0", "[root]"]


def random_graph(rng, names):
    made, nodes = networkx.DiGraph(), rng.sample(names, rng.randint(2, 7))
    weigh = rng.choice([None, lambda: rng.randint(1, 9), lambda: rng.randint(1, 9999) / 1000])
    for _ in range(rng.randint(1, 9)):
        ends = rng.choices(nodes, k=2) if rng.random() < 0.1 else rng.sample(nodes, 2)
        made.add_edge(*ends, **({"weight": weigh()} if weigh else {}))
    return made


class Writer(collections.namedtuple("Writer", "write weights numbered reads spaces")):
    """`weights` and `spaces` say what the format can hold, `numbered` that nodes go by position,
    and `reads` that most of its files must be read."""


WRITERS = {}


def writer(name, write, *, weights=True, numbered=False, reads=True, spaces=True):
    WRITERS[name] = Writer(write, weights, numbered, reads, spaces)


def text_writer(name, make, **traits):
    writer(name, lambda made, path: path.write_text(make(made), "utf-8"), **traits)


def frame(made):
    return networkx.to_pandas_edgelist(made)


def tasks(made, cell):
    return pandas.DataFrame([(a, cell(list(made[a]))) for a in made], columns=["task", "needs"])


def blank_tasks(made):
    rows = [(a, b) for a in made for b in made[a] or [None]]
    return pandas.DataFrame(rows, columns=["task", "depends on"])


def wide_tasks(made):
    most = max(len(made[a]) for a in made)
    table = pandas.DataFrame([[a, *made[a]] + [None] * (most - len(made[a])) for a in made])
    return table.set_axis(["task"] + ["depends on"] * (table.shape[1] - 1), axis=1)


def as_igraph(made):
    converted = igraph.Graph.from_networkx(made, vertex_attr_hashable="name")
    converted.vs["name"] = [str(name) for name in converted.vs["name"]]
    return converted


def write_with_igraph(method, made, path):
    with warnings.catch_warnings(action="ignore"):
        getattr(as_igraph(made), method)(str(path), *([0, 1] if "dimacs" in method else []))


def write_with_networkx(function, made, path):
    undirected = function.__name__.endswith("6")
    function(
        networkx.Graph(made.edges - networkx.selfloop_edges(made)) if undirected else made, path
    )


def routing_table(made, columns, row):
    """Each pair of opposite edges with one weight is one row."""
    rows, seen = [], set()
    for a, b, weight in made.edges(data="weight", default=1):
        both = a != b and made.has_edge(b, a) and made[b][a].get("weight", 1) == weight
        if (b, a) not in seen or not both:
            rows.append(row(a, b, weight, both))
        seen.add((a, b))
    return pandas.DataFrame(rows, columns=columns.split()).to_csv(index=False)


def contest(made, base):
    number = {node: base + place for place, node in enumerate(made)}
    lines = [(number[a], number[b], *data.values()) for a, b, data in made.edges(data=True)]
    return "\n".join(" ".join(map(str, line)) for line in [(len(made), len(lines)), *lines])


def lists(made, form, between):
    return "".join(form.format(a, between.join(map(str, made[a]))) for a in made)


for name in [name for name in dir(networkx) if name.startswith("write_")]:
    writer(
        f"networkx.{name}",
        functools.partial(write_with_networkx, getattr(networkx, name)),
        weights=name != "write_adjlist",
        reads=bool(re.search("edgelist|graphml|write_adjlist", name)),
        spaces="list" not in name,
    )
for name in [name for name in dir(igraph.Graph) if name.startswith("write_")]:
    if name not in ("write_svg", "write_picklez"):
        writer(
            f"igraph.{name}",
            functools.partial(write_with_igraph, name),
            weights=name not in ("write_adjacency", "write_edgelist"),
            numbered=name in ("write_adjacency", "write_edgelist"),
            reads=bool(re.search("edgelist|graphml|dot|ncol", name)),
            spaces=name not in ("write_ncol", "write_lgl"),
        )
for name in ["node_link_data", "adjacency_data", "cytoscape_data", "to_dict_of_dicts"]:
    dump = functools.partial(lambda data, made: json.dumps(data(made)), getattr(networkx, name))
    text_writer(f"networkx.{name}", dump, reads=name == "node_link_data")
for orient in ["columns", "records", "split", "index", "values", "table"]:
    text_writer(f"json {orient}", lambda made, orient=orient: frame(made).to_json(orient=orient))
for mark in ",;\t| ":
    text_writer(f"csv {mark!r}", lambda made, sep=mark: frame(made).to_csv(sep=sep, index=False))
for name, make in {
    "json lines": lambda made: frame(made).to_json(orient="records", lines=True),
    "csv with index": lambda made: frame(made).to_csv(),
    "csv without header": lambda made: frame(made).to_csv(index=False, header=False),
    "decimal commas": lambda made: frame(made).to_csv(sep=";", decimal=",", float_format="%.4f"),
    "R": lambda made: frame(made).to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "markdown": lambda made: frame(made).to_markdown(disable_numparse=True),
    "psql": lambda made: frame(made).to_markdown(tablefmt="psql", disable_numparse=True),
    "labelled matrix": lambda made: networkx.to_pandas_adjacency(made).to_csv(),
    "pgRouting": lambda made: routing_table(
        made, "source target cost reverse_cost", lambda a, b, w, both: (a, b, w, w if both else -1)
    ),
    "Gephi": lambda made: routing_table(
        made,
        "Source Target Type Weight",
        lambda a, b, w, both: (a, b, "Undirected" if both else "Directed", w),
    ),
    "GIS": lambda made: routing_table(
        made, "u v oneway length", lambda a, b, w, both: (b, a, "no" if both else "-1", w)
    ),
}.items():
    text_writer(name, make)
for name, make in {
    "blanks": lambda made: blank_tasks(made).to_csv(index=False),
    "blanks as NA": lambda made: blank_tasks(made).to_csv(index=False, na_rep="NA"),
    "blanks in Markdown": lambda made: blank_tasks(made).to_markdown(disable_numparse=True),
    "blanks in JSON": lambda made: blank_tasks(made).to_json(orient="records"),
    "lists": lambda made: tasks(made, list).to_csv(index=False),
    "sets": lambda made: tasks(made, set).to_csv(index=False),
    "lists in JSON": lambda made: tasks(made, list).to_json(),
    "repeated columns": lambda made: wide_tasks(made).to_csv(index=False),
    "dict of lists": lambda made: json.dumps(networkx.to_dict_of_lists(made)),
}.items():
    text_writer(name, make, weights=False)
for name, make in {
    "joined": lambda made: tasks(made, lambda all: ", ".join(map(str, all))).to_csv(),
    "pairs": lambda made: "\n".join(networkx.generate_edgelist(made, data=False)),
    "Makefile": lambda made: lists(made, "{}: {}\n\ttouch $@\n\n", " "),
    "colons": lambda made: lists(made, "{}: {}\n", " "),
    "brackets": lambda made: lists(made, "{}: [{}]\n", ", "),
    "arrows": lambda made: lists(made, "{} -> {}\n", ","),
    "Mermaid": lambda made: "graph LR\n" + "".join(f"{a} --> {b}\n" for a, b in made.edges),
}.items():
    text_writer(name, make, weights=False, spaces=False)
text_writer("contest", functools.partial(contest, base=0), numbered=True, reads=False)
text_writer("aligned", lambda made: frame(made).to_string(index=False), spaces=False)
writer("gzip", lambda made, path: path.write_bytes(gzip.compress(frame(made).to_csv().encode())))


def outcome(path):
    """The arcs that a file is read as, with their weights, or `None` if it is refused."""
    try:
        found = graph.read(path)
    except treewise.InputError:
        return None
    arcs = [(*edge[:2], float(edge[2]) if edge[2:] else 1.0) for edge in found._weighted_edges()]
    if "undirected" in repr(found):
        arcs += [(b, a, weight) for a, b, weight in arcs if a != b]
    assert set(found.nodes) == {end for arc in arcs for end in arc[:2]}
    if all(node.endswith(".0") for node in found.nodes):
        # pandas made every name a float, and the file keeps no trace of that.
        arcs = [(a[:-2], b[:-2], weight) for a, b, weight in arcs]
    return sorted(arcs)


@pytest.mark.parametrize("name", WRITERS)
def test_the_same_graph_or_a_refusal(name, tmp_path):
    (write, weights, numbered, reads, spaces), path, read = WRITERS[name], tmp_path / "graph", 0
    pools = [WORDS, list(range(8)), LOADED, AWKWARD if spaces else WORDS]
    for seed in range(ROUNDS):
        made = random_graph(random.Random(seed), pools[seed % 4])
        write(made, path)
        names = {node: str(place if numbered else node) for place, node in enumerate(made)}
        arcs = made.edges(data="weight", default=1)
        expected = sorted((names[a], names[b], float(w) if weights else 1.0) for a, b, w in arcs)
        found = outcome(path)
        assert found in (None, expected), path.read_bytes()
        read += found is not None
    assert not reads or read > ROUNDS * 0.6


@pytest.mark.parametrize("name", [name for name in WRITERS if not WRITERS[name].numbered])
def test_renaming_nodes_never_changes_how_a_file_is_read(name, tmp_path):
    path = tmp_path / "graph"
    for seed in range(ROUNDS // 2):
        rng = random.Random(seed)
        made = random_graph(rng, WORDS)
        renamed = dict(zip(WORDS, rng.sample(LOADED, len(WORDS)), strict=True))
        WRITERS[name].write(made, path)
        before = outcome(path)
        WRITERS[name].write(networkx.relabel_nodes(made, renamed), path)
        expected = before and sorted((renamed[a], renamed[b], weight) for a, b, weight in before)
        # To the byte, one such edge alone is an empty graph in DOT.
        is_dot = re.fullmatch(rb"(di)?graph \w+ \{\}\s*", path.read_bytes())
        assert is_dot or outcome(path) == expected, path.read_bytes()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("code,name,predecessors\nA10,Dig,\nA20,Pour,A10\n", 'cells of "code", not of "name"'),
        ("id,name,predecessors\n1,Dig,\n2,Pour,1FS\n", "no dependency is a cell of"),
    ],
)
def test_dependencies_that_go_by_another_column_are_refused(tmp_path, table, cause):
    (tmp_path / "plan.csv").write_text(table)
    with pytest.raises(ValueError, match=cause):
        graph.order(tmp_path / "plan.csv")
