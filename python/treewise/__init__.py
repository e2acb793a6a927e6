"""Fast, exact tree and search algorithms that can explain their answers.

A proven "no" raises `NoSolution`, which carries the proof. Running out of time raises `GaveUp`.
Long calls release the GIL and stop at Ctrl-C.
"""

import importlib

from treewise._compression import compress, decompress
from treewise._errors import CycleError, Error, GaveUp, InputError, LimitError, NoSolution
from treewise._native import VERSION, Explanation, simd

# Not from `typing`, whose import alone takes longer than this package's.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from treewise import combinatorics, cover, graph, huffman, puzzle, queens, search, shards
    from treewise._files import Archive, inspect, load_tensor, open

__version__ = VERSION
_MODULES = ["combinatorics", "cover", "graph", "huffman", "puzzle", "queens", "search", "shards"]
__all__ = [
    "Archive",
    "CycleError",
    "Error",
    "Explanation",
    "GaveUp",
    "InputError",
    "LimitError",
    "NoSolution",
    "combinatorics",
    "compress",
    "cover",
    "decompress",
    "graph",
    "huffman",
    "inspect",
    "load_tensor",
    "open",
    "puzzle",
    "queens",
    "search",
    "shards",
    "simd",
]


def __getattr__(name: str) -> object:
    """Loads each part when it is first used."""
    if name in _MODULES:
        return importlib.import_module(f"treewise.{name}")
    if name in __all__:
        return getattr(importlib.import_module("treewise._files"), name)
    raise AttributeError(f"module 'treewise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
