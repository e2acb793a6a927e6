"""A digest of a value's whole content, the same in every process.

Neither `repr` nor `pickle` gives one: the first abbreviates arrays and shows addresses, and the
second follows the order of sets and the sharing of objects.
"""

from __future__ import annotations

import hashlib
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any


class Fingerprint:
    """The `digest` of a value, and whether its `repr` is known to leave something out.

    `opaque` stands in for what cannot be pickled, such as a lock.
    """

    def __init__(self, value: object, opaque: Callable[[Any], object] = repr) -> None:
        self._opaque = opaque
        self.is_abbreviated = False
        self._path: list[int] = []
        self.digest = self._digest(value).hex()[:32]

    def _digest(self, value: Any) -> bytes:
        if id(value) in self._path:
            return b"cycle %d" % self._path[::-1].index(id(value))
        self._path.append(id(value))
        digest = hashlib.sha256()
        for part in self._parts(value):
            digest.update(b"%d:" % len(part))
            digest.update(part)
        self._path.pop()
        return digest.digest()

    def _parts(self, value: Any) -> Iterator[bytes]:
        kind = type(value)
        yield kind.__qualname__.encode()
        if kind is int:
            yield b"%x" % value
        elif value is None or kind in (bool, float, complex, str, bytes, bytearray):
            yield ascii(value).encode()
        elif kind in (tuple, list):
            yield from map(self._digest, value)
        elif kind is dict:
            yield from map(self._digest, value.items())
        elif kind is range:
            yield self._digest((value.start, value.stop, value.step))
        elif isinstance(value, set | frozenset):
            yield from sorted(map(self._digest, value))
        elif isinstance(value, types.FunctionType) and "<" in value.__qualname__:
            # Lambdas and local functions share their names.
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            yield self._digest((value.__code__, value.__defaults__, cells))
        elif isinstance(value, types.CodeType):
            yield self._digest((value.co_code, value.co_consts, value.co_names))
        elif isinstance(value, type | types.FunctionType | types.ModuleType):
            yield getattr(value, "__qualname__", value.__name__).encode()
        elif hasattr(value, "__array__"):
            yield from self._array_parts(value)
        else:
            yield self._digest(self._reduced(value))

    def _array_parts(self, value: Any) -> Iterator[bytes]:
        import numpy

        array = numpy.asarray(value)
        yield f"{array.dtype} {array.shape}".encode()
        yield self._digest(array.tolist()) if array.dtype.hasobject else array.tobytes()
        if isinstance(value, numpy.generic):
            return
        # What pandas and masked arrays keep beside the numbers.
        for name in ("index", "columns", "mask"):
            if (labels := getattr(value, name, None)) is not None and not callable(labels):
                yield self._digest(labels)
        with numpy.printoptions(threshold=sys.maxsize, floatmode="unique"):
            in_full = repr(value) if type(value) is numpy.ndarray and array.size <= 1000 else None
        self.is_abbreviated = self.is_abbreviated or in_full != repr(value)

    def _reduced(self, value: Any) -> object:
        """What `pickle` would rebuild `value` from."""
        try:
            reduced = value.__reduce_ex__(4)
        except TypeError:
            return self._opaque(value)
        if isinstance(reduced, str):
            return reduced
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]
