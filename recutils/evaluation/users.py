"""Scoring a model user by user. It is asked only what anyone can ask: `fit`, `predict` and `recommend`."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..engine.checks import check_count, check_number
from ..engine.ids import UNKNOWN, as_list
from ..engine.matrix import Matrix
from ..engine.protocol import by_label
from ..models.base import Recommender
from ..models.levels import is_liked
from .metrics import list_quality


def liked(test: pd.DataFrame, train: pd.DataFrame, relevant: float | None = None) -> pd.Series:
    """Which test rows a list should find: those rated at least `relevant` or, left out, above the middle of
    the training ratings' range. Every purchase and every event is liked."""
    return pd.Series(is_liked(test, Matrix.of(train), relevant), test.index, name="liked")


def score_users(
    model: Recommender,
    train: pd.DataFrame,
    test: pd.DataFrame,
    n: int | None = None,
    *,
    relevant: float | None = None,
    repeats: bool = False,
    allow: Any = None,
) -> pd.DataFrame:
    """Fit a fresh copy of the model on `train`, and give a row for each user of `test`.

    `trained` is their number of training rows. For stars there are `tested`, `rmse`, `mae` and `coverage`,
    the share of predictions that the model made itself. With `n` there are `relevant`, their number of liked
    test items, the `precision`, `recall` and `ndcg` of their top n, the share of `fallbacks` on it, and the
    `picks`. A user with no training row, or nothing liked, has NaN for those.

    Args:
        relevant: The lowest rating that counts as liked. Left out, it is any above the middle of the scale.
        repeats: Whether items that the user has in `train` may be picked, and count when they come again.
        allow: The only items that are ranked, and the only ones that count.
    """
    return Trial(train, test, n, relevant, repeats, allow).score(model)


class Trial:
    """One training set and one test set, prepared once for any number of models."""

    def __init__(
        self, train: pd.DataFrame, test: pd.DataFrame, n: int | None, relevant: Any, repeats: bool, allow: Any
    ) -> None:
        check_count("n", n, optional=True)
        check_number("relevant", 0 if relevant is None else relevant, -np.inf)
        if n is None and (relevant is not None or repeats or allow is not None):
            raise ValueError(
                'relevant, repeats and allow apply only to top-n lists: add n=10, or metric="ndcg".'
            )
        self.train, self.test, self.n, self.relevant, self.repeats = train, test, n, relevant, repeats
        self.allow = None if allow is None else pd.Index(as_list(allow))
        self.learned, self.tested = Matrix.of(train), Matrix(test)
        users = self.learned.users.find(self.tested.users.labels)
        items = self.learned.items.find(self.tested.items.labels)
        self.trained = np.append(np.bincount(self.learned.row_users), 0)[users]
        self.again = self.learned.has_rated(users[self.tested.row_users], items[self.tested.row_items])
        if "rating" in train and self.again.any() and not (repeats and self.learned.is_purchases):
            user, item = test[["user", "item"]].iloc[self.again.argmax()]
            raise ValueError(
                f"{self.again.sum():,} test pairs are in both sets, such as user {user}, item {item}. "
                "A model must not be tested on ratings that it was trained on: use split."
            )

    def score(self, model: Recommender, stars: bool = True) -> pd.DataFrame:
        if not isinstance(model, Recommender):
            raise TypeError(f"Expected a model, such as ItemKNN() with its brackets, not {model!r}.")
        cause = f"{type(model).__name__} only ranks" if model.ranks_only else "All ratings are equal"
        stars = stars and not (model.ranks_only or self.learned.is_purchases)
        if not stars and self.n is None:
            raise ValueError(
                f'{cause}, so there is no RMSE. Score the lists: n=10 in evaluate, metric="ndcg" in compare.'
            )
        with self.learned.shared():
            fitted = model.fresh()
            fitted.fit(self.train.copy())
        unrated = self.learned.items.find(fitted.trained_on.items.labels) == UNKNOWN
        self.catalog = len(self.learned.items) + unrated.sum()
        columns = (self._stars(fitted) if stars else {}) | (self._lists(fitted, self.n) if self.n else {})
        return pd.DataFrame({"trained": self.trained} | columns, self.tested.users.labels)

    def _stars(self, fitted: Recommender) -> dict[str, Any]:
        # In id order, so that not even rounding depends on the table's order. The ratings stay behind.
        actual = self.tested.by_user
        pairs = self.tested.pairs(actual.row_of_each_value, actual.indices)
        answers = by_label(fitted.predict(pairs.copy()), pairs.index, "predict's answer", "pairs")
        if {"user", "item"} <= set(answers) and not all(answers[kind].equals(pairs[kind]) for kind in pairs):
            answers = pairs.merge(answers, how="left", validate="1:1")
        errors = answers["prediction"].to_numpy(dtype=float) - actual.values
        if not np.isfinite(errors).all():
            raise ValueError(f"{type(fitted).__name__}.predict must give a finite prediction for every pair.")
        own = np.asarray(answers.get("source", "model") == "model") * np.ones(len(pairs))
        squares, sizes, coverage = (actual.sums(x) / actual.lengths for x in [errors**2, np.abs(errors), own])
        return {"tested": actual.lengths, "rmse": np.sqrt(squares), "mae": sizes, "coverage": coverage}

    def _lists(self, fitted: Recommender, n: int) -> dict[str, Any]:
        tested, width = self.tested, len(self.tested.items) + 1
        targets = is_liked(self.test, self.learned, self.relevant) & (self.repeats | ~self.again)
        targets &= self.trained[tested.row_users] > 0
        if self.allow is not None:
            targets &= np.isin(tested.row_items, tested.items.find(self.allow))
        pairs = pd.unique((tested.row_users * np.int64(width) + tested.row_items)[targets])
        relevant = np.bincount(pairs // width, minlength=len(tested.users))
        picks = self._ask(fitted, tested.users.labels[relevant > 0], n)
        users, items = tested.numbers(picks)
        order = np.argsort(users, kind="stable")
        places = np.arange(len(order)) - np.searchsorted(users[order], users[order])
        scored = (places < n) & (users[order] != UNKNOWN)
        order, places = order[scored], places[scored]
        picks, users = picks.iloc[order], users[order]
        keys = pd.Index(users * width + items[order] % width)
        hits = np.zeros((len(relevant), places.max(initial=0) + 1))
        hits[users, places] = keys.isin(pairs) & ~keys.duplicated()
        counts = np.bincount(users, minlength=len(relevant))
        fell_back = np.asarray(picks.get("source", "model") == "baseline") * np.ones(len(picks))
        fallbacks = np.bincount(users, fell_back, len(relevant))
        scores = list_quality(hits, relevant.clip(1), n) | {"fallbacks": fallbacks / counts.clip(1)}
        picked = pa.table(picks[["item"]])["item"].combine_chunks()
        lists = pa.ListArray.from_arrays(np.append(0, np.cumsum(counts)), picked)
        columns = {name: np.where(relevant, values, np.nan) for name, values in scores.items()}
        return {"relevant": relevant} | columns | {"picks": pd.arrays.ArrowExtensionArray(lists)}

    def _ask(self, fitted: Recommender, users: pd.Index, n: int) -> pd.DataFrame:
        """These users' lists. A reader's own `recommend` is given no argument that is not needed."""
        options: dict[str, Any] = {"repeats": True} if self.repeats else {}
        if self.allow is not None:
            options["allow"] = self.allow[fitted.trained_on.items.find(self.allow) != UNKNOWN]
        known = fitted.trained_on.users.find(users) != UNKNOWN
        picks = fitted.recommend(users[known], n, **options)
        if not known.all():  # its own `fit` dropped them, so they come as newcomers
            histories = self.train[self.train["user"].isin(users[~known])]
            picks = pd.concat([picks, fitted.recommend_for(histories, n, unknown="skip", **options)])
        return picks
