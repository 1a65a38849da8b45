"""A users x items table of scores that has not been worked out, since a list needs only its best few."""

from abc import ABC, abstractmethod
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, issparse

from .sparse import Rows
from .top_n import Lists

Table: TypeAlias = np.ndarray | csr_array  # no opinion is NaN in the one, and a gap in the other


class LazyScores(np.lib.mixins.NDArrayOperatorsMixin, ABC):
    """In arithmetic it acts as the array that it stands for, so a subclass can adjust a model's scores."""

    @abstractmethod
    def table(self) -> Table:
        """All the scores."""

    @abstractmethod
    def offer_to(self, lists: Lists) -> None:
        """Fill a list for each row."""

    @abstractmethod
    def cells(self, wanted: Rows) -> np.ndarray:
        """Only the cells in which `wanted` has a value, in its order, with NaN for no opinion."""

    @property
    def held(self) -> int:
        """How many scores have been worked out already, and take up memory."""
        return 0

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(with_nan(self.table()), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: object, **options: object) -> object:
        options.pop("out", None)  # `scores += 1` gives a new array
        arrays = [np.asarray(value) if isinstance(value, LazyScores) else value for value in inputs]
        return getattr(ufunc, method)(*arrays, **options)


def with_nan(table: Table) -> np.ndarray:
    """A table in full, with NaN for no opinion."""
    if not issparse(table):
        return table
    full = np.full(table.shape, np.nan)
    entries = csr_array(table).tocoo()
    full[entries.row, entries.col] = entries.data
    return full


def with_zeros(table: Table) -> Table:
    """A table with zero for no opinion. A sparse one stays sparse."""
    if isinstance(table, np.ndarray):
        return np.where(np.isnan(table), 0, table)
    return csr_array((with_zeros(table.data), table.indices, table.indptr), table.shape)
