"""From neighbours to scores. Each neighbour with a rating to give casts a vote, weighted by its similarity.

The sums are the same throughout. There are three ways to walk them, for three shapes of question: some pairs
(`score_pairs`), whole rows (`score_rows`), and the best few of each row (the two `pick` functions).
"""

from typing import NamedTuple

import numpy as np

from .compiled import helper, kernel
from .ranking import Picks, Rules, bar_to_clear, offer
from .similarity import (
    ALL,
    PLACES,
    Scratch,
    Space,
    compare_row,
    is_neighbor,
    keep_smallest,
    neighbors_of,
    sort_key,
    wipe,
)
from .sparse import Rows, row_of


class Vote(NamedTuple):
    """The score is Σ s·vote or, if `averaged`, row start + column start + Σ s·vote / (Σ|s| + damping)."""

    k: int
    averaged: bool
    damping: float
    row_starts: np.ndarray
    column_starts: np.ndarray


class Request(NamedTuple):
    """What it takes to turn some users' votes into their lists."""

    vote: Vote
    user_fallback: np.ndarray
    seen: Rows
    rules: Rules


class Tally(NamedTuple):
    """Working memory with a slot for each column: Σ s·vote, Σ|s| and the number of votes."""

    totals: np.ndarray
    weights: np.ndarray
    counts: np.ndarray
    reached: np.ndarray
    counted: np.ndarray  # 1 for the first k votes to arrive, and 0 for the rest

    @classmethod
    def of(cls, n: int, voters: Rows, k: int, listing: bool) -> "Tally":
        counted = (np.arange(voters.lengths.max()) < k).astype(float)
        counts, reached = np.zeros(n, np.uint32), np.empty(n + 1 if listing else 0, np.uint32)
        return cls(np.zeros(n), np.zeros(n), counts, reached, counted)


@helper
def _score(vote: Vote, row: int, column: int, total: float, weight: float) -> float:
    if not vote.averaged:
        return total
    return vote.row_starts[row] + vote.column_starts[column] + total / (weight + vote.damping)


@kernel
def _score_pairs(
    space: Space,
    rows: np.ndarray,
    columns: np.ndarray,
    votes: Rows,
    vote: Vote,
    scratch: Scratch,
    scores: np.ndarray,
) -> None:
    """Score (row, column) pairs that come grouped by row. `votes` lists the voters of each column."""
    similarities, keys, count = scratch.similarities, scratch.keys, 0
    for pair in range(len(rows)):
        if pair == 0 or rows[pair] != rows[pair - 1]:
            wipe(similarities, scratch.reached, count)
            count = compare_row(space, rows[pair], scratch)
        voters, values = row_of(votes, columns[pair])
        n, total, weight = 0, 0.0, 0.0
        for p in range(len(voters)):  # first find who has a rating to give, and only then cut to k
            similarity = similarities[voters[p]]
            keys[np.uint64(n)] = sort_key(similarity, p)
            n += is_neighbor(similarity, space.floor)
        for q in range(keep_smallest(keys, n, vote.k)):
            place = np.uint32(keys[q] % PLACES)
            total += similarities[voters[place]] * values[place]
            weight += abs(similarities[voters[place]])
        scores[pair] = _score(vote, rows[pair], columns[pair], total, weight) if n else np.nan


@helper
def _count_votes(
    left: Rows, row: int, right: Rows, similarity_is_left: bool, vote: Vote, tally: Tally
) -> int:
    """One row of left times right, where one holds similarities and the other votes.

    Each column takes the first k votes to arrive, so a row of over k entries must come nearest first.
    Returns how many columns it has listed in `tally.reached`, if that has room for them.
    """
    totals, weights, counts, reached, counted = tally
    (middles, xs), n = row_of(left, row), 0
    for p in range(len(middles)):
        x, (columns, ys) = xs[p], row_of(right, middles[p])
        for q in range(len(columns)):
            column, y, earlier = columns[q], ys[q], counts[columns[q]]
            counts[column] = earlier + 1
            totals[column] += counted[earlier] * x * y  # looked up, as an `if` here would double the time
            if vote.averaged:
                weights[column] += counted[earlier] * abs(x if similarity_is_left else y)
            if len(reached):
                reached[np.uint64(n)] = column
                n += earlier == 0
    return n


@kernel
def _score_rows(lists: Rows, votes: Rows, vote: Vote, tally: Tally, scores: np.ndarray) -> None:
    """Score every column for each neighbour list. `votes` lists the columns that each neighbour votes on."""
    totals, weights, counts = tally.totals, tally.weights, tally.counts
    for row in range(len(scores)):
        _count_votes(lists, row, votes, True, vote, tally)
        for column in range(len(totals)):
            score = _score(vote, row, column, totals[column], weights[column]) if counts[column] else np.nan
            scores[row, column], totals[column], weights[column], counts[column] = score, 0, 0, 0


@kernel
def _pick_from_rows(
    left: Rows,
    right: Rows,
    similarity_is_left: bool,
    vote: Vote,
    tally: Tally,
    picks: Picks,
    user_fallback: np.ndarray,
    seen: Rows,
    rules: Rules,
) -> None:
    """Make the lists of the users who are the rows of `left`, looking only at items that get a vote."""
    totals, weights, counts, reached = tally.totals, tally.weights, tally.counts, tally.reached
    for user in range(len(user_fallback)):
        count = _count_votes(left, user, right, similarity_is_left, vote, tally)
        for p in range(len(rules.fallback_order)):  # an item with no votes may still deserve a place
            item = rules.fallback_order[p]
            score = user_fallback[user] + rules.item_fallback[item]
            if not counts[item] and not offer(picks, user, item, score, counts[item] > 0, seen, rules):
                break
        bar = bar_to_clear(picks, user)
        for p in range(count):
            voted = reached[p]
            score = _score(vote, user, voted, totals[voted], weights[voted])
            if score >= bar:
                offer(picks, user, np.int64(voted), score, counts[voted] > 0, seen, rules)
                bar = bar_to_clear(picks, user)
            totals[voted], counts[voted] = 0, 0
            if vote.averaged:
                weights[voted] = 0


# What a worker does with one block of rows.


def score_pairs(
    space: Space, rows: np.ndarray, columns: np.ndarray, votes: Rows, vote: Vote, block: slice
) -> np.ndarray:
    scores = np.empty(len(rows[block]))
    _score_pairs(space, rows[block], columns[block], votes, vote, Scratch.of(space), scores)
    return scores


def score_rows(space: Space, rows: np.ndarray, votes: Rows, vote: Vote, block: slice) -> np.ndarray:
    keep = vote.k if len(vote.column_starts) == 1 else ALL  # a lone column has use for its k nearest only
    lists = neighbors_of(space, rows[block], keep, wanted=votes.lengths > 0, sort_above=vote.k)
    scores = np.empty((lists.height, len(vote.column_starts)))
    vote = vote._replace(row_starts=vote.row_starts[block])
    _score_rows(lists, votes, vote, Tally.of(scores.shape[1], lists, vote.k, listing=False), scores)
    return scores


def pick_by_similar_users(
    space: Space, rows: np.ndarray, votes: Rows, request: Request, block: slice
) -> Picks:
    lists = neighbors_of(space, rows[block], ALL, sort_above=request.vote.k)
    return _pick(lists, votes, True, request, block)


def pick_by_rated_items(votes: Rows, followers: Rows, request: Request, block: slice) -> Picks:
    return _pick(votes.part(block), followers, False, request, block)


def _pick(left: Rows, right: Rows, similarity_is_left: bool, request: Request, block: slice) -> Picks:
    vote, fallback, seen, rules = request
    vote = vote._replace(row_starts=vote.row_starts[block])
    picks, tally = Picks.empty(left.height, rules.n), Tally.of(len(rules.allowed), left, vote.k, listing=True)
    _pick_from_rows(
        left, right, similarity_is_left, vote, tally, picks, fallback[block], seen.part(block), rules
    )
    return picks
