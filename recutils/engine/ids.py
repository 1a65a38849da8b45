"""The one place where ids become row and column numbers, and numbers become ids again."""

from collections.abc import Iterable
from os.path import commonprefix
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .checks import check_option

UNKNOWN = -1

Id = str | int
IdList: TypeAlias = list[Id] | pd.Series | pd.Index | np.ndarray
OneOrMore = Id | Iterable[Id]


class Ids:
    """The distinct users, or items, in ascending order: a smaller id always has a smaller number."""

    def __init__(self, kind: str, distinct: pa.Array) -> None:
        self.kind = kind
        self._distinct = distinct
        self.are_text = not pa.types.is_integer(distinct.type)
        self.labels = pd.Index(distinct.to_pandas(), name=kind)

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def number(cls, kind: str, ids: IdList) -> tuple["Ids", np.ndarray]:
        """The distinct ids in a column, and the number of each of its entries."""
        codes, distinct = _factorized(kind, ids)
        rough_order = np.argsort(_as_integers(distinct))  # after which Arrow sorts text six times as fast
        nearly_sorted = distinct.take(rough_order)
        order = pc.sort_indices(nearly_sorted).to_numpy()
        numbers = np.empty(len(order), np.uint32)
        numbers[rough_order[order]] = np.arange(len(order))
        return cls(kind, nearly_sorted.take(order)), numbers.take(codes)

    def equals(self, other: "Ids") -> bool:
        return self is other or self._distinct.equals(other._distinct)

    def find(self, ids: IdList) -> np.ndarray:
        """The number of each id, or UNKNOWN. Mask those out: as an index, -1 means the last row."""
        if len(ids) == 0 or ids is self.labels:
            return np.arange(len(ids))
        codes, distinct = _factorized(self.kind, ids)
        if pa.types.is_integer(distinct.type) == self.are_text:
            fitted, asked = ("text", "an integer") if self.are_text else ("integers", "text")
            raise TypeError(f"The {self.kind} ids are {fitted}, but {distinct[0].as_py()!r} is {asked}.")
        if not self.are_text:
            return self.labels.get_indexer(distinct.to_numpy()).take(codes)
        # pandas would take twice as long over text, and keep a Python string for each of millions of ids.
        places = pc.index_in(self._distinct, value_set=distinct.cast(self._distinct.type))
        numbers = np.full(len(distinct), UNKNOWN)
        numbers[places.drop_null().to_numpy()] = pc.indices_nonzero(places.is_valid()).to_numpy()
        return numbers.take(codes)

    def find_all(self, other: "Ids") -> np.ndarray:
        """The number here of each of another matrix's ids, or UNKNOWN."""
        return np.arange(len(self)) if self.equals(other) else self.find(other.labels)

    def require(self, ids: IdList, unknown: str = "raise") -> np.ndarray:
        """The number of each id, all of which must be known unless `unknown` is "skip"."""
        check_option("unknown", unknown, ["raise", "skip"])
        numbers = self.find(ids)
        if unknown == "raise" and (numbers == UNKNOWN).any():
            raise UnknownId(
                f"The model has not seen {self.kind} {pd.Series(ids).tolist()[numbers.argmin()]!r}. "
                "For a new user, pass their ratings of known items to recommend_for({item: rating}). "
                'To pass over what is unknown, both recommend calls take unknown="skip".'
            )
        return numbers

    def name(self, numbers: np.ndarray) -> pd.api.extensions.ExtensionArray:
        """The ids that these numbers stand for."""
        return self.labels.array.take(numbers)


class UnknownId(KeyError, ValueError):
    """An id that was not in the training data."""

    __str__ = ValueError.__str__  # a KeyError would show the message in quotes


def as_list(ids: object) -> IdList:
    """One id, or any collection of them, as something with a length and an order."""
    if isinstance(ids, pd.DataFrame):
        raise TypeError("Expected an id or a list of ids, not a DataFrame. Pass one of its columns.")
    if isinstance(ids, pd.Series | pd.Index | np.ndarray):
        return ids
    return list(ids) if pd.api.types.is_list_like(ids) else [ids]  # type: ignore


def _factorized(kind: str, ids: IdList) -> tuple[np.ndarray, pa.Array]:
    """Each entry's place among the distinct ids, and those ids."""
    advice = f"The {kind} ids must be all text or all integers"
    try:
        column = pa.table({kind: pa.array(ids, from_pandas=True)})[kind]
    except (pa.ArrowException, OverflowError) as error:
        raise TypeError(f"{advice}, and these are mixed. Try .astype(str).") from error
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if column.null_count:
        raise ValueError(f"The {kind} id at position {pc.index(column.is_null(), True)} is missing.")
    if not pa.types.is_integer(column.type) and column.type not in (pa.string(), pa.large_string()):
        raise TypeError(f"{advice}, not {type(column[0].as_py()).__name__}.")
    chunks = column.dictionary_encode().chunks
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in chunks])
    return codes, chunks[-1].dictionary


def _as_integers(ids: pa.Array) -> np.ndarray:
    """Numbers in the same order as the ids, but for ties. For text, the first 8 bytes that differ."""
    if pa.types.is_integer(ids.type):
        return ids.to_numpy()
    start = len(commonprefix([end.encode() for end in pc.min_max(ids).as_py().values()]))
    padded = pc.ascii_rpad(ids, start + 8, "\0").cast(pa.large_binary())
    heads = pc.binary_slice(padded, start, start + 8).cast(pa.binary(8))
    return np.frombuffer(heads.buffers()[1], ">u8", len(heads)).astype(np.uint64)
