"""What the verbs return. Fields are those of the command's JSON."""

from dataclasses import dataclass
from typing import Any

from treewise._explained import Explained


class Order(list[Any], Explained):
    """Every node, in an order that respects every edge."""


class Groups(list[list[Any]], Explained):
    """Layers, or the levels of a breadth-first search."""


@dataclass(frozen=True)
class Tangle:
    """A largest group of nodes that cycles hold together, and its shortest cycle."""

    nodes: list[Any]
    cycle: list[Any]
    new_edges: list[tuple[Any, Any]]
    """Against a baseline, the edges that it does not list."""


class Cycles(list[Tangle], Explained):
    """Each tangle. Empty if there is no cycle."""


@dataclass(frozen=True)
class Visits(Explained):
    """The nodes as a depth-first search discovered them, and as it finished them."""

    preorder: list[Any]
    postorder: list[Any]


@dataclass(frozen=True)
class Path(Explained):
    """A shortest path, with its weight or number of edges."""

    path: list[Any]
    length: int | float


@dataclass(frozen=True)
class Cut(Explained):
    """Edges whose removal leaves no cycle."""

    edges: list[tuple[Any, Any]]
    cost: int | float
    optimal: bool
    """Whether it is proven that no cut costs less."""
    lower_bound: int | float
    edge_numbers: list[int]
