"""Levels: what a rating is measured against, be it a user's mean, an item's mean or the baseline."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engine.checks import checked_numbers
from ..engine.matrix import Matrix
from ..engine.sparse import Rows

SWEEPS = 20
DAMPING = 10


class Level(NamedTuple):
    """level(user, item) = the user's part + the item's effect.

    A user's part is worked out from their ratings when needed, so a newcomer is treated like anyone else.
    """

    constant: float
    item_effects: np.ndarray
    user_damping: float | None = None  # None: every user's part is the constant

    def user_parts(self, rated: Rows) -> np.ndarray:
        """The constant plus the user effect, for each row of ratings."""
        if self.user_damping is None:
            return np.full(len(rated.lengths), self.constant)
        unexplained = rated.sums(rated.values - self.constant - self.item_effects[rated.indices])
        return self.constant + damped_mean(unexplained, rated.lengths, self.user_damping)


def damped_mean(sums: np.ndarray | float, counts: np.ndarray, damping: float) -> np.ndarray:
    """A mean that is pulled towards zero, as if by `damping` further values of zero."""
    return sums / np.where(counts > 0, counts + damping, 1)


def fit_baseline(matrix: Matrix, user_damping: float = DAMPING, item_damping: float = DAMPING) -> Level:
    """Take turns: each item's effect is what the user effects leave unexplained, and then the reverse."""
    users, items, mean = matrix.by_user, matrix.by_item, matrix.mean
    rated_by = items.with_values(np.ones(len(items.values))).csr
    user_sums, item_sums = users.sums(users.values - mean), items.sums(items.values - mean)
    per_user = damped_mean(1, users.lengths, user_damping)
    per_item = damped_mean(1, items.lengths, item_damping)
    rated, user_effects = rated_by.T, np.zeros(len(user_sums))
    for _ in range(SWEEPS):
        item_effects = (item_sums - rated_by @ user_effects) * per_item
        user_effects = (user_sums - rated @ item_effects) * per_user
    return Level(mean, item_effects, user_damping)


def level(matrix: Matrix, by: str | None) -> Level:
    """The "user" mean, the "item" mean, the "baseline", the "neutral" rating, or zero for None."""
    items, no_effects = matrix.by_item, np.zeros(matrix.by_user.width)
    if by == "baseline":
        return matrix.levels.get(by) or matrix.levels.setdefault(by, fit_baseline(matrix))
    if by == "item":
        return Level(matrix.mean, damped_mean(items.sums(items.values - matrix.mean), items.lengths, 0))
    if by == "user":
        return Level(matrix.mean, no_effects, user_damping=0)
    return Level(matrix.neutral if by == "neutral" else 0.0, no_effects)


def is_liked(rows: pd.DataFrame, trained_on: Matrix, relevant: float | None = None) -> np.ndarray:
    """Which rows are likes: all purchases, and ratings of at least `relevant` or else above neutral."""
    if relevant is not None:
        return checked_numbers(rows, "rating") >= relevant
    if trained_on.is_purchases or "rating" not in rows:
        return np.ones(len(rows), bool)
    return checked_numbers(rows, "rating") > trained_on.neutral
