"""EASE (Steck, 2019): item-to-item weights that are learned all at once, by inverting one matrix."""

import numpy as np
import pandas as pd

from ..engine.checks import check_number
from ..engine.history import History
from ..engine.ids import Id
from ..engine.inverse import inverse_gram
from ..engine.matrix import COLUMNS
from ..engine.ranking import nearest_table
from ..engine.sparse import Rows
from .base import Recommender
from .explaining import Terms

MAX_ITEMS = 20_000  # the weights then take up to 3.2 GB


class EASE(Recommender):
    """Scores an item by the sum, over the items that the user rated, of entry · learned weight.

    The weights are those that best rebuild each item's column of entries from all the other columns. They
    fill an items x items table, so at most 20,000 items may have ratings. From 2,000 users and items up, the
    table is in 32 bits if the penalties are strong enough, as the defaults are. Scores are then right to
    five or six decimals, and rounding decides between those that are closer.

    Args:
        penalty: How hard the weights are pulled towards zero. It is above 0.
        popular_penalty: Each item's penalty grows by this much for each top rating (the sum of its squared
            entries), so that bestsellers do not explain everything. 0 is the textbook model.
        dislike: The entry for the lowest rating. Entries rise evenly from there to 1 for the highest rating,
            and a gap is 0. 1 is the textbook's "rated or not".
    """

    ranks_only = True
    needs_likes = True
    columns_read = COLUMNS

    def __init__(self, penalty: float = 50, *, popular_penalty: float = 2, dislike: float = 0.2):
        check_number("penalty", penalty, 1e-6)
        check_number("popular_penalty", popular_penalty)
        check_number("dislike", dislike, -1)
        self.penalty = penalty
        self.popular_penalty = popular_penalty
        self.dislike = dislike

    def learn(self, ratings: pd.DataFrame) -> None:
        """With P = (Xᵀ X + λ I)⁻¹, the weight from item j to item i is −P[j, i] / P[i, i]."""
        super().learn(ratings)
        count = len(self.trained_on.items)
        if count > MAX_ITEMS:
            raise ValueError(
                f"EASE takes at most {MAX_ITEMS:,} rated items, and these {count:,} could need "
                f"{8 * count**2 / 1e9:,.1f} GB. Cut them down with keep_popular, or use ItemKNN(keep=200)."
            )
        X = self._entries(self.trained_on.by_user).csr
        penalties = self.penalty + self.popular_penalty * X.power(2).sum(axis=0)
        P = inverse_gram(X, penalties)  # np.linalg.inv(X.T @ X + np.diag(penalties)), but quicker
        self._weights = np.divide(P, -P.diagonal(), out=P)  # in place, since it is large
        np.fill_diagonal(self._weights, 0)  # no item may vote for itself

    def score_history(self, history: History) -> np.ndarray:
        X = self._entries(history.rated).csr
        X = X.astype(self._weights.dtype)  # or scipy would copy the weights to match
        scores = X @ self._weights
        scores[history.rated.sizes == 0] = np.nan
        return scores

    def score_terms(self, history: History, items: np.ndarray) -> Terms:
        """Each entry times its learned weight, which `explain` shows as the similarity."""
        entries = self._entries(history.rated)
        targets = entries.spread(items)
        weights = self._weights[entries.indices, targets].astype(float)
        contributions = entries.with_values(entries.values * weights)
        return Terms(contributions, np.where(entries.indices == targets, np.nan, weights))

    def similar(self, id: Id, n: int = 10) -> pd.DataFrame:
        """`neighbor, similarity`: the n items on which this one has the largest weights."""
        [item] = self.trained_on.items.require([id])
        return nearest_table(self.trained_on.items, item, self._weights[item].astype(float), n)

    def _entries(self, rated: Rows) -> Rows:
        """These users' rows of X."""
        matrix = self.trained_on
        if matrix.is_purchases or self.dislike == 1:
            return rated.ones()
        matrix.refuse_strays_and_counts()
        scale = matrix.scale
        shortfall = (scale.high - rated.values) / (scale.high - scale.low)  # from 0 to 1
        return rated.with_values(1 - (1 - self.dislike) * shortfall)
