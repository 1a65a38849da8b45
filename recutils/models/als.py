"""Matrix factorisation by alternating least squares: a few learned numbers for each user and each item.

While the items' numbers hold still, the best numbers for each user are those of one small regression, and
the reverse. So the two sides take turns.
"""

from typing import Any

import numpy as np
import pandas as pd

from ..engine.algebra import audience_directions, regressions, sweeping, unit_rows
from ..engine.checks import check_count, check_number, check_option
from ..engine.descent import improve
from ..engine.history import History
from ..engine.ids import UNKNOWN
from ..engine.sparse import Rows
from ..engine.top_n import nearest_table
from .base import Recommender
from .levels import Level

MAX_FACTORS = 1_000
PENALTY = 0.55  # sets ImplicitALS's default penalty


class ALS(Recommender):
    """Predicts mean + user effect + item effect + the dot product of the user's and the item's factors.

    Args:
        factors: How many numbers describe a taste, at most 1,000.
        penalty: A user or item with c ratings pays (penalty + √c) · spread · Σ factor², where spread is the
            standard deviation of the ratings. One setting therefore suits any scale of stars.
        damping: Each effect pays damping · effect², as in `Baseline`.
        anchor: An item's factors are pulled towards a point that depends on who rated it, whatever the stars,
            so items with the same audience stay alike. This is that point's distance from zero, in units of
            √spread. 0 is the textbook model.
        sweeps: How many times the users and then the items are solved for.
        seed: Draws the start of the search for the anchors, which are also the items' first factors.
        clip: Whether stars are held to the range of the training ratings.
    """

    def __init__(
        self,
        factors: int = 16,
        *,
        penalty: float = 5,
        damping: float = 3,
        anchor: float = 1,
        sweeps: int = 6,
        seed: int = 0,
        clip: bool = True,
    ):
        _check(factors, sweeps, seed, penalty=penalty, damping=damping, anchor=anchor)
        check_option("clip", clip, [True, False])
        self.factors, self.penalty, self.damping, self.anchor = factors, penalty, damping, anchor
        self.sweeps, self.seed, self.clip = sweeps, seed, clip

    # `_users` and `_items` have the effect in column 0, and the factors after it.

    def learn(self, ratings: pd.DataFrame) -> None:
        super().learn(ratings)
        matrix = self.trained_on
        if matrix.is_purchases:
            raise ValueError(
                "All ratings are equal, so ALS has no stars to explain. Use ImplicitALS or EASE."
            )
        self._spread = matrix.by_user.values.std()
        anchors = np.sqrt(self._spread) * audience_directions(matrix, self.factors, self.seed)
        self._items = np.column_stack([super().fallback_level.item_effects, anchors])
        for _ in sweeping(self.sweeps):
            users = self._solve(matrix.by_user, self._items)
            self._items = self._solve(matrix.by_item, users, self.anchor * anchors)
        self._users = self._solve(matrix.by_user, self._items)  # last, so a newcomer is treated the same

    def _solve(self, rated: Rows, others: np.ndarray, anchors: Any = 0) -> np.ndarray:
        """The effect and factors that best explain each row of ratings, while the other side holds still."""
        unexplained = rated.with_values(rated.values - self.trained_on.mean - others[:, 0][rated.indices])
        inputs = others.copy()
        inputs[:, 0] = 1  # which multiplies the row's own effect
        counts = rated.lengths[:, None]
        on_effect = np.where(counts, self.damping, 1)
        on_factors = (self.penalty + np.sqrt(counts.clip(1))) * self._spread * np.ones(self.factors)
        pulls = np.hstack([0 * on_effect, on_factors * anchors])
        return regressions(unexplained, inputs, np.hstack([on_effect, on_factors]), pulls)

    def score(self, pairs: pd.DataFrame) -> np.ndarray:
        users, items = self.trained_on.numbers(pairs)
        stars = self.trained_on.mean + self._users[users, 0] + self._items[items, 0]
        for f in range(1, self.factors + 1):  # a factor at a time, so that no pairs x factors table is held
            stars += self._users[users, f] * self._items[items, f]
        return np.where((users == UNKNOWN) | (items == UNKNOWN), np.nan, stars)

    def score_history(self, history: History) -> np.ndarray:
        self.trained_on.require_likes()
        users = self._solve(history.rated, self._items)
        # With a 1 opposite the item's effect, one product gives that effect and the factors' part.
        effects, users[:, 0] = self.trained_on.mean + users[:, :1], 1
        scores = users @ self._items.T
        scores += effects
        return scores

    @property
    def fallback_level(self) -> Level:
        return Level(self.trained_on.mean, self._items[:, 0].copy(), self.damping)

    def factor_table(self, of: str = "item") -> pd.DataFrame:
        """A row for each "item" or "user": its `effect`, then `factor 1`, `factor 2` and so on."""
        check_option("of", of, ["item", "user"])
        ids = self.trained_on.items if of == "item" else self.trained_on.users
        table = self._items if of == "item" else self._users
        return pd.DataFrame(table, ids.labels, ["effect", *_factor_names(self.factors)], copy=True)

    def similar(self, id: Any, n: int = 10) -> pd.DataFrame:
        """`neighbor, similarity`: the n items whose factors have the highest cosine with this item's."""
        [item], units = self.trained_on.items.require([id]), unit_rows(self._items[:, 1:])
        return nearest_table(self.trained_on.items, item, units @ units[item], n)


class ImplicitALS(Recommender):
    """Factors for "chosen or not" (Hu, Koren and Volinsky, 2008). A score is the dot product of two sets.

    It minimises Σ c · (chosen − score)² over all pairs. `chosen` is 1 or 0, and a gap's confidence c is 1.

    Args:
        factors: How many numbers describe a taste, at most 1,000.
        penalty: Each user and item pays penalty · Σ factor². Left out, it is 0.55 · (1 + confidence) ·
            (√(pairs a user) + √(pairs an item)), and is kept in `.chosen_penalty`.
        confidence: A chosen pair has c = 1 + confidence · w, where w is log(1 + quantity) over its mean
            for all pairs, so that one setting suits both plays and orders. With no `quantity` column, each
            row is a quantity of 1. Stars are not read.
        sweeps: How many times the users and then the items are solved for.
        seed: Draws the first factors.
    """

    ranks_only = True

    def __init__(
        self,
        factors: int = 64,
        *,
        penalty: float | None = None,
        confidence: float = 10,
        sweeps: int = 6,
        seed: int = 0,
    ):
        _check(factors, sweeps, seed, confidence=confidence)
        check_number("penalty", 1 if penalty is None else penalty, 1e-6)
        self.factors, self.penalty, self.confidence = factors, penalty, confidence
        self.sweeps, self.seed = sweeps, seed

    def learn(self, ratings: pd.DataFrame) -> None:
        super().learn(ratings)
        quantities = self.trained_on.quantities
        self._unit = np.log1p(quantities.values).mean()
        by_user = self._extra_confidence(quantities)
        by_item = by_user.transpose()
        # How strong a pattern arises by chance alone.
        chance = np.sqrt(by_user.lengths.mean()) + np.sqrt(by_item.lengths.mean())
        self.chosen_penalty = self.penalty or PENALTY * (1 + self.confidence) * chance
        random = np.random.default_rng(self.seed)
        items = random.standard_normal((by_user.width, self.factors), np.float32) / 10
        users = np.zeros((by_item.width, self.factors), np.float32)
        for _ in sweeping(self.sweeps):
            users, items = improve(by_user, users, items, self.chosen_penalty)
            items, users = improve(by_item, items, users, self.chosen_penalty)
        self._lengths, axes = np.linalg.eigh(items.T.astype(float) @ items)
        self._items = items @ axes

    def _extra_confidence(self, quantities: Rows) -> Rows:
        return quantities.with_values(self.confidence * np.log1p(quantities.values) / self._unit)

    def _user_factors(self, history: History) -> np.ndarray:
        extra = self._extra_confidence(history.of(history.source.quantities))
        penalties = np.tile(self._lengths.clip(0) + self.chosen_penalty, (len(history), 1))
        return regressions(extra.with_values(1 + extra.values), self._items, penalties, weights=extra)

    def score_history(self, history: History) -> np.ndarray:
        scores = self._user_factors(history) @ self._items.T
        scores[history.rated.lengths == 0] = np.nan
        return scores

    def factor_table(self, of: str = "item") -> pd.DataFrame:
        """A row for each "item" or "user", with `factor 1`, `factor 2` and so on."""
        check_option("of", of, ["item", "user"])
        ids = self.trained_on.items if of == "item" else self.trained_on.users
        table = self._items if of == "item" else self._user_factors(History(self.trained_on, ids.labels))
        return pd.DataFrame(table, ids.labels, _factor_names(self.factors), copy=True)

    def similar(self, id: Any, n: int = 10) -> pd.DataFrame:
        """`neighbor, similarity`: the n items whose factors have the highest cosine with this item's."""
        [item], units = self.trained_on.items.require([id]), unit_rows(self._items)
        return nearest_table(self.trained_on.items, item, units @ units[item], n)


def _factor_names(count: int) -> list[str]:
    return [f"factor {f + 1}" for f in range(count)]


def _check(factors: int, sweeps: int, seed: int, **numbers: float) -> None:
    for name, count, least in [("factors", factors, 1), ("sweeps", sweeps, 1), ("seed", seed, 0)]:
        check_count(name, count, least)
    check_number("factors", factors, 1, MAX_FACTORS + 1)
    for name, number in numbers.items():
        check_number(name, number)
