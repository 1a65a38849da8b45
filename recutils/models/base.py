"""What every model shares: ids in and out, the fallback, clipping and the top-n list."""

from functools import cached_property
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd

from ..engine import protocol
from ..engine.checks import check_count, check_dense, check_option
from ..engine.history import History
from ..engine.ids import UNKNOWN, as_list
from ..engine.matrix import COPY_ON_WRITE, Matrix
from ..engine.settings import Settings
from ..engine.top_n import EMPTY, TopN, best_first, empty_lists, offer_scores
from ..engine.workers import in_pieces
from .levels import Level, level

SOURCES = pd.Index(["baseline", "model", "seen"]).array


class Recommender(Settings):
    """The base of all models. To write your own, fill in `learn` and `score`, as the built-in ones do:

        class ItemMean(ru.Recommender):
            def learn(self, ratings):
                self.means = ratings.groupby("item").rating.mean()

            def score(self, pairs):
                return pairs["item"].map(self.means)

    Set `ranks_only = True` on the class if the scores are not ratings. Add `score_history` to serve
    newcomers, and to make lists faster.
    """

    ranks_only = False
    clip = True
    uses_time = False  # if so, a Hybrid learns its weights on the latest rows
    needs_repeats = False  # if so, the model speaks only of items that the user already has

    # What a model fills in.

    def learn(self, ratings: pd.DataFrame) -> None:
        """Learn from a table, and keep on `self` whatever the scores need. This sets `trained_on`."""
        self._matrix = Matrix.of(ratings).with_catalog(type(self).catalog(self))

    def score(self, pairs: pd.DataFrame) -> Any:
        """A number for each row of `pairs`, or NaN to leave it to the baseline.

        It is the unclipped prediction or, for a model that only ranks, the score that it ranks by.
        """
        raise NotImplementedError(f"{type(self).__name__} has no score(self, pairs) method.")

    def score_history(self, history: History) -> Any:
        """The scores to rank by, of all items for each of `history.users`, given their `history.table`.

        Return a DataFrame of users x items, or a Series of items if all users get the same. What is missing
        is left to the fallback. This one asks `score`, so it has no opinion for a newcomer.
        """
        return protocol.history_by_pairs(self, history)

    def catalog(self) -> Any:
        """The ids of items that the model can score although nobody has rated them, if there are any."""
        return None

    # What every model then offers.

    def fit(self, ratings: pd.DataFrame) -> Self:
        """Learn from a ratings table or an events table, and return the model."""
        with Matrix.of(ratings).shared():
            self.learn(ratings.copy(deep=not COPY_ON_WRITE))
            if "_matrix" not in vars(self):
                Recommender.learn(self, ratings)
        # `save` needs all that `learn` was given, and a reader's own may use any column.
        own = not str(type(self).learn.__module__).startswith("recutils.")
        self.training_table = ratings.copy(deep=not COPY_ON_WRITE) if own else self.trained_on.table
        return self

    def predict(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """`user, item, prediction, source` for each row of `pairs`.

        `source` is "model", "baseline" where the model had no opinion, or "seen" for a training pair.
        """
        if self.ranks_only:
            raise TypeError(f"{type(self).__name__} only ranks items and predicts no ratings. Use recommend.")
        matrix = self.trained_on
        users, items = matrix.numbers(pairs)
        stars = protocol.scores_of(self, pairs, (users != UNKNOWN) & (items != UNKNOWN))
        opinions = ~np.isnan(stars)
        if not opinions.all():
            user_parts, item_effects = self._baseline_parts
            stars = np.where(opinions, stars, user_parts[users] + item_effects[items])
        stars = np.clip(stars, matrix.lowest, matrix.highest) if self.clip else stars
        source = SOURCES.take(np.where(matrix.has_rated(users, items), 2, opinions))
        return pd.DataFrame(
            {"user": pairs["user"], "item": pairs["item"], "prediction": stars, "source": source}
        )

    def recommend(
        self,
        users: Any = None,
        n: int = 5,
        *,
        allow: Any = None,
        deny: Any = None,
        repeats: bool = False,
        unknown: str = "raise",
    ) -> pd.DataFrame:
        """`user, rank, item, score, source`: the n best items for one user, a list of them, or all.

        Args:
            users: An id, a list of ids, or None for everyone.
            n: The length of each list.
            allow: The only items that may be picked.
            deny: Items that may not be picked.
            repeats: Whether items that the user already has may be picked.
            unknown: "skip" passes over unknown items, and gives an unknown user a newcomer's list.
        """
        known = self.trained_on.users
        users = known.labels if users is None else pd.Index(as_list(users), name="user")
        users = users.unique() if len(users) > 1 and users is not known.labels else users
        history = History(self.trained_on, users, rows=known.require(users, unknown))
        return self._lists(history, n, allow, deny, repeats, unknown)

    def recommend_for(
        self,
        ratings: Any,
        n: int = 5,
        *,
        allow: Any = None,
        deny: Any = None,
        repeats: bool = False,
        unknown: str = "raise",
    ) -> pd.DataFrame:
        """`rank, item, score, source` for a newcomer's `{item: rating}` or list of items, with no refit.

        Given a table of many users' rows, it adds a `user` column. The other arguments are `recommend`'s.
        """
        history = History.of_newcomers(self.trained_on, ratings, unknown)
        lists = self._lists(history, n, allow, deny, repeats, unknown)
        if isinstance(ratings, pd.DataFrame):
            return lists if len(ratings) else lists[:0].assign(user=ratings["user"].array)
        return lists.drop(columns="user")

    def save(self, file: str | PathLike[str]) -> None:
        """Write the settings and the training table to a file of plain data, for `load_model`."""
        from ..files.saving import save_model

        save_model(self, file)

    # What lists are made from. A model may replace these, and a model made of others may call them.

    @property
    def trained_on(self) -> Matrix:
        """The training ratings as a sparse matrix."""
        if "_matrix" not in vars(self):
            raise RuntimeError(f"This {type(self).__name__} is not fitted yet. Call .fit(ratings) first.")
        if edited := self._edited():
            raise RuntimeError(
                f"{edited[0]} has changed since this {type(self).__name__} was fitted. Fit it again."
            )
        return self._matrix

    @property
    def ranks_by_stars(self) -> bool:
        return not self.ranks_only

    @property
    def fallback_level(self) -> Level:
        """The stars where the model has no opinion: the baseline."""
        return level(self.trained_on, "baseline")

    def best_items(self, history: History, n: int, allowed: np.ndarray, repeats: bool) -> list[np.ndarray]:
        """Each user's n best allowed item numbers, their scores, and which scores are the model's own."""
        top = empty_lists(history, n, allowed, repeats, *self._list_fallback)
        if len(history):
            self.fill_lists(top, history)
        in_pieces(top.sort, *top.items.shape)
        return [top.items, top.scores, top.opinions]

    def fill_lists(self, top: TopN, history: History) -> None:
        """Offer each user's scores to their list. A model with a quicker way replaces this."""
        offer_scores(top, history, self.score_history)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        protocol.complete(cls, Recommender)

    @cached_property
    def _baseline_parts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each user's part and each item's effect. UNKNOWN is -1, so it picks the entry appended here."""
        baseline = self.fallback_level
        user_parts = baseline.user_parts(self._matrix.by_user)
        return np.append(user_parts, baseline.constant), np.append(baseline.item_effects, 0)

    @cached_property
    def _list_fallback(self) -> tuple[Level, np.ndarray]:
        """A list's scores where the model has no opinion, and the items in their order."""
        fallback = self.fallback_level if self.ranks_by_stars else level(self.trained_on, None)
        return fallback, best_first(self.trained_on, fallback.item_effects)

    def _lists(
        self, history: History, n: int, allow: Any, deny: Any, repeats: bool, unknown: str
    ) -> pd.DataFrame:
        check_count("n", n)
        check_option("repeats", repeats, [False, True])
        if self.needs_repeats and not repeats:
            raise ValueError(f"{self!r} picks items that the user already has, so it needs repeats=True.")
        matrix = self.trained_on
        allowed = np.full(len(matrix.items), allow is None)
        for ids, verdict in [(allow, True), (deny, False)]:
            if ids is not None:
                numbers = matrix.items.require(as_list(ids), unknown)
                allowed[numbers[numbers != UNKNOWN]] = verdict
        length = min(n, int(allowed.sum()))
        check_dense(len(history), length, "Ask for fewer users at a time, or a smaller n.")
        items, scores, opinions = self.best_items(history, n, allowed, repeats)
        if self.ranks_by_stars and self.clip:
            scores = np.clip(scores, matrix.lowest, matrix.highest)
        filled = items != EMPTY
        rows, places = np.nonzero(filled)
        picks = {"user": history.users.array.take(rows), "rank": places + 1}
        picks |= {"item": matrix.items.name(items[filled]), "score": scores[filled]}
        return pd.DataFrame(picks | {"source": SOURCES.take(opinions[filled].astype(int))}, copy=False)
