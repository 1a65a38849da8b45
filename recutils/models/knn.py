"""User-user and item-item filtering, in the four steps of chapter 4.

A *row* is one of the things being compared: an item for `ItemKNN`, a user for `UserKNN`. A *column* is the
other kind. So the two models are one routine, run on the ratings matrix or on its transpose.

`fit` calls `learn`, which runs step 1 and hands steps 2 and 3 to a `Space`. `predict`, in base.py, calls
`score`, which has the engine run steps 2 to 4 on each pair. `explain` runs them on one.

The matrix is sparse: `row_of(table, 3)` gives the numbers of the columns in which row 3 has a rating, and
those ratings. `@compiled` lets a function become machine code, which is why the loops are spelled out.
"""

import inspect
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..engine import voting
from ..engine.checks import check_count, check_dense, check_number, check_option
from ..engine.compiled import compiled
from ..engine.history import History
from ..engine.ids import Ids
from ..engine.neighbors import ALL, Space, Vectors, most_similar
from ..engine.protocol import pairs_by_history
from ..engine.sparse import Rows, row_of
from ..engine.top_n import TopN, rounded
from .base import Recommender
from .levels import Level, level


def centered(table: Rows, row_means: np.ndarray, column_means: np.ndarray) -> Rows:
    """Step 1. Each rating, less its row's mean and its column's. Most recipes leave one at zero."""
    if not (row_means.any() or column_means.any()):
        return table
    ratings = table.values - np.repeat(row_means, table.lengths) - column_means[table.indices]
    # 0.1 less the mean of three 0.1s is not quite 0, and a cosine would blow that speck up to full size.
    speck = 1e-12 * max(np.abs(row_means).max(), np.abs(column_means).max())
    return table.with_values(ratings * (np.abs(ratings) > speck))


@compiled
def similarities(vectors: Vectors, row: int, s: np.ndarray) -> None:
    """Step 2. Set `s[other]`, which starts at zero, to the cosine of this row with each other row.

    `vectors` holds the centred ratings, by row and by column. Each row is already divided by its length, so
    only the multiplying and adding is left, and rows that share no column are never visited.
    """
    columns, ours = row_of(vectors.rows, row)
    for c in range(len(columns)):
        others, theirs = row_of(vectors.columns, columns[c])
        x = ours[c]
        for o in range(len(others)):
            s[others[o]] += x * theirs[o]


@compiled
def neighborhood(s: np.ndarray, rated: np.ndarray, k: int, least: float) -> np.ndarray:
    """Step 3. Of the rows that have a rating to give, the k most similar that are above `least`."""
    near, count = np.empty(len(rated), np.int64), 0
    for r in range(len(rated)):
        similarity = rounded(s[rated[r]])  # in whole billionths, as `least` is, so that no speck counts
        near[count] = rated[r]
        count += (similarity > least) & (similarity != 0)  # if not, the next one takes its place
    return most_similar(near[:count], s, k)


@compiled
def weighted_average(near: np.ndarray, s: np.ndarray, votes: np.ndarray, damping: float) -> np.ndarray:
    """Step 4. Each neighbour's contribution to Σ s·vote / (Σ |s| + damping). Their sum is the average.

    A vote is a neighbour's rating, less the `offset` if the recipe has one.
    """
    weight, contributions = damping, np.empty(len(near))
    for n in range(len(near)):
        weight += abs(s[near[n]])
    for n in range(len(near)):
        contributions[n] = s[near[n]] * votes[near[n]] / weight
    return contributions


@compiled
def shared_similarities(vectors: Vectors, row: int, s: np.ndarray) -> None:
    """Step 2 for the recipes that look only at shared ratings: `norm`, "pair" and `shrinkage`."""
    columns, ours = row_of(vectors.rows, row)
    shared = vectors.shared  # for each other row, sums over the shared ratings, ours x and theirs y
    for c in range(len(columns)):
        others, theirs = row_of(vectors.columns, columns[c])
        for o in range(len(others)):
            x, y = ours[c], theirs[o]
            for place, term in enumerate((1.0, x, y, x * x, y * y, x * y)):
                shared[others[o], place] += term
    for c in range(len(columns)):
        for other in row_of(vectors.columns, columns[c])[0]:
            if shared[other, 0]:  # its sums have not been used yet
                n, x, y, xx, yy, xy = shared[other]
                for place in range(6):
                    shared[other, place] = 0
                if vectors.pearson:  # centre both on their means over the shared ratings
                    xx, yy, xy = _spread(xx, x, n), _spread(yy, y, n), xy - x * y / n
                if xx > 0 and yy > 0:
                    cosine = xy / np.sqrt(xx * yy) if vectors.shared_norm else xy
                    s[other] = cosine * n / (n + vectors.shrinkage)


@compiled
def _spread(squares: float, total: float, n: float) -> float:
    """Σ (x − mean)², from Σ x² and Σ x, or 0 where only rounding keeps it from that."""
    spread = squares - total * total / n
    return spread if spread > 1e-12 * squares else 0.0


class Neighbors(Recommender):
    """Similarity is a cosine, and each argument is one choice on which the textbooks differ.

    Args:
        k: How many neighbours vote, among those with a rating to give. None is all.
        center: What is taken off a rating before the cosine: None, the "user" mean, the "item" mean, the
            "baseline", or each side's mean over the shared ratings ("pair", which is Pearson).
        norm: Which ratings make a vector's length: "all" (the default, except for "pair") or "shared".
        offset: What the prediction starts from, and votes are measured against: None, the row's "mean" or
            the "baseline".
        damping: With offset="baseline", added to the sum of weights, so that weak evidence moves little.
            0.5 if left out.
        shrinkage: The similarity is multiplied by shared / (shared + shrinkage).
        min_similarity: A neighbour's similarity is above this. None admits negative ones.
        keep: Store only this many neighbours for each row. It is faster, and it is a different model.
        rank_by: The score in `recommend`: "evidence", Σ similarity · (rating − neutral), or the "rating".
            Neutral is halfway between the lowest and the highest training rating.
        clip: Whether stars are held to the range of the training ratings.
    """

    compares: str  # "user" or "item": what a row is
    similarities_of: Any = None  # a subclass's own steps 1 and 2: see ItemKNN

    def __init__(
        self,
        k: int | None = 40,
        *,
        center: str | None = None,
        norm: str | None = None,
        offset: str | None = "baseline",
        damping: float | None = None,
        shrinkage: float = 0,
        min_similarity: float | None = 0,
        keep: int | None = None,
        rank_by: str = "evidence",
        clip: bool = True,
    ):
        check_count("k", k, optional=True)
        check_count("keep", keep, optional=True)
        check_option("center", center, [None, "user", "item", "baseline", "pair"])
        check_option("norm", norm, [None, "all", "shared"])
        check_option("offset", offset, [None, "mean", "baseline"])
        check_option("rank_by", rank_by, ["evidence", "rating"])
        check_option("clip", clip, [True, False])
        check_number("shrinkage", shrinkage)
        check_number("damping", 0 if damping is None else damping)
        check_number("min_similarity", 0 if min_similarity is None else min_similarity, -1, 1)
        if center == "pair" and norm == "all":
            raise ValueError('center="pair" uses only the shared ratings, so norm="all" cannot apply.')
        if damping is not None and offset != "baseline":
            raise ValueError(f'damping belongs to offset="baseline", and cannot apply to offset={offset!r}.')
        self.k, self.center, self.norm, self.offset, self.damping = k, center, norm, offset, damping
        self.shrinkage, self.min_similarity, self.keep = shrinkage, min_similarity, keep
        self.rank_by, self.clip = rank_by, clip

    def learn(self, ratings: pd.DataFrame) -> None:
        """Step 1, on the whole matrix. The other steps wait for a question, unless `keep` stores step 2."""
        super().learn(ratings)
        if self.rank_by == "rating" and self.trained_on.is_purchases:
            raise ValueError('All ratings are equal, so rank_by="rating" ties every item. Use "evidence".')
        self._k = min(int(self.k or ALL), ALL)
        self._damping = float(0.5 * (self.offset == "baseline") if self.damping is None else self.damping)
        self._space = self._compare(self.min_similarity).keeping(self.keep, similarities)
        if self.keep is None and not self.trained_on.is_purchases:  # `keep` is mostly for lists, so it waits
            _ = self._votes, self._baseline_parts

    def score(self, pairs: pd.DataFrame) -> np.ndarray:
        """Steps 2 to 4 for each pair: where it starts, plus its neighbours' weighted average vote."""
        matrix = self.trained_on
        if matrix.is_purchases:  # no stars to average
            return pairs_by_history(self, self._row_and_column(UserKNN, ItemKNN)[0].score_history, pairs)
        rows, columns = self._row_and_column(*matrix.numbers(pairs))
        votes, row_starts, column_starts = self._votes
        averages = voting.average_votes(
            self._space, rows, columns, votes, self._k, self._damping, weighted_average
        )
        return row_starts[rows] + column_starts[columns] + averages

    def explain(self, user: Any, item: Any, *, of: str = "score") -> pd.DataFrame:
        """`neighbor, similarity, rating, contribution`: the votes behind one "score" or "prediction".

        The contributions sum to the unclipped value. A starting level, where there is one, is the first row.
        `user` is an id, or a newcomer's `{item: rating}`.
        """
        check_option("of", of, ["score", "prediction"])
        matrix, averaged = self.trained_on, of == "prediction" or self.rank_by == "rating"
        history, target = History.of_one(matrix, user), matrix.items.require([item])
        start = self._start(averaged)
        if self.compares == "item":  # the votes are this user's ratings of other items
            space, row, voters = self._space, target, history.rated
            starts = start.user_parts(voters) + start.item_effects[voters.indices]
        else:  # the votes are other users' ratings of this item
            (space, row), voters = self._as_rows(history), matrix.by_item.take(target)
            starts = start.user_parts(matrix.by_user.take(voters.indices)) + start.item_effects[target]
        s, ratings, votes = np.zeros((3, len(self._ids)))
        ratings[voters.indices], votes[voters.indices] = voters.values, voters.values - starts
        near, s[near] = space.nearest(row, self._k, among=voters.indices)  # steps 2 and 3
        shares = weighted_average(near, s, votes, self._damping) if averaged else s[near] * votes[near]
        columns = {"neighbor": self._ids.name(near), "similarity": s[near], "rating": ratings[near]}
        table = pd.DataFrame(columns | {"contribution": shares})
        if not averaged or (len(near) and self.offset is None):
            return table
        name, start = (self.offset, start) if len(near) else ("baseline", self.fallback_level)
        value = start.user_parts(history.rated)[0] + start.item_effects[target[0]]
        first = f"({name})", np.nan, np.nan, value
        return pd.DataFrame([first, *table.itertuples(False)], columns=table.columns)

    def similar(self, id: Any, n: int = 10) -> pd.DataFrame:
        """`neighbor, similarity`: the n nearest neighbours of one user (UserKNN) or item (ItemKNN)."""
        check_count("n", n)
        ids = self._ids
        near, s = self._space.nearest(ids.require([id]), min(int(n), ALL))
        return pd.DataFrame({"neighbor": ids.name(near), "similarity": s})

    def similarity(self) -> pd.DataFrame:
        """The square table of all similarities, whether or not they are strong enough to make a neighbour."""
        labels = self._ids.labels
        check_dense(len(labels), len(labels), "Use similar(id) for one row of it.")
        return pd.DataFrame(self._compare(None).table(), labels, labels.rename(None), copy=False)

    @property
    def ranks_by_stars(self) -> bool:
        own_score = type(self).score is not Neighbors.score  # a subclass's, which lists then go by
        return self.rank_by == "rating" or (own_score and not self.trained_on.is_purchases)

    def _compare(self, min_similarity: float | None) -> Space:
        """The centred ratings, with the steps that will find neighbours among them."""
        if self.similarities_of:
            if self.center or self.norm or self.shrinkage:
                raise ValueError("center, norm and shrinkage shape the cosine, so they cannot apply here.")
            return Space.of_function(
                self.similarities_of, self._ids, self.keep, (similarities, neighborhood), min_similarity
            )
        rows, columns = self._centered_rows_and_columns()
        pearson = self.center == "pair"
        vectors = Vectors.of(rows, columns, pearson or self.norm == "shared", pearson, self.shrinkage)
        step_2 = shared_similarities if vectors.shared_norm or self.shrinkage else similarities
        return Space(vectors, (step_2, neighborhood), min_similarity)

    def _centered_rows_and_columns(self) -> tuple[Rows, Rows]:
        matrix, means = self.trained_on, self._center
        of_user, of_item = means.user_parts(matrix.by_user), means.item_effects
        by_user = centered(matrix.by_user, of_user, of_item)
        return self._row_and_column(by_user, centered(matrix.by_item, of_item, of_user))

    @cached_property
    def _center(self) -> Level:
        # Pearson is the same whatever is taken off a whole row, and small numbers round less.
        return level(self._matrix, self.compares if self.center == "pair" else self.center)

    def _start(self, averaged: bool) -> Level:
        """What a vote is measured against: the `offset` in an average, and else the neutral rating."""
        offset = self.compares if self.offset == "mean" else self.offset
        return level(self._matrix, offset if averaged else "neutral")

    @cached_property
    def _votes(self) -> tuple[Rows, np.ndarray, np.ndarray]:
        """Each column's ratings less their starts; and the row's and the column's part of those starts."""
        matrix, start = self._matrix, self._start(averaged=True)
        of_row, of_column = self._row_and_column(start.user_parts(matrix.by_user), start.item_effects)
        _, columns = self._row_and_column(matrix.by_user, matrix.by_item)
        return centered(columns, of_column, of_row), of_row, of_column

    @cached_property
    def _list_start(self) -> Level:
        self._matrix.require_likes()
        return self._start(averaged=self.rank_by == "rating")

    def _list_vote(self, history: History) -> voting.Vote:
        starts = self._list_start.user_parts(history.rated), self._list_start.item_effects
        return voting.Vote(self._k, self.rank_by == "rating", self._damping, *starts)

    def _as_rows(self, history: History) -> tuple[Space, np.ndarray]:
        """UserKNN's rows for these users. Newcomers get rows of their own, beside the same columns."""
        if (history.known >= 0).all():
            return self._space, history.known
        rows = centered(history.rated, self._center.user_parts(history.rated), self._center.item_effects)
        space = self._newcomers_space.of_newcomers(rows).keeping(self.keep, similarities)
        return space, np.arange(len(history))

    @cached_property
    def _newcomers_space(self) -> Space:
        return self._compare(self.min_similarity) if self.keep else self._space

    def _row_and_column(self, of_user: Any, of_item: Any) -> tuple[Any, Any]:
        return (of_user, of_item) if self.compares == "user" else (of_item, of_user)

    @property
    def _ids(self) -> Ids:
        return self._row_and_column(self.trained_on.users, self.trained_on.items)[0]


# A list needs the same votes for every item at once, and `engine.voting` has quicker loops for that.


class ItemKNN(Neighbors):
    """Recommends items that are similar to those that the user liked.

    For a similarity of your own, replace steps 1 and 2 in a subclass. The other steps, the lists and
    `explain` all follow. `similarities_of` is given one id, and returns a Series indexed by item: numbers
    from −1 to 1, where larger is more alike. A distance d can be turned into 1 / (1 + d).

        class Jaccard(ru.ItemKNN):
            def learn(self, ratings):
                self.rated = ru.rating_matrix(ratings).notna().astype(float)
                super().learn(ratings)  # the library's own fitting, which calls the method below

            def similarities_of(self, item):
                both = self.rated[item] @ self.rated
                return both / (self.rated[item].sum() + self.rated.sum() - both)

    """

    compares = "item"

    def score_history(self, history: History) -> Any:
        return voting.scores_by_items(self._space, history.rated, self._list_vote(history))

    def fill_lists(self, top: TopN, history: History) -> None:
        voting.lists_by_items(self._space, history.rated, self._list_vote(history), top)


class UserKNN(Neighbors):
    """Recommends what similar people liked. A subclass may bring its own similarity, as for `ItemKNN`."""

    compares = "user"

    def score_history(self, history: History) -> np.ndarray:
        return voting.scores_by_users(*self._as_rows(history), self._list_votes, self._list_vote(history))

    def fill_lists(self, top: TopN, history: History) -> None:
        voting.lists_by_users(*self._as_rows(history), self._list_votes, self._list_vote(history), top)

    @cached_property
    def _list_votes(self) -> Rows:
        ratings = self._matrix.by_user
        return centered(ratings, self._list_start.user_parts(ratings), self._list_start.item_effects)


for model in (ItemKNN, UserKNN):  # so that help() explains the arguments
    model.__doc__ = f"{inspect.getdoc(model)}\n\n{inspect.getdoc(Neighbors)}"
