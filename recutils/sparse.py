"""A sparse matrix, stored row by row in three arrays that compiled code can read."""

from typing import NamedTuple

import numpy as np
import scipy.sparse

from .compiled import helper, kernel


class Rows(NamedTuple):
    """Row r has `values[starts[r]:starts[r + 1]]`, in the columns named by the same slice of `indices`."""

    starts: np.ndarray  # int64
    indices: np.ndarray  # uint32: unsigned, which spares numba its check for negative indices
    values: np.ndarray  # float64

    @property
    def lengths(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def with_values(self, values: np.ndarray) -> "Rows":
        return Rows(self.starts, self.indices, values)

    def take(self, rows: np.ndarray) -> "Rows":
        """The matrix made of these rows, in this order."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = starts_of(lengths)
        places = np.arange(starts[-1]) + np.repeat(self.starts[rows] - starts[:-1], lengths)
        return Rows(starts, self.indices[places], self.values[places])

    def part(self, block: slice) -> "Rows":
        """A run of rows, with no copy of their values."""
        starts = self.starts[block.start : block.stop + 1]
        return Rows(
            starts - starts[0], self.indices[starts[0] : starts[-1]], self.values[starts[0] : starts[-1]]
        )

    def row_of_each_value(self) -> np.ndarray:
        return np.repeat(np.arange(self.height), self.lengths)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up, row by row, an array that lines up with `self.values`."""
        sums, filled = np.zeros(self.height), np.flatnonzero(self.lengths)
        sums[filled] = np.add.reduceat(values, self.starts[filled])
        return sums

    def to_scipy(self, width: int) -> scipy.sparse.csr_array:
        parts = self.values, self.indices.view(np.int32), self.starts.astype(np.int32)
        return scipy.sparse.csr_array(parts, shape=(self.height, width))

    def transpose(self, width: int, wanted: np.ndarray | None = None) -> "Rows":
        """Turn columns into rows, each in ascending order. Columns that are not `wanted` come out empty."""
        wanted = np.ones(width, bool) if wanted is None else wanted
        lengths = np.zeros(width, np.int64)
        _count_columns(self.indices, lengths)
        starts = starts_of(lengths * wanted)
        flipped = blank_rows(width, starts[-1])._replace(starts=starts)
        _deal_to_columns(self, wanted, starts[:-1].copy(), flipped)
        return flipped


def starts_of(lengths: np.ndarray) -> np.ndarray:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def blank_rows(height: int, room: int) -> Rows:
    """Empty rows with room for this many values. Room that is never written to costs no memory."""
    return Rows(np.zeros(height + 1, np.int64), np.empty(room, np.uint32), np.empty(room))


@helper
def row_of(matrix: Rows, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices and the values of one row."""
    start, stop = matrix.starts[row], matrix.starts[row + 1]
    return matrix.indices[start:stop], matrix.values[start:stop]


@kernel
def _count_columns(indices: np.ndarray, lengths: np.ndarray) -> None:
    for p in range(len(indices)):
        lengths[indices[p]] += 1


@kernel
def _deal_to_columns(matrix: Rows, wanted: np.ndarray, next_free: np.ndarray, flipped: Rows) -> None:
    for row in range(len(matrix.starts) - 1):
        for p in range(matrix.starts[row], matrix.starts[row + 1]):
            column = matrix.indices[p]
            if wanted[column]:
                place = next_free[column]
                flipped.indices[place], flipped.values[place] = row, matrix.values[p]
                next_free[column] = place + 1
