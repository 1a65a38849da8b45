"""Times, however they are spelled."""

import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .cells import BLANKS, encode

DAY_AND_MONTH = r"^(\d\d?)[-/. ](\d\d?)[-/.,] ?(\d{4}|\d\d)\b"
# Google writes GMT+2 for two hours ahead, which a date parser would take for two hours behind.
ZONE_NAME = r"(GMT|UTC)(?=[-+])| [A-Z]{1,3}T$"


def read_times(
    column: pa.ChunkedArray, dayfirst: bool | None, fault: Callable[[int, str], Exception]
) -> list[np.ndarray]:
    """The times in a column, in UTC: one reading, or two if nothing tells the day from the month."""
    if pc.any(blank := pc.equal(column, "")).as_py():
        column = pc.if_else(blank, None, column)
    for kind in pa.int64(), pa.float64(), pa.timestamp("us"), pa.timestamp("us", "UTC"):
        with suppress(pa.ArrowInvalid):
            column[:100].cast(kind)  # a cast that fails takes far longer than one that works
            values = column.cast(kind).to_numpy()
            return [values if pa.types.is_timestamp(kind) else _from_numbers(values)]
    distinct, codes = encode(column.fill_null(""))
    cells = pd.Series(distinct.to_pylist(), dtype=object)
    cells = cells.mask(cells.str.lower().isin(BLANKS))
    with suppress(ValueError):
        return [_from_numbers(cells.str.replace(",", ".").to_numpy(float))[codes]]
    spelled = cells.str.replace(ZONE_NAME, "", regex=True)
    first, second = spelled.str.extract(DAY_AND_MONTH).to_numpy(float)[:, :2].T
    in_doubt = (abs(first - second) > 0).any() and not (np.fmax(first, second) > 12).any()
    if dayfirst is None and not in_doubt:
        dayfirst = bool((first > 12).any())
    readings = []
    for order in [False, True] if dayfirst is None else [dayfirst]:
        times = _from_text(
            spelled.str.replace(DAY_AND_MONTH, r"\2/\1/\3" if order else r"\1/\2/\3", regex=True)
        )
        bad = (np.isnat(times) & cells.notna() | ((second if order else first) > 12)).to_numpy()[codes]
        if bad.any():
            row = int(bad.argmax())
            advice = 'Fix the cell, or pass columns={"timestamp": None}.'
            raise fault(row, f'"{cells[codes[row]]}" is not a date like the others. {advice}')
        readings.append(times[codes])
    return readings


def _from_text(cells: pd.Series) -> np.ndarray:
    times = np.full(len(cells), np.datetime64("NaT", "us"))
    has_year = cells.str.contains(r"\d{4}|\d+\W\w+[-/. ]\d\d", na=False).to_numpy(bool)  # or today is assumed
    for layout in ["ISO8601", "%m/%d/%Y", "%m/%d/%Y %H:%M", "%m/%d/%Y %H:%M:%S", "mixed"]:  # the last is slow
        with warnings.catch_warnings(action="ignore"):
            left = np.isnat(times) & has_year
            parsed = pd.to_datetime(cells[left], format=layout, errors="coerce", utc=True)
            times[left] = parsed.dt.tz_localize(None).to_numpy("datetime64[us]")
    return times


def _from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Their size tells 20240131, a spreadsheet's days, and seconds, ms, µs or ns since 1970 apart."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    if 1900_01_01 <= low <= high <= 2100_12_31:
        return _from_text(pd.Series(numbers).astype("Int64").astype(str))
    if 20_000 <= low <= high <= 80_000:
        numbers, high = np.round((numbers - 25_569) * 86_400), 0
    if high >= 1e17:
        micros = numbers // 1000
    elif high >= 1e11:  # files that were joined may mix units
        micros = numbers * np.select([numbers < 1e11, numbers < 1e14], [10**6, 1000], 1)
    else:
        micros = numbers * 10**6
    return micros.view("datetime64[us]") if micros.dtype == np.int64 else micros.astype("datetime64[us]")
