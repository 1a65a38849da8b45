"""Reshaping and filtering ratings tables."""

import numpy as np
import pandas as pd

from .checks import check_count, check_dense, check_option, checked_ratings
from .matrix import Matrix, number_pairs
from .sparse import Rows


def rating_matrix(ratings: pd.DataFrame) -> pd.DataFrame:
    """The users x items table, with NaN where there is no rating. Ids are in order of first appearance."""
    matrix = Matrix(ratings)
    check_dense(
        len(matrix.users), len(matrix.items), "Use keep_popular first. Models do not need this table."
    )
    users, items = ratings["user"].drop_duplicates(), ratings["item"].drop_duplicates()
    rows, columns = np.argsort(matrix.users.find(users)), np.argsort(matrix.items.find(items))
    cells = np.full((len(users), len(items)), np.nan)
    cells[rows[matrix.by_user.row_of_each_value()], columns[matrix.by_user.indices]] = matrix.by_user.values
    return pd.DataFrame(cells, index=pd.Index(users), columns=pd.Index(items), copy=False)


def center(ratings: pd.DataFrame, by: str) -> pd.DataFrame:
    """The same table, with each rating less its "user" mean, its "item" mean or the "baseline"."""
    check_option("by", by, ["user", "item", "baseline"])
    matrix = Matrix(ratings)
    centered = np.empty(len(ratings))
    centered[id_order(ratings)[0]] = matrix.level(by).off_user_rows(matrix.by_user).values
    return ratings.assign(rating=centered + 0.0)  # adding zero turns -0.0 into 0.0


def keep_popular(
    ratings: pd.DataFrame, min_item_ratings: int = 100, min_user_ratings: int = 1
) -> pd.DataFrame:
    """The rows that are left when every item and every user has at least this many ratings.

    Dropping a user can push an item under its floor, and the reverse, so it repeats until both floors hold.
    """
    check_count("min_item_ratings", min_item_ratings, least=0)
    check_count("min_user_ratings", min_user_ratings, least=0)
    values = checked_ratings(ratings)
    (user_ids, users), (item_ids, items) = number_pairs(ratings)
    sides = [(users, np.bincount(users), min_user_ratings), (items, np.bincount(items), min_item_ratings)]
    rows_of = [
        Rows(np.arange(len(values) + 1), ids, values).transpose(len(counts)) for ids, counts, _ in sides
    ]
    kept = np.ones(len(values), bool)
    suspects = [np.arange(len(user_ids)), np.arange(len(item_ids))]
    # Only those who have just lost a rating are looked at again, so a long chain of drops stays cheap.
    while any(map(len, suspects)):
        below = [
            rows.take(ids[(counts[ids] > 0) & (counts[ids] < floor)]).indices
            for rows, ids, (_, counts, floor) in zip(rows_of, suspects, sides, strict=True)
        ]
        dropped = pd.unique(np.concatenate(below))
        dropped = dropped[kept[dropped]]
        kept[dropped] = False
        for ids, counts, _ in sides:
            np.subtract.at(counts, ids[dropped], 1)
        suspects = [pd.unique(ids[dropped]) for ids, _, _ in sides]
    if not kept.any():
        raise ValueError(
            f"No ratings are left with min_item_ratings={min_item_ratings} and min_user_ratings="
            f"{min_user_ratings}. The most rated item has {np.bincount(items).max():,}. Lower a floor."
        )
    return ratings[kept]


def id_order(ratings: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The row positions in order of user and then item, and each row's user number."""
    (_, users), (item_ids, items) = number_pairs(ratings)
    return np.argsort(users.astype(np.int64) * len(item_ids) + items), users.astype(np.int64)
