"""Dependency order, cycles, cuts, paths, Euler trails and postman walks.

Every verb takes any of these, and answers with your own node objects:

- edges `(a, b)` or `(a, b, weight)` of hashable objects, where `a` comes before `b`;
- a mapping from each node to what it depends on, as `graphlib` takes;
- a networkx graph, a NumPy array of edges, or the path of a file;
- a `Graph`, which is worth building once for several questions.
"""

from treewise.graph._answers import Cut, Cycles, Groups, Order, Path, Tangle, Visits
from treewise.graph._graph import Graph, read
from treewise.graph._routes import Trail, Walk, euler, postman
from treewise.graph._verbs import (
    bfs,
    components,
    cut,
    cycles,
    dfs,
    events,
    layers,
    order,
    path,
    save_baseline,
    tsort,
)

__all__ = [
    "Cut",
    "Cycles",
    "Graph",
    "Groups",
    "Order",
    "Path",
    "Tangle",
    "Trail",
    "Visits",
    "Walk",
    "bfs",
    "components",
    "cut",
    "cycles",
    "dfs",
    "euler",
    "events",
    "layers",
    "order",
    "path",
    "postman",
    "read",
    "save_baseline",
    "tsort",
]
