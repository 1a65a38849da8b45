"""From neighbours to scores, for many pairs or many lists at once.

`average_votes` runs the steps of `models.knn` on each pair. Lists need the same sums for every item, which
`_count_votes` gathers from the other end. A property test holds both to the same dense formulas.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .compiled import compiled, kernel
from .neighbors import ALL, Space, costs_through, nearest_first, reach
from .progress import with_progress
from .sparse import Rows, row_of
from .top_n import TopN, offer, offer_table
from .workers import run_blocks

MAX_HELD = 20_000_000  # similarities that exact ItemKNN may hold while it recommends


class Vote(NamedTuple):
    """A vote is rating − start. A score is Σ s·vote or, averaged, start + Σ s·vote / (Σ|s| + damping)."""

    k: int
    averaged: bool
    damping: float
    row_starts: np.ndarray  # a start is the sum of the row's and the column's
    column_starts: np.ndarray

    def take(self, rows: Any) -> "Vote":
        return self._replace(row_starts=self.row_starts[rows])


def average_votes(
    space: Space, rows: np.ndarray, columns: np.ndarray, votes: Rows, k: int, damping: float, average: Any
) -> np.ndarray:
    """The average vote for each (row, column), or NaN for none. `votes` lists the voters of each column."""
    order = np.flatnonzero((rows >= 0) & (columns >= 0))
    order, averages = order[np.argsort(rows[order])], np.full(len(rows), np.nan)
    rows, columns = rows[order], columns[order]
    costs = 4 * np.diff(votes.starts)[columns] + space.costs[rows] / np.bincount(rows)[rows] + 100
    work = functools.partial(_average_block, space, rows, columns, votes, k, damping, average)
    for block, part in run_blocks(work, costs, "Predicting"):
        averages[order[block]] = part
    return averages


def _average_block(
    space: Space, rows: Any, columns: Any, votes: Rows, k: int, damping: float, average: Any, block: slice
) -> np.ndarray:
    averages, rules = np.full(len(rows[block]), np.nan), (k, damping, space.floor, space.skip_self)
    run = _pair_kernel(*space.steps, average)
    run((*space.workspace(), np.empty(space.size)), rows[block], columns[block], votes, rules, averages)
    return averages


@functools.cache
def _pair_kernel(similarities: Any, neighborhood: Any, weighted_average: Any) -> Callable[..., None]:
    def average_pairs(
        workspace: Any, rows: Any, columns: Any, votes: Rows, rules: Any, averages: Any
    ) -> None:
        vectors, costs, s, last_row, reached, vote_of = workspace
        (k, damping, floor, skip_self), others = rules, reached[:0]
        for pair in range(len(rows)):
            row = np.uint32(rows[pair])
            if pair == 0 or row != rows[pair - 1]:  # the pairs come grouped by row
                for p in range(len(others)):
                    s[others[p]] = 0
                others = reach(vectors, row, costs[row], last_row, reached)
                similarities(vectors, row, s)
                if skip_self:
                    s[row] = 0
            voters, values = row_of(votes, np.uint32(columns[pair]))
            near = neighborhood(s, voters, k, floor)
            for p in range(len(voters)):
                vote_of[voters[p]] = values[p]
            contributions = weighted_average(near, s, vote_of, damping)
            for p in range(len(near)):
                averages[pair] = contributions[p] + (averages[pair] if p else 0.0)

    return kernel(average_pairs, similarities.__name__)


def scores_by_users(space: Space, rows: np.ndarray, votes: Rows, vote: Vote) -> np.ndarray:
    """UserKNN's users x items scores. `votes` has every user's."""
    work = functools.partial(_table_block, space, rows, None, votes, vote)
    return np.vstack([scores for _, scores in run_blocks(work, _costs(space, rows, votes), "Scoring")])


def lists_by_users(space: Space, rows: np.ndarray, votes: Rows, vote: Vote, top: TopN) -> None:
    work = functools.partial(_lists_block, (space, rows), votes, vote, top)
    for block, lists in run_blocks(work, _costs(space, rows, votes), "Recommending"):
        top.put(block, lists)


def scores_by_items(space: Space, rated: Rows, vote: Vote) -> Any:
    """ItemKNN's users x items scores."""
    if space.stored and not vote.averaged and rated.lengths.max(initial=0) <= vote.k:  # every vote counts
        return _less_starts(rated, vote).csr @ space.followers
    items, scores = np.arange(space.size), np.empty((len(rated.lengths), space.size))
    for block, part in _item_blocks(space, items, _less_starts(rated, vote), vote):
        scores[:, block] = part.T
    return scores


def lists_by_items(space: Space, rated: Rows, vote: Vote, top: TopN) -> None:
    items, votes = np.flatnonzero(top.allowed), _less_starts(rated, vote)
    # Someone with k ratings or fewer needs no choice of neighbours, as every one of them votes.
    few, waiting = np.flatnonzero(rated.lengths <= vote.k), np.ones(len(rated.lengths), bool)
    # What each of them would cost in the table below: a column and, if nobody else needs it, a share of it.
    budget = 4 * len(items) + (len(few) == len(waiting)) * space.costs[items].sum() / (2 * len(waiting))
    for users in with_progress(_groups(space, votes, few, budget) if len(few) else [], "Recommending"):
        sources, their_votes = _voted_on(votes.take(users))
        followers = Rows.of(_followers(space, sources))
        work = functools.partial(_lists_block, their_votes, followers, vote.take(users), top.take(users))
        for block, lists in run_blocks(work, 3 * costs_through(their_votes, followers) + 500, "Recommending"):
            top.put(users[block], lists)
        waiting[users] = False
    rest = np.flatnonzero(waiting)
    rest = rest[np.argsort(rated.lengths[rest])]  # the busiest last, where `_count_votes` can stop short
    part = top.take(rest)
    for block, scores in _item_blocks(space, items, votes.take(rest), vote.take(rest)) if len(rest) else []:
        offer_table(part, items[block], scores, True)
    top.put(rest, part)


def _groups(space: Space, votes: Rows, users: np.ndarray, budget: float) -> list[np.ndarray]:
    """Groups of these users whose items' similarities are worth working out, and few enough to hold."""
    if space.stored:
        return [users]
    sources = np.flatnonzero(np.bincount(votes.take(users).indices))
    if space.costs[sources].sum() > budget * len(users):
        return []
    if space.room(sources, ALL).sum() <= MAX_HELD:
        return [users]
    halves = np.array_split(users, 2) if len(users) > 1 else []
    return [group for half in halves for group in _groups(space, votes, half, budget)]


def _less_starts(rated: Rows, vote: Vote) -> Rows:
    starts = np.repeat(vote.row_starts, rated.lengths) + vote.column_starts[rated.indices]
    return rated.with_values(rated.values - starts)


def _voted_on(votes: Rows) -> tuple[np.ndarray, Rows]:
    """The items that have a vote, and the votes with a column for each of those alone."""
    voted = np.bincount(votes.indices, minlength=votes.width) > 0
    return np.flatnonzero(voted), votes.move_columns(np.cumsum(voted) - 1, int(voted.sum()))


def _followers(space: Space, sources: np.ndarray) -> Any:
    """For each of these items, those that have it as a neighbour, or None if they are too many to hold."""
    if space.stored:
        lists = space.vectors.rows  # a second copy, turned round, spares each call a look at all of them
        return space.followers[sources] if len(lists.values) <= MAX_HELD else lists.csr[:, sources].T
    # Similarity is symmetric, so the items' own lists say it all.
    return space.all_lists(sources, ALL).csr if space.room(sources, ALL).sum() <= MAX_HELD else None


def _item_blocks(space: Space, items: np.ndarray, votes: Rows, vote: Vote) -> Iterator[tuple[slice, Any]]:
    """Blocks of the items x users table of scores, so that each item's neighbours are sorted only once."""
    sources, their_votes = _voted_on(votes)
    followers = _followers(space, sources) if 2 * len(sources) <= len(items) else None
    if followers is None:
        lists, votes = space.vectors.rows if space.stored else None, votes.transpose()
    else:
        lists, votes = Rows.of(followers.T), their_votes.transpose()
    vote = vote._replace(row_starts=vote.column_starts[items], column_starts=vote.row_starts)
    costs = _costs(space, items, votes) if lists is None else _voting_costs(lists.lengths[items], votes)
    work = functools.partial(_table_block, space, items, lists, votes, vote)
    return run_blocks(work, costs + 50 * votes.width, "Recommending")


def _costs(space: Space, rows: np.ndarray, votes: Rows) -> np.ndarray:
    return space.costs[rows] + _voting_costs(space.room(rows, ALL), votes)


def _voting_costs(neighbors: np.ndarray, votes: Rows) -> np.ndarray:
    return neighbors * (30 + 2 * len(votes.values) // len(votes.starts))


def _table_block(
    space: Space, rows: np.ndarray, lists: Any, votes: Rows, vote: Vote, block: slice
) -> np.ndarray:
    if lists is None:
        keep = vote.k if votes.width == 1 else ALL  # a lone column has use for its k nearest only
        lists = space.lists(rows[block], keep, among=np.flatnonzero(votes.lengths))
    else:
        lists = lists.take(rows[block])
    scores, tally = np.empty((len(rows[block]), votes.width)), _tally(lists, votes, vote, True)
    _score_rows(nearest_first(lists, vote.k), votes, vote.take(block), tally, scores)
    return scores


def _lists_block(left: Any, right: Rows, vote: Vote, top: TopN, block: slice) -> tuple[Any, ...]:
    """The lists of a block of users. `left` is their votes, or the space and rows to find neighbours in."""
    by_users, top = not isinstance(left, Rows), top.take(np.arange(block.start, block.stop))
    left = nearest_first(left[0].lists(left[1][block], ALL), vote.k) if by_users else left.take(block)
    reached = np.empty(right.width + 1, np.uint32)
    _offer_votes(left, right, vote.take(block), _tally(left, right, vote, by_users), reached, top)
    return top[:3]


def _tally(left: Rows, right: Rows, vote: Vote, limited: bool) -> tuple[Any, ...]:
    """Working memory: each column's Σ s·vote, number of votes and Σ|s|; and a 1 for each vote that counts.

    What is not needed is None, for which numba compiles a loop without it.
    """
    weights = np.zeros(right.width) if vote.averaged else None
    counted = (np.arange(left.lengths.max() + 1) < vote.k).astype(float) if limited else None
    return np.zeros(right.width), np.zeros(right.width, np.uint32), weights, counted


@compiled
def _count_votes(
    left: Rows, row: int, right: Rows, reached: Any, totals: Any, counts: Any, weights: Any, counted: Any
) -> int:
    """One row of left times right, where one holds similarities and the other votes.

    With `counted`, the row is similarities, nearest first, and each column takes the first k votes to arrive.
    Returns how many columns it has listed in `reached`. With None, it stops short of full columns.
    """
    (middles, xs), n, full = row_of(left, np.uint32(row)), 0, len(counts)
    for p in range(len(middles)):
        x, start, stop = xs[p], right.starts[middles[p]], right.starts[np.int64(middles[p]) + 1]
        if reached is None and counted is not None:
            while full and not counted[counts[np.uint64(full - 1)]]:  # from `full` on, all have k votes
                full -= 1
        for q in range(np.uint64(start), np.uint64(stop)):
            column, y, share = right.indices[q], right.values[q], x
            earlier = counts[column]
            if reached is None and column >= full:
                break
            if counted is not None:
                share *= counted[earlier]  # looked up, as an `if` would double the time
            counts[column], totals[column] = earlier + 1, totals[column] + share * y
            if weights is not None:
                weights[column] += abs(y if counted is None else share)
            if reached is not None:
                reached[np.uint64(n)] = column
                n += earlier == 0
    return n


@compiled
def _score(vote: Vote, row: int, column: Any, totals: Any, weights: Any) -> float:
    """A column's score. It wipes the column's weight."""
    if weights is None:
        return totals[column]
    weight, weights[column] = max(weights[column] + vote.damping, 1e-300), 0
    return vote.row_starts[row] + vote.column_starts[column] + totals[column] / weight


@kernel
def _score_rows(lists: Rows, votes: Rows, vote: Vote, tally: Any, scores: np.ndarray) -> None:
    totals, counts, weights, counted = tally
    for row in range(len(scores)):
        _count_votes(lists, row, votes, None, totals, counts, weights, counted)
        for column in range(len(totals)):
            score = _score(vote, row, column, totals, weights)
            scores[row, column] = score if counts[column] else np.nan
            totals[column], counts[column] = 0, 0


@kernel
def _offer_votes(left: Rows, right: Rows, vote: Vote, tally: Any, reached: np.ndarray, top: TopN) -> None:
    """Make the lists of the users who are the rows of `left`, looking only at items that get a vote."""
    totals, counts, weights, counted = tally
    for user in range(len(top.items)):
        items = reached[: _count_votes(left, user, right, reached, totals, counts, weights, counted)]
        for p in range(len(items) * vote.averaged):
            totals[items[p]] = _score(vote, user, items[p], totals, weights)
        offer(top, user, items, totals, counts, len(top.fallback_order))
