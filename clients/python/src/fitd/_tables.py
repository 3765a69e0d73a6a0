"""Arrays and DataFrames as matrices of numbers, in which a category's cell is the index of its level.

Where scikit-learn has a usual message for a mistake, it is echoed here, since programs and its checks look for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitd._errors import warn
from fitd._sklearn import DataConversionWarning

Floats = NDArray[np.float64]


@dataclass
class Columns:
    """What a fit saw of its table."""

    count: int
    names: list[str] | None
    levels: dict[int, list[Any]] = field(default_factory=dict)  # of each column that is a category

    def index_of(self, column: int | str) -> int:
        if not isinstance(column, str):
            return int(column) + (self.count if column < 0 else 0)
        if column not in (self.names or ()):
            raise ValueError(f"X has no column {column!r}")
        return (self.names or []).index(column)


def _is_frame(table: Any) -> bool:
    return hasattr(table, "iloc") and hasattr(table, "columns")


def _names_of(table: Any) -> list[str] | None:
    names = list(getattr(table, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def _as_table(table: Any) -> Any:
    if hasattr(table, "toarray"):
        raise TypeError("Sparse data was passed, but dense data is required. Use X.toarray().")
    if np.ma.isMaskedArray(table):  # type: ignore[no-untyped-call]
        table = table.astype(float).filled(np.nan)
    table = table if _is_frame(table) else np.asarray(table)
    if table.ndim != 2:
        raise ValueError(
            f"Expected 2D array, got {table.ndim}D array instead. Reshape your data: X.reshape(-1, 1) is one feature, "
            "and X.reshape(1, -1) is one sample."
        )
    for size, what in zip(table.shape, ("sample(s)", "feature(s)"), strict=True):
        if size == 0:
            raise ValueError(f"Found array with 0 {what} (shape={table.shape}) while a minimum of 1 is required.")
    return table


def _column(table: Any, index: int) -> Any:
    return table.iloc[:, index] if _is_frame(table) else table[:, index]


def _cells(column: Any) -> list[Any]:
    """With None for each that is missing."""
    if hasattr(column, "isna"):
        return [None if missing else cell for cell, missing in zip(column.tolist(), column.isna(), strict=True)]
    return [cell if cell == cell else None for cell in column.tolist()]


def _numbers(values: Any) -> Floats:
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError("Complex data not supported")
    if kind in "mM":
        raise TypeError("dates and durations are not supported; convert them to numbers")
    if hasattr(values, "isna"):
        values = values.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.asarray(values, dtype=np.float64)


def _holds_levels(column: Any) -> bool:
    if column.dtype.name == "category":
        return True
    return column.dtype.kind in "OUS" and any(isinstance(cell, str | bytes) for cell in column)


def _encode(table: Any, columns: Columns) -> Floats:
    if not columns.levels and not _is_frame(table):
        return _numbers(table)
    matrix = np.empty(table.shape, order="F")
    for j in range(columns.count):
        if j in columns.levels:
            # A new level gets an index that the model lacks, and so the warning unknown_level.
            indexes = {level: float(i) for i, level in enumerate(columns.levels[j])} | {None: np.nan}
            matrix[:, j] = [indexes.get(cell, len(columns.levels[j])) for cell in _cells(_column(table, j))]
        else:
            matrix[:, j] = _numbers(_column(table, j))
    return matrix


def learn_table(given: Any, categorical: Sequence[int | str] | None) -> tuple[Columns, Floats]:
    """Text and pandas' categories are categories, as are the columns that are named."""
    table = _as_table(given)
    columns = Columns(table.shape[1], _names_of(given))
    named = {columns.index_of(column) for column in (() if categorical is None else categorical)}
    if not named <= set(range(columns.count)):
        raise ValueError(f"categorical is {categorical!r}, and X has {columns.count} columns")
    for j in range(columns.count):
        if j in named or _holds_levels(_column(table, j)):
            levels = set(_cells(_column(table, j))) - {None}
            columns.levels[j] = sorted(levels, key=lambda level: (isinstance(level, str), level))
    return columns, _encode(table, columns)


def match_table(given: Any, columns: Columns, estimator: str) -> Floats:
    """Columns are found by name if both tables have names, and else by place."""
    table, names = _as_table(given), _names_of(given)
    if names and columns.names and names != columns.names:
        absent = [name for name in columns.names if name not in names]
        if absent:
            raise ValueError(f"The feature names should match those that were passed during fit. X lacks {absent}.")
        places = [names.index(name) for name in columns.names]
        table = table.iloc[:, places] if _is_frame(table) else table[:, places]
    if table.shape[1] != columns.count:
        raise ValueError(
            f"X has {table.shape[1]} features, but {estimator} is expecting {columns.count} features as input."
        )
    return _encode(table, columns)


def decode(matrix: Floats, columns: Columns) -> NDArray[Any]:
    """Puts the levels back, in an array of objects if there are any."""
    result = matrix.astype(object) if columns.levels else matrix
    for j, levels in columns.levels.items():
        result[:, j] = [levels[int(index)] if index < len(levels) else None for index in matrix[:, j]]
    return result


def as_target(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    target = np.asarray(y)
    if target.ndim == 2 and target.shape[1] == 1:
        warn(DataConversionWarning("A column-vector y was passed when a 1d array was expected."))
        target = target[:, 0]
    if target.ndim != 1:
        raise ValueError(f"y should be a 1d array, got an array of shape {target.shape} instead.")
    if target.dtype.kind == "O" and None in _cells(y if hasattr(y, "isna") and y.ndim == 1 else target):
        raise ValueError("Input y contains NaN.")
    if target.dtype.kind == "f" and not np.isfinite(target).all():
        raise ValueError("Input y contains NaN." if np.isnan(target).any() else "Input y contains infinity.")
    return target


def as_numbers(values: Any, name: str) -> Floats:
    numbers = _numbers(np.asarray(values))
    if numbers.ndim != 1:
        raise ValueError(f"{name} should be a 1d array, got an array of shape {numbers.shape} instead.")
    return numbers
