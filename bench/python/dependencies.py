"""Reductions and rules on real graphs, each a JSON file of `{"name": ["dependency"]}`."""

import copy
import itertools
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import grimp
import rustworkx
from harness import best, row, run
from importlinter import configuration
from importlinter.contracts.forbidden import ForbiddenContract
from importlinter.contracts.layers import LayersContract

from treewise import graph

Edges = list[tuple[str, str]]


def export(package: str, path: str) -> None:
    """Saves the imports of an installed package."""
    imports = grimp.build_graph(package, cache_dir=None)
    imported = imports.find_modules_directly_imported_by
    Path(path).write_text(json.dumps({m: sorted(imported(m)) for m in sorted(imports.modules)}))


def load(path: str) -> dict[str, list[str]]:
    return json.loads(Path(path).read_text())


def acyclic(path: str) -> Edges:
    """The edges without a cheapest cut: only then is the reduction unique."""
    edges = [(a, b) for a, imported in load(path).items() for b in imported]
    cut = set(graph.cut(edges).edges)
    return [edge for edge in edges if edge not in cut]


def reduce_python(*paths: str) -> None:
    def with_rustworkx(edges: Edges) -> Edges:
        numbers: dict[str, int] = {}
        pairs = [
            (numbers.setdefault(a, len(numbers)), numbers.setdefault(b, len(numbers)))
            for a, b in edges
        ]
        built = rustworkx.PyDiGraph()
        built.add_nodes_from(list(numbers))
        built.add_edges_from_no_data(pairs)
        reduced, _ = rustworkx.transitive_reduction(built)
        return [(reduced[a], reduced[b]) for a, b in reduced.edge_list()]

    for path in paths:
        edges = acyclic(path)
        ours, kept = best(lambda edges=edges: graph.reduce(edges).edges)
        theirs, expected = best(lambda edges=edges: with_rustworkx(edges))
        assert set(kept) == set(expected)
        row(f"reduce {Path(path).stem}, {len(edges)} edges", ours, "rustworkx", theirs, 2)


def reduce_command(treewise: str, *paths: str) -> None:
    def arrows(*command: str) -> tuple[float, set[tuple[str, str]]]:
        seconds, done = best(lambda: subprocess.run(command, capture_output=True, check=True))
        found = re.findall(r'"?([^\s"]+)"? -> "?([^\s";]+)', done.stdout.decode())
        return seconds, set(found)

    for path in paths:
        edges = acyclic(path)
        with tempfile.NamedTemporaryFile("w", suffix=".dot") as file:
            file.write("digraph {\n" + "".join(f'"{a}" -> "{b}";\n' for a, b in edges) + "}\n")
            file.flush()
            ours, kept = arrows(treewise, "graph", "reduce", "--dot", file.name)
            theirs, expected = arrows("tred", file.name)
        assert kept == expected == set(graph.reduce(edges).edges)
        row(f"reduce {Path(path).stem}, {len(edges)} edges", ours, "tred", theirs, 10)


def check(*paths: str) -> None:
    """The six largest subpackages as layers, and each pair of the last three as forbidden."""
    configuration.configure()
    for path in paths:
        imports, root = load(path), Path(path).stem
        ours, theirs = graph.Graph(imports), grimp.ImportGraph()
        for importer, modules in imports.items():
            theirs.add_module(importer)
            for module in modules:
                theirs.add_import(
                    importer=importer, imported=module, line_number=1, line_contents=""
                )
        layers = sorted(
            theirs.find_children(root), key=lambda m: (-len(theirs.find_descendants(m)), m)
        )[:6]
        pairs = list(itertools.permutations(layers[3:], 2))

        def lint(kind, options, theirs=theirs, root=root):
            contract, seconds = kind("rule", {"root_packages": [root]}, options), []
            for _ in range(3):
                fresh, started = copy.deepcopy(theirs), time.perf_counter()
                outcome = contract.check(fresh, verbose=False)
                seconds.append(time.perf_counter() - started)
            return min(seconds), outcome

        name = f"{root}, {len(ours.edges)} imports"
        seconds, found = best(lambda ours=ours, layers=layers: graph.check(ours, layers=layers))
        peer_seconds, outcome = lint(LayersContract, {"layers": layers})
        expected = {
            (pair["importer"], pair["imported"])
            for pair in outcome.metadata["invalid_dependencies"]
        }
        assert {(broken.source, broken.target) for broken in found} == expected
        row(f"layers of {name}", seconds, "import-linter", peer_seconds, 10)

        seconds, found = best(lambda ours=ours, pairs=pairs: graph.check(ours, forbid=pairs))
        linted = [
            lint(ForbiddenContract, {"source_modules": [a], "forbidden_modules": [b]})
            for a, b in pairs
        ]
        expected = {
            (pair["downstream_module"], pair["upstream_module"]): 1 + min(map(len, pair["chains"]))
            for _, outcome in linted
            for pair in outcome.metadata["invalid_chains"]
        }
        assert {(broken.source, broken.target): len(broken.chain) for broken in found} == expected
        row(f"forbidden in {name}", seconds, "import-linter", sum(s for s, _ in linted), 10)


if __name__ == "__main__":
    run(export, reduce_python, reduce_command, check)
