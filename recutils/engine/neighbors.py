"""Neighbour lists for many rows: the loop around steps 2 and 3 of `models.knn`, and its working memory.

No rows x rows table is ever held. The steps are handed in, so this file knows nothing of the models.
"""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse

from .checks import check_dense
from .compiled import compiled, kernel
from .ids import Ids
from .sparse import Rows, row_of
from .top_n import rounded
from .workers import run_blocks

ALL = 2**31 - 1  # stands for k=None and keep=None
PLACES = 2**32  # a sort key is row − rounded similarity · PLACES


class Vectors(NamedTuple):
    """The centred ratings to compare. Unless `shared_norm`, each row has been divided by its length."""

    rows: Rows
    columns: Rows
    shared_norm: bool = False
    pearson: bool = False
    shrinkage: float = 0.0
    shared: np.ndarray = np.zeros((0, 6))  # working memory for `shared_similarities`

    @classmethod
    def of(cls, rows: Rows, columns: Rows, shared_norm: bool, pearson: bool, shrinkage: float) -> "Vectors":
        if not shared_norm:
            lengths = _lengths(rows)
            rows = rows.with_values(rows.values / np.repeat(lengths, rows.lengths))
            columns = columns.with_values(columns.values / lengths[columns.indices])
        return cls(rows, columns, shared_norm, pearson, float(shrinkage))


@dataclasses.dataclass
class Space:
    """Vectors, with the two steps that find a row's neighbours among them."""

    vectors: Vectors
    steps: tuple[Callable[..., Any], Callable[..., Any]]  # similarities, neighborhood
    min_similarity: float | None
    skip_self: bool = True
    stored: bool = False  # if so, the rows are lists of similarities, which an identity matrix passes on

    def __post_init__(self) -> None:
        rows, columns = self.vectors[:2]
        self.size, self.costs = columns.width, costs_through(rows, columns)
        self.floor = -np.inf if self.min_similarity is None else float(rounded(self.min_similarity))

    @classmethod
    def of_function(cls, similarities_of: Any, ids: Ids, keep: int | None, steps: Any, floor: Any) -> "Space":
        """The stored answers of a reader's own function."""
        check_dense(len(ids), min(keep or ALL, len(ids)), "Store fewer similarities, with keep=200.")
        lists = []
        for label in ids.labels:
            s = similarities_of(label)
            if not isinstance(s, pd.Series) or not s.index.isin(ids.labels).any() or s.abs().max() > 1 + 1e-9:
                raise ValueError(f"similarities_of({label!r}) must give a Series, by id, from -1 to 1.")
            s = np.nan_to_num(s.reindex(ids.labels).to_numpy(float))
            s[np.argsort(-rounded(s), kind="stable")[(keep or ALL) + 1 :]] = 0
            lists.append(scipy.sparse.csr_array(s[None]))
        return cls(_looked_up(Rows.of(scipy.sparse.vstack(lists))), steps, floor, stored=True)

    def of_newcomers(self, rows: Rows) -> "Space":
        if self.stored:  # a reader's function takes ids, and a newcomer has none
            rows = Rows.blank(len(rows.lengths), self.size)
        elif not self.vectors.shared_norm:
            rows = rows.with_values(rows.values / np.repeat(_lengths(rows), rows.lengths))
        return dataclasses.replace(self, vectors=self.vectors._replace(rows=rows), skip_self=False)

    def keeping(self, keep: int | None, look_up: Callable[..., Any]) -> "Space":
        """The space in which each row has only its `keep` nearest neighbours, found once and for all."""
        if keep is None and not self.stored:
            return self
        lists = self.all_lists(np.arange(len(self.costs)), min(int(keep or ALL), ALL))
        return Space(_looked_up(lists), (look_up, self.steps[1]), None, skip_self=False, stored=True)

    @functools.cached_property
    def followers(self) -> Any:
        """Stored lists, turned round: for each row, those that have it as a neighbour."""
        return self.vectors.rows.csr.T.tocsr()

    def table(self) -> np.ndarray:
        whole = dataclasses.replace(self, skip_self=False)
        return whole.all_lists(np.arange(self.size), ALL).csr.toarray()

    def nearest(
        self, row: np.ndarray, k: int, among: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """One row's neighbourhood, nearest first, and its similarities."""
        lists = nearest_first(self.lists(row, k, among), longer_than=1)
        return lists.indices, lists.values

    def lists(self, rows: np.ndarray, keep: int, among: np.ndarray | None = None) -> Rows:
        """Each row's `keep` nearest neighbours, in any order."""
        if self.stored and among is None and (keep, self.floor, self.skip_self) == (ALL, -np.inf, False):
            return self.vectors.rows.take(rows)
        lists = Rows.blank(len(rows), self.size, self.room(rows, keep).sum())
        wanted = np.zeros(0, bool) if among is None else np.bincount(among, minlength=self.size) > 0
        _list_kernel(*self.steps)(self.workspace(), rows, (keep, self.floor, self.skip_self), wanted, lists)
        return _trimmed(lists)

    def all_lists(self, rows: np.ndarray, keep: int) -> Rows:
        """The same for any number of rows, shared out among the workers."""
        room = self.room(rows, keep)
        lists = Rows.blank(len(rows), self.size, room.sum())
        work, costs = functools.partial(_lists_of_block, self, rows, keep), self.costs[rows] + 50 * room
        for block, (starts, others, similarities, _) in run_blocks(work, costs, "Finding neighbours"):
            start = lists.starts[block.start]
            lists.starts[block.start : block.stop + 1] = start + starts
            lists.indices[start : start + len(others)] = others
            lists.values[start : start + len(others)] = similarities
        return _trimmed(lists)

    def room(self, rows: np.ndarray, keep: int) -> np.ndarray:
        """The most neighbours that each row could have."""
        return np.minimum(self.costs[rows], min(keep, self.size))

    def workspace(self) -> tuple[Any, ...]:
        """The vectors, the costs, `s` and `reach`'s two arrays, for one thread to use on distinct rows."""
        vectors, size = self.vectors, self.size
        shared = np.zeros((size if vectors.shared_norm or vectors.shrinkage else 0, 6))
        last_row, reached = np.full(size, ALL, np.uint32), np.empty(size + 1, np.uint32)
        return vectors._replace(shared=shared), self.costs, np.zeros(size), last_row, reached


def costs_through(left: Rows, right: Rows) -> np.ndarray:
    """How many entries of `right` each row of `left` leads to."""
    if len(right.values) == right.width == len(right.starts) - 1 and (np.diff(right.starts) == 1).all():
        return np.diff(left.starts)
    return left.sums(np.diff(right.starts)[left.indices]).astype(np.int64)


def nearest_first(lists: Rows, longer_than: int) -> Rows:
    """Sort, in place, the lists that are long enough for their order to matter."""
    long = np.flatnonzero(lists.lengths > longer_than)
    if len(long):
        keys = lists.indices - rounded(lists.values).astype(np.int64) * PLACES
        for start, stop in zip(lists.starts[long].tolist(), lists.starts[long + 1].tolist(), strict=True):
            keys[start:stop].sort()  # numpy sorts many times faster than numba
        _follow_keys(lists, keys, np.empty(lists.width))
    return lists


@compiled
def most_similar(rows: np.ndarray, s: np.ndarray, k: int) -> np.ndarray:
    """The k of these rows with the highest `s`, in any order. A tie goes to the smaller id."""
    if len(rows) > k:
        for p in range(len(rows)):  # keys: the most similar sorts first, and the low half holds the row
            rows[p] -= np.int64(rounded(s[np.uint64(rows[p])])) * PLACES
        low, high = 0, len(rows) - 1
        while low < k <= high:  # quickselect, with no branch to mispredict
            middle = (low + high) // 2
            pivot, rows[middle], split = rows[middle], rows[high], low
            for p in range(low, high):
                key = rows[np.uint64(p)]
                rows[np.uint64(p)], rows[np.uint64(split)] = rows[np.uint64(split)], key
                split += key < pivot
            rows[high], rows[split] = rows[split], pivot
            low, high = (split + 1, high) if split < k else (low, split - 1)
        for p in range(k):
            rows[p] &= PLACES - 1
    return rows[:k]


@compiled
def reach(vectors: Vectors, row: Any, cost: int, last_row: np.ndarray, reached: np.ndarray) -> np.ndarray:
    """The rows that share a column with this one, or all rows where that is quicker. `reached` holds them."""
    count = len(last_row) * (2 * cost > len(last_row))
    for every in range(count):
        reached[every] = every
    for p in range(vectors.rows.starts[row], 0 if count else vectors.rows.starts[row + 1]):
        others = row_of(vectors.columns, vectors.rows.indices[p])[0]
        for o in range(len(others)):
            other = others[o]
            is_new, last_row[other] = last_row[other] != row, row
            reached[np.uint64(count)] = other  # always write, and sometimes advance
            count += is_new
    return reached[:count]


@functools.cache
def _list_kernel(similarities: Any, neighborhood: Any) -> Callable[..., None]:
    def list_neighbors(workspace: Any, rows: Any, rules: Any, wanted: np.ndarray, lists: Rows) -> None:
        (vectors, costs, s, last_row, reached), (keep, floor, skip_self) = workspace, rules
        for slot in range(len(rows)):
            row, start = np.uint32(rows[slot]), lists.starts[slot]
            others = reach(vectors, row, costs[row], last_row, reached)
            similarities(vectors, row, s)
            if skip_self:
                s[row] = 0
            for p in range(len(others) if len(wanted) else 0):
                s[others[p]] *= wanted[others[p]]
            near = neighborhood(s, others, keep, floor)
            for p in range(len(near)):
                lists.indices[start + p], lists.values[start + p] = near[p], s[near[p]]
            lists.starts[slot + 1] = start + len(near)
            if len(others) == len(s):
                for other in range(len(s)):  # in order, which takes vector instructions
                    s[other] = 0
            else:
                for p in range(len(others)):
                    s[others[p]] = 0

    return kernel(list_neighbors, similarities.__name__)


@kernel
def _follow_keys(lists: Rows, keys: np.ndarray, s: np.ndarray) -> None:
    starts, others, values, _ = lists
    for row in range(len(starts) - 1):
        for p in range(starts[row], starts[row + 1]):
            s[others[p]] = values[p]
        for p in range(starts[row], starts[row + 1]):
            others[p] = keys[p] & (PLACES - 1)
            values[p] = s[others[p]]


def _lists_of_block(space: Space, rows: np.ndarray, keep: int, block: slice) -> Rows:
    return space.lists(rows[block], keep)


def _looked_up(lists: Rows) -> Vectors:
    return Vectors(lists, Rows.of(scipy.sparse.eye_array(lists.width)))


def _lengths(rows: Rows) -> np.ndarray:
    lengths = np.sqrt(rows.sums(rows.values**2))
    return np.where(lengths, lengths, 1)


def _trimmed(lists: Rows) -> Rows:
    return lists.take(slice(0, len(lists.starts) - 1))
