"""Dividing ratings into those to learn from and those to test on."""

import numpy as np
import pandas as pd

from .checks import check_columns, check_count, check_number, check_option
from .matrix import Matrix
from .sparse import starts_of
from .tables import id_order


def split(
    ratings: pd.DataFrame, test_size: float = 0.2, *, by: str = "random", seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`train, test`, the same whatever the order of the rows.

    by="random" draws a share of all ratings. by="user" draws that share of each user's ratings, rounded at
    random, and leaves each at least one to train on. by="time" tests on everything from one cut-off date on.
    """
    check_option("by", by, ["random", "user", "time"])
    check_number("test_size", test_size, 0, 1)
    Matrix(ratings)  # raises on a bad table, and on a repeated pair, which could land on both sides
    if by == "time":
        if seed != 0:
            raise ValueError('by="time" draws nothing at random, so seed cannot apply.')
        in_test = _latest(ratings, test_size)
    else:
        places, users = shuffled_places(ratings, seed)
        if by == "random":
            in_test = places < round(test_size * len(ratings))
        else:
            counts = np.bincount(users)
            quotas = np.floor(test_size * counts + np.random.default_rng([seed, 1]).random(len(counts)))
            turn = np.empty(len(users), np.int64)  # each rating's place among its user's
            turn[np.argsort(users * len(users) + places)] = np.arange(len(users))
            in_test = turn - starts_of(counts)[users] < np.minimum(quotas, counts - 1)[users]
    if in_test.all() or not in_test.any():
        side = "training" if in_test.all() else "test"
        raise ValueError(f"test_size={test_size} with by={by!r} leaves the {side} set empty.")
    return ratings[~in_test], ratings[in_test]


def shuffled_places(ratings: pd.DataFrame, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place in a shuffle that depends on the ids and the seed alone, and its user number."""
    check_count("seed", seed, least=0)
    order, users = id_order(ratings)
    places = np.empty(len(order), np.int64)
    places[order] = np.random.default_rng(seed).permutation(len(order))
    return places, users


def _latest(ratings: pd.DataFrame, share: float) -> np.ndarray:
    """The rows from the cut-off on, for the cut-off that comes nearest to the share."""
    check_columns(ratings, "timestamp")
    times = ratings["timestamp"]
    if not (pd.api.types.is_numeric_dtype(times) or pd.api.types.is_datetime64_any_dtype(times)):
        raise TypeError(f'The "timestamp" column holds {times.dtype}. Convert it with pd.to_datetime.')
    if times.isna().any():
        raise ValueError(f"The timestamp in row {times.isna().idxmax()} is missing.")
    moments, counts = np.unique(times.values, return_counts=True)
    later = len(times) - np.cumsum(counts)  # how many ratings come after each moment
    misses = np.where(later > 0, np.abs(later - share * len(times)), np.inf)
    return (times.values > moments[misses.argmin()]) & (share > 0)
