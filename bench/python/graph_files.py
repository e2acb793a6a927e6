"""Reading a graph, against parsing the file's syntax alone with Python's usual parser."""

import csv
import gzip
import io
import json
import random
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import networkx
from harness import best, row, run

from treewise import graph

Parser = tuple[str, Callable[[bytes], Any]]
JSON: Parser = ("json.loads", json.loads)
TOML: Parser = ("tomllib.loads", lambda content: tomllib.loads(content.decode()))
XML: Parser = ("ElementTree", ElementTree.fromstring)
CSV: Parser = ("csv.reader", lambda content: [*csv.reader(io.StringIO(content.decode()))])
BY_SUFFIX = {".json": JSON, ".lock": TOML, ".graphml": XML, ".csv": CSV}


def race(case: str, path: Path, parser: Parser, edges: int | None) -> None:
    unpack = gzip.decompress if path.suffix == ".gz" else bytes
    ours, found = best(lambda: graph.read(path, dev=True), 3)
    theirs, _ = best(lambda: parser[1](unpack(path.read_bytes())), 3)
    assert len(found.edges) == edges if edges else found.edges
    row(f"read {case}, {len(found.edges):,} edges", ours, parser[0], theirs, 1.0)


def real(*paths: str) -> None:
    """Lock files, bills of materials and other exports, given by path."""
    for path in map(Path, paths):
        race(path.name, path, BY_SUFFIX[path.suffix], None)


def made(count: str = "100000") -> None:
    """A seeded graph, as networkx and the standard library write it."""
    rng, names = random.Random(1), [f"pkg.module{n}" for n in range(int(count) // 5)]
    whole = networkx.DiGraph()
    for _ in range(int(count)):
        whole.add_edge(*rng.sample(names, 2), weight=rng.randint(1, 999) / 10)
    data = networkx.node_link_data(whole, edges="edges")
    table = networkx.to_pandas_edgelist(whole).to_csv(index=False).encode()
    files = {
        "adjacency.json": (json.dumps(networkx.to_dict_of_lists(whole)).encode(), JSON),
        "node-link.json": (json.dumps(data).encode(), JSON),
        "records.json": (json.dumps(data["edges"]).encode(), JSON),
        "pairs.json": (json.dumps(list(whole.edges)).encode(), JSON),
        "graph.graphml": ("\n".join(networkx.generate_graphml(whole)).encode(), XML),
        "edges.csv": (table, CSV),
        "edges.csv.gz": (gzip.compress(table), CSV),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, (content, parser) in files.items():
            Path(folder, name).write_bytes(content)
            race(name, Path(folder, name), parser, whole.number_of_edges())


if __name__ == "__main__":
    run(real, made)
