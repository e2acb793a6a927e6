"""The ways to hold a graph in Python. Each is taken for what it is, or refused."""

from __future__ import annotations

import csv
import io
import itertools
import json
import math
import numbers
import os
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from typing import Any, NamedTuple

from treewise import _native
from treewise._errors import InputError, LimitError

_MAX_STREAMED_RECORDS = 1 << 21
_READING: dict[str, Any] = {
    "format": None,
    "skip": 0,
    "drop": [],
    "columns": None,
    "names": "auto",
    "dev": False,
    "durations": False,
}


class Wanted(NamedTuple):
    """What the caller asks for. The `weight` "weight" stands for the usual ones."""

    nodes: Iterable[Hashable]
    undirected: bool
    weight: str | None
    durations: bool = False

    def reading(self) -> dict[str, Any]:
        return {
            "undirected": self.undirected,
            "weighted": self.weight is not None,
            "weight": None if self.weight == "weight" else self.weight,
            "durations": self.durations,
        }

    def adds_nodes(self) -> bool:
        return not isinstance(self.nodes, Sized) or len(self.nodes) > 0

    def after(self, nodes: Iterable[Hashable], undirected: bool = False) -> Wanted:
        """The same for a source that has `nodes`, and may be `undirected`, by itself."""
        every = [*nodes] if not self.adds_nodes() else itertools.chain(nodes, self.nodes)
        return self._replace(nodes=every, undirected=self.undirected or undirected)


class Built(NamedTuple):
    """The fields of a `Graph`."""

    compact: _native.Graph
    nodes: list[Any]
    sources: tuple[str, ...] = ()
    mixed: bool = False
    durations: dict[Any, str] | str | None = None

    def weighted_edges(self) -> list[tuple[Any, ...]]:
        edges, weights = self.compact.edges(self.nodes), self.compact.weights()
        if weights is None:
            return list(edges)
        return [(*ends, weight) for ends, weight in zip(edges, weights, strict=True)]


def _ambiguous(message: str) -> InputError:
    return InputError(message, ("ambiguous", None, None, None))


def _library(source: object) -> str:
    """The package that defines the type of `source` or, for a subclass, of a known base."""
    packages = [kind.__module__.partition(".")[0] for kind in type(source).__mro__]
    return next((name for name in packages if name in _BY_LIBRARY), "")


def convert(source: Any, wanted: Wanted) -> Built:
    kind = type(source)
    if kind is list or kind is tuple:
        return _of_sequence(source, wanted)
    if kind is dict:
        return _of_mapping(source, wanted)
    if isinstance(source, str | os.PathLike):
        return _of_path(os.fsdecode(source), wanted)
    if library := _library(source):
        return _BY_LIBRARY[library](source, wanted)
    if isinstance(source, Mapping):
        return _of_mapping(source, wanted)
    if hasattr(source, "columns") or hasattr(source, "column_names"):
        raise InputError(f"a {kind.__name__} is not read as a table; pass its .to_pandas()")
    if hasattr(source, "__array__"):
        return _of_array(source, wanted)
    if isinstance(source, bytes | bytearray | io.IOBase) or not isinstance(source, Iterable):
        raise InputError(f"a {kind.__name__} is no graph; pass edges, a mapping or a path")
    if isinstance(source, Sequence | set | frozenset):
        return _of_sequence(list(source), wanted)
    return of_edges(source, wanted)


def _build(edges: Iterable[Any], wanted: Wanted, depends: bool = False) -> Built:
    nodes, undirected, weighted = wanted.nodes, wanted.undirected, wanted.weight is not None
    return Built(*_native.Graph.build(edges, nodes, False, depends, undirected, weighted))


def rebuilt(built: Built, wanted: Wanted) -> Built:
    undirected, depends, _ = built.compact.shape()
    again = _build(built.weighted_edges(), wanted.after(built.nodes, undirected), depends)
    return built._replace(compact=again.compact, nodes=again.nodes)


def of_file(source: str | bytes, options: dict[str, Any], timeout: float | None = None) -> Built:
    """From a path, or from the content of a file."""
    found = _native.graph_read(source, _READING | options, (timeout, None))
    compact, nodes, mixed, times, why_untimed = found
    durations = why_untimed if times is None else dict(zip(nodes, times, strict=True))
    sources = (os.path.abspath(source),) if isinstance(source, str) else ()
    return Built(compact, nodes, sources, mixed, durations)


def _of_path(path: str, wanted: Wanted) -> Built:
    try:
        built = of_file(path, wanted.reading())
    except InputError as error:
        error.add_note("graph.read(path, ...) takes the options for files")
        raise
    return rebuilt(built, wanted) if wanted.adds_nodes() else built


def _of_sequence(rows: Sequence[Any], wanted: Wanted) -> Built:
    side = len(rows)
    if side == 0 or not isinstance(rows[0], Sized) or isinstance(rows[0], Mapping):
        return of_edges(rows, wanted)
    if len(rows[0]) == side and _is_square(rows):
        # A pair of numbers in a tuple is how Python writes an edge.
        is_usual = side == 2 and type(rows[0]) is tuple
        if not is_usual and _is_matrix(rows):
            return of_matrix(rows, None, wanted)
    if side == 2 and _lists_edges(rows[1], rows[0]):
        raise _ambiguous("these look like nodes and edges; pass graph.Graph(edges, nodes=nodes)")
    if type(rows[0]) is list and any(isinstance(row, list) and len(row) < 2 for row in rows):
        raise InputError(
            "not every row is an edge; for adjacency lists, "
            "pass [(a, b) for a, row in enumerate(rows) for b in row]"
        )
    return of_edges(rows, wanted)


def _is_square(rows: Sequence[Any]) -> bool:
    def is_row(row: Any) -> bool:
        if not isinstance(row, Sized) or not isinstance(row, Iterable) or len(row) != len(rows):
            return False
        return all(isinstance(entry, numbers.Real) for entry in row)

    return all(map(is_row, rows))


def _is_matrix(square: Any) -> bool:
    """Whether a square of numbers is a matrix. Raises if it could as well be edges."""
    side = len(square)
    if side not in (2, 3):
        return True
    if _native.graph_could_be_matrix(side, [float(entry) for row in square for entry in row]):
        raise _ambiguous(
            "this could be an adjacency matrix or a list of edges; "
            "pass graph.Graph.from_matrix(rows) or graph.Graph.from_edges(rows)"
        )
    return False


def _lists_edges(edges: Any, nodes: Any) -> bool:
    def is_edge(edge: Any) -> bool:
        return isinstance(edge, tuple | list) and len(edge) > 1 and edge[0] in nodes

    are_lists = isinstance(edges, list | set) and isinstance(nodes, list | set | range | tuple)
    return are_lists and len(edges) > 0 and all(map(is_edge, edges))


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
        return _of_table(names, [[row.get(name) for name in names] for row in records], wanted)
    has_attributes = isinstance(first, tuple | list) and first and isinstance(first[-1], Mapping)
    if has_attributes and (len(first) == 4 or wanted.weight is not None):
        return _build(_weighed([(*edge[:2], edge[-1]) for edge in _listed(edges)], wanted), wanted)
    if wanted.weight not in (None, "weight") and first is not None:
        facts = ("not_found", None, None, None)
        raise InputError(f"these edges have no attributes, so no {wanted.weight!r}", facts)
    return _build(edges, wanted)


def _weighed(edges: Iterable[Any], wanted: Wanted) -> list[tuple[Any, ...]]:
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


def _of_mapping(mapping: Mapping[Any, Any], wanted: Wanted) -> Built:
    _check_mapping(mapping)
    weighted = wanted.weight is not None
    if weighted and any(isinstance(targets, Mapping) for targets in mapping.values()):
        if not all(isinstance(targets, Mapping) or not targets for targets in mapping.values()):
            raise InputError("give a weight to every edge or to none")
        edges = [(a, b, data) for a, ends in mapping.items() if ends for b, data in ends.items()]
        wanted = wanted._replace(nodes=itertools.chain(wanted.nodes, mapping))
        has_attributes = bool(edges) and isinstance(edges[0][2], Mapping)
        return _build(_weighed(edges, wanted) if has_attributes else edges, wanted, depends=True)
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
            raise _ambiguous(
                f"{first!r} could be a node, or a node and its weight; for weights, pass "
                "{a: dict(pairs) for a, pairs in mapping.items()}, or else make it a key too"
            )
        is_edge = isinstance(node, tuple) and isinstance(targets, Mapping)
        if is_edge and isinstance(first, str) and first not in mapping:
            raise _ambiguous(
                f"{node!r} could be an edge with attributes; "
                "pass [(*edge, data) for edge, data in mapping.items()]"
            )
        return


def _check_parts(mapping: Mapping[str, Any]) -> None:
    edges = mapping.get("edges", mapping.get("links"))
    if isinstance(edges, list) and edges and isinstance(edges[0], tuple | list | dict):
        raise _ambiguous("this lists edges; pass graph.Graph(edges, nodes=nodes)")
    lengths = {len(cells) if isinstance(cells, list) else 0 for cells in mapping.values()}
    if len(lengths) == 1 and 0 not in lengths and _native.graph_end_columns(list(mapping)):
        cells = itertools.chain.from_iterable(mapping.values())
        if not any(isinstance(cell, str) and cell in mapping for cell in cells):
            raise _ambiguous("these look like columns; pass zip(sources, targets)")


def _of_array(source: Any, wanted: Wanted) -> Built:
    import numpy

    array = numpy.asarray(source)
    if array.size == 0:
        return _build((), wanted)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        return of_edges(array, wanted)
    rows, width = array.shape
    if rows == width and (array.dtype.kind == "b" or _is_matrix(array)):
        return of_matrix(array, None, wanted)
    if width not in (2, 3):
        advice = "pass its transpose" if rows in (2, 3) else "a matrix must be square"
        raise InputError(f"an array of shape {array.shape} has no edge in each row; {advice}")
    if array.dtype.kind == "f":
        if numpy.isnan(array[:, :2]).any():
            raise InputError("the end of an edge is NaN")
        # As text, a narrow float is the decimal that it was meant to be.
        edges = zip(*array.T[:2].tolist(), *array.T[2:].astype(str).tolist(), strict=True)
        return of_edges([(_plain(a), _plain(b), *rest) for a, b, *rest in edges], wanted)
    # Unsigned 64-bit numbers might not fit, so they go the general way.
    fits = array.dtype.kind == "i" or array.itemsize < 8
    if fits and width == 2 and not wanted.adds_nodes():
        pairs = array.astype("=i8", "C", copy=False)
        return Built(*_native.Graph.of_integers(pairs.data, wanted.undirected))
    return of_edges(array, wanted)


def _plain(value: Any) -> Any:
    """2 for 2.0, which is equal to it anyway."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def of_matrix(matrix: Any, labels: Iterable[Hashable] | None, wanted: Wanted) -> Built:
    if hasattr(matrix, "tocoo"):
        side, entries = _sparse_entries(matrix)
    else:
        if _library(matrix) == "pandas":
            if set(matrix.index) != set(matrix.columns):
                raise InputError("the rows and columns of a matrix need the same labels")
            labels, matrix = labels or matrix.index, matrix[matrix.index].to_numpy()
        side, entries = _dense_entries(matrix.tolist() if hasattr(matrix, "tolist") else matrix)
    nodes = list(range(side) if labels is None else itertools.islice(labels, side + 1))
    if len(nodes) != side or len(set(nodes)) != side:
        raise InputError(f"a matrix of {side} rows needs {side} different labels")
    if wanted.undirected:
        # An undirected edge stands on both sides of the diagonal.
        above = {entry for entry in entries if entry[0] < entry[1]}
        entries = [(a, b, weight) for a, b, weight in entries if (b, a, weight) not in above]
    if all(weight == 1 for _, _, weight in entries):
        wanted = wanted._replace(weight=None)
    elif any(not weight >= 0 for _, _, weight in entries):
        raise InputError("an entry of the matrix is negative or NaN")
    return _build([(nodes[a], nodes[b], weight) for a, b, weight in entries], wanted.after(nodes))


def _sparse_entries(matrix: Any) -> tuple[int, list[tuple[int, int, Any]]]:
    """As in SciPy, a stored 0 is an edge."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a matrix of shape {matrix.shape} is not square")
    stored = matrix.tocoo(copy=True)
    stored.sum_duplicates()
    entries = zip(stored.row.tolist(), stored.col.tolist(), stored.data.tolist(), strict=True)
    return matrix.shape[0], [(a, b, +w) for a, b, w in entries if w is not False and w != math.inf]


def _dense_entries(rows: Any) -> tuple[int, list[tuple[int, int, Any]]]:
    if not isinstance(rows, Sequence) or not all(
        isinstance(row, Sized) and len(row) == len(rows) for row in rows
    ):
        raise InputError("the matrix is not square")
    zero_is_edge = any(math.inf in row for row in rows)
    return len(rows), [
        (a, b, +weight)
        for a, row in enumerate(rows)
        for b, weight in enumerate(row)
        if (weight or (zero_is_edge and a != b and weight is not None)) and weight != math.inf
    ]


def _of_table(names: list[Any], rows: list[list[Any]], wanted: Wanted) -> Built:
    """Goes through the reader of tables, so that the columns mean what they do in a file."""
    header = [str(name) for name in names]
    found = _native.graph_end_columns(header)
    if found is None:
        raise _ambiguous(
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
        node = _plain(node)
        name = str(node).strip()
        known = objects.setdefault(name, node)
        if column in ends and known != node:
            raise _ambiguous(f"{known!r} and {node!r} could be one node or two")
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


def _of_pandas(frame: Any, wanted: Wanted) -> Built:
    if not hasattr(frame, "columns"):
        if getattr(frame, "nlevels", 1) > 1:
            return of_edges(frame, wanted)
        raise _ambiguous("pass .to_dict() for dependencies by node, or .tolist() for edges")
    names = list(frame.columns)
    if names == list(range(len(names))) and (len(names) < 4 or len(names) != len(frame)):
        return _of_sequence([list(row) for row in frame.itertuples(index=False)], wanted)
    if len(names) == len(frame) and set(names) == set(frame.index):
        return of_matrix(frame, None, wanted)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), None)
    return _of_table(list(frame.columns), cells.to_numpy().tolist(), wanted)


def _of_networkx(source: Any, wanted: Wanted) -> Built:
    kind = type(source).__name__
    if isinstance(source, sys.modules["networkx"].Graph):
        wanted, edges = wanted.after(source, not source.is_directed()), source.edges
    elif kind.endswith(("EdgeView", "EdgeDataView")):
        wanted, edges = wanted.after((), not kind.startswith(("Out", "In"))), source
    else:
        raise InputError(f"a {kind} is no graph; pass the networkx graph itself")
    if callable(edges) and wanted.weight is None:
        return _build(edges(), wanted)
    if callable(edges):
        return _build(_weighed(edges(data=True), wanted), wanted)
    if getattr(edges, "keys", False):
        edges = [(*edge[:2], *edge[3:]) for edge in edges]
    return of_edges(list(edges), wanted)


def _of_igraph(source: Any, wanted: Wanted) -> Built:
    if not hasattr(source, "get_edgelist"):
        raise InputError(f"a {type(source).__name__} is no graph; pass the igraph graph itself")
    is_named = "name" in source.vs.attributes()
    nodes = source.vs["name"] if is_named else range(source.vcount())
    if len(set(nodes)) < len(nodes):
        raise _ambiguous("two vertices have the same name; pass .get_edgelist() for numbers")
    edges = [(nodes[a], nodes[b]) for a, b in source.get_edgelist()]
    wanted = wanted.after(nodes, not source.is_directed())
    if wanted.weight is None:
        return _build(edges, wanted)
    described = [(*ends, edge.attributes()) for ends, edge in zip(edges, source.es, strict=True)]
    return _build(_weighed(described, wanted), wanted)


def _of_rustworkx(source: Any, wanted: Wanted) -> Built:
    """Nodes go by their indices, as in rustworkx's own answers."""
    if not hasattr(source, "weighted_edge_list"):
        return of_edges(list(source), wanted)
    edges = list(source.weighted_edge_list())
    if all(data is None for _, _, data in edges):
        edges = [edge[:2] for edge in edges]
    return of_edges(edges, wanted.after(source.node_indices(), not hasattr(source, "predecessors")))


def _of_scipy(source: Any, wanted: Wanted) -> Built:
    return of_matrix(source, None, wanted)


_BY_LIBRARY = {
    "igraph": _of_igraph,
    "networkx": _of_networkx,
    "numpy": _of_array,
    "pandas": _of_pandas,
    "rustworkx": _of_rustworkx,
    "scipy": _of_scipy,
}
