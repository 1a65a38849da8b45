"""Where `ALS` anchors an item: at a point that depends on who rated it, whatever the stars."""

import numpy as np

from ..engine.matrix import Matrix
from ..engine.workers import one_blas_thread
from .factors import unit_rows

ROUND_TRIPS = 4


@one_blas_thread()
def audience_directions(matrix: Matrix, size: int, seed: int) -> np.ndarray:
    """A vector of length 1 for each rated item, such that items rated by the same people point the same way.

    Going from items to their users and back a few times leaves only the strongest patterns of who rates what.
    """
    ratings = matrix.by_user
    user_weights = ratings.sizes**-0.5  # busy users count for less
    item_weights = matrix.by_item.sizes.clip(1) ** -0.25  # and so do popular items
    rated = ratings.with_values(ratings.spread(user_weights) * item_weights[ratings.indices]).csr
    directions = rated.T @ np.random.default_rng(seed).uniform(-1, 1, (ratings.height, size))
    for _ in range(ROUND_TRIPS):
        kept_apart, _ = np.linalg.qr(directions)
        directions = rated.T @ (rated @ kept_apart)
    lacking = size - directions.shape[1]  # there are no more patterns than items
    return np.pad(unit_rows(directions), [(0, 0), (0, lacking)])
