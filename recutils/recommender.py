"""What every model shares: ids in and out, the fallback, clipping and the top-n list."""

import copy
import inspect
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from .checks import check_columns, check_count, check_dense
from .ids import UNKNOWN, as_list
from .levels import Level
from .matrix import Askers, Matrix
from .progress import with_progress
from .ranking import EMPTY, Picks, Rules, best_first, offer_table
from .workers import cut_blocks, side_by_side

SOURCES = pd.Index(["baseline", "model", "seen"]).array


class Recommender:
    """The base of all models. To write your own, fill in `learn` and `score`:

        class ItemMean(ru.Recommender):
            def learn(self, ratings):
                self.means = ratings.groupby("item").rating.mean()

            def score(self, pairs):
                return pairs["item"].map(self.means)

    Set `ranks_only = True` on the class if the scores are not ratings.
    """

    ranks_only = False
    clip = True

    def learn(self, ratings: pd.DataFrame) -> None:
        """Learn from a ratings table, and keep on `self` whatever `score` needs."""
        raise NotImplementedError(f"{type(self).__name__} needs a learn(self, ratings) method.")

    def score(self, pairs: pd.DataFrame) -> Any:
        """A number for each row of `pairs` (a known user and item), or NaN to leave it to the baseline."""
        raise NotImplementedError(f"{type(self).__name__} has no score(self, pairs) method.")

    def fit(self, ratings: pd.DataFrame) -> Self:
        """Learn from a table with `user`, `item` and `rating` columns, and return the model."""
        return self._fit_on(Matrix(ratings, self._catalog()), ratings)

    def predict(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """`user, item, prediction, source` for each row of `pairs`.

        `source` is "model", "baseline" where the model had no opinion, or "seen" for a training pair.
        """
        if self.ranks_only:
            raise TypeError(f"{type(self).__name__} only ranks items and predicts no ratings. Use recommend.")
        matrix = self._matrix
        check_columns(pairs, "user", "item")
        both = [matrix.users, matrix.items]
        users, items = side_by_side(lambda ids: ids.find(pairs[ids.kind]), both, len(pairs))
        stars, opinions = self._stars(users, items)
        source = SOURCES.take(np.where(matrix.has_rated(users, items), 2, opinions))
        return pairs[["user", "item"]].assign(prediction=stars, source=source)

    def recommend(
        self, users: Any = None, n: int = 5, *, allow: Any = None, deny: Any = None
    ) -> pd.DataFrame:
        """`user, rank, item, score, source`: the n best unrated items for one user, a list of them, or all.

        `allow` lists the only items that may be picked, and `deny` lists items that may not.
        """
        known = self._matrix.users
        numbers = np.arange(len(known)) if users is None else pd.unique(known.require(as_list(users)))
        rows, table = self._top(self._matrix.askers(numbers), n, allow, deny)
        return pd.DataFrame({"user": known.name(numbers[rows]), **table}, copy=False)

    def recommend_for(
        self, ratings: Mapping[Any, float], n: int = 5, *, allow: Any = None, deny: Any = None
    ) -> pd.DataFrame:
        """`rank, item, score, source` for a newcomer who gave these `{item: rating}`. Nothing is refitted."""
        return pd.DataFrame(self._top(self._matrix.newcomer(ratings), n, allow, deny)[1])

    def settings(self) -> dict[str, Any]:
        """The arguments that the model was made with."""
        return {name: getattr(self, name) for name in self._defaults() if hasattr(self, name)}

    def __repr__(self) -> str:
        defaults = self._defaults()
        plain = {k: v for k, v in self.settings().items() if v is None or isinstance(v, str | int | float)}
        changed = [f"{name}={value!r}" for name, value in plain.items() if value != defaults[name]]
        return f"{type(self).__name__}({', '.join(changed)})"

    # The package's own models work on row and column numbers, and replace the methods from here to `_pick`.

    def _catalog(self) -> pd.Series | None:
        """Items that the model knows even if nobody has rated them."""
        return None

    def _fit(self, ratings: pd.DataFrame) -> None:
        self.learn(ratings.copy())

    def _predict(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """The unclipped prediction for each pair of known numbers, or NaN for no opinion."""
        pairs = pd.DataFrame({"user": self._matrix.users.name(users), "item": self._matrix.items.name(items)})
        scores = np.asarray(self.score(pairs), dtype=float)
        if scores.shape not in [(), users.shape] or np.isinf(scores).any():
            raise ValueError(f"score must return one finite number or NaN for each of {len(pairs)} pairs.")
        return np.broadcast_to(scores, users.shape)

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        """The askers x items table of scores to rank by, with NaN for no opinion."""
        if (askers.users == UNKNOWN).any():
            return np.full((len(askers.users), len(items)), np.nan)
        pairs = np.repeat(askers.users, len(items)), np.tile(items, len(askers.users))
        return self._predict(*pairs).reshape(len(askers.users), len(items))

    @property
    def _scores_are_stars(self) -> bool:
        return not self.ranks_only

    @property
    def _baseline(self) -> Level:
        return self._matrix.baseline

    def _contenders(self, askers: Askers, rules: Rules) -> np.ndarray:
        """The items that have a chance of making these lists."""
        return np.flatnonzero(rules.allowed)

    def _pick(self, askers: Askers, rules: Rules) -> Picks:
        """Score a few users at a time, so that the whole users x items table is never held."""
        picks = Picks.empty(len(askers.users), rules.n)
        steps = np.full(len(askers.users), 25 * len(self._contenders(askers, rules)))
        for block in with_progress(cut_blocks(steps), "Recommending"):
            some = askers.take(np.arange(block.start, block.stop))
            items = self._contenders(some, rules)
            scores = np.require(self._score(some, items), float, ["C", "W"])
            part = Picks(*(whole[block] for whole in picks))
            offer_table(part, items, scores, self._fallback.user_parts(some.rated), some.rated, rules)
        return picks

    @property
    def _matrix(self) -> Matrix:
        if "_fitted" not in vars(self):
            raise RuntimeError(f"This {type(self).__name__} is not fitted yet. Call .fit(ratings) first.")
        return self._fitted

    def _fitted_copy(self, matrix: Matrix, ratings: pd.DataFrame) -> Self:
        """A fresh copy, fitted on a matrix that other models share."""
        fresh = copy.deepcopy(self)
        if type(self).fit is not Recommender.fit:  # a reader's own `fit` must run
            fresh.fit(ratings)
            if fresh._matrix.items.labels.equals(matrix.items.labels):
                return fresh
        return fresh._fit_on(matrix, ratings)

    def _fit_on(self, matrix: Matrix, ratings: pd.DataFrame) -> Self:
        for name in list(vars(self)):  # forget what was worked out from an earlier fit
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)
        self._fitted = matrix
        try:
            self._fit(ratings)
        except BaseException:  # the stop button too: half a fit must not give answers
            del self._fitted
            raise
        return self

    @cached_property
    def _fallback(self) -> Level:
        """The score where the model has no opinion."""
        return self._baseline if self._scores_are_stars else self._matrix.level(None)

    @cached_property
    def _item_orders(self) -> tuple[np.ndarray, np.ndarray]:
        """Each item's precedence in a tie, and all items in order of their fallback score."""
        return -np.argsort(self._matrix.by_popularity), self._matrix.items_by(self._fallback.item_effects)

    def _stars(self, users: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A prediction for each pair, known or not, and whether it is the model's own."""
        known = (users != UNKNOWN) & (items != UNKNOWN)
        stars = np.full(len(users), np.nan)
        if known.any():
            stars[known] = self._predict(users[known], items[known])
        opinions, baseline = ~np.isnan(stars), self._baseline
        if not opinions.all():
            # UNKNOWN is -1, so it picks out the entry that is appended here.
            user_parts = np.append(baseline.user_parts(self._matrix.by_user), baseline.constant)
            stars = np.where(opinions, stars, user_parts[users] + np.append(baseline.item_effects, 0)[items])
        return self._clipped(stars), opinions

    def _clipped(self, stars: np.ndarray) -> np.ndarray:
        return np.clip(stars, self._matrix.lowest, self._matrix.highest) if self.clip else stars

    def _rules(self, n: int, allow: Any = None, deny: Any = None) -> Rules:
        check_count("n", n)
        allowed = np.full(len(self._matrix.items), allow is None)
        for ids, verdict in [(allow, True), (deny, False)]:
            if ids is not None:
                allowed[self._matrix.items.require(as_list(ids))] = verdict
        precedence, order = self._item_orders
        n = max(1, min(int(n), int(allowed.sum())))
        return Rules(n, allowed, precedence, self._fallback.item_effects, order[allowed[order]])

    def _top(self, askers: Askers, n: int, allow: Any, deny: Any) -> tuple[np.ndarray, dict[str, Any]]:
        """For each pick, the asker that it is for, and the columns that describe it."""
        rules = self._rules(n, allow, deny)
        check_dense(len(askers.users), rules.n, "Ask for fewer users at a time, or a smaller n.")
        picks = best_first(self._pick(askers, rules), rules)
        filled = picks.items != EMPTY
        rows, places = np.nonzero(filled)
        return rows, {
            "rank": places + 1,
            "item": self._matrix.items.name(picks.items[filled]),
            "score": self._clipped(picks.scores[filled]) if self._scores_are_stars else picks.scores[filled],
            "source": SOURCES.take(picks.opinions[filled].astype(int)),
        }

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: parameter.default for name, parameter in inspect.signature(cls).parameters.items()}
