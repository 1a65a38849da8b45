"""`ItemKNN`'s scores, by whichever of two routes is quicker for each user.

User by user, each rated item passes its vote to the items that have it as a neighbour. That visits only the
items that get a vote, but cannot choose the k nearest, so it serves those who rated k items or fewer.
Item by item, each target's neighbours are sorted once, and then vote for all users at a time.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .lazy import LazyScores, Table
from .product import Average, Product
from .progress import with_progress
from .ranking import ALL
from .similarity_table import SimilarityTable
from .sparse import LazyRows, Rows
from .top_n import Lists, offer_table
from .workers import run_blocks

MAX_HELD = 20_000_000  # similarities that may be held at once


@dataclass(eq=False)
class ItemVotes(LazyScores):
    """`votes @ similarities.T`, in which a cell takes the terms of the k highest similarities alone."""

    votes: Rows
    similarities: SimilarityTable
    k: int
    average: Average | None

    def table(self) -> Table:
        if self.similarities.is_stored and self.average is None and self._all_vote().all():
            return self._by_user().table()
        table = np.empty((self.votes.height, self.similarities.size))
        for items, scores in self._by_item(np.arange(self.similarities.size)):
            table[:, items] = scores
        return table

    def cells(self, wanted: Rows) -> np.ndarray:
        if self.similarities.is_stored and self._all_vote().all():
            return self._by_user().cells(wanted)
        places = wanted.with_values(np.arange(len(wanted.values), dtype=float)).transpose()  # a row an item
        values = np.empty(len(wanted.values))
        for items, scores in self._by_item(np.flatnonzero(places.sizes)):
            some = places.take(items)
            values[some.values.astype(int)] = scores[some.indices, some.row_of_each_value]
        return values

    def offer_to(self, lists: Lists) -> None:
        waiting = np.ones(self.votes.height, bool)
        for users in with_progress(self._groups_by_user(lists.allowed), "Recommending"):
            lists.fill(users, self._take(users)._by_user().offer_to)
            waiting[users] = False
        if waiting.any():
            users = np.flatnonzero(waiting)
            users = users[np.argsort(self.votes.sizes[users])]  # the kernel wants the busiest last
            lists.fill(users, self._take(users)._offer_by_item)

    def _offer_by_item(self, lists: Lists) -> None:
        for items, scores in self._by_item(np.flatnonzero(lists.allowed)):
            offer_table(lists, items, scores)

    def _all_vote(self) -> np.ndarray:
        """Which users have so few ratings that all of them are in every neighbourhood."""
        return self.votes.sizes <= self.k

    def _take(self, users: np.ndarray) -> "ItemVotes":
        average = self.average.take(users) if self.average else None
        return ItemVotes(self.votes.take(users), self.similarities, self.k, average)

    def _groups_by_user(self, allowed: np.ndarray) -> list[np.ndarray]:
        """The groups of users for whom the route by user is the quicker."""
        users = np.flatnonzero(self._all_vote())
        if not len(users):
            return []
        if self.similarities.is_stored:
            return [users]
        cost_by_item = 4.0 * allowed.sum()  # for each user
        if len(users) == self.votes.height:  # nobody else needs the targets' neighbours
            cost_by_item += self.similarities.costs[allowed].sum() / (2 * len(users))
        return self._small_enough(users, cost_by_item)

    def _small_enough(self, users: np.ndarray, cost_by_item: float) -> list[np.ndarray]:
        """Groups of these users whose items' similarities are worth working out, and few enough to hold."""
        voters = _voters(self.votes.take(users))
        if self.similarities.costs[voters].sum() > cost_by_item * len(users):
            return []
        if self._can_hold(voters):
            return [users]
        halves = np.array_split(users, 2) if len(users) > 1 else []
        return [group for half in halves for group in self._small_enough(half, cost_by_item)]

    def _can_hold(self, voters: np.ndarray) -> bool:
        return self.similarities.is_stored or self.similarities.room(voters).sum() <= MAX_HELD

    def _by_user(self) -> Product:
        voters = _voters(self.votes)
        return Product(self._votes_of(voters), self._followers(voters), average=self.average)

    def _by_item(self, targets: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks of the targets, each with its users x targets table of scores."""
        voters = _voters(self.votes)
        neighbors: Rows | LazyRows
        if 2 * len(voters) <= len(targets) and self._can_hold(
            voters
        ):  # fewer rows to work out that way round
            neighbors = self._followers(voters).transpose().take(targets)
            votes = self._votes_of(voters).transpose()
        else:
            votes = self.votes.transpose()
            keep = self.k if self.votes.height == 1 else ALL  # one user has use for the k nearest only
            among = None if self.similarities.is_stored and keep == ALL else votes.sizes > 0
            neighbors = self.similarities.lazily(targets, keep, among)
        average = self.average.transpose().take(targets) if self.average else None
        product = Product(neighbors, votes, self.k, average)
        steps = product.costs() + 50 * self.votes.height  # which also keeps a block's table small
        for block, scores in run_blocks(product.full_rows, steps, "Recommending"):
            yield targets[block], scores.T

    def _votes_of(self, voters: np.ndarray) -> Rows:
        """The votes, with a column for each of the voting items alone."""
        places = np.empty(self.votes.width, int)
        places[voters] = np.arange(len(voters))
        return self.votes.move_columns(places, len(voters))

    def _followers(self, voters: np.ndarray) -> Rows:
        """For each of these items, those that have it as a neighbour."""
        table = self.similarities
        if not table.is_stored:
            return table.all_neighbors(voters)  # a cosine is the same both ways
        if len(table.rows.values) <= MAX_HELD:
            return table.followers.take(voters)  # a second copy, which spares each call a look at all rows
        return Rows.of(table.rows.csr[:, voters].T)


def _voters(votes: Rows) -> np.ndarray:
    """The items that somebody has rated."""
    return np.flatnonzero(np.bincount(votes.indices))
