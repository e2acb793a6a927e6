"""Results of `map_reduce` as JSON, which keeps their types and which reading can never execute."""

from __future__ import annotations

import base64
import io
import json
import sys
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from treewise._errors import InputError

_COLLECTIONS: dict[str, type] = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}
_MAPPINGS: dict[str, type] = {"dict": dict, "Counter": Counter}
# How each becomes text, and comes back. Python refuses to print huge integers in decimal.
_SCALARS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "int": (int, hex, lambda text: int(text, 16)),
    "float": (float, repr, float),
    "complex": (complex, repr, complex),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "Decimal": (Decimal, str, Decimal),
}


def write(value: object) -> str:
    return json.dumps(_encode(value), separators=(",", ":"))


def read(text: str) -> Any:
    return _decode(json.loads(text))


def _encode(value: Any) -> Any:
    """Text, booleans, None and small integers as they are, and the rest as `[type, content]`."""
    kind, numpy = type(value), sys.modules.get("numpy")
    name = kind.__name__
    if value is None or kind in (str, bool) or (kind is int and abs(value) < 2**53):
        return value
    if name in _SCALARS and kind is _SCALARS[name][0]:
        return [name, _SCALARS[name][1](value)]
    if kind is Fraction:
        return [name, [hex(value.numerator), hex(value.denominator)]]
    if kind is _COLLECTIONS.get(name):
        return [name, [_encode(item) for item in value]]
    if kind is _MAPPINGS.get(name):
        return [name, [[_encode(key), _encode(item)] for key, item in value.items()]]
    is_numpy = numpy and (kind is numpy.ndarray or isinstance(value, numpy.generic))
    if numpy and is_numpy and not value.dtype.hasobject:
        numpy.save(content := io.BytesIO(), value, allow_pickle=False)
        tag = "ndarray" if kind is numpy.ndarray else "numpy scalar"
        return [tag, base64.b64encode(content.getvalue()).decode()]
    raise InputError(
        f"a result that holds a {name} cannot be stored: use numbers, text, bytes, None and NumPy "
        "arrays of numbers or text, and tuples, lists, sets, dicts and Counters of those"
    )


def _decode(stored: Any) -> Any:
    if not isinstance(stored, list):
        return stored
    name, content = stored
    if name in _SCALARS:
        return _SCALARS[name][2](content)
    if name == "Fraction":
        return Fraction(int(content[0], 16), int(content[1], 16))
    if name in _COLLECTIONS:
        return _COLLECTIONS[name](map(_decode, content))
    if name in _MAPPINGS:
        return _MAPPINGS[name]({_decode(key): _decode(item) for key, item in content})
    import numpy

    array = numpy.load(io.BytesIO(base64.b64decode(content)), allow_pickle=False)
    return {"ndarray": array, "numpy scalar": array[()]}[name]
