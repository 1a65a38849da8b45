"""A model scores pairs, or histories, or both. These work out one from the other, and check answers."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .history import History
from .ids import UNKNOWN
from .top_n import BLOCK_CELLS, aligned, dense


def complete(cls: Any, base: Any) -> None:
    """See that a class's own way of scoring is never bypassed by a shortcut that it has inherited."""
    own = set(vars(cls))
    if "score" in own and "score_history" not in own:
        cls.score_history = base.score_history
    if "score_history" in own and "score" not in own and (cls.ranks_only or cls.score is base.score):
        cls.score = functools.partialmethod(pairs_by_history, cls.score_history)
    if {"score", "score_history"} & own and "fill_lists" not in own:
        cls.fill_lists = base.fill_lists


def scores_of(model: Any, pairs: pd.DataFrame, known: np.ndarray) -> np.ndarray:
    """`model.score` of the `known` pairs, and NaN for the rest. The model sees nothing but their ids."""
    scores = np.full(len(pairs), np.nan)
    if not known.any():
        return scores
    ids = {}
    for kind in ["user", "item"]:
        column = pairs[kind].array[known]
        ids[kind] = column.astype(column.categories.dtype) if isinstance(column, pd.Categorical) else column
    pairs = pd.DataFrame(ids, copy=False)
    answer = model.score(pairs.copy())
    if isinstance(answer, pd.Series) and not answer.index.equals(pairs.index):
        labels = [pd.Index(pairs["item"]), pd.Index(pairs["user"]), pd.MultiIndex.from_frame(pairs)]
        if not any(map(answer.index.equals, labels)):  # those come from a look-up, in the right order
            answer = by_label(answer, pairs.index, "score's Series", "pairs")
    answer = np.asarray(answer, dtype=float)
    if answer.shape not in [(), (len(pairs),)] or np.isinf(answer).any():
        raise ValueError(f"score must return one finite number or NaN for each of {len(pairs)} pairs.")
    scores[known] = answer
    return scores


def by_label(values: Any, labels: pd.Index, name: str, other: str) -> Any:
    """A Series or a table in the order of these labels, which must be its own."""
    if values.index.equals(labels):
        return values
    if len(values) == len(labels) and labels.is_unique and labels.isin(values.index).all():
        return values.reindex(labels)
    raise ValueError(
        f"The labels of {name} are not those of {other}, so their rows cannot be matched. "
        "Keep the index or, if the rows are in the same order, drop it with .to_numpy()."
    )


def history_by_pairs(model: Any, history: History) -> np.ndarray:
    matrix = model.trained_on
    users = np.repeat(history.known, len(matrix.items))
    items = np.tile(np.arange(len(matrix.items)), len(history))
    return scores_of(model, matrix.pairs(users, items), users != UNKNOWN).reshape(len(history), -1)


def pairs_by_history(model: Any, score_history: Callable[..., Any], pairs: pd.DataFrame) -> np.ndarray:
    """The score to rank by of each row of `pairs`, or NaN where the model has no opinion."""
    matrix = model.trained_on
    (users, items), scores = matrix.numbers(pairs), np.full(len(pairs), np.nan)
    known = np.flatnonzero((users != UNKNOWN) & (items != UNKNOWN))
    known = known[np.argsort(users[known])]
    askers, rows = np.unique(users[known], return_inverse=True)
    size = max(1, BLOCK_CELLS // len(matrix.items))
    for start in range(0, len(askers), size):
        some, block = askers[start : start + size], slice(*np.searchsorted(rows, [start, start + size]))
        history = History.of_known(matrix, some)
        table = dense(score_history(model, history), history)
        scores[known[block]] = table[rows[block] - start, items[known[block]]]
    return scores


def scores_from(part: Any, history: History) -> Any:
    """Another model's users x items scores, sparse or dense, in this history's columns."""
    theirs = history.seen_by(part.trained_on)
    scores = aligned(part.score_history(theirs), theirs)
    if len(part.trained_on.items) == len(history.matrix.items):  # a model knows all items that its parts do
        return scores
    columns = part.trained_on.items.find(history.matrix.items.labels)
    return np.where(columns == UNKNOWN, np.nan, dense(scores, theirs)[:, columns])
