"""Street networks: graphs whose edges have directions, names and coordinates of their own."""

from __future__ import annotations

import csv
import io
import numbers
import os
import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from treewise import _native
from treewise._errors import InputError
from treewise.graph._built import READING, Wanted
from treewise.graph._graph import Graph, Source, as_graph

Row = tuple[Any, Any, Mapping[Any, Any]]

# A source with one of these attributes is read as a file of streets is.
_STREET_KEY = re.compile(
    r"(is)?(oneway|required|optional|directed)|type|direction|name|street|trail|geom(etry)?|wkt"
)


class Streets:
    """Streets converted once, for `postman`: from a file, a networkx graph such as osmnx makes, a
    DataFrame of edges, or edges `(a, b, attributes)`. Any other graph has only ends and weights.

    `weight` names the attribute of lengths; `None` counts edges. For a file, `options` are those of
    `read`.
    """

    _graph: Graph | None = None
    """Its source, if that says nothing of streets."""
    _sources: tuple[str, ...] = ()

    def __init__(
        self,
        source: Source,
        *,
        undirected: bool = False,
        weight: str | None = "weight",
        timeout: float | None = None,
        **options: Any,
    ) -> None:
        is_path = isinstance(source, str | os.PathLike)
        if unknown := options.keys() - (READING.keys() if is_path else ()):
            raise TypeError(f"unexpected arguments for this source: {sorted(unknown)}")
        reading: dict[str, Any] = READING | Wanted((), undirected, weight).reading() | options
        if is_path:
            path, drop = os.fsdecode(source), reading["drop"]
            reading["drop"] = [drop] if isinstance(drop, str) else list(drop)
            self._native, self._nodes = _native.Streets.read(path, reading, (timeout, None))
            self._sources = (os.path.abspath(path),)
        elif rows := _street_rows(source):
            reading["undirected"] |= hasattr(source, "is_directed") and not source.is_directed()
            self._native, self._nodes = _of_rows(rows, reading, timeout)
        else:
            self._graph = graph = as_graph(source, undirected, weight)
            if graph._mixed:
                raise InputError(
                    "this graph has each two-way edge twice; pass its path, or graph.Streets(path)"
                )
            self._native, self._nodes = _native.Streets.of_graph(graph._csr), graph._nodes
            self._sources = graph._sources

    @property
    def nodes(self) -> list[Any]:
        """The nodes, in order of first mention."""
        return list(self._nodes)

    @property
    def edges(self) -> list[tuple[Any, Any]]:
        """The edges as listed. A walk's edge numbers point into this."""
        return self._native.edges(self._nodes)

    def _number(self, place: Hashable) -> int:
        """Of a node, or of the one nearest to `(latitude, longitude)`."""
        if self._graph is not None:
            return self._graph._number(place)
        # A file's names are text, though those of a map look like numbers.
        for node in (place, str(place)) if self._sources else (place,):
            if node in self._nodes:
                return self._nodes.index(node)
        match place:
            case (numbers.Real() as latitude, numbers.Real() as longitude):
                return self._native.nearest(float(latitude), float(longitude))
        raise InputError(f"the graph has no node {place!r}", ("not_found", None, None, None))

    def __repr__(self) -> str:
        return f"<Streets, {self._native.summary()}>"


def _has_street_key(keys: Iterable[Any]) -> bool:
    return any(_STREET_KEY.fullmatch(re.sub(r"[\W_]", "", str(key).lower())) for key in keys)


def _street_rows(source: Any) -> list[Row]:
    """The edges with their attributes, if any of those is about streets."""
    rows: list[Row] = []
    if hasattr(source, "adjacency") and hasattr(source, "is_multigraph"):
        rows = _networkx_rows(source)
    elif hasattr(source, "reset_index") and _has_street_key(getattr(source, "columns", ())):
        frame = source.reset_index() if any(source.index.names) else source
        if found := _native.graph_end_columns([str(name) for name in frame.columns]):
            ends = [frame.columns[column] for column in found[0]]
            if frame[ends].isna().any(axis=None):
                raise InputError("the end of an edge is missing")
            records = frame.astype(object).where(frame.notna(), None).to_dict("records")
            rows = [(row.pop(ends[0]), row.pop(ends[1]), row) for row in records]
    elif isinstance(source, list | tuple) and source and all(map(_is_described, source)):
        rows = [(edge[0], edge[1], edge[-1]) for edge in source]
    elif isinstance(source, list) and source and all(isinstance(row, Mapping) for row in source):
        if found := _native.graph_end_columns([str(name) for name in source[0]]):
            ends = [list(source[0])[column] for column in found[0]]
            rows = [(row.pop(ends[0]), row.pop(ends[1]), row) for row in map(dict, source)]
    elif type(source).__name__.endswith("EdgeDataView"):
        return _street_rows(list(source))
    return rows if _has_street_key({key for _, _, data in rows for key in data}) else []


def _is_described(edge: Any) -> bool:
    return isinstance(edge, tuple | list) and len(edge) > 2 and isinstance(edge[-1], Mapping)


def _networkx_rows(source: Any) -> list[Row]:
    """An edge without a geometry runs straight between its nodes, if they are on a map."""
    rows = list(source.edges(data=True))
    for x, y in [("x", "y")] * ("crs" in source.graph) + [("lon", "lat")]:
        if all(x in data and y in data for _, data in source.nodes(data=True)):
            at = {node: f"{data[x]} {data[y]}" for node, data in source.nodes(data=True)}
            straight = (f"LINESTRING ({at[a]}, {at[b]})" for a, b, _ in rows)
            return [
                (a, b, data if data.get("geometry") else data | {"geometry": line})
                for (a, b, data), line in zip(rows, straight, strict=True)
            ]
    return rows


def _of_rows(
    rows: list[Row], reading: dict[str, Any], timeout: float | None
) -> tuple[_native.Streets, list[Any]]:
    """Goes through the reader of tables, so that attributes mean what they do in a file."""
    nodes = list(dict.fromkeys(node for a, b, _ in rows for node in (a, b)))
    number = {node: index for index, node in enumerate(nodes)}
    keys = list(dict.fromkeys(key for _, _, data in rows for key in data))
    ends = ["first end", "second end"]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*ends, *keys])
    writer.writerows([number[a], number[b], *map(data.get, keys)] for a, b, data in rows)
    reading = reading | {"format": "csv", "columns": ends}
    try:
        native, names = _native.Streets.read(text.getvalue().encode(), reading, (timeout, None))
    except InputError as error:
        if error.line is None or text.getvalue().count("\n") > len(rows) + 1:
            raise
        cause = str(error).partition(": ")[2]
        message = f"the edge {rows[max(error.line - 2, 0)][:2]!r}: {cause}"
        raise InputError(message, (error.kind, None, None, None)) from None
    return native, [nodes[int(name)] for name in names]
