"""The command's cuts on public instances, beside their best known costs.

cuts.py iscas FILE.d...                 circuits, unweighted
cuts.py weighted FILE.d...              the same format with weights, beside the local-ratio rule
cuts.py optima FILE.edges...            graphs with an optimal cut in FILE.mfes
cuts.py xlolib BEST_KNOWN MATRIX...     linear ordering problems, with `--timeout 10`
"""

import json
import subprocess
import sys
import time
from graphlib import TopologicalSorter
from pathlib import Path

import networkx

Edge = tuple[str, str, int]


def cut(edges: list[Edge], *options: str) -> tuple[int, int, float]:
    """The cost, the lower bound and the seconds, once the cut is checked."""
    table = "source,target,weight\n" + "".join(f"{a},{b},{weight}\n" for a, b, weight in edges)
    command = ["treewise", "graph", "cut", "--json", "--format", "csv", *options]
    started = time.perf_counter()
    answer = json.loads(subprocess.check_output(command, input=table, text=True))
    seconds = time.perf_counter() - started
    removed = set(answer["edge_numbers"])
    rest: TopologicalSorter[str] = TopologicalSorter()
    for number, (tail, head, _) in enumerate(edges):
        if number not in removed:
            rest.add(head, tail)
    rest.prepare()
    assert answer["cost"] == sum(edges[number][2] for number in removed)
    return answer["cost"], answer["lower_bound"], seconds


def local_ratio(edges: list[Edge]) -> int:
    """Demetrescu and Finocchi's rule: charge cycles, then put back what closes none."""
    graph = networkx.MultiDiGraph()
    graph.add_edges_from((a, b, {"left": weight, "weight": weight}) for a, b, weight in edges)
    removed = []
    while not networkx.is_directed_acyclic_graph(graph):
        cycle = networkx.find_cycle(graph)
        charge = min(graph.edges[edge]["left"] for edge in cycle)
        for edge in cycle:
            graph.edges[edge]["left"] -= charge
            if graph.edges[edge]["left"] == 0:
                removed.append((graph.edges[edge]["weight"], *edge[:2]))
                graph.remove_edge(*edge)
    cost = 0
    for weight, tail, head in sorted(removed, reverse=True):
        if networkx.has_path(graph, head, tail):
            cost += weight
        else:
            graph.add_edge(tail, head)
    return cost


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if line.strip()]


def main(kind: str, paths: list[Path]) -> None:
    best_known = dict(rows(paths.pop(0))) if kind == "xlolib" else {}
    print(
        "| Instance | Cost | Lower bound | Seconds | To beat | Above it |",
        "|---" * 6 + "|",
        sep="\n",
    )
    for path in paths:
        options, known = [], None
        if kind == "xlolib":
            size, *cells = map(int, path.read_text().split())
            pairs = ((divmod(at, size), weight) for at, weight in enumerate(cells))
            edges = [(f"n{a}", f"n{b}", weight) for (a, b), weight in pairs if a != b and weight]
            known = sum(weight for *_, weight in edges) - int(best_known[path.name])
            options = ["--timeout", "10"]
        elif kind == "optima":
            edges = [(tail, head, 1) for tail, head in rows(path)]
            known = len(rows(path.with_suffix(".mfes")))
        else:
            arcs = [row for row in rows(path) if row[0] == "a"]
            edges = [(row[1], row[2], 1 if kind == "iscas" else int(row[3])) for row in arcs]
            known = local_ratio(edges) if kind == "weighted" else None
        cost, bound, seconds = cut(edges, *options)
        beside = f"{known} | {cost / known - 1:.2%}" if known else " | "
        print(f"| {path.stem} | {cost} | {bound} | {seconds:.2f} | {beside} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], [Path(argument) for argument in sys.argv[2:]])
