"""Checks on what callers pass in. Each error names the cause."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

MAX_CELLS = 50_000_000  # of a dense table: 400 MB


def check_columns(table: Any, *names: str) -> None:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"Expected a DataFrame with columns {', '.join(names)}, not a {type(table).__name__}."
        )
    for name in names:
        if (count := list(table.columns).count(name)) != 1:
            problem = "more than one" if count else "no"
            raise ValueError(f'The table has {problem} "{name}" column. Its columns: {list(table.columns)}.')


def checked_ratings(ratings: pd.DataFrame) -> np.ndarray:
    """The `rating` column of a ratings table, as a fresh array of finite numbers."""
    check_columns(ratings, "user", "item", "rating")
    column = ratings["rating"]
    if ratings.empty:
        raise ValueError("The ratings table is empty.")
    if column.dtype == object:
        column = column.infer_objects()
    if not pd.api.types.is_numeric_dtype(column):
        raise TypeError(f'The "rating" column holds {column.dtype}, not numbers. Try pd.to_numeric.')
    values = column.to_numpy(dtype=float, na_value=np.nan, copy=True)
    if not np.isfinite(values).all():
        bad = np.flatnonzero(~np.isfinite(values))[0]
        raise ValueError(
            f"The rating in row {ratings.index[bad]} is {'NaN' if np.isnan(values[bad]) else 'infinite'}. "
            "Ratings are finite numbers, and an unrated pair has no row."
        )
    return values


def check_option(name: str, value: Any, options: Sequence[Any]) -> None:
    if value not in options:
        raise ValueError(f"{name}={value!r} is unknown. Choose from {', '.join(map(repr, options))}.")


def check_count(name: str, value: Any, least: int = 1, *, optional: bool = False) -> None:
    if value is None and optional:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_number(name: str, value: Any, low: float = 0, high: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) < high:
        span = f"{low:g} or more" if high == math.inf else f"from {low:g} to below {high:g}"
        raise ValueError(f"{name} must be a number, {span}, not {value!r}.")


def check_dense(height: int, width: int, advice: str) -> None:
    if height * width > MAX_CELLS:
        raise ValueError(
            f"A table of {height:,} x {width:,} cells is too large: it would take "
            f"{8 * height * width / 1e9:,.1f} GB, and the limit is {MAX_CELLS:,} cells. {advice}"
        )
