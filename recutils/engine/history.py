"""The people who are asking for lists, with what each of them has rated or bought."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .checks import check_columns
from .ids import UNKNOWN, as_list
from .matrix import Matrix
from .sparse import Rows


class History:
    """What some users have done so far. A model reads whichever form suits it.

    Attributes:
        users: Their ids, in the order in which scores are wanted.
        table: Their rows, with the columns of a training table, of items that the model knows.
        rated: The same as a sparse users x items matrix, with a column for each of `model.trained_on.items`.
    """

    def __init__(self, matrix: Matrix, users: Any, fresh: Matrix | None = None, rows: Any = None) -> None:
        """Users of the training `matrix`, or newcomers whose rows are in a `fresh` one."""
        if not (isinstance(users, pd.Index) and users.name == "user"):  # a new Index is slow to make
            users = pd.Index(users, name="user")
        self.matrix, self.users, self.fresh = matrix, users, fresh
        self.source = fresh or matrix
        self.rows = self.source.users.find(users) if rows is None else rows
        self.known = self.rows if fresh is None else np.full(len(self.rows), UNKNOWN)  # training numbers

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def of_newcomers(cls, matrix: Matrix, given: Any, unknown: str = "raise") -> "History":
        """From one person's `{item: rating}` or list of items, or from a table of many people's rows."""
        if isinstance(given, pd.Series) and given.name == "item":
            given = list(given)
        if isinstance(given, Mapping | pd.Series):
            items, stars = list(given.keys()), [rating for _, rating in given.items()]
            given = pd.DataFrame({"user": UNKNOWN, "item": items, "rating": stars}, items)
        elif not isinstance(given, pd.DataFrame):
            given = pd.DataFrame({"user": UNKNOWN, "item": list(as_list(given))})
        check_columns(given, "user", "item")
        matrix.items.require(given["item"], unknown)
        if given.empty:
            return cls(matrix, [UNKNOWN], rows=np.array([UNKNOWN]))
        fresh = Matrix(given)
        return cls(matrix, given["user"].drop_duplicates(), fresh)

    @classmethod
    def of_one(cls, matrix: Matrix, user: Any) -> "History":
        """One person, given by their id or by a newcomer's ratings or items."""
        if not pd.api.types.is_list_like(user):
            return cls.of_known(matrix, matrix.users.require([user]))
        if len(history := cls.of_newcomers(matrix, user)) > 1:
            raise ValueError(f"This table has the rows of {len(history):,} users. Pass one user's.")
        return history

    @classmethod
    def of_known(cls, matrix: Matrix, numbers: np.ndarray) -> "History":
        return cls(matrix, matrix.users.name(numbers), rows=numbers)

    @cached_property
    def rated(self) -> Rows:
        rated, has_stars = self.of(self.source.by_user), "rating" in self.source.table
        # An item that is only named counts as a top rating.
        return rated if has_stars else rated.with_values(rated.values * self.matrix.highest)

    @property
    def table(self) -> pd.DataFrame:
        table = self.source.table.iloc[self.source.rows_of_user.take(self.rows).indices]
        if "rating" in self.matrix.table and "rating" not in table:
            table = table.assign(rating=self.matrix.highest)
        return table[self.matrix.items.find(table["item"]) != UNKNOWN] if self.fresh else table

    def of(self, by_user: Rows) -> Rows:
        """These users' rows of any matrix that has the shape of `source`, in the model's own columns."""
        rows, items = by_user.take(self.rows), self.matrix.items
        return rows.move_columns(items.find(self.source.items.labels), len(items)) if self.fresh else rows

    def take(self, places: slice) -> "History":
        whole = places == slice(0, len(self))
        return self if whole else History(self.matrix, self.users[places], self.fresh, self.rows[places])

    def seen_by(self, matrix: Matrix) -> "History":
        """The same people, for another model, which may know other users and items."""
        if matrix is self.matrix:
            return self
        same_rows = self.fresh or matrix.users is self.matrix.users or (self.rows == UNKNOWN).all()
        return History(matrix, self.users, self.fresh, self.rows if same_rows else None)
