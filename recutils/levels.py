"""Levels: what a rating is measured against, be it a user's mean, an item's mean or the baseline."""

from typing import NamedTuple

import numpy as np

from .sparse import Rows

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
            return np.full(rated.height, self.constant)
        unexplained = rated.sums(rated.values - self.constant - self.item_effects[rated.indices])
        return self.constant + damped_mean(unexplained, rated.lengths, self.user_damping)

    def off_user_rows(self, rated: Rows) -> Rows:
        """These users' ratings, less the level."""
        return _subtract(rated, self.user_parts(rated), self.item_effects)

    def off_item_rows(self, by_item: Rows, by_user: Rows) -> Rows:
        """The same for a whole matrix that is stored item by item."""
        return _subtract(by_item, self.item_effects, self.user_parts(by_user))


def damped_mean(sums: np.ndarray, counts: np.ndarray, damping: float) -> np.ndarray:
    """A mean that is pulled towards zero, as if by `damping` further values of zero."""
    return sums / np.where(counts > 0, counts + damping, 1)


def fit_baseline(
    by_user: Rows, by_item: Rows, mean: float, user_damping: float = DAMPING, item_damping: float = DAMPING
) -> Level:
    """Take turns: each item's effect is what the user effects leave unexplained, and then the reverse."""
    ones = np.ones(len(by_user.values))
    items_of, users_of = (
        by_user.with_values(ones).to_scipy(by_item.height),
        by_item.with_values(ones).to_scipy(by_user.height),
    )
    user_counts, item_counts = by_user.lengths, by_item.lengths
    user_sums, item_sums = by_user.sums(by_user.values - mean), by_item.sums(by_item.values - mean)
    user_effects = np.zeros(by_user.height)
    for _ in range(SWEEPS):
        item_effects = damped_mean(item_sums - users_of @ user_effects, item_counts, item_damping)
        user_effects = damped_mean(user_sums - items_of @ item_effects, user_counts, user_damping)
    return Level(mean, item_effects, user_damping)


def _subtract(ratings: Rows, of_row: np.ndarray, of_column: np.ndarray) -> Rows:
    if not (of_row.any() or of_column.any()):
        return ratings
    values = ratings.values - np.repeat(of_row, ratings.lengths)
    values -= of_column[ratings.indices]
    # 0.1 less the mean of three 0.1s is not quite 0, and a cosine would blow that speck up to full size.
    speck = 1e-12 * max(np.abs(of_row).max(), np.abs(of_column).max())
    values *= np.abs(values) > speck
    return ratings.with_values(values)
