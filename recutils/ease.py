"""EASE (Steck, 2019): item-to-item weights that are learned all at once, by inverting one matrix."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from .checks import check_number
from .matrix import Askers
from .progress import with_progress
from .recommender import Recommender
from .sparse import Rows
from .workers import run_blocks

MAX_ITEMS = 20_000  # the weights then take 3.2 GB
BAND = 256  # rows inverted at a time


class EASE(Recommender):
    """Scores an item by the sum, over the items that the user rated, of entry · learned weight.

    The weights are those that best rebuild each item's column of entries from all the other columns. They
    fill an items x items table, so at most 20,000 items may have ratings.

    Args:
        penalty: How hard the weights are pulled towards zero. It is above 0.
        popular_penalty: Each item's penalty grows by this much for each top rating (the sum of its squared
            entries), so that bestsellers do not explain everything. 0 is the textbook model.
        dislike: The entry for the lowest rating. Entries rise evenly from there to 1 for the highest rating,
            and a gap is 0. 1 is the textbook's "rated or not".
    """

    ranks_only = True

    def __init__(self, penalty: float = 50, *, popular_penalty: float = 2, dislike: float = 0.2):
        check_number("penalty", penalty, 1e-6)
        check_number("popular_penalty", popular_penalty)
        check_number("dislike", dislike, -1)
        self.penalty, self.popular_penalty, self.dislike = penalty, popular_penalty, dislike

    def _fit(self, ratings: pd.DataFrame) -> None:
        self._has_ratings = self._matrix.by_item.lengths > 0
        if (count := int(self._has_ratings.sum())) > MAX_ITEMS:
            raise ValueError(
                f"EASE takes at most {MAX_ITEMS:,} rated items, and these {count:,} would need "
                f"{8 * count**2 / 1e9:,.1f} GB. Cut them down with keep_popular, or use ItemKNN(keep=200)."
            )
        entries = self._entries(self._matrix.by_user)
        penalties = self.penalty + self.popular_penalty * entries.power(2).sum(axis=0)
        weights = inverse_gram(entries, penalties)
        weights /= -weights.diagonal()
        np.fill_diagonal(weights, 0)
        self._weights = weights

    def _entries(self, rated: Rows) -> csr_array:
        matrix = self._matrix
        shortfall = (matrix.highest - rated.values) / (matrix.highest - matrix.lowest or np.inf)
        entries = rated.with_values(1 - (1 - self.dislike) * shortfall)
        return entries.to_scipy(len(matrix.items))[:, self._has_ratings]

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        entries, columns = self._entries(askers.rated), np.cumsum(self._has_ratings)[items] - 1
        scores = (entries @ self._weights).take(columns, axis=1)
        scores[:, ~self._has_ratings[items]] = scores[np.diff(entries.indptr) == 0] = np.nan
        return scores


def inverse_gram(table: csr_array, penalties: np.ndarray) -> np.ndarray:
    """The inverse of tableᵀ · table + diag(penalties)."""
    height, width = table.shape
    if 2 * height < width:  # few users: the Woodbury identity needs only a users x users inverse
        small = inverse_gram((table * penalties**-0.5).T.tocsr(), np.ones(height))
        scaled = (table / penalties).T.tocsr()
        inverse = scaled @ (scaled @ -small).T
        inverse[np.diag_indices(width)] += 1 / penalties
        return inverse
    gram, columns = np.empty((width, width)), table.T.tocsr()
    steps = 10 * (abs(columns).sign() @ np.diff(table.indptr) + 5 * width)
    for block, rows in run_blocks(partial(_overlaps, columns, table), steps, "Counting"):
        gram[block] = rows
    gram[np.diag_indices(width)] += penalties
    return invert_in_place(gram)


def _overlaps(columns: csr_array, table: csr_array, block: slice) -> np.ndarray:
    return (columns[block] @ table).toarray()


def invert_in_place(square: np.ndarray) -> np.ndarray:
    """Gauss-Jordan elimination of a positive definite matrix, working on its lower half a band at a time.

    One call to LAPACK would do the same sums, but would be deaf to the stop button for minutes.
    """
    bands = [slice(start, start + BAND) for start in range(0, len(square), BAND)]
    for band in with_progress(bands, "Inverting"):
        pivot = np.linalg.inv(square[band, band])
        pivot = (pivot + pivot.T) / 2
        column = np.vstack([square[band, : band.start].T, square[band.start :, band]])
        scaled = column @ pivot
        for rows in bands:
            square[rows, : rows.stop] -= scaled[rows] @ column[: rows.stop].T
        square[band, : band.start], square[band.start :, band] = scaled[: band.start].T, scaled[band.start :]
        square[band, band] = -pivot
    for band in bands:  # the lower half now holds minus the inverse
        square[band, : band.stop] *= -1
        square[: band.start, band] = square[band, : band.start].T
    return square
