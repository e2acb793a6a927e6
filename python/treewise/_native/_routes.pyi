from typing import Any

from ._graph import Graph
from ._shared import Budget, Explanation, Proof

def graph_euler(graph: Graph, nodes: list[Any], start: int | None) -> tuple[Any, Proof | None]: ...
def graph_postman(
    graph: Graph, nodes: list[Any], start: int | None, budget: Budget
) -> tuple[Any, Proof | None]: ...
def explain_route(
    graph: Graph, nodes: list[Any], verb: str, start: int | None, budget: Budget
) -> Explanation: ...
