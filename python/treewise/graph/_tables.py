"""Frames and lists of dictionaries."""

from __future__ import annotations

import csv
import io
import json
import math
from typing import Any

from treewise import _native
from treewise.graph._built import Built, Wanted, ambiguous, of_file, rebuilt


def plain(value: Any) -> Any:
    """2 for 2.0, which is equal to it anyway."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def of_table(names: list[Any], rows: list[list[Any]], wanted: Wanted) -> Built:
    """Goes through the reader of tables, so that the columns mean what they do in a file."""
    header = [str(name) for name in names]
    found = _native.graph_end_columns(header)
    if found is None:
        raise ambiguous(
            f"no two of the columns {header} name the ends of edges; "
            "call them source and target, or pass tuples (source, target)"
        )
    ends, depends = found
    # In a table of tasks, any column may turn out to be the one that names them.
    naming = ends + [column for column in range(len(header)) if depends and column not in ends]
    objects: dict[str, Any] = {}

    def name_of(node: Any, column: int) -> Any:
        if hasattr(node, "tolist"):
            node = node.tolist()
        if isinstance(node, list | set | frozenset):
            return json.dumps([str(name_of(item, column)) for item in node])
        node = plain(node)
        name = str(node).strip()
        known = objects.setdefault(name, node)
        if column in ends and known != node:
            raise ambiguous(f"{known!r} and {node!r} could be one node or two")
        return node if type(node) is int else name

    for column in naming:
        for row in rows:
            if row[column] is not None and not _is_nan(row[column]):
                row[column] = name_of(row[column], column)
            else:
                row[column] = None
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *rows])
    columns = None if depends else [header[end] for end in ends]
    options = wanted.reading() | {"format": "csv", "columns": columns}
    built = of_file(text.getvalue().encode(), options)
    nodes, durations = [objects.get(name, name) for name in built.nodes], built.durations
    if isinstance(durations, dict):
        durations = dict(zip(nodes, durations.values(), strict=True))
    built = built._replace(nodes=nodes, durations=durations)
    return rebuilt(built, wanted) if wanted.adds_nodes() else built
