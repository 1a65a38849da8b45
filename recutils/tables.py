"""Reshaping and filtering ratings tables."""

import numpy as np
import pandas as pd

from .engine.checks import check_columns, check_count, check_dense, check_option, checked_ratings
from .engine.ids import Ids
from .engine.matrix import Matrix
from .models.knn import centered
from .models.levels import level


def rating_matrix(ratings: pd.DataFrame) -> pd.DataFrame:
    """The users x items table, with NaN where there is no rating. Ids are in order of first appearance."""
    matrix = Matrix(ratings)
    check_dense(
        len(matrix.users), len(matrix.items), "Use keep_popular first. Models do not need this table."
    )
    rows, columns = pd.factorize(matrix.row_users)[0], pd.factorize(matrix.row_items)[0]
    cells = np.full((len(matrix.users), len(matrix.items)), np.nan)
    cells[rows, columns] = checked_ratings(ratings)
    users, items = (pd.Index(ratings[kind].drop_duplicates()) for kind in ["user", "item"])
    return pd.DataFrame(cells, users, items, copy=False)


def center(ratings: pd.DataFrame, by: str) -> pd.DataFrame:
    """The same table, with each rating less its "user" mean, its "item" mean or the "baseline"."""
    check_option("by", by, ["user", "item", "baseline"])
    check_columns(ratings, "user", "item", "rating")
    matrix = Matrix(ratings)
    means = level(matrix, by)
    table = centered(matrix.by_user, means.user_parts(matrix.by_user), means.item_effects).csr
    return ratings.assign(rating=table[matrix.row_users, matrix.row_items] + 0.0)  # + 0.0 turns -0.0 into 0.0


def keep_popular(
    ratings: pd.DataFrame, min_item_ratings: int = 100, min_user_ratings: int = 1
) -> pd.DataFrame:
    """The rows that are left when every item and every user has at least this many ratings.

    Dropping a user can push an item under its floor, and the reverse, so it repeats until both floors hold.
    """
    check_count("min_item_ratings", min_item_ratings, least=0)
    check_count("min_user_ratings", min_user_ratings, least=0)
    checked_ratings(ratings)
    users, items = (Ids.number(kind, ratings[kind])[1] for kind in ["user", "item"])
    most, rows, enough = np.bincount(items).max(), np.arange(len(ratings)), np.zeros(1, bool)
    while not enough.all():
        enough = np.bincount(items)[items] >= min_item_ratings
        enough &= np.bincount(users)[users] >= min_user_ratings
        rows, users, items = rows[enough], users[enough], items[enough]
    if not len(rows):
        raise ValueError(
            f"No ratings are left with min_item_ratings={min_item_ratings} and min_user_ratings="
            f"{min_user_ratings}. The most rated item has {most:,}. Lower a floor."
        )
    return ratings.iloc[rows]
