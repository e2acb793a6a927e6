"""Dependency order, cycles, rules, cuts, paths, Euler trails and postman walks.

Every verb takes any of these, and answers with your own node objects:

- edges `(a, b)` or `(a, b, weight)` of hashable objects, where `a` comes before `b`;
- a mapping from each node to what it depends on, as `graphlib` takes;
- a networkx graph, a NumPy array of edges, or the path of a file;
- a `Graph`, which is worth building once for several questions.
"""

from treewise.graph._answers import Cut, Groups, Order, Visits
from treewise.graph._checks import (
    Cycles,
    Tangle,
    Violation,
    Violations,
    check,
    cycles,
    save_baseline,
)
from treewise.graph._graph import Graph, read
from treewise.graph._packages import Packages, group, nodes_of_files, subgraph
from treewise.graph._paths import Path, Paths, Schedule, Task, all_paths, critical, path
from treewise.graph._routes import Leg, Trail, Walk, euler, postman
from treewise.graph._streets import Streets
from treewise.graph._verbs import (
    Reduction,
    bfs,
    components,
    cut,
    dfs,
    events,
    layers,
    order,
    reduce,
    tsort,
)

__all__ = [
    "Cut",
    "Cycles",
    "Graph",
    "Groups",
    "Leg",
    "Order",
    "Packages",
    "Path",
    "Paths",
    "Reduction",
    "Schedule",
    "Streets",
    "Tangle",
    "Task",
    "Trail",
    "Violation",
    "Violations",
    "Visits",
    "Walk",
    "all_paths",
    "bfs",
    "check",
    "components",
    "critical",
    "cut",
    "cycles",
    "dfs",
    "euler",
    "events",
    "group",
    "layers",
    "nodes_of_files",
    "order",
    "path",
    "postman",
    "read",
    "reduce",
    "save_baseline",
    "subgraph",
    "tsort",
]
