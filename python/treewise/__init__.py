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
    from treewise._archive import Archive, load_tensor
    from treewise._files import inspect, open
    from treewise._tensors import safe_open

__version__ = VERSION
_MODULES = ["combinatorics", "cover", "graph", "huffman", "puzzle", "queens", "search", "shards"]
# These import another package, so they are no part of `import *`.
_INTEGRATIONS = ["fsspec", "numpy", "torch", "zarr"]
_HOMES = {
    "Archive": "_archive",
    "inspect": "_files",
    "load_tensor": "_archive",
    "open": "_files",
    "safe_open": "_tensors",
}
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
    "safe_open",
    "search",
    "shards",
    "simd",
]


def __getattr__(name: str) -> object:
    """Loads each part when it is first used."""
    if name in _MODULES or name in _INTEGRATIONS:
        return importlib.import_module(f"treewise.{name}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"treewise.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'treewise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
