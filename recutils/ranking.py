"""From scores to a top-n list, for every model: drop what was seen or barred, break ties, take n."""

from typing import Any, NamedTuple

import numpy as np

from .compiled import helper, kernel
from .sparse import Rows

PRECISION = 1e9  # scores and similarities are compared to 9 decimals
EMPTY = -1


class Rules(NamedTuple):
    n: int
    allowed: np.ndarray  # for each item, whether it may be recommended
    precedence: np.ndarray  # of two tied items, the one with the higher precedence wins
    item_fallback: np.ndarray  # with no opinion from the model, the score is this plus the user's fallback
    fallback_order: np.ndarray  # the allowed items, best first by that score


class Picks(NamedTuple):
    """Each user's n best items so far. A row is a heap with its weakest entry first."""

    items: np.ndarray
    scores: np.ndarray
    opinions: np.ndarray  # whether the score came from the model

    @classmethod
    def empty(cls, users: int, n: int) -> "Picks":
        return cls(np.full((users, n), EMPTY), np.full((users, n), -np.inf), np.zeros((users, n), bool))

    def put(self, users: slice | np.ndarray, picks: "Picks") -> None:
        for whole, part in zip(self, picks, strict=True):
            whole[users] = part


@helper
def rounded(score: Any) -> Any:
    return np.rint(score * PRECISION)


@helper
def bar_to_clear(picks: Picks, user: int) -> float:
    """Nothing that scores below this is worth offering."""
    return picks.scores[user, 0] - 2 / PRECISION


@helper
def offer(picks: Picks, user: int, item: Any, score: float, opinion: bool, seen: Rows, rules: Rules) -> bool:
    """Put an allowed, unseen item on a user's list in place of the weakest. False if it is too weak."""
    items, scores, opinions = picks.items[user], picks.scores[user], picks.opinions[user]
    if not _beats(score, item, scores[0], items[0], rules.precedence):
        return False
    if not rules.allowed[item]:
        return True
    low, high = seen.starts[user], seen.starts[user + 1]
    while low < high:  # a binary search of what the user has rated
        middle = (low + high) // 2
        if seen.indices[middle] == item:
            return True
        low, high = (middle + 1, high) if seen.indices[middle] < item else (low, middle)
    place = 0
    while 2 * place + 1 < rules.n:  # sink the new entry to its place in the heap
        child, other = 2 * place + 1, min(2 * place + 2, rules.n - 1)
        if _beats(scores[child], items[child], scores[other], items[other], rules.precedence):
            child = other
        if not _beats(score, item, scores[child], items[child], rules.precedence):
            break
        items[place], scores[place], opinions[place] = items[child], scores[child], opinions[child]
        place = child
    items[place], scores[place], opinions[place] = item, score, opinion
    return True


@helper
def _beats(score: float, item: int, other_score: float, other: int, precedence: np.ndarray) -> bool:
    ours, theirs = rounded(score), rounded(other_score)
    return ours > theirs or (ours == theirs and precedence[item] > precedence[other])


@kernel
def offer_table(
    picks: Picks, items: np.ndarray, scores: np.ndarray, user_fallback: np.ndarray, seen: Rows, rules: Rules
) -> None:
    """Offer a whole users x items table of scores, in which NaN means that the model has no opinion."""
    for user in range(len(user_fallback)):
        bar = bar_to_clear(picks, user)
        for p in range(len(items)):
            opinion = scores[user, p] == scores[user, p]
            fallback = user_fallback[user] + rules.item_fallback[items[p]]
            score = scores[user, p] if opinion else fallback
            if score >= bar:
                offer(picks, user, items[p], score, opinion, seen, rules)
                bar = bar_to_clear(picks, user)


def best_first(picks: Picks, rules: Rules) -> Picks:
    order = np.lexsort((-rules.precedence[picks.items], -rounded(picks.scores)))
    return Picks(*(np.take_along_axis(part, order, axis=1) for part in picks))
