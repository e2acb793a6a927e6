"""Python values stored as text that reading can never execute."""

import ast
from typing import Any

from treewise._errors import InputError


def read(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise InputError(f"{text[:80]!r} is not a Python literal") from None


def write(value: object) -> str:
    text = repr(value)
    try:
        if read(text) == value:
            return text
    except InputError:
        pass
    raise InputError(
        f"{text[:80]} cannot be stored: use numbers, text, bytes and None, "
        "and tuples, lists, sets and dicts of those"
    )
