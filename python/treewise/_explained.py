"""What lets an answer show how it came about."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Self

    from treewise._native import Explanation

# A notebook draws unasked, so it must not repeat a long search.
_NOTEBOOK_SECONDS = 3.0


class Explained:
    """An answer that can run its algorithm again, recording the steps."""

    _explainer: tuple[Callable[..., Explanation], tuple[object, ...]] | None = None

    def _explained_by(self, explain: Callable[..., Explanation], *arguments: object) -> Self:
        self.__dict__["_explainer"] = (explain, arguments)
        return self

    def explain(self, *, timeout: float | None = None) -> Explanation:
        """The steps that led here, to print, save as a picture, or play in a notebook."""
        if self._explainer is None:
            raise TypeError("this answer has no steps to show")
        explain, arguments = self._explainer
        explanation = explain(*arguments, timeout)
        sources = [path for given in arguments for path in getattr(given, "_sources", ())]
        return explanation._read_from(sources) if sources else explanation

    def _repr_svg_(self) -> str | None:
        from treewise._errors import Error

        try:
            return self.explain(timeout=_NOTEBOOK_SECONDS).svg() if self._explainer else None
        except Error:
            return None
