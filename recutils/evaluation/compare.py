"""Summaries of `score_users`: one model's scores, several side by side, and the best settings."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..engine.checks import check_option
from ..engine.progress import with_progress
from ..models.base import Recommender
from .metrics import RANKING_METRICS
from .splits import folds_of
from .users import Trial

RESAMPLES = 1000
STAR_COLUMNS = ["rmse", "mae", "coverage"]


def evaluate(
    model: Recommender,
    train: pd.DataFrame,
    test: pd.DataFrame,
    *,
    n: int | None = None,
    relevant: float | None = None,
    repeats: bool = False,
    allow: Any = None,
) -> pd.Series:
    """Fit a fresh copy of the model on `train`, and score it on `test`. The arguments are `score_users`'s.

    Gives `rmse`, `mae` and `coverage`, the share of predictions that the model made itself. With `n` it adds
    `precision`, `recall`, `ndcg` and `catalog_coverage` of the top-n lists, the number of `users` scored, and
    the share of their picks that were `fallbacks`.
    """
    trial = Trial(train, test, n, relevant, repeats, allow)
    users = trial.score(model)
    scores = {name: _pooled(users, name) for name in [*STAR_COLUMNS, *RANKING_METRICS] if name in users}
    if n is not None:
        scores["catalog_coverage"] = users["picks"].list.flatten().nunique() / trial.catalog
        scores |= {"users": users["ndcg"].count(), "fallbacks": _pooled(users, "fallbacks")}
    return pd.Series(scores, dtype=float)


def compare(
    models: Mapping[Any, Recommender],
    ratings: pd.DataFrame,
    test: pd.DataFrame | None = None,
    *,
    folds: int | str = 5,
    metric: str = "rmse",
    seed: int = 0,
    n: int | None = None,
    relevant: float | None = None,
    repeats: bool = False,
    allow: Any = None,
) -> pd.DataFrame:
    """Score `{name: model}` on the same rows, and give `summarize`'s table, with a row for each model.

    Args:
        test: Train on all of `ratings`, and test on this. Left out, `ratings` is divided into folds.
        folds: A number of random folds; "loo" to leave out one rating at a time; or "time" to replay the last
            three tenths of the rows, one at a time, each trained on its own past.
        metric: "rmse" or "mae", or "precision", "recall" or "ndcg" of the top `n` (10 if left out).
        seed: Draws the folds and the bootstrap. The arguments after it are `score_users`'s.
    """
    if not isinstance(models, Mapping) or not models:
        raise ValueError('compare takes a dict of at least one model, such as {"baseline": Baseline()}.')
    check_option("metric", metric, ["rmse", "mae", *RANKING_METRICS])
    ranking = metric in RANKING_METRICS
    if n is not None and not ranking:
        raise ValueError('n applies only to top-n lists: add metric="ndcg".')
    if test is not None and folds != 5:
        raise ValueError("With a test set there is only that one split, so folds cannot apply.")
    if repeats and test is None and folds != "time":
        raise ValueError(
            'Random folds keep the rows of a pair together, so repeats need folds="time" or a test set.'
        )
    count, splits = folds_of(ratings, folds, seed) if test is None else (1, iter([(ratings, test)]))
    tables: dict[Any, list[pd.DataFrame]] = {name: [] for name in models}
    for place, name in with_progress(list(enumerate(models)) * count, "Comparing"):
        if place == 0:
            trial = Trial(*next(splits), 10 if ranking and n is None else n, relevant, repeats, allow)
        users = trial.score(models[name], stars=not ranking)
        tables[name].append(users.drop(columns="picks") if ranking else users)
    return summarize({name: pd.concat(parts) for name, parts in tables.items()}, metric, seed)


def summarize(scores: Mapping[Any, pd.DataFrame], metric: str = "rmse", seed: int = 0) -> pd.DataFrame:
    """From `{name: score_users(...)}` on the same test rows, a row for each model.

    `difference` is from the first model, and `low` to `high` is its 95% interval: how far it moves when the
    users are drawn again. Stars come with their `coverage`, and lists with their `users` and `fallbacks`.
    """
    check_option("metric", metric, ["rmse", "mae", *RANKING_METRICS])
    tables = list(scores.values())
    if not all(metric in table and table.index.equals(tables[0].index) for table in tables):
        raise ValueError(
            f"Each table needs the column {metric} and the same users. For lists, give score_users an n."
        )
    power, counts = 2 if metric == "rmse" else 1, _counts(tables[0], metric)
    # One row a user, and one column a model: the sum of their losses, or of their lists' scores.
    totals = pd.DataFrame(np.column_stack([counts, *(table[metric] ** power * counts for table in tables)]))
    totals = totals[counts > 0].groupby(tables[0].index[counts > 0]).sum().to_numpy()
    random, redrawn = np.random.default_rng([seed, 2]), np.empty((RESAMPLES, totals.shape[1]))
    for draw in with_progress(range(RESAMPLES), "Resampling"):
        times_drawn = np.bincount(random.integers(len(totals), size=len(totals)), minlength=len(totals))
        redrawn[draw] = times_drawn.astype(float) @ totals
    redrawn = (redrawn[:, 1:] / redrawn[:, :1]) ** (1 / power)
    low, high = np.percentile(redrawn - redrawn[:, :1], [2.5, 97.5], axis=0)
    pooled = np.array([_pooled(table, metric) for table in tables])
    columns: dict[str, Any] = {metric: pooled, "difference": pooled - pooled[0], "low": low, "high": high}
    if metric in RANKING_METRICS:
        columns |= {"users": len(totals), "fallbacks": [_pooled(table, "fallbacks") for table in tables]}
    else:
        columns |= {"coverage": [_pooled(table, "coverage") for table in tables]}
    return pd.DataFrame(columns, pd.Index(list(scores), name="model", tupleize_cols=False))


def tune(
    model: Recommender,
    grid: Mapping[str, Sequence[Any]],
    ratings: pd.DataFrame,
    test: pd.DataFrame | None = None,
    **options: Any,
) -> Any:
    """Try each combination in `grid`, such as `{"k": [10, 40]}`, and fit the best on all of `ratings`.

    `test` and `options` go to `compare`, whose table is kept on the result as `.tuning`. `test` is then a
    validation set: keep the final test set away from here. A combination that gives under half as many
    answers as the most talkative, as a diverged model does, cannot win on the fallback's merits.
    """
    if not isinstance(model, Recommender):
        raise TypeError(f"Expected a model, such as ItemKNN() with its brackets, not {model!r}.")
    for name, values in grid.items():
        check_option("setting", name, list(model.settings()))
        if not pd.api.types.is_list_like(values) or not len(values):
            raise ValueError(f"The grid needs a list of values to try for {name}, not {values!r}.")
    choices = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    rivals = [model.fresh(**choice) for choice in choices]
    table = compare(dict(enumerate(rivals)), ratings, test, **options)
    scores, answered = table.iloc[:, 0], table["coverage"] if "coverage" in table else 1 - table["fallbacks"]
    if not answered.any():
        raise ValueError("With every combination, only the fallback answered. Has the model diverged to NaN?")
    scores = scores[answered >= answered.max() / 2]
    best: Any = rivals[scores.idxmax() if scores.name in RANKING_METRICS else scores.idxmin()]
    best.fit(ratings)
    best.tuning = pd.DataFrame(choices).join(table)
    return best


def _counts(users: pd.DataFrame, metric: str) -> np.ndarray:
    """How much each row of `score_users` counts for: a list once, and stars once for each test rating."""
    counts = users["tested"] if metric in STAR_COLUMNS else users[metric].notna()
    if not counts.any():
        raise ValueError(
            "No user has both a training rating and a relevant test rating, so no list is scored."
        )
    return counts.to_numpy(dtype=float)


def _pooled(users: pd.DataFrame, metric: str) -> float:
    power = 2 if metric == "rmse" else 1
    return float(np.average(users[metric].fillna(0) ** power, weights=_counts(users, metric)) ** (1 / power))
