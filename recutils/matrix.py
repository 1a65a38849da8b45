"""A ratings table as a sparse users x items matrix."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from .checks import checked_ratings
from .ids import UNKNOWN, Ids
from .levels import Level, fit_baseline
from .ranking import rounded
from .sparse import Rows
from .workers import side_by_side


class Askers(NamedTuple):
    """The people who want recommendations: their user numbers (UNKNOWN for a newcomer) and their ratings."""

    users: np.ndarray
    rated: Rows

    def take(self, rows: np.ndarray) -> "Askers":
        return Askers(self.users[rows], self.rated.take(rows))


class Matrix:
    """The ratings, stored twice: `by_user` has a row for each user, and `by_item` a row for each item.

    Both are in id order, so nothing computed from them depends on the order of the table's rows.
    `catalog` names further items, which get a column although nobody has rated them.
    """

    def __init__(self, ratings: pd.DataFrame, catalog: pd.Series | None = None) -> None:
        values = checked_ratings(ratings)
        (self.users, users), (self.items, items) = number_pairs(ratings)
        if len(values) > 2_000_000:  # Arrow would sit on the memory of its hash tables
            pa.default_memory_pool().release_unused()
        if catalog is not None:
            rated = self.items.labels.to_series()
            self.items.find(catalog)  # raises if one has text ids and the other integers
            self.items, numbers = Ids.number("item", pd.concat([rated, catalog]))
            items = numbers[items]
        # Each transposition is a counting sort: by item, then by user and item, then by item and user.
        unsorted = Rows(np.arange(len(values) + 1), items, values).transpose(len(self.items))
        del items, values
        unsorted = unsorted._replace(indices=users[unsorted.indices])
        self.by_user = unsorted.transpose(len(self.users))
        del users, unsorted
        self._refuse_repeats()
        self.by_item = self.by_user.transpose(len(self.items))
        stars = self.by_user.values
        self.lowest, self.highest, self.mean = float(stars.min()), float(stars.max()), float(stars.mean())

    @property
    def is_purchases(self) -> bool:
        return self.lowest == self.highest

    @property
    def neutral(self) -> float:
        """The rating that is neither a like nor a dislike."""
        return 0.0 if self.is_purchases else (self.lowest + self.highest) / 2

    @cached_property
    def baseline(self) -> Level:
        return fit_baseline(self.by_user, self.by_item, self.mean)

    @cached_property
    def by_popularity(self) -> np.ndarray:
        """The items in the order that settles ties: more ratings first, then the smaller id."""
        return np.argsort(-self.by_item.lengths, kind="stable")

    def items_by(self, scores: np.ndarray) -> np.ndarray:
        """All items, the highest score first, with ties settled by popularity."""
        return self.by_popularity[np.argsort(-rounded(scores[self.by_popularity]), kind="stable")]

    def level(self, by: str | None) -> Level:
        """The "user" mean, the "item" mean, the "baseline", the "neutral" rating, or zero for None."""
        if by == "baseline":
            return self.baseline
        if by == "item":
            leftovers = self.by_item.sums(self.by_item.values - self.mean)
            return Level(self.mean, leftovers / np.maximum(self.by_item.lengths, 1))
        if by == "user":
            return Level(self.mean, np.zeros(len(self.items)), user_damping=0)
        return Level(self.neutral if by == "neutral" else 0.0, np.zeros(len(self.items)))

    def askers(self, users: np.ndarray) -> Askers:
        return Askers(users, self.by_user.take(users))

    def asker(self, user: Any) -> Askers:
        """One person, given by their id or by a newcomer's ratings."""
        is_new = isinstance(user, Mapping | pd.Series)
        return self.newcomer(user) if is_new else self.askers(self.users.require([user]))

    def newcomer(self, rated: Mapping[Any, float] | pd.Series) -> Askers:
        if not isinstance(rated, Mapping | pd.Series):
            raise TypeError(f"A newcomer is a dict of {{item: rating}}, not a {type(rated).__name__}.")
        ids, stars = list(rated.keys()), [rating for _, rating in rated.items()]
        items = self.items.require(ids)
        if len(set(ids)) < len(ids):
            raise ValueError("The newcomer's ratings name an item more than once.")
        table = pd.DataFrame({"user": UNKNOWN, "item": ids, "rating": stars}, index=ids)
        values, order = checked_ratings(table) if ids else np.zeros(0), np.argsort(items)
        row = Rows(np.array([0, len(ids)]), items[order].astype(np.uint32), values[order])
        return Askers(np.array([UNKNOWN]), row)

    def has_rated(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Whether each pair is in the matrix."""
        pairs = users * len(self.items) + items
        order = np.argsort(pairs)  # searching in order is several times faster
        rated = self.by_user.row_of_each_value() * len(self.items) + self.by_user.indices
        found = np.empty(len(pairs), bool)
        found[order] = rated.take(np.searchsorted(rated, pairs[order]), mode="clip") == pairs[order]
        return found & (users != UNKNOWN) & (items != UNKNOWN)

    def _refuse_repeats(self) -> None:
        starts, items, _ = self.by_user
        repeated = items[1:] == items[:-1]
        repeated[starts[1:-1] - 1] = False  # the last item of one user, and the first of the next
        if repeated.any():
            place = repeated.argmax()
            user, item = np.searchsorted(starts, place, side="right") - 1, items[place]
            raise ValueError(
                f"User {self.users.labels[user]} rated item {self.items.labels[item]} more than once. "
                'Keep one row for each repeated pair: ratings.drop_duplicates(["user", "item"], keep="last").'
            )


def number_pairs(ratings: pd.DataFrame) -> list[tuple[Ids, np.ndarray]]:
    """The distinct users and each row's user number, then the same for items."""
    return side_by_side(lambda kind: Ids.number(kind, ratings[kind]), ["user", "item"], len(ratings))
