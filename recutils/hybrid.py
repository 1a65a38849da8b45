"""A blend of models, with weights that depend on how many ratings the user and the item have."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .checks import check_count, check_number, check_option
from .ids import UNKNOWN
from .matrix import Askers, Matrix
from .ranking import rounded
from .recommender import Recommender
from .splits import shuffled_places
from .workers import cut_blocks

CASES = ["new user, new item", "new user, known item", "known user, new item", "known user, known item"]
HALF_KNOWN = 10  # ratings that put a user or an item halfway between new and known
FEWEST_RATINGS = 50  # to learn weights from
MOST_RATINGS, MOST_USERS = 200_000, 3_000  # limits on the validation work
SHORTLIST = 20  # items a part: list weights are learned on the top of the list alone
STAR_CAUTION, RANK_CAUTION = 20.0, 2.0  # how hard weights are pulled towards an even blend


class Hybrid(Recommender):
    """Blends a list or a dict of models: by stars if all of them score in stars, else by each user's ranks.

    Predictions blend the parts that predict. Weights are learned on a fifth of the training ratings, drawn by
    `seed`, and the parts are then fitted on all of them. Under 50 ratings, the blend is even.
    `weights`, a list or a dict like `models`, fixes the parts' shares instead.
    """

    def __init__(self, models: Any, weights: Any = None, *, seed: int = 0, clip: bool = True):
        parts = _by_name(models)
        check_count("seed", seed, least=0)
        check_option("clip", clip, [True, False])
        if weights is not None and seed != 0:
            raise ValueError("With fixed weights nothing is drawn at random, so seed cannot apply.")
        self.models, self.weights, self.seed, self.clip = models, weights, seed, clip
        self._shares = _shares(weights, list(parts))
        self._recipes = {name: parts[name] for name in self._shares.index}
        self._predictors = [name for name, part in self._recipes.items() if not part.ranks_only]
        self.ranks_only = not self._predictors

    def weight_table(self, of: str = "score") -> pd.DataFrame:
        """The weights behind the "score" in `recommend`, or behind the "prediction": a row for each part.

        The columns are the four extremes. A user or item with c ratings is c / (c + 10) known, the rest new.
        A prediction is mean + weight · (baseline − mean) + Σ weight · (part − baseline) + constant.
        A score by ranks is Σ weight · log((number of items + 1) / (the part's rank + 1)) + constant.
        """
        check_option("of", of, ["score", "prediction"])
        _ = self._matrix  # raises if not fitted
        if of == "prediction" and self.ranks_only:
            raise TypeError("No part of this Hybrid predicts ratings, so it has no weights for predictions.")
        if of == "prediction" or self._scores_are_stars:
            names, weights = [*self._predictors, "(baseline)"], self._star_weights
        else:
            names, weights = list(self._recipes), self._rank_weights
        return pd.DataFrame(weights, pd.Index([*names, "(constant)"], name="part"), CASES, copy=True)

    @property
    def _scores_are_stars(self) -> bool:
        return all(part._scores_are_stars for part in self._recipes.values())

    def _catalog(self) -> pd.Series | None:
        catalogs = [items for part in self._recipes.values() if (items := part._catalog()) is not None]
        return pd.concat(catalogs) if catalogs else None

    def _fit(self, ratings: pd.DataFrame) -> None:
        predicting = self._shares[self._predictors]
        self._star_weights = np.outer([*predicting / predicting.sum(), 1, 0], np.ones(len(CASES)))
        self._rank_weights = np.outer([*self._shares, 0], np.ones(len(CASES)))
        if self.weights is None and len(ratings) >= FEWEST_RATINGS:
            self._learn_weights(ratings)
        self.parts = {
            name: recipe._fitted_copy(self._matrix, ratings) for name, recipe in self._recipes.items()
        }

    def _predict(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self._blend(self._star_weights, *self._pair_inputs(users, items)) + self._matrix.mean

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        counts = askers.rated.lengths[:, None], self._matrix.by_item.lengths[items]
        if not self._scores_are_stars:
            points, heard = self._rank_points(askers)
            scores = self._blend(self._rank_weights, [p[:, items] for p in points], heard[:, items], *counts)
            # Every validation user had ratings, so the learned weights say nothing of someone with none.
            blank = askers.rated.lengths == 0
            scores[blank] = np.tensordot(self._shares, [p[blank][:, items] for p in points], axes=1)
            return np.where(heard[:, items], scores, np.nan)
        baseline = self._baseline.user_parts(askers.rated)[:, None] + self._baseline.item_effects[items]
        stars = [self._table(part, askers, items) for part in self.parts.values()]
        return (
            self._blend(self._star_weights, *self._star_inputs(stars, baseline), *counts) + self._matrix.mean
        )

    @staticmethod
    def _blend(weights: np.ndarray, inputs: list[np.ndarray], heard: np.ndarray, *counts: np.ndarray) -> Any:
        """The weighted sum of the inputs and a constant, or NaN where no part had an opinion."""
        (new_user, known_user), (new_item, known_item) = map(_new_and_known, counts)
        total = np.zeros(heard.shape)
        for (a, b, c, d), values in zip(weights, [*inputs, 1], strict=True):  # in the order of CASES
            total += values * (
                new_user * (a * new_item + b * known_item) + known_user * (c * new_item + d * known_item)
            )
        return np.where(heard, total, np.nan)

    def _speaks_of(self, part: Recommender, items: np.ndarray) -> np.ndarray:
        """A part with no catalogue of its own knows only the items that somebody has rated."""
        return (self._matrix.by_item.lengths[items] > 0) | (part._catalog() is not None)

    def _table(self, part: Recommender, askers: Askers, items: np.ndarray) -> np.ndarray:
        known, scores = self._speaks_of(part, items), np.full((len(askers.users), len(items)), np.nan)
        if known.any():
            scores[:, known] = part._score(askers, items[known])
        return scores

    def _pair_inputs(self, users: np.ndarray, items: np.ndarray) -> tuple[Any, ...]:
        matrix, stars = self._matrix, np.full((len(self._predictors), len(users)), np.nan)
        for row, part in zip(stars, map(self.parts.__getitem__, self._predictors), strict=True):
            if (known := self._speaks_of(part, items)).any():
                row[known] = part._predict(users[known], items[known])
        baseline = self._baseline.user_parts(matrix.by_user)[users] + self._baseline.item_effects[items]
        counts = matrix.by_user.lengths[users], matrix.by_item.lengths[items]
        return *self._star_inputs(list(stars), baseline), *counts

    def _star_inputs(self, stars: list[np.ndarray], baseline: np.ndarray) -> tuple[list, Any]:
        """What each part adds to the baseline, what the baseline adds to the mean, and where a part spoke."""
        inputs = [*(np.nan_to_num(s - baseline) for s in stars), baseline - self._matrix.mean]
        return inputs, ~np.isnan(stars).all(axis=0)

    def _rank_points(self, askers: Askers) -> tuple[list[np.ndarray], np.ndarray]:
        """Each part's points for every item, whatever `allow` says, and where any part had an opinion."""
        items, rated = np.arange(len(self._matrix.items)), askers.rated
        points, heard = [], np.zeros((rated.height, len(items)), bool)
        for part in self.parts.values():
            scores, level = self._table(part, askers, items), part._fallback
            silent = np.isnan(scores)
            heard |= ~silent
            np.copyto(scores, level.user_parts(rated)[:, None] + level.item_effects, where=silent)
            scores[:, ~self._speaks_of(part, items)] = -np.inf
            scores[rated.row_of_each_value(), rated.indices] = -np.inf
            points.append(rank_points(scores))
        return points, heard

    def _learn_weights(self, ratings: pd.DataFrame) -> None:
        """Fit an even blend on four fifths of the ratings, and see what would have suited the rest."""
        shuffled = ratings.iloc[np.argsort(shuffled_places(ratings, self.seed)[0])]
        size = min(len(ratings) // 5, MOST_RATINGS)
        validation, rest = shuffled.iloc[:size], shuffled.iloc[size:]
        matrix = Matrix(rest, self._matrix.items.labels.to_series())
        trial = Hybrid(self._recipes, self._shares.to_dict())._fit_on(matrix, rest)
        users = matrix.users.find(validation["user"])
        validation, users = validation[users != UNKNOWN], users[users != UNKNOWN]
        items, actual = matrix.items.find(validation["item"]), validation["rating"].to_numpy(dtype=float)
        if self._predictors and not matrix.is_purchases:
            inputs, heard, *counts = trial._pair_inputs(users, items)
            design, targets = _design(inputs, *counts)[heard], actual[heard] - matrix.mean
            spread = matrix.by_user.values.std()  # so that caution means the same on any scale of stars
            self._star_weights = _least_squares(design, targets, self._star_weights, spread)
        liked = (actual > self._matrix.neutral) | self._matrix.is_purchases
        if not self._scores_are_stars and liked.any():
            design, hits = map(
                np.concatenate, zip(*trial._shortlists(users[liked], items[liked]), strict=True)
            )
            self._rank_weights = _most_likely(design, hits, self._rank_weights)

    def _shortlists(self, users: np.ndarray, items: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For a sample of the users, the items that some part ranks high, and which of them were liked."""
        matrix, width = self._matrix, len(self._matrix.items)
        size = min(SHORTLIST * len(self.parts), width)
        sample, likes = (
            np.random.default_rng(0).permutation(np.unique(users))[:MOST_USERS],
            np.bincount(users),
        )
        for block in cut_blocks(np.full(len(sample), 50 * width)):
            askers = matrix.askers(sample[block])
            points, _ = self._rank_points(askers)
            keys = np.arange(width) - rounded(np.max(points, axis=0)) * width  # no two alike
            best = np.argpartition(keys, size - 1)[:, :size]
            hits = np.isin(askers.users[:, None] * width + best, users * width + items)
            inputs = [np.take_along_axis(p, best, axis=1) for p in points]
            design = _design(inputs, askers.rated.lengths[:, None], matrix.by_item.lengths[best])
            useful = hits.any(axis=1)
            yield design[useful], (hits / np.sqrt(likes[askers.users, None]))[useful]


def rank_points(scores: np.ndarray) -> np.ndarray:
    """log((last rank + 1) / (rank + 1)) along each row: steep at the top. Ties share their worst rank."""
    width, keys = scores.shape[1], -rounded(scores)  # type: ignore[arg-type]
    order = np.argsort(keys)
    keys = np.take_along_axis(keys, order, axis=1)
    by_rank = np.log((width + 1) / np.arange(2, width + 2))
    ordered, points = np.zeros(scores.shape), np.empty(scores.shape)
    ordered[:, :-1] = by_rank[:-1] * (keys[:, :-1] != keys[:, 1:])
    np.put_along_axis(points, order[:, ::-1], np.maximum.accumulate(ordered[:, ::-1], axis=1), axis=1)
    return points


def _new_and_known(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return HALF_KNOWN / (counts + HALF_KNOWN), counts / (counts + HALF_KNOWN)


def _design(inputs: list[np.ndarray], user_counts: np.ndarray, item_counts: np.ndarray) -> np.ndarray:
    """What each weight is multiplied by, along a new last axis."""
    cases = [user * item for user in _new_and_known(user_counts) for item in _new_and_known(item_counts)]
    return np.stack([values * case for values in [*inputs, 1] for case in cases], axis=-1)


def _penalty(rows: int) -> np.ndarray:
    """A part's four weights are held to each other ten times as hard as their mean is held to its start."""
    return np.kron(np.eye(rows), np.eye(len(CASES)) - 0.9 / len(CASES))


def _least_squares(design: np.ndarray, targets: np.ndarray, start: np.ndarray, spread: float) -> np.ndarray:
    units = np.repeat([spread] * (len(start) - 1) + [1], len(CASES))  # the constant is itself in stars
    penalty = STAR_CAUTION * _penalty(len(start)) * np.outer(units, units)
    step = np.linalg.solve(design.T @ design + penalty, design.T @ (targets - design @ start.ravel()))
    return start + step.reshape(start.shape)


def _most_likely(design: np.ndarray, hits: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The weights that make the liked items likeliest, if an item's chance goes as exp(score)."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    penalty, flat = RANK_CAUTION * _penalty(len(start)), design.reshape(-1, start.size)

    def loss_and_slope(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_chances, step = log_softmax((flat @ weights).reshape(hits.shape), axis=1), weights - start.ravel()
        misses = np.exp(log_chances) * hits.sum(axis=1, keepdims=True) - hits
        return step @ penalty @ step / 2 - np.vdot(hits, log_chances), penalty @ step + misses.ravel() @ flat

    # No weight reaches zero, so a part that alone knows an item can still put it in order.
    bounds, options = [(0.001, None)] * start.size, {"ftol": 1e-14, "maxcor": 30}
    best = minimize(loss_and_slope, start.ravel(), jac=True, bounds=bounds, options=options)
    return best.x.round(3).reshape(start.shape)  # rounded, so that the solver's last digits decide nothing


def _by_name(models: Any) -> dict[Any, Recommender]:
    parts = list(models.values()) if isinstance(models, Mapping) else models
    if not isinstance(parts, Sequence) or not parts or not all(isinstance(p, Recommender) for p in parts):
        raise TypeError(
            f"Hybrid takes a list or a dict of models, such as [ItemKNN(), Popular()], not {models!r}."
        )
    if isinstance(models, Mapping):
        return dict(models)
    names = [type(part).__name__ for part in parts]
    return {f"{n} {i + 1}" if names.count(n) > 1 else n: parts[i] for i, n in enumerate(names)}


def _shares(weights: Any, names: list[Any]) -> pd.Series:
    """The share of each part that has any. They sum to 1."""
    weights = [1] * len(names) if weights is None else weights
    if isinstance(weights, Mapping | pd.Series):
        weights = [weights[name] for name in names] if set(weights.keys()) == set(names) else None
    if not pd.api.types.is_list_like(weights) or len(weights) != len(names):
        raise ValueError(f"weights needs one number for each part: {', '.join(map(str, names))}.")
    for weight in weights:
        check_number("A weight", weight)
    if not any(weights):
        raise ValueError("At least one weight must be above 0.")
    shares = pd.Series(list(weights), pd.Index(names, tupleize_cols=False), dtype=float)
    return shares[shares > 0] / shares.sum()
