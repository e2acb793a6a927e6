"""Adjacency matrices."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterable, Sequence, Sized
from typing import Any

from treewise import _native
from treewise._errors import InputError
from treewise.graph._built import Built, Wanted, ambiguous, build


def is_matrix(square: Any) -> bool:
    """Whether a square of numbers is a matrix. Raises if it could as well be edges."""
    side = len(square)
    if side not in (2, 3):
        return True
    if _native.graph_could_be_matrix(side, [float(entry) for row in square for entry in row]):
        raise ambiguous(
            "this could be an adjacency matrix or a list of edges; "
            "pass graph.Graph.from_matrix(rows) or graph.Graph.from_edges(rows)"
        )
    return False


def of_matrix(matrix: Any, labels: Iterable[Hashable] | None, wanted: Wanted) -> Built:
    if hasattr(matrix, "tocoo"):
        side, entries = _sparse_entries(matrix)
    else:
        if hasattr(matrix, "columns"):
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
    return build([(nodes[a], nodes[b], weight) for a, b, weight in entries], wanted.after(nodes))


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
