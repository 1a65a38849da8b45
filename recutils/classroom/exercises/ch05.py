"""Chapter 5: evaluating with RMSE."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...metrics import mae, rmse
from ...recommender import Recommender
from ..checking import Function, Value

RATINGS = pd.DataFrame(
    {
        "user": ["Ann", "Ann", "Ann", "Ben", "Ben", "Cy", "Cy", "Di"],
        "item": ["lamp", "mug", "rug", "lamp", "mug", "lamp", "tent", "rug"],
        "rating": [5.0, 4, 5, 2, 1, 4, 3, 2],
    }
)


def user_mean_rmse(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return rmse(test["rating"], _user_means(train, test).fillna(train["rating"].mean()))


def _user_means(source: pd.DataFrame, test: pd.DataFrame) -> pd.Series:
    return test["user"].map(source.groupby("user")["rating"].mean())


def _holding_out(*rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    return RATINGS.drop(index=list(rows)), RATINGS.loc[list(rows)]


def _item_model(item_scores: Callable[[Any, float, float], pd.Series]) -> type[Recommender]:
    """A model class that scores by `item_scores(each item's ratings, the mean of all, damping)`."""

    class DampedItemMean(Recommender):
        def __init__(self, damping: float = 10):
            self.damping = damping

        def learn(self, ratings: pd.DataFrame) -> None:
            self.means = item_scores(
                ratings.groupby("item")["rating"], ratings["rating"].mean(), self.damping
            )

        def score(self, pairs: pd.DataFrame) -> pd.Series:
            return pairs["item"].map(self.means)

    return DampedItemMean


def _scores(model_class: Any, ratings: pd.DataFrame, damping: float) -> list[float]:
    """What `score` itself returns, since `predict` would clip a mistake out of sight."""
    model = model_class(damping)
    model.learn(ratings)
    return [float(score) for score in model.score(ratings[["user", "item"]])]


EXERCISES = {
    "5.1": Value(
        np.sqrt(11 / 4),
        mistakes={
            "That is the MAE. Square the errors before you average them.": 5 / 4,
            "That is the mean squared error. Take its root.": 11 / 4,
            "Take the mean of the squares before the root, not after.": np.sqrt(11) / 4,
            "Divide the sum of the squares by the number of ratings.": np.sqrt(11),
            "Errors of opposite sign have cancelled. Square each one first.": 3 / 4,
        },
    ),
    "5.2": Function(
        mae,
        inputs=[
            (pd.Series([5, 3, 4]), pd.Series([4.0, 4.5, 4.0])),
            (pd.Series([1, 5, 2, 4]), pd.Series([4.0, 4.5, 2.5, 3.0])),
            (pd.Series([5, 5]), pd.Series([3.0, 4.5])),
        ],
        mistakes={
            "You forgot the absolute value, so errors of opposite sign cancel.": lambda a, p: (p - a).mean(),
            "You forgot the absolute value, so too high cancels too low.": lambda a, p: (a - p).mean(),
            "Take the absolute value of each error, not of their mean.": lambda a, p: abs((p - a).mean()),
            "That is the total error. Divide by the number of ratings.": lambda a, p: (p - a).abs().sum(),
            "That is the RMSE. MAE has no squares.": rmse,
        },
    ),
    "5.3": Function(
        user_mean_rmse,
        inputs=[_holding_out(1, 4, 6), _holding_out(0, 3, 7), _holding_out(2, 5, 6)],
        mistakes={
            "Test ratings are in training: that is a leak. Take the means from train alone.": (
                lambda train, test: user_mean_rmse(pd.concat([train, test]), test)
            ),
            "The means come from the test ratings: that is a leak. Take them from train.": (
                lambda train, test: user_mean_rmse(test, test)
            ),
            "The mean for unknown users comes from the test ratings: a small leak. Take it from train.": (
                lambda train, test: rmse(
                    test["rating"], _user_means(train, test).fillna(test["rating"].mean())
                )
            ),
            "Users with no training rating were skipped. Give them the mean of all training ratings.": (
                lambda train, test: ((_user_means(train, test) - test["rating"]) ** 2).mean() ** 0.5
            ),
            "A user with no training rating was predicted as zero. Use the mean of all training ratings.": (
                lambda train, test: rmse(test["rating"], _user_means(train, test).fillna(0))
            ),
            "That is the error on the training set. Score the test set.": (
                lambda train, test: user_mean_rmse(train, train)
            ),
        },
    ),
    "5.4": Function(
        _item_model(lambda items, mu, damping: (items.sum() + damping * mu) / (items.size() + damping)),
        inputs=[(RATINGS, 2), (RATINGS, 0), (RATINGS.head(5), 10)],
        run=_scores,
        mistakes={
            "That is the plain item mean. Add the imaginary ratings.": _item_model(
                lambda items, mu, damping: items.mean()
            ),
            "Your imaginary ratings are zeros. They should be the mean of all ratings.": _item_model(
                lambda items, mu, damping: items.sum() / (items.size() + damping)
            ),
            "That is the item effect. Add the mean of all ratings to get stars.": _item_model(
                lambda items, mu, damping: (items.sum() - items.size() * mu) / (items.size() + damping)
            ),
            "The damping is always 10. Use self.damping.": _item_model(
                lambda items, mu, damping: (items.sum() + 10 * mu) / (items.size() + 10)
            ),
        },
    ),
}
