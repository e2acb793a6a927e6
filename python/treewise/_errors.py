"""The exceptions, which match the command's exit statuses."""

from __future__ import annotations

from treewise._explained import Explained

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Error(Exception):
    """The base of every treewise exception."""


class InputError(Error, ValueError):
    """The input is malformed or damaged. The message names the cause and the place."""

    kind: str
    """invalid, malformed, ambiguous, damaged, not_found or unsupported."""
    file: str | None
    line: int | None
    column: int | None

    def __init__(
        self,
        message: str,
        facts: tuple[str, str | None, int | None, int | None] = ("invalid", None, None, None),
    ) -> None:
        super().__init__(message)
        self.kind, self.file, self.line, self.column = facts


class LimitError(InputError):
    """The input is past a stated limit."""


class GaveUp(Error):
    """The budget ran out first. An answer may still exist."""

    lower_bound: int | None = None
    """For a sliding puzzle, it is proven that no solution has fewer moves."""


class NoSolution(Error, Explained):
    """It is proven that there is no answer."""

    def __init__(self, message: str, proof: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.proof = proof or {}
        """The facts that prove it, as the command's JSON names them."""


class CycleError(NoSolution, ValueError):
    """A cycle blocks the order."""

    @property
    def cycle(self) -> list[Any]:
        """A shortest cycle, along the arrows, with each node once."""
        cycle: list[Any] = self.proof["cycle"]
        return cycle
