"""What a cell means as a rating."""

import math
import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLANKS = {"", "na", "n/a", "n.a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "?", "-", "--"}
NOT_SEEN = re.compile(
    r"(i |i'?ve )?((have|has|had|did|do) ?(not|n'?t)|(have )?never|not) (yet )?"
    r"(seen?|saw|watch(ed)?|read|play(ed)?|tried|try|heard( of)?|rated?|know|applicable)"
    r"( (it|this|that|the))?( (one|movie|film|show|book))?( yet)?"
    r"|un(seen|watched|rated)|no (opinion|rating|answer)"
)
NUMBER = r"([-+]?(?:\d+(?:\.\d*|,\d\d?)?|\.\d+)(?:e[-+]?\d+)?)"  # 1,234 is left out: it has two readings
ANSWERS = [
    re.compile(
        NUMBER + r"(?: ?(?:/|out of) ?5)?(?: ?(?:stars?|points?|[★⭐]+))?(?: ?[-:=(),] ?(?P<label>\D+))?"
    ),
    re.compile(NUMBER + r" (?P<label>(?:very |not )?[^\W\d]+)"),
    re.compile(r"[^\W\d]\D*(?:\(| - |[:=] ?)" + NUMBER + r"\)?"),
]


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
