"""EASE (Steck, 2019): item-to-item weights that are learned all at once, by inverting one matrix."""

from typing import Any

import numpy as np
import pandas as pd

from ..engine.algebra import inverse_gram
from ..engine.checks import check_number, check_option
from ..engine.history import History
from ..engine.sparse import Rows
from ..engine.top_n import nearest_table
from .base import Recommender

MAX_ITEMS = 20_000  # the weights then take 3.2 GB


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

    def learn(self, ratings: pd.DataFrame) -> None:
        """With P = (entriesᵀ · entries + diag(penalties))⁻¹, i's weight on j is −P[i, j] / P[j, j]."""
        super().learn(ratings)
        if (count := len(self.trained_on.items)) > MAX_ITEMS:
            raise ValueError(
                f"EASE takes at most {MAX_ITEMS:,} rated items, and these {count:,} would need "
                f"{8 * count**2 / 1e9:,.1f} GB. Cut them down with keep_popular, or use ItemKNN(keep=200)."
            )
        entries = self._entries(self.trained_on.by_user).csr
        penalties = self.penalty + self.popular_penalty * entries.power(2).sum(axis=0)
        self._weights = inverse_gram(entries, penalties)
        self._weights /= -self._weights.diagonal()
        np.fill_diagonal(self._weights, 0)  # no item may explain itself

    def score_history(self, history: History) -> np.ndarray:
        scores = self._entries(history.rated).csr @ self._weights
        scores[history.rated.lengths == 0] = np.nan
        return scores

    def explain(self, user: Any, item: Any, *, of: str = "score") -> pd.DataFrame:
        """`neighbor, similarity, rating, contribution`: what each of the user's items adds to the score.

        `similarity` is the learned weight. `user` is an id, or a newcomer's ratings or items.
        """
        check_option("of", of, ["score"])
        rated, [target] = History.of_one(self.trained_on, user).rated, self.trained_on.items.require([item])
        weights = self._weights[rated.indices, target]
        table = pd.DataFrame({"neighbor": self.trained_on.items.name(rated.indices), "similarity": weights})
        table = table.assign(rating=rated.values, contribution=weights * self._entries(rated).values)
        table = table[rated.indices != target]
        return table.sort_values("similarity", ascending=False, ignore_index=True, kind="stable")

    def similar(self, id: Any, n: int = 10) -> pd.DataFrame:
        """`neighbor, similarity`: the n items on which this one has the largest weights."""
        [item] = self.trained_on.items.require([id])
        return nearest_table(self.trained_on.items, item, self._weights[item], n)

    def _entries(self, rated: Rows) -> Rows:
        matrix = self.trained_on
        if matrix.is_purchases or self.dislike == 1:
            return rated.with_values(np.ones(len(rated.values)))
        shortfall = (matrix.highest - rated.values) / (2 * (matrix.highest - matrix.neutral))  # from 0 to 1
        return rated.with_values(1 - (1 - self.dislike) * shortfall)
