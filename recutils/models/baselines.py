"""The two models to beat: neither knows anything about taste."""

import numpy as np
import pandas as pd

from ..engine.checks import check_number, check_option
from ..engine.history import History
from ..engine.ids import UNKNOWN
from ..engine.top_n import TopN, offer_same
from .base import Recommender
from .levels import DAMPING, Level, damped_mean, fit_baseline


class Baseline(Recommender):
    """Predicts the mean rating, plus how generous the user is, plus how good the item is.

    Each effect is the sum of what the other two terms leave unexplained, over (count + damping).

    Args:
        user_damping: How many imaginary ratings pull a user's effect towards zero.
        item_damping: The same for an item's effect.
        clip: Whether stars are held to the range of the training ratings.
    """

    def __init__(self, user_damping: float = DAMPING, item_damping: float = DAMPING, *, clip: bool = True):
        check_number("user_damping", user_damping)
        check_number("item_damping", item_damping)
        check_option("clip", clip, [True, False])
        self.user_damping, self.item_damping, self.clip = user_damping, item_damping, clip

    def learn(self, ratings: pd.DataFrame) -> None:
        super().learn(ratings)
        self._level = fit_baseline(self.trained_on, self.user_damping, self.item_damping)

    def score(self, pairs: pd.DataFrame) -> np.ndarray:
        (users, items), (user_parts, item_effects) = self.trained_on.numbers(pairs), self._baseline_parts
        stars = user_parts[users] + item_effects[items]
        return np.where((users == UNKNOWN) | (items == UNKNOWN), np.nan, stars)

    def score_history(self, history: History) -> np.ndarray:
        return self._level.user_parts(history.rated)[:, None] + self._level.item_effects

    def fill_lists(self, top: TopN, history: History) -> None:
        self.trained_on.require_likes()
        offer_same(top, self.trained_on, self._level.item_effects)  # a user's part moves all scores alike

    @property
    def fallback_level(self) -> Level:
        return self._level


class Popular(Recommender):
    """Gives everyone the same list.

    Args:
        by: The order of that list: each item's "count" of ratings or buyers, its "mean" rating, or its
            "damped_mean", which adds imaginary ratings at the mean of all ratings.
        damping: How many ratings the damped mean adds. 10 if left out.
    """

    ranks_only = True

    def __init__(self, by: str = "count", *, damping: float | None = None):
        check_option("by", by, ["count", "mean", "damped_mean"])
        if damping is not None:
            check_number("damping", damping)
            if by != "damped_mean":
                raise ValueError(f'damping belongs to by="damped_mean", and cannot apply to by={by!r}.')
        self.by, self.damping = by, damping

    def learn(self, ratings: pd.DataFrame) -> None:
        super().learn(ratings)
        items, mean = self.trained_on.by_item, self.trained_on.mean
        self._scores = counts = items.lengths.astype(float)
        if self.by != "count":
            self.trained_on.require_likes()
            damping = 0 if self.by == "mean" else DAMPING if self.damping is None else self.damping
            self._scores = mean + damped_mean(items.sums(items.values - mean), counts, damping)

    def score_history(self, history: History) -> np.ndarray:
        return self._scores
