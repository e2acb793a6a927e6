"""Mixed and rural postman walks through the command, against HiGHS.

    python street_routes.py PEER_SECONDS FILE...

A file is a CSV of streets, an instance of ArcRoutingLibrary (Corberán's mixed and windy sets, or
Campos's directed one), or `town:STREETS:ONE_WAY:REQUIRED` for a generated town with those shares.
A windy edge keeps its first cost. Every walk is checked. HiGHS gets the usual integer program on
one thread, with odd cuts at nodes and connectivity cuts added as needed, and is timed until it has
a walk within the target of its own final bound or ours, whichever is higher.
"""

import csv
import json
import math
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import highspy
import networkx
import numpy

BLOCKED = 99999999


class Street(NamedTuple):
    u: str
    v: str
    length: float
    oneway: bool
    required: bool


def town(streets: int, one_way: float, required: float) -> list[Street]:
    """A jittered grid that lacks a quarter of its streets: its largest strong component."""
    draw, side = random.Random(streets), round(math.sqrt(streets / 1.42))
    places = {
        (x, y): (x + draw.uniform(-0.3, 0.3), y + draw.uniform(-0.3, 0.3))
        for x in range(side)
        for y in range(side)
    }
    made, arrows = [], networkx.DiGraph()
    for ends in networkx.grid_2d_graph(side, side).edges:
        if draw.random() < 0.75:
            u, v = (f"{x}_{y}" for x, y in draw.sample(ends, 2))
            length = round(100 * math.dist(*(places[end] for end in ends)), 3)
            made.append(Street(u, v, length, draw.random() < one_way, draw.random() < required))
            arrows.add_edges_from([(u, v)] if made[-1].oneway else [(u, v), (v, u)])
    main = max(networkx.strongly_connected_components(arrows), key=len)
    return [street for street in made if street.u in main and street.v in main]


def load(source: str) -> list[Street]:
    if source.startswith("town:"):
        _, streets, one_way, required = source.split(":")
        return town(int(streets), float(one_way), float(required))
    text = Path(source).read_text("latin1")
    if source.endswith(".csv"):
        return [
            Street(
                *list(row.values())[:2],
                float(row.get("length") or row["distance"]),
                row.get("oneway") == "True",
                row.get("required", "1") == "1",
            )
            for row in csv.DictReader(text.splitlines())
        ]
    if "coste" not in text:
        arcs = re.findall(r"(?m)^ *(\d+) *, *(\d+) *, *(\d+) *, *([01])\s*$", text)
        return [Street(u, v, int(cost), True, needed == "1") for u, v, cost, needed in arcs]
    streets = []
    for part, required in zip(text.split("LISTA_ARISTAS_NOREQ"), [True, False], strict=False):
        for u, v, on, back in re.findall(r"\( *(\d+), *(\d+)\) +coste +(\d+) +(\d+)", part):
            if int(on) == BLOCKED:
                u, v, on, back = v, u, back, on
            streets.append(Street(u, v, int(on), int(back) == BLOCKED, required))
    return streets


def save(streets: list[Street], path: Path) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([Street._fields, *streets])


def check(streets: list[Street], found: dict) -> None:
    walk, edges = found["walk"], found["edges"]
    assert walk[0] == walk[-1] and len(walk) == len(edges) + 1
    for here, there, street in zip(walk, walk[1:], (streets[e] for e in edges), strict=False):
        assert (here, there) == street[:2] or (not street.oneway and (there, here) == street[:2])
    assert {index for index, street in enumerate(streets) if street.required} <= set(edges)
    assert math.isclose(found["length"], sum(streets[edge].length for edge in edges))


def highs(streets: list[Street], seconds: float) -> tuple[list[tuple[float, float]], float]:
    """When HiGHS found each walk, with its length, and its final bound."""
    started, solver = time.perf_counter(), highspy.Highs()
    for option, value in [("output_flag", False), ("threads", 1), ("mip_rel_gap", 0.0)]:
        solver.setOptionValue(option, value)
    arcs = [(s.u, s.v, index) for index, s in enumerate(streets)]
    arcs += [(s.v, s.u, index) for index, s in enumerate(streets) if not s.oneway]
    count, lengths = len(arcs), numpy.array([streets[index].length for *_, index in arcs], float)
    solver.addVars(count, numpy.zeros(count), numpy.full(count, highspy.kHighsInf))
    solver.changeColsCost(count, numpy.arange(count), lengths)
    solver.changeColsIntegrality(count, numpy.arange(count), numpy.ones(count, numpy.uint8))

    def add(low: float, high: float, columns: list[int], signs: list[int] | None = None) -> None:
        solver.addRow(low, high, len(columns), columns, signs or [1] * len(columns))

    leaving, entering, passes = {}, {}, {}
    for column, (u, v, index) in enumerate(arcs):
        for lists, key in [(leaving, u), (entering, v), (passes, index)]:
            lists.setdefault(key, []).append(column)
    needed = networkx.MultiGraph(street[:2] for street in streets if street.required)
    for node, out in leaving.items():
        add(0, 0, out + entering[node], [1] * len(out) + [-1] * len(entering[node]))
        if node in needed:
            add(math.ceil(needed.degree(node) / 2), highspy.kHighsInf, out)
    for index, street in enumerate(streets):
        if street.required:
            add(1, highspy.kHighsInf, passes[index])

    def parts(graph: networkx.Graph) -> list[set[str]]:
        return [part for part in networkx.connected_components(graph) if part & needed.nodes]

    walks, bound, apart = [], 0.0, parts(needed)

    def improved(event: highspy.HighsCallbackEvent) -> None:
        values = numpy.round(event.data_out.mip_solution)
        found = parts(networkx.Graph(arcs[column][:2] for column in values.nonzero()[0]))
        if len(found) == 1:
            walks.append((time.perf_counter() - started, float(values @ lengths)))
        else:
            apart.extend(found)

    solver.cbMipImprovingSolution.subscribe(improved)
    while (left := seconds - (time.perf_counter() - started)) > 0:
        for part in apart if len(apart) > 1 else []:
            border = [c for node in part for c in leaving[node] if arcs[c][1] not in part]
            add(1, highspy.kHighsInf, border)
        apart.clear()
        solver.setOptionValue("time_limit", left)
        solver.run()
        bound = max(bound, solver.getInfo().mip_dual_bound)
        if any(length <= bound + 1e-6 for _, length in walks) or not apart:
            break
    return walks, bound


def ours(streets: list[Street], path: Path, *options: str) -> tuple[float, dict | None]:
    command = ["treewise", "graph", "postman", path, "--json", "--threads", "1", *options]
    started = time.perf_counter()
    output = subprocess.run(command, capture_output=True, check=False).stdout
    seconds, found = time.perf_counter() - started, json.loads(output or "null")
    if found:
        check(streets, found)
    return seconds, found


def race(source: str, seconds: float, path: Path) -> str:
    streets = load(source)
    save(streets, path)
    whole, found = ours(streets, path)
    walks, bound = highs(streets, seconds) if seconds else ([], 0.0)
    assert bound <= found["length"] * (1 + 1e-9)
    assert all(found["lower_bound"] <= length * (1 + 1e-9) for _, length in walks)
    bound = max(bound, found["lower_bound"])
    target = 1.01 if source.endswith(".csv") or source.startswith("town:") else 1.03
    ours_within = whole if found["length"] <= target * bound else math.inf
    for limit in (0.002 * 1.5**step for step in range(20)):
        if limit > whole:
            break
        spent, early = ours(streets, path, "--timeout", str(limit))
        if early and early["length"] <= target * bound:
            ours_within = min(spent, ours_within)
            break
    within = min((at for at, length in walks if length <= target * bound), default=None)
    proven = any(length <= bound + 1e-6 for _, length in walks)
    cells = [
        Path(source).name,
        len(streets),
        found["length"],
        "proven" if found["optimal"] else f"{found['length'] / bound - 1:.2%}",
        f"{whole:.3f} s",
        f"{min(length for _, length in walks):.10g}{' (optimal)' * proven}" if walks else "none",
        f"{target - 1:.0%}: {ours_within:.3f} s",
        f"{within:.2f} s" if within else f"over {seconds:g} s",
        f"{'' if within else 'over '}{(within or seconds) / ours_within:.0f}x",
    ]
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    print("| Network | Edges | Length | Above the bound | Time | HiGHS | Within | HiGHS | Ratio |")
    with tempfile.TemporaryDirectory() as folder:
        for source in sys.argv[2:]:
            print(race(source, float(sys.argv[1]), Path(folder, "streets.csv")), flush=True)
