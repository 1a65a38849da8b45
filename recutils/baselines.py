"""The two models to beat: neither knows anything about taste."""

import numpy as np
import pandas as pd

from .checks import check_number, check_option
from .levels import DAMPING, Level, damped_mean, fit_baseline
from .matrix import Askers
from .ranking import Rules
from .recommender import Recommender


class Baseline(Recommender):
    """Predicts the mean rating, plus how generous the user is, plus how good the item is.

    Each effect is the sum of what the other two terms leave unexplained, over (count + damping).
    """

    def __init__(self, user_damping: float = DAMPING, item_damping: float = DAMPING, *, clip: bool = True):
        check_number("user_damping", user_damping)
        check_number("item_damping", item_damping)
        check_option("clip", clip, [True, False])
        self.user_damping, self.item_damping, self.clip = user_damping, item_damping, clip

    def _fit(self, ratings: pd.DataFrame) -> None:
        matrix = self._matrix
        self._level = fit_baseline(
            matrix.by_user, matrix.by_item, matrix.mean, self.user_damping, self.item_damping
        )
        self._user_parts = self._level.user_parts(matrix.by_user)

    @property
    def _baseline(self) -> Level:
        return self._level

    def _predict(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self._user_parts[users] + self._level.item_effects[items]

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        return self._level.user_parts(askers.rated)[:, None] + self._level.item_effects[items]

    def _contenders(self, askers: Askers, rules: Rules) -> np.ndarray:
        return _head(rules.fallback_order, askers, rules)


class Popular(Recommender):
    """Gives everyone the same list, ordered by each item's "count" of ratings, "mean" or "damped_mean".

    The damped mean adds `damping` imaginary ratings (10 if left out) at the mean of all ratings.
    """

    ranks_only = True

    def __init__(self, by: str = "count", *, damping: float | None = None):
        check_option("by", by, ["count", "mean", "damped_mean"])
        if damping is not None:
            check_number("damping", damping)
            if by != "damped_mean":
                raise ValueError(f'damping belongs to by="damped_mean", and cannot apply to by={by!r}.')
        self.by, self.damping = by, damping

    def _fit(self, ratings: pd.DataFrame) -> None:
        matrix = self._matrix
        self._scores = counts = matrix.by_item.lengths.astype(float)
        if self.by != "count":
            damping = 0 if self.by == "mean" else DAMPING if self.damping is None else self.damping
            above_mean = matrix.by_item.sums(matrix.by_item.values - matrix.mean)
            self._scores = matrix.mean + damped_mean(above_mean, counts, damping)
        self._order = matrix.items_by(self._scores)

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        return np.tile(self._scores[items], (len(askers.users), 1))

    def _contenders(self, askers: Askers, rules: Rules) -> np.ndarray:
        return _head(self._order[rules.allowed[self._order]], askers, rules)


def _head(order: np.ndarray, askers: Askers, rules: Rules) -> np.ndarray:
    """Enough of one shared list to leave n items for someone who has rated the very top of it."""
    return order[: rules.n + askers.rated.lengths.max(initial=0)]
