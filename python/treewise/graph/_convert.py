"""The ways to hold a graph in Python. Each is taken for what it is, or refused."""

from __future__ import annotations

import io
import numbers
import os
import sys
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any

from treewise import _native
from treewise._errors import InputError
from treewise.graph._built import Built, Wanted, ambiguous, build, of_file, rebuilt
from treewise.graph._edges import of_edges, weighed
from treewise.graph._mappings import of_mapping
from treewise.graph._matrices import is_matrix, of_matrix
from treewise.graph._tables import of_table, plain


def _library(source: object) -> str:
    """The package that defines the type of `source` or, for a subclass, of a known base."""
    packages = [kind.__module__.partition(".")[0] for kind in type(source).__mro__]
    return next((name for name in packages if name in _BY_LIBRARY), "")


def convert(source: Any, wanted: Wanted) -> Built:
    kind = type(source)
    if kind is list or kind is tuple:
        return _of_sequence(source, wanted)
    if kind is dict:
        return of_mapping(source, wanted)
    if isinstance(source, str | os.PathLike):
        return _of_path(os.fsdecode(source), wanted)
    if library := _library(source):
        return _BY_LIBRARY[library](source, wanted)
    if isinstance(source, Mapping):
        return of_mapping(source, wanted)
    if hasattr(source, "columns") or hasattr(source, "column_names"):
        raise InputError(f"a {kind.__name__} is not read as a table; pass its .to_pandas()")
    if hasattr(source, "__array__"):
        return _of_array(source, wanted)
    if isinstance(source, bytes | bytearray | io.IOBase) or not isinstance(source, Iterable):
        raise InputError(f"a {kind.__name__} is no graph; pass edges, a mapping or a path")
    if isinstance(source, Sequence | set | frozenset):
        return _of_sequence(list(source), wanted)
    return of_edges(source, wanted)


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
        if not is_usual and is_matrix(rows):
            return of_matrix(rows, None, wanted)
    if side == 2 and _lists_edges(rows[1], rows[0]):
        raise ambiguous("these look like nodes and edges; pass graph.Graph(edges, nodes=nodes)")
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


def _lists_edges(edges: Any, nodes: Any) -> bool:
    def is_edge(edge: Any) -> bool:
        return isinstance(edge, tuple | list) and len(edge) > 1 and edge[0] in nodes

    are_lists = isinstance(edges, list | set) and isinstance(nodes, list | set | range | tuple)
    return are_lists and len(edges) > 0 and all(map(is_edge, edges))


def _of_array(source: Any, wanted: Wanted) -> Built:
    import numpy

    array = numpy.asarray(source)
    if array.size == 0:
        return build((), wanted)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        return of_edges(array, wanted)
    rows, width = array.shape
    if rows == width and (array.dtype.kind == "b" or is_matrix(array)):
        return of_matrix(array, None, wanted)
    if width not in (2, 3):
        advice = "pass its transpose" if rows in (2, 3) else "a matrix must be square"
        raise InputError(f"an array of shape {array.shape} has no edge in each row; {advice}")
    if array.dtype.kind == "f":
        if numpy.isnan(array[:, :2]).any():
            raise InputError("the end of an edge is NaN")
        # As text, a narrow float is the decimal that it was meant to be.
        edges = zip(*array.T[:2].tolist(), *array.T[2:].astype(str).tolist(), strict=True)
        return of_edges([(plain(a), plain(b), *rest) for a, b, *rest in edges], wanted)
    # Unsigned 64-bit numbers might not fit, so they go the general way.
    fits = array.dtype.kind == "i" or array.itemsize < 8
    if fits and width == 2 and not wanted.adds_nodes():
        pairs = array.astype("=i8", "C", copy=False)
        return Built(*_native.Graph.of_integers(pairs.data, wanted.undirected))
    return of_edges(array, wanted)


def _of_pandas(frame: Any, wanted: Wanted) -> Built:
    if not hasattr(frame, "columns"):
        if getattr(frame, "nlevels", 1) > 1:
            return of_edges(frame, wanted)
        raise ambiguous("pass .to_dict() for dependencies by node, or .tolist() for edges")
    names = list(frame.columns)
    if names == list(range(len(names))) and (len(names) < 4 or len(names) != len(frame)):
        return _of_sequence([list(row) for row in frame.itertuples(index=False)], wanted)
    if len(names) == len(frame) and set(names) == set(frame.index):
        return of_matrix(frame, None, wanted)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), None)
    return of_table(list(frame.columns), cells.to_numpy().tolist(), wanted)


def _of_networkx(source: Any, wanted: Wanted) -> Built:
    kind = type(source).__name__
    if isinstance(source, sys.modules["networkx"].Graph):
        wanted, edges = wanted.after(source, not source.is_directed()), source.edges
    elif kind.endswith(("EdgeView", "EdgeDataView")):
        wanted, edges = wanted.after((), not kind.startswith(("Out", "In"))), source
    else:
        raise InputError(f"a {kind} is no graph; pass the networkx graph itself")
    if callable(edges) and wanted.weight is None:
        return build(edges(), wanted)
    if callable(edges):
        return build(weighed(edges(data=True), wanted), wanted)
    if getattr(edges, "keys", False):
        edges = [(*edge[:2], *edge[3:]) for edge in edges]
    return of_edges(list(edges), wanted)


def _of_igraph(source: Any, wanted: Wanted) -> Built:
    if not hasattr(source, "get_edgelist"):
        raise InputError(f"a {type(source).__name__} is no graph; pass the igraph graph itself")
    is_named = "name" in source.vs.attributes()
    nodes = source.vs["name"] if is_named else range(source.vcount())
    if len(set(nodes)) < len(nodes):
        raise ambiguous("two vertices have the same name; pass .get_edgelist() for numbers")
    edges = [(nodes[a], nodes[b]) for a, b in source.get_edgelist()]
    wanted = wanted.after(nodes, not source.is_directed())
    if wanted.weight is None:
        return build(edges, wanted)
    described = [(*ends, edge.attributes()) for ends, edge in zip(edges, source.es, strict=True)]
    return build(weighed(described, wanted), wanted)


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
