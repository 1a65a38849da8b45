"""From scores to a top-n list, for every model: drop what was seen or barred, break ties, take n."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse

from .checks import check_count
from .compiled import compiled, kernel
from .history import History
from .ids import Ids
from .matrix import Matrix
from .progress import with_progress
from .sparse import Rows, row_of
from .workers import in_pieces

PRECISION = 1e9  # scores and similarities are compared to 9 decimals
SLACK = 2 / PRECISION  # a score this far below another may still tie with it
EMPTY = -1
BLOCK_CELLS = 4_000_000  # scores held at once


class TopN(NamedTuple):
    """Each user's n best items so far, and the rules. A row is a heap, with its weakest entry first."""

    items: np.ndarray
    scores: np.ndarray
    opinions: np.ndarray  # whether the score came from the model
    user_fallback: np.ndarray  # with no opinion from the model, the score is this plus the item's fallback
    seen: Rows  # what each user may not be shown again
    allowed: np.ndarray  # for each item, whether it may be recommended
    precedence: np.ndarray  # of two tied items, the one with the higher precedence wins
    item_fallback: np.ndarray
    fallback_order: np.ndarray  # the allowed items, best first by their fallback
    repeats: bool

    def take(self, users: Any) -> "TopN":
        items, scores, opinions, fallback = (part[users] for part in self[:4])
        return TopN(items, scores, opinions, fallback, self.seen.take(users), *self[5:])

    def put(self, users: Any, lists: tuple[Any, ...]) -> None:
        self.items[users], self.scores[users], self.opinions[users] = lists[:3]

    def sort(self, users: slice) -> None:
        """Turn these users' heaps into finished lists, best first."""
        items, scores, opinions = (part[users] for part in self[:3])
        order = np.lexsort((-self.precedence[items], -rounded(scores)))
        order += np.arange(0, items.size, items.shape[1])[:, None]
        self.put(users, (items.take(order), scores.take(order), opinions.take(order)))


def empty_lists(history: History, n: int, allowed: np.ndarray, repeats: bool, level: Any, order: Any) -> TopN:
    """Lists with nothing on them yet. `level` answers where a model has no opinion, best first in `order`."""
    shape = len(history), max(1, min(int(n), int(allowed.sum())))
    lists = np.full(shape, EMPTY), np.full(shape, -np.inf), np.zeros(shape, bool)
    seen = Rows.blank(len(history), len(allowed)) if repeats else history.rated
    rules = allowed, history.matrix.precedence, level.item_effects, order[allowed[order]]
    return TopN(*lists, level.user_parts(history.rated), seen, *rules, bool(repeats))


def offer_scores(top: TopN, history: History, score_history: Callable[[History], Any]) -> None:
    """Score a few users at a time, so that the whole users x items table is never held."""

    def offer_block(block: slice) -> float:
        some, part = history.take(block), top.take(block)
        scores = aligned(score_history(some), some)
        if scipy.sparse.issparse(scores):
            offer_rows(part, Rows.of(scores))
        elif scores.ndim == 1 and not np.isnan(scores).any():
            offer_same(part._replace(user_fallback=np.zeros(len(some))), history.matrix, scores)
        else:
            items, table = np.arange(len(top.allowed)), dense(scores, some)
            in_pieces(lambda users: offer_table(part.take(users), items, table[users], False), *table.shape)
        return scores.size / len(some) + 4 * top.items.shape[1]

    first = min(len(history), max(1, BLOCK_CELLS // len(top.allowed)))
    size = int(BLOCK_CELLS / offer_block(slice(0, first))) + 1  # sparse scores allow larger blocks
    for start in with_progress(range(first, len(history), size), "Recommending"):
        offer_block(slice(start, min(start + size, len(history))))


def offer_same(top: TopN, matrix: Matrix, scores: np.ndarray, *exceptions: Any) -> None:
    """Offer everyone the same scores, of which only the head need be looked at.

    The `exceptions`, if any, are `offer_scores`'s history and function, for the scores that differ.
    """
    if scores is not top.item_fallback:
        order = best_first(matrix, scores)
        top = top._replace(item_fallback=scores, fallback_order=order[top.allowed[order]])
    if exceptions:
        offer_scores(top, *exceptions)
    else:
        offer_rows(top, Rows.blank(len(top.items), len(scores)))
    top.opinions[:] = True


def offer_rows(top: TopN, rows: Rows) -> None:
    """Offer a sparse users x items table of scores, in which a gap means no opinion."""

    def offer_piece(users: slice) -> None:
        _offer_rows(top.take(users), rows.take(users), np.zeros(rows.width), np.zeros(rows.width, np.uint32))

    in_pieces(offer_piece, len(top.items), top.items.shape[1] + len(rows.values) // len(top.items))


def offer_table(top: TopN, items: np.ndarray, scores: np.ndarray, by_item: bool) -> None:
    """Offer a table of users x items, or `by_item` the other way round. NaN means no opinion."""
    has_score, strong = np.zeros((2, len(top.allowed)), np.uint32)
    _offer_table(top, items, scores, by_item, (np.zeros(len(strong)), has_score, strong))


def aligned(scores: Any, history: History) -> Any:
    """What `score_history` returned, with a column for each item number and any rows in the users' order."""
    labels = history.matrix.items.labels
    if isinstance(scores, pd.Series | pd.DataFrame):
        if scores.size and not scores.axes[-1].isin(labels).any():
            raise ValueError(f"score_history must label its scores with item ids, such as {labels[0]!r}.")
        scores = scores.reindex(labels) if scores.ndim == 1 else scores.reindex(history.users, columns=labels)
    if not scipy.sparse.issparse(scores):
        scores = np.require(scores, float, ["C", "W"])
    if scores.shape not in [(len(labels),), (len(history), len(labels))]:
        raise ValueError(
            f"score_history gave {scores.shape} for {len(history)} users and {len(labels)} items."
        )
    return scores


def dense(scores: Any, history: History) -> np.ndarray:
    """The same as a full users x items table, with NaN for no opinion."""
    scores = aligned(scores, history)
    if scipy.sparse.issparse(scores):
        table, entries = np.full(scores.shape, np.nan), scores.tocoo()
        table[entries.row, entries.col] = entries.data
        return table
    return np.tile(scores, (len(history), 1)) if scores.ndim == 1 else scores


def nearest_table(ids: Ids, own: int, similarities: np.ndarray, n: int) -> pd.DataFrame:
    """`neighbor, similarity`: the n highest that are above zero, but for one's own."""
    check_count("n", n)
    order = np.argsort(-rounded(similarities), kind="stable")
    order = order[(order != own) & (rounded(similarities[order]) > 0)][:n]
    return pd.DataFrame({"neighbor": ids.name(order), "similarity": similarities[order]})


def best_first(matrix: Matrix, scores: np.ndarray) -> np.ndarray:
    return matrix.by_popularity[np.argsort(-rounded(scores[matrix.by_popularity]), kind="stable")]


@compiled
def rounded(score: Any) -> Any:
    return np.rint(score * PRECISION)


@compiled
def _beats(score: float, precedence: int, other_score: float, other_precedence: int) -> bool:
    if (score > other_score + SLACK) | (other_score > score + SLACK):
        return score > other_score
    ours, theirs = rounded(score), rounded(other_score)
    return (ours > theirs) | ((ours == theirs) & (precedence > other_precedence))


@compiled
def offer(top: TopN, user: int, offered: Any, score_of: Any, has_score: Any, fallbacks: int) -> None:
    """Offer a user some items, and then as many of the first `fallbacks` in that order as can find a place.

    An item's score is in `score_of`, and is the model's own if it `has_score`. Both arrays are wiped after.
    It is one function, since numba would spend most of the time on counting references for a call an item.
    """
    items, scores, opinions = top.items[user], top.scores[user], top.opinions[user]
    precedence, n = top.precedence, len(items)
    seen, p = row_of(top.seen, np.uint32(user))[0], -1
    while True:
        p, bar = p + 1, scores[0] - SLACK
        while p < len(offered) and not score_of[offered[np.uint64(p)]] >= bar:
            p += 1
        if p < len(offered):
            item, score = np.int64(offered[p]), score_of[offered[p]]
        elif p < len(offered) + fallbacks:
            item = top.fallback_order[p - len(offered)]
            score = top.user_fallback[user] + top.item_fallback[item]
        else:
            break
        if not _beats(score, precedence[item], scores[0], precedence[items[0]]):
            if p >= len(offered):
                break
            continue
        low, high, wanted = 0, len(seen), top.allowed[item] and (p < len(offered) or not has_score[item])
        while wanted and low < high:  # a binary search of what the user has rated
            middle = (low + high) // 2
            wanted = seen[middle] != item
            low, high = (middle + 1, high) if seen[middle] < item else (low, middle)
        place = 0
        while wanted and 2 * place + 1 < n:  # sink the new entry from the weakest's place to its own
            child, other = 2 * place + 1, 2 * place + 1 + (2 * place + 2 < n)
            child += _beats(scores[child], precedence[items[child]], scores[other], precedence[items[other]])
            if not _beats(score, precedence[item], scores[child], precedence[items[child]]):
                break
            items[place], scores[place], opinions[place] = items[child], scores[child], opinions[child]
            place = child
        if wanted:
            items[place], scores[place], opinions[place] = item, score, has_score[item] > 0
    for p in range(len(offered)):
        score_of[offered[p]], has_score[offered[p]] = 0, 0


@kernel
def _offer_rows(top: TopN, rows: Rows, score_of: np.ndarray, has_score: np.ndarray) -> None:
    for user in range(len(top.items)):
        items, scores = row_of(rows, np.uint32(user))
        for p in range(len(items)):
            score_of[items[p]], has_score[items[p]] = scores[p], scores[p] == scores[p]
        offer(top, user, items, score_of, has_score, len(top.fallback_order))


@kernel
def _offer_table(top: TopN, items: np.ndarray, scores: np.ndarray, by_item: bool, room: Any) -> None:
    score_of, has_score, strong = room
    for start in range(0, len(items), 256):  # a few items at a time, so that the bar soon rises
        for user in range(len(top.items)):
            count, bar, fallback = 0, top.scores[user, 0] - SLACK, top.user_fallback[user]
            for p in range(start, min(start + 256, len(items))):
                own, item = scores[p, user] if by_item else scores[user, p], np.uint32(items[p])
                other = fallback + top.item_fallback[item]
                if (own >= bar) | ((own != own) & (other >= bar)):
                    strong[count], has_score[item] = item, own == own
                    score_of[item] = own if own == own else other
                    count += 1
            if count:
                offer(top, user, strong[:count], score_of, has_score, count * 0)
