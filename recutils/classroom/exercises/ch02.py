"""Chapter 2: distributions, long tails and floors."""

import pandas as pd

from ...tables import keep_popular
from ..checking import Function, Value


def _table(**reviews: dict[str, int]) -> pd.DataFrame:
    rows = [(user, item, stars) for item, given in reviews.items() for user, stars in given.items()]
    return pd.DataFrame(rows, columns=["user", "item", "rating"])


KITCHEN = _table(
    kettle={"Ana": 5, "Ben": 4, "Cy": 3}, mug={"Ana": 5, "Ben": 5}, pan={"Cy": 2, "Di": 3}, wok={"Eve": 5}
)
GARDEN = _table(hose={"Ana": 1, "Ben": 2, "Cy": 5, "Di": 4}, rake={"Ana": 4})


def share_above(ratings: pd.DataFrame, stars: float) -> float:
    return (ratings.groupby("item")["rating"].mean() > stars).mean()


def users_lost(ratings: pd.DataFrame, floor: int) -> set[str]:
    return set(ratings["user"]) - set(ratings["user"][_reviews(ratings, "item") >= floor])


def both_floors(ratings: pd.DataFrame, floor: int) -> pd.DataFrame:
    return keep_popular(ratings, min_item_ratings=floor, min_user_ratings=floor).reset_index(drop=True)


def _reviews(ratings: pd.DataFrame, of: str) -> pd.Series:
    return ratings.groupby(of)["rating"].transform("size")


def _one_pass(ratings: pd.DataFrame, floor: int, *sides: str) -> pd.DataFrame:
    for side in sides:
        ratings = ratings[_reviews(ratings, side) >= floor]
    return ratings


EXERCISES = {
    "2.1": Value(
        4.0,
        mistakes={
            "That is the mean of 1, 2, 3, 4 and 5. Weight each by how often it was given.": 3.0,
            "That is the median, and the commonest rating. The mean lets the 1s pull it down.": 5.0,
        },
    ),
    "2.2": Function(
        share_above,
        inputs=[(KITCHEN, 4.3), (KITCHEN, 4), (GARDEN, 3.5)],
        mistakes={
            "That is the share of ratings. Take each product's mean first.": lambda ratings, stars: (
                ratings["rating"] > stars
            ).mean(),
            "A mean that equals the limit is not above it. Use >, not >=.": lambda ratings, stars: (
                share_above(ratings, stars - 1e-9)
            ),
        },
    ),
    "2.3": Function(
        users_lost,
        inputs=[(KITCHEN, 2), (KITCHEN, 3), (GARDEN, 2)],
        mistakes={
            "Those users lose a rating, but some of them still have another.": lambda ratings, floor: set(
                ratings["user"][_reviews(ratings, "item") < floor]
            ),
            "A product with exactly `floor` reviews is kept.": lambda ratings, floor: users_lost(
                ratings, floor + 1
            ),
        },
    ),
    "2.4": Function(
        both_floors,
        inputs=[(KITCHEN, 2), (GARDEN, 1)],
        mistakes={
            "One pass is not enough: dropping a user can push a product under the floor. Repeat.": (
                lambda ratings, floor: _one_pass(ratings, floor, "item", "user")
            ),
            "That is the floor for products alone. Users need one too.": lambda ratings, floor: _one_pass(
                ratings, floor, "item"
            ),
        },
    ),
}
