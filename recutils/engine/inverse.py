"""The one large matrix inverse behind `EASE`."""

import timeit

import numpy as np
from scipy.sparse import csr_array

from .product import AS_IS, Product
from .progress import expecting
from .sparse import Rows
from .workers import PIECE_CELLS, cut, run_blocks

TRIAL = 1_000  # the size of a product that is timed
LARGE = 2_000  # users and items, from which an inverse is worth speeding up
STEADY = 10  # the most that a column's sum of squares may be, in penalties, for 32 bits to be enough


def inverse_gram(X: csr_array, penalties: np.ndarray) -> np.ndarray:
    """`np.linalg.inv(X.T @ X + np.diag(penalties))`, in a third of the steps and with no second copy.

    A large one is worked out in 32 bits, in half the time and memory, unless a penalty is too weak for that.
    """
    height, width = X.shape
    is_steady = (X.power(2).sum(axis=0) <= STEADY * penalties).all()
    dtype = np.float32 if is_steady and min(height, width) >= LARGE else np.float64
    invert = _by_woodbury if 2 * height < width else _by_cholesky
    return invert(X, penalties, dtype)


def _by_cholesky(X: csr_array, penalties: np.ndarray, dtype: type) -> np.ndarray:
    width = X.shape[1]
    together = Product(Rows.of(X.T), Rows.of(X), rules=AS_IS).full_table(gap=0.0, dtype=dtype)
    together[np.diag_indices(width)] += penalties
    with expecting(_seconds_to_invert(width, dtype), "Inverting"):
        return _inverted(together)


def _inverted(table: np.ndarray) -> np.ndarray:
    """The inverse of a symmetric table, in its own memory."""
    from scipy.linalg import get_lapack_funcs

    factorize, invert = get_lapack_funcs(["potrf", "potri"], dtype=table.dtype)
    factor, failed = factorize(table.T, lower=True, overwrite_a=True)
    if failed:
        raise ValueError("The penalty is too small to tell these items apart. Raise it.")
    inverse = invert(factor, lower=True, overwrite_c=True)[0].T
    width = len(inverse)
    for band in cut(np.full(width, width), PIECE_CELLS):  # LAPACK has left the lower half at zero
        inverse[band, : band.stop] += np.triu(inverse[: band.stop, band], 1 - band.start).T
    return inverse


def _seconds_to_invert(width: int, dtype: type) -> float:
    """From a trial. An inverse takes half the steps of a product, at a somewhat slower pace."""
    from scipy.linalg import get_blas_funcs

    if width < 4 * TRIAL:
        return 0
    multiply = get_blas_funcs("gemm", dtype=dtype)
    trial: np.ndarray = np.ones((TRIAL, TRIAL), dtype, order="F")
    seconds = min(timeit.repeat(lambda: multiply(1, trial, trial), number=1, repeat=2))
    return 0.6 * seconds * (width / TRIAL) ** 3


def _by_woodbury(X: csr_array, penalties: np.ndarray, dtype: type) -> np.ndarray:
    """With few users, Woodbury's identity needs only a users x users inverse."""
    small = _by_cholesky((X * penalties**-0.5).T.tocsr(), np.ones(X.shape[0]), dtype)
    scaled = (X / penalties).T.tocsr().astype(dtype)
    right = np.ascontiguousarray(_multiplied(scaled, -small).T)  # or scipy would copy it for each block
    inverse = _multiplied(scaled, right)
    inverse[np.diag_indices(X.shape[1])] += 1 / penalties
    return inverse


def _multiplied(left: csr_array, right: np.ndarray) -> np.ndarray:
    """`left @ right`, on all the workers, and with a bar if it is slow."""
    product = np.empty((left.shape[0], right.shape[1]), right.dtype)
    steps = (np.diff(left.indptr) / 4 + 10) * right.shape[1]
    for block, rows in run_blocks(lambda block: left[block] @ right, steps, "Inverting"):
        product[block] = rows
    return product
