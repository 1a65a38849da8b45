"""Scoring models on ratings that they have not seen."""

import copy
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .checks import check_count, check_number, check_option
from .ids import UNKNOWN
from .matrix import Matrix
from .metrics import RANKING_METRICS, list_quality, mae, rmse
from .progress import with_progress
from .ranking import EMPTY, best_first
from .recommender import Recommender
from .splits import shuffled_places

RESAMPLES = 1000
MAX_LEAVE_ONE_OUT = 20_000  # ratings: each costs one fit of every model


class Trial:
    """One training set and one test set, prepared once for any number of models."""

    def __init__(self, train: pd.DataFrame, test: pd.DataFrame, catalog: pd.Series | None = None) -> None:
        self.train, self.test = train, test
        self.matrix = matrix = Matrix(train, catalog)
        self.users, self.items = matrix.users.find(test["user"]), matrix.items.find(test["item"])
        self.actual = test["rating"].to_numpy(dtype=float)
        if (leaks := matrix.has_rated(self.users, self.items)).any():
            user, item = test[["user", "item"]].iloc[leaks.argmax()]
            raise ValueError(
                f"{leaks.sum():,} test pairs are in both sets, such as user {user}, item {item}. "
                "A model must not be tested on ratings that it was trained on: use split."
            )

    def fit(self, model: Recommender) -> Recommender:
        """A fresh copy of the model, fitted on the training set."""
        return model._fitted_copy(self.matrix, self.train)

    def predict(self, fitted: Recommender) -> tuple[np.ndarray, np.ndarray]:
        """The prediction for each test row, and whether it is the model's own."""
        if fitted.ranks_only or self.matrix.is_purchases:
            cause = f"{type(fitted).__name__} only ranks" if fitted.ranks_only else "All ratings are equal"
            raise ValueError(
                f'{cause}, so there is no RMSE. Score the lists: n=10 in evaluate, metric="ndcg" in compare.'
            )
        answers = fitted.predict(self.test)
        return answers["prediction"].to_numpy(), (answers["source"] == "model").to_numpy(dtype=bool)

    def rank(self, fitted: Recommender, n: int, relevant: float | None) -> tuple[np.ndarray, np.ndarray, Any]:
        """For each user with a relevant test rating: one such row, their list, and how good that list is."""
        liked = self.actual > self.matrix.neutral if relevant is None else self.actual >= relevant
        liked = np.flatnonzero(
            (liked | (self.matrix.is_purchases and relevant is None)) & (self.users != UNKNOWN)
        )
        users, first, counts = np.unique(self.users[liked], return_index=True, return_counts=True)
        rules, width = fitted._rules(n), len(self.matrix.items)
        lists = best_first(fitted._pick(self.matrix.askers(users), rules), rules).items
        known = liked[self.items[liked] != UNKNOWN]
        hits = np.isin(users[:, None] * width + lists, self.users[known] * width + self.items[known])
        return liked[first], lists, list_quality(hits & (lists != EMPTY), counts, n)


def evaluate(
    model: Recommender,
    train: pd.DataFrame,
    test: pd.DataFrame,
    *,
    n: int | None = None,
    relevant: float | None = None,
) -> pd.Series:
    """Fit a fresh copy of the model on `train`, and score it on `test`.

    Gives `rmse`, `mae` and `coverage`, the share of predictions that the model made itself. With `n` it adds
    `precision`, `recall`, `ndcg` and `catalog_coverage` of the top-n lists, and the number of `users` scored.
    A test rating is relevant if it is at least `relevant`; left out, if it is above the middle of the scale.
    """
    _check_arguments([model], n, relevant, ranking=n is not None)
    Matrix(test)  # raises on a missing column, a NaN or a repeated pair
    trial = Trial(train, test, model._catalog())
    fitted, scores = trial.fit(model), {}
    if n is None or not (model.ranks_only or trial.matrix.is_purchases):
        stars, opinions = trial.predict(fitted)
        scores = {
            "rmse": rmse(trial.actual, stars),
            "mae": mae(trial.actual, stars),
            "coverage": opinions.mean(),
        }
    if n is not None:
        rows, lists, quality = trial.rank(fitted, n, relevant)
        _check_scored(len(rows))
        scores |= {name: values.mean() for name, values in quality.items()}
        shown = len(np.unique(lists[lists != EMPTY]))
        scores |= {"catalog_coverage": shown / len(trial.matrix.items), "users": len(rows)}
    return pd.Series(scores, dtype=float)


def compare(
    models: Mapping[Any, Recommender],
    ratings: pd.DataFrame,
    *,
    folds: int | str = 5,
    metric: str = "rmse",
    seed: int = 0,
    n: int | None = None,
    relevant: float | None = None,
) -> pd.DataFrame:
    """Cross-validate `{name: model}` on the same folds, and give a row for each model.

    `metric` is "rmse" or "mae", or "precision", "recall" or "ndcg" of the top `n` (10 if left out).
    `difference` is from the first model, and `low` to `high` is its 95% interval, from a paired bootstrap
    over users. folds="loo" leaves out one rating at a time.
    """
    if not isinstance(models, Mapping) or not models:
        raise ValueError('compare takes a dict of at least one model, such as {"baseline": Baseline()}.')
    check_option("metric", metric, ["rmse", "mae", *RANKING_METRICS])
    ranking = metric in RANKING_METRICS
    _check_arguments(list(models.values()), n, relevant, ranking)
    Matrix(ratings)  # a repeated pair could land on both sides of a fold
    places, users = shuffled_places(ratings, seed)
    count = _count_folds(folds, len(ratings))
    # One row a user and one column a model: the sum of losses (or of list scores), and how many went into it.
    sums, counts, answered = *np.zeros((2, users.max() + 1, len(models))), np.zeros(len(models))
    for fold, (column, model) in with_progress(
        list(itertools.product(range(count), enumerate(models.values()))), "Comparing"
    ):
        if column == 0:
            rows = np.flatnonzero(places % count == fold)
            rows = rows[np.argsort(places[rows])]  # so that not even rounding depends on the table's order
            shared = Trial(ratings[places % count != fold], ratings.iloc[rows])
        catalog = model._catalog()
        trial = shared if catalog is None else Trial(shared.train, shared.test, catalog)
        if ranking:
            scored, _, quality = trial.rank(trial.fit(model), n or 10, relevant)
            who, values = users[rows[scored]], quality[metric]
        else:
            stars, opinions = trial.predict(trial.fit(model))
            who, values = users[rows], np.abs(stars - trial.actual) ** (2 if metric == "rmse" else 1)
            answered[column] += opinions.sum()
        np.add.at(sums[:, column], who, values)
        np.add.at(counts[:, column], who, 1)
    scored = counts[:, 0] > 0
    _check_scored(scored.sum())
    table = summarize(sums[scored], counts[scored, 0], metric, seed)
    if not ranking:
        table["coverage"] = answered / len(ratings)
    return table.set_axis(pd.Index(list(models), name="model", tupleize_cols=False))


def tune(model: Recommender, grid: Mapping[str, Sequence[Any]], ratings: pd.DataFrame, **options: Any) -> Any:
    """Try each combination in `grid`, such as `{"k": [10, 40]}`, and fit the best on all of `ratings`.

    `options` go to `compare`, whose table is kept on the result as `.tuning`. Pass training ratings only.
    """
    _check_arguments([model], None, None, ranking=False)
    for name, values in grid.items():
        check_option("setting", name, list(model.settings()))
        if not pd.api.types.is_list_like(values) or not len(values):
            raise ValueError(f"The grid needs a list of values to try for {name}, not {values!r}.")
    choices = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    rivals = [type(model)(**copy.deepcopy(model.settings() | choice)) for choice in choices]
    table = compare(dict(enumerate(rivals)), ratings, **options)
    scores = table.iloc[:, 0]
    best: Any = rivals[scores.argmax() if scores.name in RANKING_METRICS else scores.argmin()]
    best.tuning = pd.DataFrame(choices).join(table)
    return best.fit(ratings)


def summarize(sums: np.ndarray, counts: np.ndarray, metric: str, seed: int) -> pd.DataFrame:
    """Each model's pooled score, and how far its gap to the first moves when the users are drawn again."""
    power, users, random = 0.5 if metric == "rmse" else 1, len(counts), np.random.default_rng([seed, 2])
    scores, redrawn = (sums.sum(axis=0) / counts.sum()) ** power, np.empty((RESAMPLES, sums.shape[1]))
    for draw in with_progress(range(RESAMPLES), "Resampling"):
        times_drawn = np.bincount(random.integers(users, size=users), minlength=users).astype(float)
        redrawn[draw] = (times_drawn @ sums / (times_drawn @ counts)) ** power
    low, high = np.percentile(redrawn - redrawn[:, :1], [2.5, 97.5], axis=0)
    return pd.DataFrame({metric: scores, "difference": scores - scores[0], "low": low, "high": high})


def _count_folds(folds: Any, ratings: int) -> int:
    if folds == "loo" and ratings > MAX_LEAVE_ONE_OUT:
        raise ValueError(
            f'folds="loo" fits once a rating, and takes at most {MAX_LEAVE_ONE_OUT:,}. Use folds=5.'
        )
    count = max(ratings, 2) if folds == "loo" else folds
    check_count('folds (if not "loo")', count, least=2)
    if count > ratings:
        raise ValueError(f"{ratings} ratings are too few for {count} folds.")
    return count


def _check_arguments(models: list[Any], n: int | None, relevant: float | None, ranking: bool) -> None:
    for model in models:
        if not isinstance(model, Recommender):
            raise TypeError(f"Expected a model, such as ItemKNN() with its brackets, not {model!r}.")
    check_count("n", n, optional=True)
    if relevant is not None:
        check_number("relevant", relevant, -np.inf)
    if not ranking and (n is not None or relevant is not None):
        raise ValueError(
            'n and relevant apply only to top-n lists: n=10 in evaluate, metric="ndcg" in compare.'
        )


def _check_scored(users: int) -> None:
    if not users:
        raise ValueError(
            "No user has both a training rating and a relevant test rating, so no list is scored."
        )
