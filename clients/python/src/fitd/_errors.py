"""Refusals as exceptions, and a reply's warnings as Python's."""

import inspect
import warnings
from collections.abc import Mapping
from typing import Any

from fitd._sklearn import ConvergenceWarning


class FitdError(Exception):
    """Any failure of a call to fitd."""


class Unavailable(FitdError):
    """There is no fitd to call, or it went away without an answer."""


class Refusal(FitdError, ValueError):
    """fitd's problem document. A member that does not apply is None."""

    def __init__(self, problem: Mapping[str, Any]) -> None:
        super().__init__(problem)
        self.problem = dict(problem)
        self.status: int = problem["status"]
        self.code: str = problem["code"]
        self.detail: str = problem["detail"]
        self.field: str | None = problem.get("field")
        self.row: int | None = problem.get("row")
        self.column: int | str | None = problem.get("column")

    def __str__(self) -> str:
        return self.detail


class FitdWarning(UserWarning):
    """One of a reply's warnings."""

    def __init__(self, message: str, code: str = "", column: int | str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.column = column


class NotConvergedWarning(FitdWarning, ConvergenceWarning):
    """The iterations ran out. A filter for scikit-learn's ConvergenceWarning applies to it."""


def warn(warning: Warning) -> None:
    """Warns at the line that called this package, however deep the calls within it go."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
