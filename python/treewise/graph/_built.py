"""A converted graph, and the calls into the library that make one."""

from __future__ import annotations

import itertools
import os
from collections.abc import Hashable, Iterable, Sized
from typing import Any, NamedTuple

from treewise import _native
from treewise._errors import InputError

READING: dict[str, Any] = {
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

    csr: _native.Graph
    nodes: list[Any]
    sources: tuple[str, ...] = ()
    mixed: bool = False
    durations: dict[Any, str] | str | None = None

    def weighted_edges(self) -> list[tuple[Any, ...]]:
        edges, weights = self.csr.edges(self.nodes), self.csr.weights()
        if weights is None:
            return list(edges)
        return [(*ends, weight) for ends, weight in zip(edges, weights, strict=True)]


def ambiguous(message: str) -> InputError:
    return InputError(message, ("ambiguous", None, None, None))


def build(edges: Iterable[Any], wanted: Wanted, depends: bool = False) -> Built:
    nodes, undirected, weighted = wanted.nodes, wanted.undirected, wanted.weight is not None
    return Built(*_native.Graph.build(edges, nodes, False, depends, undirected, weighted))


def rebuilt(built: Built, wanted: Wanted) -> Built:
    undirected, depends, _ = built.csr.shape()
    again = build(built.weighted_edges(), wanted.after(built.nodes, undirected), depends)
    return built._replace(csr=again.csr, nodes=again.nodes)


def of_file(source: str | bytes, options: dict[str, Any], timeout: float | None = None) -> Built:
    """From a path, or from the content of a file."""
    found = _native.graph_read(source, READING | options, (timeout, None))
    csr, nodes, mixed, times, why_untimed = found
    durations = why_untimed if times is None else dict(zip(nodes, times, strict=True))
    sources = (os.path.abspath(source),) if isinstance(source, str) else ()
    return Built(csr, nodes, sources, mixed, durations)
