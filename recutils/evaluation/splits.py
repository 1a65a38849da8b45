"""Dividing a table into rows to learn from and rows to test on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..engine.checks import check_count, check_number, check_option, checked_times
from ..engine.matrix import Matrix, latest

MAX_LEAVE_ONE_OUT = 20_000  # ratings: each costs one fit of every model
PERIODS, PERIOD = 3, 0.1  # folds="time" replays this many periods, each with this share of the rows
Split = tuple[pd.DataFrame, pd.DataFrame]


def split(
    ratings: pd.DataFrame, test_size: float = 0.2, *, by: str = "random", at: Any = None, seed: int = 0
) -> Split:
    """`train, test`, the same whatever the order of the rows.

    Args:
        ratings: A ratings table or an events table. A random draw keeps the rows of one pair together.
        test_size: The share to test on.
        by: "random" draws that share of all pairs. "user" draws it from each user's, rounded at random, and
            leaves each at least one to train on. "time" tests on everything from one cut-off date on. "last"
            tests on the latest row of each user who has two or more, drawn at random among equal times.
        at: With by="time", the cut-off, in place of `test_size`. It is the first moment of the test set.
        seed: Decides the draw.
    """
    check_option("by", by, ["random", "user", "time", "last"])
    check_number("test_size", test_size, 0, 1)
    if at is not None and by != "time":
        raise ValueError(f'at belongs to by="time", and cannot apply to by={by!r}.')
    if test_size != 0.2 and (at is not None or by == "last"):
        raise ValueError('With at, or by="last", the dates decide, so test_size cannot apply.')
    if by == "time" and seed != 0:
        raise ValueError('by="time" draws nothing at random, so seed cannot apply.')
    matrix = Matrix.of(ratings)  # raises on a repeated rating, which could land on both sides
    users, pairs = matrix.row_users, len(matrix.by_user.values)
    if at is not None:
        in_test = checked_times(ratings) >= _moment(at, ratings["timestamp"].dt.tz)
    elif by == "time":
        in_test = latest(checked_times(ratings, numbers=True), test_size)
    elif by == "random":
        in_test = matrix.shuffled(seed) < round(test_size * pairs)
    elif by == "user":
        counts = matrix.by_user.lengths
        quotas = np.floor(test_size * counts + np.random.default_rng([seed, 1]).random(len(counts)))
        places = np.unique(users * np.int64(pairs) + matrix.shuffled(seed), return_inverse=True)[1]
        in_test = places - matrix.by_user.starts[users] < np.minimum(quotas, counts - 1)[users]
    else:
        order = np.lexsort((matrix.shuffled(seed), checked_times(ratings, numbers=True), users))
        counts = np.bincount(users)
        in_test = np.isin(np.arange(len(users)), order[np.cumsum(counts)[counts > 1] - 1])
    if in_test.all() or not in_test.any():
        cause = f"test_size={test_size}" if at is None else f"at={at!r}"
        side = "training" if in_test.all() else "test"
        raise ValueError(f"{cause} with by={by!r} leaves the {side} set empty.")
    return ratings[~in_test], ratings[in_test]


def folds_of(ratings: pd.DataFrame, folds: Any, seed: int) -> tuple[int, Iterator[Split]]:
    """How many folds there are, and each one's `train, test`."""
    matrix = Matrix.of(ratings)
    if folds == "time":
        times = checked_times(ratings, numbers=True)
        # For each row, how many of the cut-offs it has passed.
        periods = np.sum([latest(times, PERIOD * (back + 1)) for back in range(PERIODS)], axis=0)
        if not (tested := np.unique(periods[periods > 0])).size:
            raise ValueError('All rows have the same time, so folds="time" has no period to replay.')
        return len(tested), ((ratings[periods < period], ratings[periods == period]) for period in tested)
    places, pairs = matrix.shuffled(seed), len(matrix.by_user.values)
    if folds == "loo" and pairs > MAX_LEAVE_ONE_OUT:
        raise ValueError(
            f'folds="loo" fits once a rating, and takes at most {MAX_LEAVE_ONE_OUT:,}. Use folds=5.'
        )
    count = max(pairs, 2) if folds == "loo" else folds
    check_count('folds (if not "loo" or "time")', count, least=2)
    if count > pairs:
        raise ValueError(f"{pairs} ratings are too few for {count} folds.")
    fold_of_row = places % count
    return count, ((ratings[fold_of_row != fold], ratings[fold_of_row == fold]) for fold in range(count))


def _moment(at: Any, zone: Any) -> np.datetime64:
    """A cut-off in UTC. With no time zone of its own, it is in the table's."""
    if pd.api.types.is_number(at) or (isinstance(at, str) and not at[:4].isdigit()):
        raise ValueError(f'at must be a date with the year first, such as "2011-11-09", not {at!r}.')
    moment = pd.Timestamp(at)
    return (moment if moment.tz else moment.tz_localize(zone)).to_datetime64()
