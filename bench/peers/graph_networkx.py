"""networkx's answers and times for a CSV of weighted edges: FILE FROM TO."""

import csv
import json
import sys
import time
from collections.abc import Callable
from itertools import count
from typing import Any

import networkx as nx


def read(file: str) -> Any:
    graph = nx.DiGraph()
    with open(file, newline="") as lines:
        rows = csv.reader(lines)
        next(rows)
        graph.add_weighted_edges_from((a, b, int(weight)) for a, b, weight in rows)
    return graph


def tangles(graph: Any) -> list[list[int]]:
    """The size of each tangle, and the length of its shortest cycle."""
    sizes = []
    for nodes in nx.strongly_connected_components(graph):
        if len(nodes) > 1:
            tangle = graph.subgraph(nodes).copy()
            girth = next(n for n in count(2) if any(nx.simple_cycles(tangle, length_bound=n)))
            sizes.append([len(nodes), girth])
    return sorted(sizes)


def distance(graph: Any, start: str, goal: str) -> int | None:
    try:
        return int(nx.bidirectional_dijkstra(graph, start, goal)[0])
    except nx.NetworkXNoPath:
        return None


def main() -> None:
    file, start, goal = sys.argv[1:]
    verbs: dict[str, Callable[[Any], object]] = {
        "dfs": lambda graph: {
            "preorder": list(nx.dfs_preorder_nodes(graph, start)),
            "postorder": list(nx.dfs_postorder_nodes(graph, start)),
        },
        "bfs": lambda graph: {"levels": list(nx.bfs_layers(graph, [start]))},
        "path": lambda graph: distance(graph, start, goal),
        "cycles": tangles,
    }
    results = {}
    for verb, solve in verbs.items():
        started = time.perf_counter()
        answer = solve(read(file))
        results[verb] = {"answer": answer, "seconds": time.perf_counter() - started}
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
