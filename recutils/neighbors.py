"""User-user and item-item collaborative filtering: one routine, run on the matrix or on its transpose."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from .checks import check_count, check_dense, check_number, check_option
from .ids import UNKNOWN, Ids
from .levels import Level
from .matrix import Askers
from .ranking import Picks, Rules, offer_table, rounded
from .recommender import Recommender
from .similarity import ALL, Space, all_neighbors, neighbors_of, room_for, steps_through, store
from .sparse import Rows, starts_of
from .voting import Request, Vote, pick_by_rated_items, pick_by_similar_users, score_pairs, score_rows
from .workers import run_blocks

MAX_HELD = 20_000_000  # similarities that exact ItemKNN may hold while it recommends


class Neighbors(Recommender):
    """Scores a pair by the ratings of its k nearest neighbours. Similarity is always a cosine.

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
        clip: Whether stars are held to the range of the training ratings.
    """

    compares: str  # "user" or "item": what a row is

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

    def similar(self, id: Any, n: int = 10) -> pd.DataFrame:
        """`neighbor, similarity`: the n nearest neighbours of one user (UserKNN) or item (ItemKNN)."""
        check_count("n", n)
        _, others, values = neighbors_of(self._space, self._ids.require([id]), min(int(n), ALL), sort_above=1)
        return pd.DataFrame({"neighbor": self._ids.name(others), "similarity": values})

    def similarity(self) -> pd.DataFrame:
        """The square table of all similarities, whether or not they are strong enough to make a neighbour."""
        n, labels = len(self._ids), self._ids.labels
        check_dense(n, n, "Use similar(id) for one row of it.")
        space = self._cosine_space()._replace(floor=-np.inf, skip_self=False)
        table = all_neighbors(space, np.arange(n), ALL).to_scipy(n).toarray()
        return pd.DataFrame(table, index=labels, columns=labels.rename(None), copy=False)

    def explain(self, user: Any, item: Any, *, of: str = "score") -> pd.DataFrame:
        """`neighbor, similarity, rating, contribution`: the votes behind one "score" or "prediction".

        The contributions sum to the unclipped value. A starting level, where there is one, is the first row.
        `user` is an id, or a newcomer's `{item: rating}`.
        """
        check_option("of", of, ["score", "prediction"])
        matrix, averaged = self._matrix, of == "prediction" or self._scores_are_stars
        asker = matrix.asker(user)
        target, level = matrix.items.require([item]), self._level(averaged)
        space, row, (_, voters, ratings), starts = self._ballot(asker, target, level)
        wanted = np.zeros(space.size, bool)
        wanted[voters] = True
        _, nearest, weights = neighbors_of(space, row, self._k, wanted=wanted, sort_above=1)
        places = np.searchsorted(voters, nearest)
        shares = weights * (ratings - starts)[places]
        if averaged:
            shares /= np.abs(weights).sum() + self._damping
        columns = {"neighbor": self._ids.name(nearest), "similarity": weights, "rating": ratings[places]}
        table = pd.DataFrame(columns | {"contribution": shares})
        if not averaged or (len(table) and self.offset is None):
            return table
        name, level = (self.offset, level) if len(table) else ("baseline", self._baseline)
        start = level.user_parts(asker.rated)[0] + level.item_effects[target[0]]
        return pd.DataFrame(
            [(f"({name})", np.nan, np.nan, start), *table.itertuples(False)], columns=table.columns
        )

    def _ballot(
        self, asker: Askers, item: np.ndarray, level: Level
    ) -> tuple[Space, np.ndarray, Rows, np.ndarray]:
        """For one pair: its row and that row's space, the ratings that could vote, and the level of each."""
        raise NotImplementedError

    def _fit(self, ratings: pd.DataFrame) -> None:
        if self.rank_by == "rating" and self._matrix.is_purchases:
            raise ValueError('All ratings are equal, so rank_by="rating" ties every item. Use "evidence".')
        self._space = space = self._cosine_space()
        if self.keep is not None:
            self._space = store(space, all_neighbors(space, np.arange(space.size), self._keep))

    def _cosine_space(self) -> Space:
        rows, columns = (
            self._less(self._center_level, self.compares),
            self._less(self._center_level, self._other),
        )
        shared_norm = self.norm == "shared" or self.center == "pair"
        if not shared_norm:
            lengths = np.sqrt(rows.sums(rows.values**2))
            columns = columns.with_values(columns.values / np.where(lengths, lengths, 1)[columns.indices])
        floor = -np.inf if self.min_similarity is None else float(rounded(self.min_similarity))
        rules = shared_norm, self.center == "pair", float(self.shrinkage), floor
        return Space(rows, columns, rows.height, steps_through(rows, columns), *rules)

    def _predict(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        rows, columns = self._as_row_and_column(users, items)
        order = np.argsort(rows)
        rows, columns, (votes, vote) = rows[order], columns[order], self._predicting
        steps = 4 * votes.lengths[columns] + self._space.steps[rows] / np.bincount(rows)[rows] + 50
        scores, work = np.empty(len(rows)), partial(score_pairs, self._space, rows, columns, votes, vote)
        for block, part in run_blocks(work, steps, "Predicting"):
            scores[order[block]] = part
        return scores

    @cached_property
    def _predicting(self) -> tuple[Rows, Vote]:
        level = self._level(averaged=True)
        starts = self._as_row_and_column(level.user_parts(self._matrix.by_user), level.item_effects)
        return self._less(level, self._other), Vote(self._k, True, self._damping, *starts)

    def _ranking_vote(self, askers: Askers) -> Vote:
        """How `recommend` counts votes, with the askers as rows and the items as columns."""
        level = self._ranking_level
        starts = level.user_parts(askers.rated), level.item_effects
        return Vote(self._k, self._scores_are_stars, self._damping, *starts)

    def _request(self, askers: Askers, rules: Rules) -> Request:
        return Request(
            self._ranking_vote(askers), self._fallback.user_parts(askers.rated), askers.rated, rules
        )

    def _level(self, averaged: bool) -> Level:
        """What votes are measured against."""
        by = self.compares if self.offset == "mean" else self.offset
        return self._matrix.level(by if averaged else "neutral")

    @cached_property
    def _ranking_level(self) -> Level:
        return self._level(self._scores_are_stars)

    @cached_property
    def _center_level(self) -> Level:
        # Pearson is the same whatever is taken off a whole row, and small numbers round less.
        return self._matrix.level(self.compares if self.center == "pair" else self.center)

    def _less(self, level: Level, by: str) -> Rows:
        """All ratings less a level, with a row for each "user" or each "item"."""
        by_user, by_item = self._matrix.by_user, self._matrix.by_item
        return level.off_user_rows(by_user) if by == "user" else level.off_item_rows(by_item, by_user)

    def _as_row_and_column(self, of_user: Any, of_item: Any) -> tuple[Any, Any]:
        return (of_user, of_item) if self.compares == "user" else (of_item, of_user)

    @property
    def _ids(self) -> Ids:
        return self._as_row_and_column(self._matrix.users, self._matrix.items)[0]

    @property
    def _other(self) -> str:
        return self._as_row_and_column("user", "item")[1]

    @property
    def _k(self) -> int:
        return min(int(self.k or ALL), ALL)

    @property
    def _keep(self) -> int:
        return min(int(self.keep or ALL), ALL)

    @property
    def _damping(self) -> float:
        return float(self.damping) if self.damping is not None else 0.5 if self.offset == "baseline" else 0.0

    @property
    def _scores_are_stars(self) -> bool:
        return self.rank_by == "rating"


class UserKNN(Neighbors):
    """Recommends what similar people liked."""

    compares = "user"

    def _rows_of(self, askers: Askers) -> tuple[Space, np.ndarray]:
        """The askers as rows of a space. A newcomer gets a space of their own, beside the same columns."""
        if not (askers.users == UNKNOWN).any():
            return self._space, askers.users
        space, rows = self._newcomers_space, self._center_level.off_user_rows(askers.rated)
        space = space._replace(rows=rows, steps=steps_through(rows, space.columns), skip_self=False)
        return store(space, all_neighbors(space, np.arange(rows.height), self._keep)), np.arange(rows.height)

    @cached_property
    def _newcomers_space(self) -> Space:
        return self._cosine_space() if self._space.stored else self._space

    @cached_property
    def _votes(self) -> Rows:
        return self._less(self._ranking_level, "user")

    def _ballot(
        self, asker: Askers, item: np.ndarray, level: Level
    ) -> tuple[Space, np.ndarray, Rows, np.ndarray]:
        raters = self._matrix.by_item.take(item)
        starts = level.user_parts(self._matrix.by_user.take(raters.indices)) + level.item_effects[item]
        return *self._rows_of(asker), raters, starts

    def _steps_to_rank(self, space: Space, rows: np.ndarray) -> np.ndarray:
        return space.steps[rows] + room_for(space, rows, ALL) * (50 + len(self._votes.values) // space.size)

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        space, rows = self._rows_of(askers)
        work = partial(score_rows, space, rows, self._votes, self._ranking_vote(askers))
        blocks = run_blocks(work, self._steps_to_rank(space, rows), "Scoring")
        return np.vstack([scores[:, items] for _, scores in blocks])

    def _pick(self, askers: Askers, rules: Rules) -> Picks:
        space, rows = self._rows_of(askers)
        work = partial(pick_by_similar_users, space, rows, self._votes, self._request(askers, rules))
        return _gather(work, self._steps_to_rank(space, rows), rules)


class ItemKNN(Neighbors):
    """Recommends items that are similar to those that the user liked."""

    compares = "item"

    def _ballot(
        self, asker: Askers, item: np.ndarray, level: Level
    ) -> tuple[Space, np.ndarray, Rows, np.ndarray]:
        starts = level.user_parts(asker.rated) + level.item_effects[asker.rated.indices]
        return self._space, item, asker.rated, starts

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        scores = np.empty((len(askers.users), len(items)))
        for block, part in self._score_items(self._space_for(askers, len(items)), askers, items):
            scores[:, block] = part.T
        return scores

    def _pick(self, askers: Askers, rules: Rules) -> Picks:
        picks, items = Picks.empty(len(askers.users), rules.n), np.flatnonzero(rules.allowed)
        space = self._space_for(askers, len(items))
        # Someone with k ratings or fewer needs no choice of neighbours, as every one of them votes.
        few = (askers.rated.lengths <= self._k) & space.stored
        for group, pick in [(few, self._pick_user_by_user), (~few, self._pick_item_by_item)]:
            if group.any():
                picks.put(group, pick(space, askers.take(np.flatnonzero(group)), rules))
        return picks

    def _space_for(self, askers: Askers, targets: int) -> Space:
        """Similarity is symmetric, so the rows of a few rated items say all that the targets' rows would."""
        space, rated = self._space, _rated_by(askers, self._space.size)
        sources = np.flatnonzero(rated)
        if space.stored or 2 * len(sources) > targets or room_for(space, sources, ALL).sum() > MAX_HELD:
            return space
        lists = all_neighbors(space, sources, ALL)
        return store(space, lists._replace(starts=lists.starts[starts_of(rated)]).transpose(space.size))

    def _pick_user_by_user(self, space: Space, askers: Askers, rules: Rules) -> Picks:
        """Follow each of a user's ratings to the items that have it as a neighbour."""
        followers = space.rows.transpose(space.size, wanted=_rated_by(askers, space.size))
        votes = self._ranking_level.off_user_rows(askers.rated)
        work = partial(pick_by_rated_items, votes, followers, self._request(askers, rules))
        return _gather(work, 3 * steps_through(votes, followers) + 500, rules)

    def _pick_item_by_item(self, space: Space, askers: Askers, rules: Rules) -> Picks:
        """Score a block of items for all users at once, so that each item's neighbours are sorted once."""
        picks, fallback = Picks.empty(len(askers.users), rules.n), self._fallback.user_parts(askers.rated)
        items = np.flatnonzero(rules.allowed)
        for block, scores in self._score_items(space, askers, items):
            offer_table(picks, items[block], np.ascontiguousarray(scores.T), fallback, askers.rated, rules)
        return picks

    def _score_items(
        self, space: Space, askers: Askers, items: np.ndarray
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Blocks of the items x askers table of scores."""
        votes = self._ranking_level.off_user_rows(askers.rated).transpose(space.size)
        vote = self._ranking_vote(askers)
        vote = vote._replace(row_starts=vote.column_starts[items], column_starts=vote.row_starts)
        per_neighbor = 20 + 3 * len(votes.values) // space.size
        steps = space.steps[items] + room_for(space, items, ALL) * per_neighbor + 50 * len(askers.users)
        return run_blocks(partial(score_rows, space, items, votes, vote), steps, "Recommending")


def _rated_by(askers: Askers, items: int) -> np.ndarray:
    return np.bincount(askers.rated.indices, minlength=items) > 0


def _gather(work: Callable[[slice], Picks], steps: np.ndarray, rules: Rules) -> Picks:
    picks = Picks.empty(len(steps), rules.n)
    for block, part in run_blocks(work, steps, "Recommending"):
        picks.put(block, part)
    return picks
