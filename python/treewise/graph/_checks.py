"""Cycles and rules, which pass or fail a build, and their baselines."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from treewise import _native
from treewise._errors import InputError, LimitError
from treewise._explained import Explained
from treewise._native import Explanation
from treewise.graph._graph import Graph, Source, as_graph
from treewise.graph._packages import Packages

_Path = str | os.PathLike[str]
_Layers = str | Iterable[str | Iterable[str]]
_Forbidden = str | Iterable[str | tuple[str, str]]
_Rules = tuple[list[list[str]], list[Any]]


@dataclass(frozen=True)
class Tangle:
    """A largest group of nodes that cycles hold together, and its shortest cycle."""

    nodes: list[Any]
    cycle: list[Any]
    new_edges: list[tuple[Any, Any]]
    """Against a baseline, the edges that it does not list."""


class Cycles(list[Tangle], Explained):
    """Each tangle. Empty if there is no cycle."""

    culprits: list[tuple[Any, Any]]
    """Against a baseline, the new edges whose removal restores it."""
    alternatives: list[list[tuple[Any, Any]]]
    """For each culprit, the other new edges that would do in its place."""
    optimal: bool
    """Whether it is proven that no fewer `culprits` will do."""


@dataclass(frozen=True)
class Violation:
    """A name in a rule that reaches another which it must not."""

    rule: int
    """The place of the rule: `layers` first, then each of `forbid`."""
    source: str
    target: str
    chain: list[Any]
    """A shortest chain; against a baseline, one over a culprit."""
    direct: list[tuple[Any, Any]]
    culprits: list[tuple[Any, Any]]
    """Against a baseline, the fewest new edges whose removal leaves no new chain."""
    alternatives: list[list[tuple[Any, Any]]]
    """For each culprit, the other new edges that would do in its place."""


class Violations(list[Violation], Explained):
    """Each broken rule. Empty if all hold."""


def _read_baseline(path: _Path | None, graph: Graph) -> bytes | None:
    if path is None:
        return None
    if len({str(node) for node in graph._nodes}) < len(graph._nodes):
        raise InputError("a baseline names nodes by str(node), and two nodes have the same one")
    limit = _native.MAX_BASELINE_BYTES
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size <= limit:
            content = file.read(limit + 1)
            if len(content) <= limit:
                return content
    raise LimitError(f"{os.fspath(path)}: a baseline can have {limit >> 20} MiB")


def _rules(layers: _Layers, forbid: _Forbidden) -> _Rules:
    layers = layers.split(",") if isinstance(layers, str) else layers
    texts = [layer if isinstance(layer, str) else "|".join(layer) for layer in layers]
    return [texts] if texts else [], [forbid] if isinstance(forbid, str) else list(forbid)


def _explain_cycles(graph: Graph, known: bytes | None, timeout: float | None) -> Explanation:
    grouped = isinstance(graph, Packages)
    return _native.explain_cycles(graph._csr, graph._nodes, known, grouped, (timeout, None))


def _explain_check(
    graph: Graph, rules: _Rules, known: bytes | None, timeout: float | None
) -> Explanation:
    return _native.explain_check(graph._csr, graph._nodes, rules, known, (timeout, None))


def cycles(
    source: Source,
    *,
    baseline: _Path | None = None,
    undirected: bool = False,
    timeout: float | None = None,
) -> Cycles:
    """Each tangle with its shortest cycle. With a `baseline` file, only those with a new cycle."""
    graph = as_graph(source, undirected)
    known = _read_baseline(baseline, graph)
    tangles, *blame = _native.graph_cycles(graph._csr, graph._nodes, known, (timeout, None))
    found = Cycles(Tangle(*fields) for fields in tangles)
    found.culprits, found.alternatives, found.optimal = blame
    return found._explained_by(_explain_cycles, graph, known)


def check(
    source: Source,
    *,
    layers: _Layers = (),
    forbid: _Forbidden = (),
    baseline: _Path | None = None,
    timeout: float | None = None,
) -> Violations:
    """The rules that the graph breaks, directly or by a chain. With a `baseline`, only new ones.

    `layers` come highest first; a list among them holds names that may not reach each other.
    `forbid` holds `(source, target)` pairs. A name or glob covers itself and what lies under it.
    """
    graph, rules = as_graph(source), _rules(layers, forbid)
    if not any(rules):
        raise InputError("there is no rule to check; pass layers= or forbid=")
    known = _read_baseline(baseline, graph)
    broken = _native.graph_check(graph._csr, graph._nodes, rules, known, (timeout, None))
    found = Violations(Violation(*fields) for fields in broken)
    return found._explained_by(_explain_check, graph, rules, known)


def save_baseline(
    source: Source,
    path: _Path,
    *,
    layers: _Layers = (),
    forbid: _Forbidden = (),
    timeout: float | None = None,
) -> None:
    """Writes the baseline that accepts today's cycles or, given rules, today's forbidden chains.

    It replaces only a baseline of the same kind.
    """
    graph, rules = as_graph(source), _rules(layers, forbid)
    if not graph._nodes:
        raise InputError("there is no graph to save a baseline of")
    old = _read_baseline(path if os.path.isfile(path) else os.devnull, graph) or b""
    text = _native.graph_baseline(
        graph._csr, graph._nodes, rules if any(rules) else None, old, (timeout, None)
    )
    _native.write_whole(path, text, list(graph._sources))
