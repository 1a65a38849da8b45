"""What a cell means as a rating, or as a time."""

import math
import re
import unicodedata
import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

BLANKS = {"", "na", "n/a", "n.a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "?", "-", "--"}
NOT_SEEN = re.compile(
    r"(i |i'?ve )?((have|has|had|did|do) ?(not|n'?t)|(have )?never|not) (yet )?"
    r"(seen?|saw|watch(ed)?|read|play(ed)?|tried|try|heard( of)?|rated?|know|applicable)"
    r"( (it|this|that|the))?( (one|movie|film|show|book))?( yet)?|un(seen|watched|rated)|no (opinion|rating|answer)"
)
NUMBER = r"([-+]?(?:\d+(?:\.\d*|,\d\d?)?|\.\d+)(?:e[-+]?\d+)?)"  # 1,234 is left out: it has two readings
ANSWERS = [
    re.compile(
        NUMBER + r"(?: ?(?:/|out of) ?\d+)?(?: ?(?:stars?|points?|[★⭐]+))?(?: ?[-:=(),] ?(?P<label>\D+))?"
    ),
    re.compile(NUMBER + r" (?P<label>(?:very |not )?[^\W\d]+)"),
    re.compile(r"[^\W\d]\D*(?:\(| - |[:=] ?)" + NUMBER + r"\)?"),
]
DAY_AND_MONTH = r"^(\d\d?)[-/. ](\d\d?)[-/.,] ?(\d{4}|\d\d)\b"


def plain(cell: str) -> str:
    """A cell without the differences that typing makes."""
    cell = unicodedata.normalize("NFKC", cell).casefold().translate(str.maketrans("’‘–—−", "''---", "\ufe0f"))
    return " ".join(cell.split()).rstrip(".!")


def rating_in(cell: str) -> float | None:
    """The number in an answer, NaN if it says that there is none, and None if it is something else."""
    cell = plain(cell)
    if says_nothing(cell):
        return math.nan
    if re.fullmatch("[★⭐]+☆*", cell):
        return float(len(cell.rstrip("☆")))
    for pattern in ANSWERS:
        if match := pattern.fullmatch(cell):
            if (label := match.groupdict().get("label")) and says_nothing(label.rstrip(")")):
                return math.nan  # "0 - Haven't seen it"
            number = float(match[1].replace(",", "."))
            return number if math.isfinite(number) else None
    return None


def is_rating(cell: str) -> bool:
    return (number := rating_in(cell)) is not None and not math.isnan(number)


def says_nothing(cell: str) -> bool:
    parts = re.split(r" ?[(),] ?| [-/] |(?<=\w\w)/", cell)  # "N/A (not seen)"
    return all(part in BLANKS or NOT_SEEN.fullmatch(part) for part in parts)


def encode(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The distinct cells, trimmed, and each row's place among them: most work is then done once a value."""
    encoded = column.dictionary_encode().combine_chunks()
    distinct, codes = encoded.dictionary, encoded.indices.to_numpy()
    if (trimmed := pc.utf8_trim_whitespace(distinct)).equals(distinct):
        return distinct, codes
    merged = trimmed.dictionary_encode()
    return merged.dictionary, merged.indices.to_numpy()[codes]


def read_times(
    column: pa.ChunkedArray, dayfirst: bool | None, fault: Callable[[int, str], Exception]
) -> list:
    """The times in a column, in UTC: one reading, or two if nothing tells the day from the month."""
    with suppress(pa.ArrowInvalid):
        return [_from_numbers(column.cast(pa.int64()).to_numpy())]
    distinct, codes = encode(column)
    cells = pd.Series(distinct.to_pylist(), dtype=object)
    cells = cells.mask(cells.str.lower().isin(BLANKS))
    with suppress(ValueError):
        return [_from_numbers(cells.str.replace(",", ".").to_numpy(float))[codes]]
    # Google writes GMT+2 for two hours ahead, which a date parser would take for two hours behind.
    spelled = cells.str.replace(r"(GMT|UTC)(?=[-+])", "", regex=True).str.replace(
        r" [A-Z]{1,3}T$", "", regex=True
    )
    first, second = (spelled.str.extract(DAY_AND_MONTH)[part].astype(float) for part in (0, 1))
    if dayfirst is None and (
        (first > 12).any() or (second > 12).any() or not (abs(first - second) > 0).any()
    ):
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
    for layout in ["ISO8601", "%m/%d/%Y", "%m/%d/%Y %H:%M", "%m/%d/%Y %H:%M:%S", "mixed"]:  # the last is slow
        with warnings.catch_warnings(action="ignore"):
            left = np.isnat(times)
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
        return (numbers // 1000).astype("datetime64[us]")
    if high >= 1e11:  # files that were joined may mix units
        return (numbers * np.select([numbers < 1e11, numbers < 1e14], [10**6, 1000], 1)).astype(
            "datetime64[us]"
        )
    return (numbers * 10**6).astype("datetime64[us]")
