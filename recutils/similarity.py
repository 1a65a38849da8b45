"""Cosine similarity, one row at a time, and the neighbour lists that come from it.

A *row* is one of the things being compared: a user for UserKNN, an item for ItemKNN. A row is compared with
all others at once, by following each of its ratings to the other rows that have a rating in that column.
Rows with nothing in common are never visited, and no rows x rows table is ever held.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from .compiled import helper, kernel
from .ranking import rounded
from .sparse import Rows, blank_rows, row_of
from .workers import run_blocks

ALL = 2**31 - 1  # stands for k=None and keep=None
PLACES = 2**32  # see sort_key


class Space(NamedTuple):
    """The rows to compare, and the rules of the comparison."""

    rows: Rows  # centred ratings; or, if `stored`, each row's neighbours and their similarities
    columns: Rows  # the same ratings, column by column. Unless `shared_norm`, each row is scaled to length 1
    size: int  # the number of rows that can be neighbours
    steps: np.ndarray  # what each row costs to compare
    shared_norm: bool
    pearson: bool
    shrinkage: float
    floor: float  # a neighbour's rounded similarity is above this
    skip_self: bool = True
    stored: bool = False


class Scratch(NamedTuple):
    """Working memory with a slot for each row, used again and again."""

    similarities: np.ndarray
    sums: np.ndarray  # over the shared ratings x and y: their count, x, y, xx and yy
    reached: np.ndarray
    marks: np.ndarray
    keys: np.ndarray

    @classmethod
    def of(cls, space: Space) -> "Scratch":
        n = space.size
        sums = np.zeros((n if space.shared_norm or space.shrinkage else 0, 5))
        return cls(
            np.zeros(n), sums, np.empty(n + 1, np.uint32), np.zeros(n, bool), np.empty(n + 1, np.int64)
        )


@helper
def compare_row(space: Space, row: int, scratch: Scratch) -> int:
    """Fill `scratch.similarities` for one row. Return how many slots it used, which `reached` lists."""
    similarities, sums = scratch.similarities, scratch.sums
    columns, xs = row_of(space.rows, row)
    if space.stored:
        for p in range(len(columns)):
            scratch.reached[p], similarities[columns[p]] = columns[p], xs[p]
        return len(columns)
    count, square = _list_reached(columns, space.columns, scratch.reached, scratch.marks), 0.0
    for p in range(len(columns)):
        square += xs[p] * xs[p]
    scale = 1.0 if space.shared_norm or square == 0 else 1 / np.sqrt(square)
    for p in range(len(columns)):
        x = xs[p] * scale
        others, ys = row_of(space.columns, columns[p])
        for q in range(len(others)):  # the dot products: nearly all the time goes here
            similarities[others[q]] += x * ys[q]
        for q in range(len(others) if len(sums) else 0):
            shared, y = sums[others[q]], ys[q]
            shared[0], shared[1], shared[2] = shared[0] + 1, shared[1] + x, shared[2] + y
            shared[3], shared[4] = shared[3] + x * x, shared[4] + y * y
    for p in range(count if len(sums) else 0):
        other = scratch.reached[p]
        similarities[other] = _over_shared(similarities[other], sums[other], space)
    if space.skip_self:
        similarities[row] = 0
    return count


@helper
def _over_shared(dot: float, sums: np.ndarray, space: Space) -> float:
    """Apply the options that depend on the ratings that two rows share, and wipe their sums."""
    n, x, y, xx, yy = sums[0], sums[1], sums[2], sums[3], sums[4]
    sums[0] = sums[1] = sums[2] = sums[3] = sums[4] = 0
    if n == 0:
        return 0.0
    if space.shared_norm:
        x_square, y_square = xx, yy
        if space.pearson:
            dot, x_square, y_square = dot - x * y / n, xx - x * x / n, yy - y * y / n
        if x_square <= 1e-12 * xx or y_square <= 1e-12 * yy:
            return 0.0
        dot /= np.sqrt(x_square * y_square)
    return dot * n / (n + space.shrinkage)


@helper
def _list_reached(rows: np.ndarray, matrix: Rows, reached: np.ndarray, marks: np.ndarray) -> int:
    """List the columns that these rows touch, once each; or all columns, where that is quicker."""
    touches, count = 0, 0
    for p in range(len(rows)):
        touches += matrix.starts[np.int64(rows[p]) + 1] - matrix.starts[rows[p]]
    if 2 * touches > len(marks):
        for p in range(len(marks)):
            reached[p] = p
        return len(marks)
    for p in range(len(rows)):
        columns = row_of(matrix, rows[p])[0]
        for q in range(len(columns)):
            column = columns[q]
            is_new, marks[column] = not marks[column], True
            reached[np.uint64(count)] = column  # always write, and sometimes advance: no branch to mispredict
            count += is_new
    for p in range(count):
        marks[reached[p]] = False
    return count


@helper
def wipe(slots: np.ndarray, reached: np.ndarray, count: int) -> None:
    if count == len(slots):
        for p in range(count):
            slots[p] = 0
    else:
        for p in range(count):
            slots[reached[p]] = 0


@helper
def is_neighbor(similarity: float, floor: float) -> bool:
    return (rounded(similarity) > floor) & (rounded(similarity) != 0)


@helper
def sort_key(similarity: float, place: int) -> np.int64:
    """Sorts the most similar first and, in a tie, the smaller place. `key % PLACES` gives back the place."""
    return np.int64(place) - np.int64(rounded(similarity)) * PLACES


@helper
def keep_smallest(keys: np.ndarray, count: int, k: int) -> int:
    """Move the k smallest of the first `count` keys to the front (quickselect). Return how many there are."""
    low, high = 0, count - 1
    while low < k <= high:
        middle = (low + high) // 2
        pivot, keys[middle], split = keys[middle], keys[high], low
        for p in range(low, high):
            key = keys[np.uint64(p)]
            keys[np.uint64(p)], keys[np.uint64(split)] = keys[np.uint64(split)], key
            split += key < pivot
        keys[high], keys[split] = keys[split], pivot
        low, high = (split + 1, high) if split < k else (low, split - 1)
    return min(count, k)


@kernel
def _list_neighbors(
    space: Space,
    rows: np.ndarray,
    keep: int,
    wanted: np.ndarray,
    scratch: Scratch,
    lists: Rows,
    keys: np.ndarray,
) -> None:
    similarities, reached, found = scratch.similarities, scratch.reached, scratch.keys
    for slot in range(len(rows)):
        count, n, start = compare_row(space, rows[slot], scratch), 0, lists.starts[slot]
        for p in range(count):
            other, similarity = reached[p], similarities[reached[p]]
            qualifies = is_neighbor(similarity, space.floor) & wanted[other]
            found[np.uint64(n)] = sort_key(similarity, other)
            n += qualifies
        lists.starts[slot + 1] = start + keep_smallest(found, n, keep)
        others, values = row_of(lists, slot)
        for p in range(len(others)):
            keys[start + p], others[p] = found[p], found[p] % PLACES
            values[p] = similarities[others[p]]
        wipe(similarities, reached, count)


@kernel
def _follow_keys(lists: Rows, keys: np.ndarray, similarities: np.ndarray) -> None:
    for slot in range(len(lists.starts) - 1):
        others, values = row_of(lists, slot)
        for p in range(len(others)):
            similarities[others[p]] = values[p]
        for p in range(len(others)):
            others[p] = keys[lists.starts[slot] + p] % PLACES
            values[p] = similarities[others[p]]


def neighbors_of(
    space: Space,
    rows: np.ndarray,
    keep: int,
    *,
    wanted: np.ndarray | None = None,
    sort_above: int | None = None,
) -> Rows:
    """Each row's `keep` nearest `wanted` neighbours. Lists longer than `sort_above` come nearest first."""
    room, scratch = room_for(space, rows, keep).sum(), Scratch.of(space)
    lists, keys = blank_rows(len(rows), room), np.empty(room, np.int64)
    wanted = np.ones(space.size, bool) if wanted is None else wanted
    _list_neighbors(space, rows, keep, wanted, scratch, lists, keys)
    if sort_above is not None and len(long := np.flatnonzero(lists.lengths > sort_above)):
        for start, stop in zip(lists.starts[long].tolist(), lists.starts[long + 1].tolist(), strict=True):
            keys[start:stop].sort()  # numpy sorts many times faster than numba
        _follow_keys(lists, keys, scratch.similarities)
    return _trimmed(lists)


def all_neighbors(space: Space, rows: np.ndarray, keep: int) -> Rows:
    """`neighbors_of`, for any number of rows, shared out among the workers."""
    room = room_for(space, rows, keep)
    lists = blank_rows(len(rows), room.sum())
    work, steps = partial(_neighbors_of_block, space, rows, keep), space.steps[rows] + 50 * room
    for block, (starts, others, similarities) in run_blocks(work, steps, "Finding neighbours"):
        start = lists.starts[block.start]
        lists.starts[block.start : block.stop + 1] = start + starts
        lists.indices[start : start + len(others)] = others
        lists.values[start : start + len(others)] = similarities
    return _trimmed(lists)


def store(space: Space, lists: Rows) -> Space:
    """A space whose similarities are looked up in these lists, and not computed."""
    return space._replace(rows=lists, columns=blank_rows(0, 0), steps=lists.lengths, stored=True)


def room_for(space: Space, rows: np.ndarray, keep: int) -> np.ndarray:
    """The most neighbours that each row could have."""
    return np.minimum(space.steps[rows], min(keep, space.size))


def steps_through(left: Rows, right: Rows) -> np.ndarray:
    """How many entries of `right` each row of `left` leads to."""
    return left.sums(right.lengths[left.indices]).astype(np.int64)


def _neighbors_of_block(space: Space, rows: np.ndarray, keep: int, block: slice) -> Rows:
    return neighbors_of(space, rows[block], keep)


def _trimmed(lists: Rows) -> Rows:
    return Rows(lists.starts, lists.indices[: lists.starts[-1]], lists.values[: lists.starts[-1]])
