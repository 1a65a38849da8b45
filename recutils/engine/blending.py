"""For `Hybrid`: merging its parts' shortlists, and fitting its weights."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .history import History
from .progress import with_progress
from .sparse import Rows
from .top_n import BLOCK_CELLS, TopN, offer_rows, rounded
from .workers import in_pieces

SHORTLIST = 200  # items a part, so that the work does not grow with the catalogue
CONTENDERS = 20  # items a part: list weights are learned on the top of the list alone
STAR_CAUTION, RANK_CAUTION = 20.0, 2.0  # how hard weights are pulled towards an even blend


def offer_blend(top: TopN, history: History, blend_ranks: Callable[..., Any]) -> None:
    n = top.items.shape[1]
    # Barring a few items moves no other item's rank. With many barred, the rest are ranked on their own.
    among = top.allowed | ((~top.allowed).sum() <= SHORTLIST // 2)
    size = max(1, BLOCK_CELLS // max(SHORTLIST, n))
    for start in with_progress(range(0, len(history), size), "Blending"):
        block = slice(start, min(start + size, len(history)))
        offer_rows(top.take(block), Rows.of(blend_ranks(history.take(block), among, top.repeats, n)))


def shortlists(
    parts: Collection[Any], history: History, allowed: np.ndarray, repeats: bool, n: int, points_of: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows and items that some part has listed on its own score, and each part's points for them."""
    width, length, listings = len(allowed), max(SHORTLIST, n + SHORTLIST // 2), []
    unlisted = np.full((len(parts), width), float(width))  # the rank of an item that a part has left out
    for part, ranks in zip(parts, unlisted, strict=True):
        places = history.matrix.items.find(part.trained_on.items.labels)
        lists = part.best_items(history.seen_by(part.trained_on), length, allowed[places], repeats)
        last_rank = float(length)
        if allowed[places].sum() > length:  # the list was cut short, and so perhaps was its last tie
            ranks[places] = last_rank = np.sqrt(length * width)
        listings.append((*lists, np.append(places, width), last_rank))
    work = partial(_merge, listings, length, points_of(unlisted, width), points_of)
    rows, items, points = map(np.hstack, zip(*in_pieces(work, len(history), 4 * length), strict=True))
    return rows, items, points


def _merge(listings: Any, length: int, unlisted: np.ndarray, points_of: Any, users: slice) -> tuple[Any, ...]:
    width, columns = unlisted.shape[1], []
    for number, (items, scores, opinions, places, last_rank) in enumerate(listings):
        ranks = _worst_ranks(scores[users])
        ranks[ranks == length] = last_rank
        columns.append((places[items[users]], ranks, opinions[users], np.full(ranks.shape, number)))
    items, ranks, opinions, owners = map(np.hstack, zip(*columns, strict=True))
    # Sorting each user's entries by item brings together what the parts say of one pair.
    keys = np.sort((items << 32) + np.arange(items.size).reshape(items.shape))
    items, entries = keys >> 32, keys.ravel() & 0xFFFFFFFF
    firsts = np.diff(items, prepend=-1) > 0
    pairs, items = np.cumsum(firsts) - 1, items[firsts]
    points = unlisted.take(items, axis=1, mode="clip")
    points[owners.take(entries), pairs] = points_of(ranks.take(entries), width)
    heard = np.bincount(pairs, opinions.take(entries)) * (items < width) > 0
    rows = np.repeat(np.arange(users.start, users.stop), firsts.sum(axis=1))
    return rows[heard], items[heard], points.compress(heard, axis=1)


def _worst_ranks(scores: np.ndarray) -> np.ndarray:
    """The rank of each entry of lists that are best first. Ties share their worst rank."""
    keys, ranks = rounded(scores), np.tile(np.arange(1.0, scores.shape[1] + 1), (len(scores), 1))
    ranks[:, :-1][keys[:, :-1] == keys[:, 1:]] = np.inf
    return np.minimum.accumulate(ranks[:, ::-1], axis=1)[:, ::-1]


def as_table(history: History, rows: np.ndarray, items: np.ndarray, scores: np.ndarray) -> csr_array:
    starts = np.searchsorted(rows, np.arange(len(history) + 1))
    return csr_array((scores, items, starts), shape=(len(history), len(history.matrix.items)))


def least_squares(
    inputs: Any, shares: Any, used: np.ndarray, targets: np.ndarray, start: np.ndarray, spread: float
) -> np.ndarray:
    """The weights that best predict the targets. `spread` makes caution the same on any scale."""
    design, units = _design(inputs, shares, used), np.repeat([spread] * (len(start) - 1) + [1], len(shares))
    penalty = STAR_CAUTION * _penalty(start) * np.outer(units, units)
    step = np.linalg.solve(design.T @ design + penalty, design.T @ (targets[used] - design @ start.ravel()))
    return start + step.reshape(start.shape)


def most_likely(
    rows: np.ndarray, points: np.ndarray, shares: Any, hits: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The weights that make the hits likeliest, if an item's chance on a user's list goes as exp(score)."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    used = np.flatnonzero(np.bincount(rows, hits)[rows])
    used = used[np.argsort(rows[used] * 2**40 - rounded(points.max(axis=0)[used]).astype(int), kind="stable")]
    used = used[np.arange(len(used)) - np.searchsorted(rows[used], rows[used]) < CONTENDERS * len(points)]
    used = used[np.bincount(rows[used], hits[used])[rows[used]] > 0]
    if not len(used):
        return start
    design, penalty = _design(list(points), shares, used), RANK_CAUTION * _penalty(start)
    _, firsts, lengths = np.unique(rows[used], return_index=True, return_counts=True)
    of_hits, hits_of_user = hits[used] @ design, np.add.reduceat(hits[used], firsts)

    def loss_and_slope(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, step = design @ weights, weights - start.ravel()
        highest = np.maximum.reduceat(scores, firsts)
        odds = np.exp(scores - highest.repeat(lengths))
        totals = np.add.reduceat(odds, firsts)
        loss = step @ penalty @ step / 2 + hits_of_user @ (highest + np.log(totals)) - of_hits @ weights
        return loss, penalty @ step + (odds * (hits_of_user / totals).repeat(lengths)) @ design - of_hits

    # No weight reaches zero, so a part that alone knows an item can still put it in order.
    bounds, options = [(0.001, None)] * start.size, {"ftol": 1e-14, "maxcor": 30}
    with threadpool_limits(1, "blas"):  # numpy's idle threads and scipy's would starve each other
        best = minimize(loss_and_slope, start.ravel(), jac=True, bounds=bounds, options=options)
    return best.x.round(3).reshape(start.shape)  # rounded, so that the solver's last digits decide nothing


def _design(inputs: list[Any], shares: list[np.ndarray], used: np.ndarray) -> np.ndarray:
    """What each weight is multiplied by: a column for each."""
    inputs, shares = [*(values[used] for values in inputs), 1], [share[used] for share in shares]
    return np.array([values * share for values in inputs for share in shares]).T


def _penalty(weights: np.ndarray) -> np.ndarray:
    """A part's four weights are held to each other ten times as hard as their mean is held to its start."""
    parts, cases = weights.shape
    return np.kron(np.eye(parts), np.eye(cases) - 0.9 / cases)
