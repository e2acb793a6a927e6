"""Mappings from each node to what it depends on."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sized
from typing import Any

from treewise import _native
from treewise._errors import InputError
from treewise.graph._built import Built, Wanted, ambiguous, build
from treewise.graph._edges import weighed


def of_mapping(mapping: Mapping[Any, Any], wanted: Wanted) -> Built:
    _check_mapping(mapping)
    weighted = wanted.weight is not None
    if weighted and any(isinstance(targets, Mapping) for targets in mapping.values()):
        if not all(isinstance(targets, Mapping) or not targets for targets in mapping.values()):
            raise InputError("give a weight to every edge or to none")
        edges = [(a, b, data) for a, ends in mapping.items() if ends for b, data in ends.items()]
        wanted = wanted._replace(nodes=itertools.chain(wanted.nodes, mapping))
        has_attributes = bool(edges) and isinstance(edges[0][2], Mapping)
        return build(weighed(edges, wanted) if has_attributes else edges, wanted, depends=True)
    items, undirected = mapping.items(), wanted.undirected
    return Built(*_native.Graph.build(items, wanted.nodes, True, True, undirected, False))


def _check_mapping(mapping: Mapping[Any, Any]) -> None:
    """Refuses a mapping that is something else than nodes with their dependencies."""
    if len(mapping) <= 8 and all(isinstance(key, str) for key in mapping):
        _check_parts(mapping)
    for node, targets in mapping.items():
        if targets is not None and not isinstance(targets, Iterable):
            advice = "[(*edge, weight) for edge, weight in mapping.items()]"
            advice = advice if isinstance(node, tuple) else "mapping.items() for child and parent"
            raise InputError(f"the dependencies of {node!r} are no list; pass {advice}")
        if not isinstance(targets, Sized) or len(targets) == 0:
            continue
        first = next(iter(targets))
        is_pair = isinstance(first, tuple | list) and not isinstance(node, tuple)
        if is_pair and (isinstance(first, list) or first not in mapping):
            raise ambiguous(
                f"{first!r} could be a node, or a node and its weight; for weights, pass "
                "{a: dict(pairs) for a, pairs in mapping.items()}, or else make it a key too"
            )
        is_edge = isinstance(node, tuple) and isinstance(targets, Mapping)
        if is_edge and isinstance(first, str) and first not in mapping:
            raise ambiguous(
                f"{node!r} could be an edge with attributes; "
                "pass [(*edge, data) for edge, data in mapping.items()]"
            )
        return


def _check_parts(mapping: Mapping[str, Any]) -> None:
    edges = mapping.get("edges", mapping.get("links"))
    if isinstance(edges, list) and edges and isinstance(edges[0], tuple | list | dict):
        raise ambiguous("this lists edges; pass graph.Graph(edges, nodes=nodes)")
    lengths = {len(cells) if isinstance(cells, list) else 0 for cells in mapping.values()}
    if len(lengths) == 1 and 0 not in lengths and _native.graph_end_columns(list(mapping)):
        cells = itertools.chain.from_iterable(mapping.values())
        if not any(isinstance(cell, str) and cell in mapping for cell in cells):
            raise ambiguous("these look like columns; pass zip(sources, targets)")
