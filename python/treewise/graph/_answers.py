"""What the verbs return. Fields are those of the command's JSON."""

from dataclasses import dataclass
from typing import Any

from treewise._errors import CycleError
from treewise._explained import Explained

Number = int | float
"""A length or cost: exact if it is whole, and else the nearest float to the exact sum."""

_SHOWN_NODES = 20


class Order(list[Any], Explained):
    """Every node, in an order that respects every edge."""


class Groups(list[list[Any]], Explained):
    """Layers, or the levels of a breadth-first search."""


@dataclass(frozen=True)
class Visits(Explained):
    """The nodes as a depth-first search discovered them, and as it finished them."""

    preorder: list[Any]
    postorder: list[Any]


@dataclass(frozen=True)
class Cut(Explained):
    """Edges whose removal leaves no cycle."""

    edges: list[tuple[Any, Any]]
    cost: Number
    optimal: bool
    """Whether it is proven that no cut costs less."""
    lower_bound: Number
    edge_numbers: list[int]


def cycle_error(cycle: list[Any]) -> CycleError:
    shown = [repr(node) for node in cycle[:_SHOWN_NODES]] + ["..."] * (len(cycle) > _SHOWN_NODES)
    return CycleError(f"there is a cycle: {' -> '.join([*shown, shown[0]])}", {"cycle": cycle})
