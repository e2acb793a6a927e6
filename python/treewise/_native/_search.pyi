from typing import Any, Generic, Self, TypeVar, final

from ._shared import Explanation

_Choice = TypeVar("_Choice")

def search(
    algorithm: str,
    start: object,
    callables: object,
    backward: tuple[object, object] | None,
    timeout: float | None,
    max_nodes: int | None,
    explains: bool,
) -> Any: ...

@final
class Backtrack(Generic[_Choice]):
    def __new__(
        cls,
        callables: tuple[object, ...],
        shard: tuple[int, int],
        extend_solutions: bool,
        timeout: float | None,
        max_nodes: int | None,
    ) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[_Choice, ...]: ...
    def explain(self, *, limit: int | None = None, timeout: float | None = None) -> Explanation: ...
