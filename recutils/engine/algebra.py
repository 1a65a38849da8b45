"""The linear algebra behind the factor models and EASE."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from .compiled import compiled, kernel
from .matrix import Matrix
from .progress import with_progress
from .sparse import Rows, row_of
from .workers import run_blocks

BAND = 256  # rows mirrored at a time


def sweeping(count: int) -> Iterator[int]:
    """Count the sweeps, with BLAS on one thread meanwhile: its idle threads would spin, and starve ours."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield from with_progress(range(count), "Sweeping")


def regressions(
    targets: Rows, inputs: np.ndarray, penalties: np.ndarray, pulls: Any = 0, weights: Any = None
) -> np.ndarray:
    """For each row, solve (Xᵀ W X + diag(penalties)) w = Xᵀ targets + pulls.

    X is the rows of `inputs` that the row's columns name. W is 1, unless there are `weights`.
    """
    size, sides = inputs.shape[1], targets.csr @ inputs + pulls
    weights = targets.with_values(np.ones(len(targets.values))) if weights is None else weights
    work = partial(_solve_block, weights, np.ascontiguousarray(inputs, float), penalties, sides)
    for block, solved in run_blocks(work, (targets.lengths / 2 + 100) * size**2, "Solving"):
        sides[block] = solved
    return sides


def _solve_block(
    weights: Rows, inputs: np.ndarray, penalties: np.ndarray, sides: np.ndarray, block: slice
) -> np.ndarray:
    size, answers = inputs.shape[1], sides[block].copy()
    system, taken = np.empty((size, size)), np.empty((size, 128))
    _solve(weights.take(block), inputs, penalties[block], answers, system, taken)
    return answers


@partial(kernel, fastmath=True)
def _solve(weights: Rows, inputs: Any, penalties: Any, answers: Any, system: Any, taken: Any) -> None:
    """Add up each row's Xᵀ W X, from batches of X's rows that are laid out for vector instructions."""
    size, batch = taken.shape
    for row in range(len(answers)):
        columns, values = row_of(weights, row)
        for a in range(size):
            for b in range(a + 1):
                system[a, b] = penalties[row, a] * (a == b)
        for start in range(0, len(columns), batch):
            count = min(batch, len(columns) - start)
            for p in range(count):
                root = np.sqrt(values[start + p])
                for a in range(size):
                    taken[a, p] = root * inputs[columns[start + p], a]
            for a in range(size):
                for b in range(a + 1):
                    total = system[a, b]
                    for p in range(count):
                        total += taken[a, p] * taken[b, p]
                    system[a, b] = total
        _eliminate(system, answers[row])


@compiled
def _eliminate(system: np.ndarray, side: np.ndarray) -> None:
    """Solve a symmetric system from its lower half, in place. Small LAPACK calls would queue for a lock."""
    for last in range(len(side) - 1, 0, -1):
        pivot, inverse = np.uint64(last), 1 / system[last, last]
        for a in range(last):
            share = system[pivot, a] * inverse
            side[a] -= share * side[pivot]
            for b in range(a + 1):
                system[a, b] -= share * system[pivot, b]
    for a in range(len(side)):
        total = side[a]
        for b in range(a):
            total -= system[a, b] * side[b]
        side[a] = total / system[a, a]


def audience_directions(matrix: Matrix, size: int, seed: int) -> np.ndarray:
    """A vector of length 1 for each rated item, such that items rated by the same people point the same way.

    Going from items to their users and back a few times leaves only the strongest patterns of who rates what.
    """
    rows, counts = matrix.by_user, matrix.by_item.lengths
    weights = np.repeat(rows.lengths**-0.5, rows.lengths) * (counts.clip(1) ** -0.25)[rows.indices]
    rated = rows.with_values(weights).csr  # busy users and popular items count for less
    directions = rated.T @ np.random.default_rng(seed).uniform(-1, 1, (rated.shape[0], size))
    for _ in range(4):
        directions = rated.T @ (rated @ np.linalg.qr(directions)[0])  # qr keeps the patterns apart
    return np.pad(unit_rows(directions), [(0, 0), (0, size - directions.shape[1])])


def unit_rows(table: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(table, axis=1, keepdims=True)
    return table / np.where(lengths, lengths, 1)


def inverse_gram(table: csr_array, penalties: np.ndarray) -> np.ndarray:
    """The inverse of tableᵀ · table + diag(penalties)."""
    from scipy.linalg import lapack

    height, width = table.shape
    if 2 * height < width:  # few users: the Woodbury identity needs only a users x users inverse
        small = inverse_gram((table * penalties**-0.5).T.tocsr(), np.ones(height))
        scaled = (table / penalties).T.tocsr()
        inverse = scaled @ (scaled @ -small).T
        inverse[np.diag_indices(width)] += 1 / penalties
        return inverse
    gram = dense_product(Rows.of(table.T), Rows.of(table))
    gram[np.diag_indices(width)] += penalties
    factor, failed = lapack.dpotrf(gram.T, lower=True, clean=False, overwrite_a=True)
    if failed:
        raise ValueError("The penalty is too small to tell these items apart. Raise it.")
    inverse = lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
    for start in range(0, width, BAND):  # LAPACK has filled in only the upper half
        band = slice(start, start + BAND)
        inverse[band, :start] = inverse[:start, band].T
        inverse[band, band] = np.triu(inverse[band, band]) + np.triu(inverse[band, band], 1).T
    return inverse


def product(left: Any, right: Any) -> Any:
    """left · right, dense or sparse as suits it, with NaN or a gap for zero."""
    terms = np.diff(right.indptr)[left.indices].sum() if issparse(left) else 0
    crowded = 4 * terms > left.shape[0] * right.shape[1]
    result = dense_product(Rows.of(left), Rows.of(right)) if crowded else left @ right
    values: Any = result.data if issparse(result) else result
    np.putmask(values, np.abs(values) <= 5e-10, np.nan)
    return result


def dense_product(left: Rows, right: Rows) -> np.ndarray:
    """left · right. scipy's product of two sparse matrices is many times slower, for a dense result."""
    result = np.empty((len(left.lengths), right.width))
    costs = left.sums(right.lengths[left.indices]) + 5 * right.width
    for block, rows in run_blocks(partial(_product_of_block, left, right), costs, "Counting"):
        result[block] = rows
    return result


def _product_of_block(left: Rows, right: Rows, block: slice) -> np.ndarray:
    result = np.zeros((block.stop - block.start, right.width))
    _multiply(left.take(block), right, result)
    return result


@kernel
def _multiply(left: Rows, right: Rows, result: np.ndarray) -> None:
    for row in range(len(result)):
        middles, xs = row_of(left, row)
        for p in range(len(middles)):
            x, (columns, ys) = xs[p], row_of(right, middles[p])
            for q in range(len(columns)):
                result[row, columns[q]] += x * ys[q]
