"""Matrix factorisation by alternating least squares: a few learned numbers for each user and each item."""

from functools import partial

import numpy as np
import pandas as pd

from .checks import check_count, check_number, check_option
from .compiled import helper, kernel
from .levels import Level
from .matrix import Askers, Matrix
from .progress import with_progress
from .recommender import Recommender
from .sparse import Rows, row_of
from .workers import run_blocks

MAX_FACTORS = 1_000


class ALS(Recommender):
    """Predicts mean + user effect + item effect + the dot product of the user's and the item's factors.

    Args:
        factors: How many numbers describe a taste, at most 1,000.
        penalty: A user or item with c ratings pays (penalty + √c) · spread · Σ factor², where spread is the
            standard deviation of the ratings. One setting therefore suits any scale of stars.
        damping: Each effect pays damping · effect², as in `Baseline`.
        anchor: An item's factors are pulled towards a point that depends on who rated it, whatever the stars,
            so items with the same audience stay alike. This is that point's distance from zero, in units of
            √spread. 0 is the textbook model.
        sweeps: How many times the users and then the items are solved for.
        seed: Draws the start of the search for the anchors, which are also the items' first factors.
        clip: Whether stars are held to the range of the training ratings.
    """

    def __init__(
        self,
        factors: int = 16,
        *,
        penalty: float = 5,
        damping: float = 3,
        anchor: float = 1,
        sweeps: int = 6,
        seed: int = 0,
        clip: bool = True,
    ):
        for name, count, least in [("factors", factors, 1), ("sweeps", sweeps, 1), ("seed", seed, 0)]:
            check_count(name, count, least)
        check_number("factors", factors, 1, MAX_FACTORS + 1)
        for name, number in [("penalty", penalty), ("damping", damping), ("anchor", anchor)]:
            check_number(name, number)
        check_option("clip", clip, [True, False])
        self.factors, self.penalty, self.damping, self.anchor = factors, penalty, damping, anchor
        self.sweeps, self.seed, self.clip = sweeps, seed, clip

    def factor_table(self, of: str = "item") -> pd.DataFrame:
        """A row for each "item" or "user": its `effect`, then `factor 1`, `factor 2` and so on."""
        check_option("of", of, ["item", "user"])
        ids, table = (self._matrix.items, self._items) if of == "item" else (self._matrix.users, self._users)
        columns = ["effect", *(f"factor {f + 1}" for f in range(self.factors))]
        return pd.DataFrame(table, ids.labels, columns, copy=True)

    # `_users` and `_items` have the effect in column 0, and the factors after it.

    def _fit(self, ratings: pd.DataFrame) -> None:
        matrix = self._matrix
        if matrix.is_purchases:
            raise ValueError("All ratings are equal, so ALS has no stars to explain. Use EASE or ItemKNN.")
        self._spread = matrix.by_user.values.std()
        anchors = np.sqrt(self._spread) * audience_directions(matrix, self.factors, self.seed)
        self._items = np.column_stack([matrix.baseline.item_effects, anchors])
        for _ in with_progress(range(self.sweeps), "Sweeping"):
            self._items = self._solve(matrix.by_item, self._solve(matrix.by_user, self._items), anchors)
        self._users = self._solve(matrix.by_user, self._items)  # last, so a newcomer is treated the same

    def _solve(self, rated: Rows, others: np.ndarray, anchors: np.ndarray | None = None) -> np.ndarray:
        """The effect and factors that best explain each row of ratings, while the other side holds still."""
        counts, size = rated.lengths, self.factors + 1
        penalties, answers = np.empty((len(counts), 2)), np.zeros((len(counts), size))
        penalties[:, 0] = np.where(counts, self.damping, 1)
        penalties[:, 1] = (self.penalty + np.sqrt(counts.clip(1))) * self._spread
        if anchors is not None:
            answers[:, 1:] = self.anchor * penalties[:, 1:] * anchors
        work = partial(_solve_block, rated, self._matrix.mean, others, penalties, answers)
        for block, solved in run_blocks(work, (counts + size / 2) * size**2, "Solving"):
            answers[block] = solved
        return answers

    @property
    def _baseline(self) -> Level:
        return Level(self._matrix.mean, self._items[:, 0].copy(), self.damping)

    def _predict(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        stars = self._matrix.mean + self._users[users, 0] + self._items[items, 0]
        for f in range(1, self.factors + 1):  # a factor at a time, so that no pairs x factors table is held
            stars += self._users[users, f] * self._items[items, f]
        return stars

    def _score(self, askers: Askers, items: np.ndarray) -> np.ndarray:
        who, what = self._solve(askers.rated, self._items), self._items[items]
        return who[:, 1:] @ what[:, 1:].T + (self._matrix.mean + who[:, :1]) + what[:, 0]


def audience_directions(matrix: Matrix, size: int, seed: int) -> np.ndarray:
    """A vector of length 1 for each rated item, such that items rated by the same people point the same way.

    Going from items to their users and back a few times leaves only the strongest patterns of who rates what.
    """
    rows, counts = matrix.by_user, matrix.by_item.lengths
    weights = np.repeat(rows.lengths**-0.5, rows.lengths) * (counts.clip(1) ** -0.25)[rows.indices]
    rated = rows.with_values(weights).to_scipy(len(counts))  # busy users and popular items count for less
    directions = rated.T @ np.random.default_rng(seed).uniform(-1, 1, (rows.height, size))
    for _ in range(4):
        directions = rated.T @ (rated @ np.linalg.qr(directions)[0])  # qr keeps the patterns apart
    lengths = np.linalg.norm(directions, axis=1, keepdims=True)
    return np.pad(directions / np.where(lengths, lengths, 1), [(0, 0), (0, size - directions.shape[1])])


def _solve_block(
    rated: Rows, mean: float, others: np.ndarray, penalties: np.ndarray, pulls: np.ndarray, block: slice
) -> np.ndarray:
    answers, size = pulls[block].copy(), others.shape[1]
    scratch = np.empty((size, size)), np.ones(size)
    _solve_rows(rated.part(block), mean, others, penalties[block], *scratch, answers)
    return answers


@helper
def _cholesky_solve(system: np.ndarray, x: np.ndarray) -> None:
    """Replace x by the solution of system · solution = x. Only the lower half of `system` is read."""
    for a in range(len(x)):  # write the system as L · Lᵀ with L triangular, and undo L on the way
        for b in range(a + 1):
            rest = system[a, b]
            for c in range(b):
                rest -= system[a, c] * system[b, c]
            system[a, b] = np.sqrt(rest) if a == b else rest / system[b, b]
        for b in range(a):
            x[a] -= system[a, b] * x[b]
        x[a] /= system[a, a]
    for a in range(len(x) - 1, -1, -1):  # undo Lᵀ
        x[a] /= system[a, a]
        for b in range(a):
            x[b] -= system[a, b] * x[a]


@kernel
def _solve_rows(
    rated: Rows,
    mean: float,
    others: np.ndarray,
    penalties: np.ndarray,
    system: np.ndarray,
    inputs: np.ndarray,
    answers: np.ndarray,
) -> None:
    """One small regression a row. `answers` comes in holding the anchors' pull, and `inputs[0]` stays 1."""
    size = len(inputs)
    for row in range(len(answers)):
        (columns, ratings), answer = row_of(rated, row), answers[row]
        for a in range(size):
            for b in range(a):
                system[a, b] = 0
            system[a, a] = penalties[row, 1 if a else 0]
        for p in range(len(columns)):
            unexplained = ratings[p] - mean - others[columns[p], 0]
            for a in range(1, size):
                inputs[a] = others[columns[p], a]
            for a in range(size):
                weight = inputs[a]
                answer[a] += weight * unexplained
                for b in range(a + 1):
                    system[a, b] += weight * inputs[b]
        _cholesky_solve(system, answer)
