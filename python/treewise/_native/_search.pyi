from typing import Any, Self, final

def search(
    algorithm: str,
    start: object,
    callables: object,
    backward: tuple[object, object] | None,
    timeout: float | None,
    max_nodes: int | None,
) -> Any: ...

@final
class Backtrack:
    def __new__(
        cls,
        callables: tuple[object, ...],
        shard: tuple[int, int],
        timeout: float | None,
        max_nodes: int | None,
    ) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[Any, ...]: ...
