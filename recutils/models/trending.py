"""Models that know what day it is: what sells now, and what a customer is likely to buy again."""

from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from ..engine.checks import checked_days, checked_times
from ..engine.history import History
from ..engine.matrix import Matrix
from ..engine.protocol import scores_from
from ..engine.sparse import Rows
from ..engine.top_n import TopN, dense, offer_same
from .base import Recommender

DAY = np.timedelta64(1, "D")
LAST_STRETCH = 0.1  # of the training rows, on which a half-life is chosen
CAUTION = 3  # imaginary sales on both sides of a tilt, so that one sale makes no trend


def decay(ages: np.ndarray, half_life: float) -> np.ndarray:
    """What a row of this age counts for: 1 today, and half as much with each half-life."""
    return np.exp2(-np.clip(ages / half_life, -100, 1000))


def best_half_life(ages: np.ndarray, things: np.ndarray, groups: np.ndarray) -> float:
    """The half-life, in days, whose counts best foretell the last stretch of the rows from those before it.

    `things` says what each row counts towards, and `groups` whose list each thing is on. The measure is the
    cosine of foretold and true counts, summed over the lists. It tries doublings of the median row's age.
    """
    half_lives = max(np.median(ages) or ages.max(), 0.01) * 2.0 ** np.arange(3, -8, -1)
    old = ages > np.quantile(ages, LAST_STRETCH)
    if not old.any():
        return half_lives[0]
    coming = np.bincount(things[~old], minlength=len(groups))
    weights, things, cosines = decay(ages[old] - ages[old].min(), half_lives[0]), things[old], []
    for _ in half_lives:
        counts = np.bincount(things, weights, len(groups))
        lengths = np.sqrt(np.bincount(groups, counts**2) * np.bincount(groups, coming**2))
        cosines.append(np.sum(np.bincount(groups, counts * coming) / (lengths + 1e-100)))
        weights **= 2  # which halves the half-life
    return half_lives[np.round(cosines, 9).argmax()]


class Trending(Recommender):
    """Recent bestsellers or, given a model, that model's scores tilted to what is selling now.

    An item's `sales` are the sum of 0.5 ** (age / half_life) over its rows. Alone, that is the score. With a
    model it is personal · tilt + √sales / 2. `personal` is the model's score, cut at 0, and both that and
    √sales are scaled to a root mean square of 1. `tilt` is (sales + 3) / (usual + 3), where `usual` is what
    the item's all-time share of the rows would make of all recent sales.

    Args:
        model: Any model, or None. A fitted copy of it is kept in `.part`.
        half_life: The age at which a row counts for half: anything that `pd.Timedelta` takes, such as "30D".
            Left out, it is chosen on the last tenth of the training rows, and kept in `.chosen_half_life`.
    """

    ranks_only = uses_time = True

    def __init__(self, model: Recommender | None = None, *, half_life: Any = None):
        if not isinstance(model, Recommender | None):
            raise TypeError(f"Trending takes a model, such as EASE(), not {model!r}. Name a half_life=.")
        checked_days("half_life", half_life)
        self.model, self.half_life = model, half_life

    def learn(self, ratings: pd.DataFrame) -> None:
        times = checked_times(ratings)
        self.part = self.model and self.model.fresh().fit(ratings)
        super().learn(ratings)
        ages, items, size = (times.max() - times) / DAY, self.trained_on.row_items, len(self.trained_on.items)
        days = checked_days("half_life", self.half_life) or best_half_life(ages, items, np.zeros(size, int))
        self.chosen_half_life = pd.Timedelta(min(days, 100_000), "D").round("s")
        self._sales = np.bincount(items, decay(ages, days), size)
        usual = np.bincount(items, minlength=size) / len(items) * self._sales.sum()
        self._tilt = (self._sales + CAUTION) / (usual + CAUTION)
        self._for_all = np.sqrt(self._sales / self._sales.mean()) / 2

    def score_history(self, history: History) -> np.ndarray:
        if self.part is None:
            return self._sales
        scores = dense(self._tilted(history), history)
        return np.where(np.isnan(scores), self._for_all, scores)

    def fill_lists(self, top: TopN, history: History) -> None:
        if self.part is None:
            offer_same(top, self.trained_on, self._sales)
        else:
            offer_same(top, self.trained_on, self._for_all, history, self._tilted)

    def _tilted(self, history: History) -> Any:
        """The scores, with gaps where the model's own are sparse."""
        assert self.part is not None
        personal = scores_from(self.part, history)
        neutral = self.part.trained_on.neutral if self.part.ranks_by_stars else 0
        if not scipy.sparse.issparse(personal):
            personal = np.nan_to_num(dense(personal, history) - neutral, copy=False)
            personal *= _scale(np.einsum("ui,ui->u", personal, personal), personal.shape[1])[:, None]
            return personal.clip(0) * self._tilt + self._for_all
        rows = Rows.of(personal)
        personal = np.nan_to_num(rows.values - neutral, copy=False)
        personal *= np.repeat(_scale(rows.sums(personal**2), rows.width), rows.lengths)
        return rows.with_values(personal.clip(0) * self._tilt[rows.indices] + self._for_all[rows.indices]).csr

    def catalog(self) -> Any:
        return self.part and self.part.trained_on.items.labels

    @property
    def needs_repeats(self) -> bool:  # type: ignore[override]
        return self.model is not None and self.model.needs_repeats


class BuyAgain(Recommender):
    """Scores the items that a user already has, by how often and how lately they ordered each.

    The score is the sum of 0.5 ** (age / half_life) over those orders, times the fourth root of the item's
    score in `Trending()`, since nobody buys again what has gone out of season. It needs `repeats=True`.

    Args:
        half_life: The age at which an order counts for half: anything that `pd.Timedelta` takes. Left out,
            it is chosen on the last tenth of the training rows, and kept in `.chosen_half_life`.
    """

    ranks_only = uses_time = needs_repeats = True

    def __init__(self, half_life: Any = None):
        checked_days("half_life", half_life)
        self.half_life = half_life

    def learn(self, ratings: pd.DataFrame) -> None:
        super().learn(ratings)
        matrix, self._now = self.trained_on, checked_times(ratings).max()
        ages, counted = self._ages(matrix)
        self._days = checked_days("half_life", self.half_life) or best_half_life(
            ages[counted], matrix.row_pairs[counted], matrix.by_user.row_of_each_value
        )
        self.chosen_half_life = pd.Timedelta(min(self._days, 100_000), "D").round("s")
        self._orders = matrix.add_up(decay(ages, self._days) * counted)
        self._season = Trending().fit(ratings).score_history(History(matrix, [])) ** 0.25

    def score_history(self, history: History) -> Any:
        orders: Rows = self._orders
        if history.fresh:
            ages, counted = self._ages(history.fresh)
            orders = history.fresh.add_up(decay(ages, self._days) * counted)
        orders = history.of(orders)
        return orders.with_values(orders.values * self._season[orders.indices]).csr

    def _ages(self, matrix: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """Each row's age in days, and whether it counts: two lines of one item in one order count once."""
        dated = "timestamp" in matrix.table  # a newcomer's list of items is taken as ordered today
        ages = (self._now - checked_times(matrix.table)) / DAY if dated else np.zeros(len(matrix.table))
        return ages, ~pd.DataFrame({"pair": matrix.row_pairs, "age": ages}).duplicated().to_numpy()


def _scale(squares: np.ndarray, count: int) -> np.ndarray:
    """What gives scores a root mean square of 1, from the sum of their squares."""
    return np.sqrt(count / np.where(squares > 1e-20, squares, np.inf))
