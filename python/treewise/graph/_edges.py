"""Edges, with weights or attributes."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

from treewise import _native
from treewise._errors import InputError, LimitError
from treewise.graph._built import Built, Wanted, build
from treewise.graph._tables import of_table

_MAX_STREAMED_RECORDS = 1 << 21


def _peek(items: Iterable[Any]) -> tuple[Any, Iterable[Any]]:
    """The first item or `None`, and all of them."""
    if not isinstance(items, Iterator):
        return next(iter(items), None), items
    for first in items:
        return first, itertools.chain([first], items)
    return None, ()


def _listed(records: Iterable[Any]) -> list[Any]:
    if isinstance(records, Sized):
        return list(records)
    listed = list(itertools.islice(records, _MAX_STREAMED_RECORDS + 1))
    if len(listed) > _MAX_STREAMED_RECORDS:
        count = _MAX_STREAMED_RECORDS
        raise LimitError(f"an iterator has not ended after {count} items; if it does, pass a list")
    return listed


def of_edges(edges: Iterable[Any], wanted: Wanted) -> Built:
    if hasattr(edges, "tolist"):
        edges = edges.tolist()
    first, edges = _peek(edges)
    if isinstance(first, Mapping):
        records = _listed(edges)
        if not all(isinstance(record, Mapping) for record in records):
            raise InputError("either every edge is a mapping, or none is")
        names = list(dict.fromkeys(name for record in records for name in record))
        return of_table(names, [[row.get(name) for name in names] for row in records], wanted)
    has_attributes = isinstance(first, tuple | list) and first and isinstance(first[-1], Mapping)
    if has_attributes and (len(first) == 4 or wanted.weight is not None):
        return build(weighed([(*edge[:2], edge[-1]) for edge in _listed(edges)], wanted), wanted)
    if wanted.weight not in (None, "weight") and first is not None:
        facts = ("not_found", None, None, None)
        raise InputError(f"these edges have no attributes, so no {wanted.weight!r}", facts)
    return build(edges, wanted)


def weighed(edges: Iterable[Any], wanted: Wanted) -> list[tuple[Any, ...]]:
    """`(source, target, attributes)`, with the attribute that the command would take, or none."""
    name = None
    if wanted.weight is not None:
        values: dict[Any, Any] = {}
        for _, _, attributes in edges:
            if not isinstance(attributes, Mapping):
                raise InputError("either every edge has a mapping of attributes, or none has")
            if not attributes.keys() <= values.keys():
                values |= {key: value for key, value in attributes.items() if value is not None}
        named = wanted.reading()["weight"] if next(iter(edges), None) else None
        try:
            texts = [str(key) for key in values], [str(value) for value in values.values()]
            column = _native.graph_weight_column(*texts, named)
        except InputError as error:
            error.add_note("graph.Graph(source, weight=...) chooses the weights")
            raise
        name = None if column is None else list(values)[column]
    if name is None:
        return [(source, target) for source, target, _ in edges]
    default = 1 if name == "weight" else None
    return [(source, target, data.get(name, default)) for source, target, data in edges]
