"""Half a sweep of `ImplicitALS`: each row's regression, solved roughly by conjugate gradients in 32 bits."""

from functools import partial
from typing import Any

import numpy as np

from .compiled import compiled, kernel
from .sparse import Rows, row_of
from .workers import run_blocks, side_by_side

STEPS = 2
# The other side is about to follow, so going too far saves sweeps. Anything under 2 still lowers the loss.
OVERSHOOT = np.float32(1.4)


def improve(extra: Rows, ours: np.ndarray, theirs: np.ndarray, penalty: float) -> tuple[np.ndarray, ...]:
    """Both sides' factors, after ours have moved while theirs held still. `extra` is each confidence less 1.

    The gaps of every row add the same theirsᵀ · theirs to its regression, which is why all of them are
    affordable. Rotating both sides changes no score, and makes that table diagonal.
    """
    squares, axes = np.linalg.eigh(theirs.T @ theirs)
    ours, theirs = side_by_side(np.matmul, [(ours, axes), (theirs, axes)], 3 * len(ours))
    work = partial(_improve_block, extra, ours, theirs, squares.clip(0) + np.float32(penalty))
    for block, rows in run_blocks(work, (extra.lengths + 8) * len(axes) / 3, "Solving"):
        ours[block] = rows
    return ours, theirs


def _improve_block(extra: Rows, ours: Any, theirs: Any, diagonal: Any, block: slice) -> np.ndarray:
    rows = ours[block].copy()
    _descend(extra.take(block), rows, theirs, diagonal, np.empty((3, len(diagonal)), np.float32))
    return rows


@compiled
def _pull(weights: np.ndarray, p: int, dot: Any, step: int) -> Any:
    weight = weights[min(p, len(weights) - 1)]
    return np.float32((weight * dot - (step == 0) * (weight + 1)) * (p < len(weights)))


@partial(kernel, fastmath=True)
def _descend(extra: Rows, factors: Any, others: Any, diagonal: Any, room: Any) -> None:
    residual, direction, image = room[0], room[1], room[2]
    zero, tiny, size = np.float32(0), np.float32(1e-30), len(diagonal)
    for row in range(len(factors)):
        (columns, weights), progress = row_of(extra, row), zero
        for f in range(size):
            direction[f], residual[f] = factors[row, f], 0
        for step in range(STEPS + 1):  # step 0 only finds the residual of the start
            curvature, remaining = tiny, zero
            for f in range(size):
                image[f] = diagonal[f] * direction[f]
                curvature += image[f] * direction[f]
            for p in range(0, len(columns), 4):  # four rows of `others` at a time, to keep the processor busy
                last, dot_a, dot_b, dot_c, dot_d = len(columns) - 1, zero, zero, zero, zero
                a, b, c = columns[p], columns[min(p + 1, last)], columns[min(p + 2, last)]
                d = columns[min(p + 3, last)]
                for f in range(size):
                    dot_a += others[a, f] * direction[f]
                    dot_b += others[b, f] * direction[f]
                    dot_c += others[c, f] * direction[f]
                    dot_d += others[d, f] * direction[f]
                on_a, on_b = _pull(weights, p, dot_a, step), _pull(weights, p + 1, dot_b, step)
                on_c, on_d = _pull(weights, p + 2, dot_c, step), _pull(weights, p + 3, dot_d, step)
                curvature += on_a * dot_a + on_b * dot_b + on_c * dot_c + on_d * dot_d
                for f in range(size if step < STEPS else 0):  # nothing follows the last step
                    first = on_a * others[a, f] + on_b * others[b, f]
                    image[f] += first + on_c * others[c, f] + on_d * others[d, f]
            length = progress / curvature if step else np.float32(1)
            for f in range(size):
                factors[row, f] += OVERSHOOT * length * direction[f] if step else zero
                residual[f] -= length * image[f]
                remaining += residual[f] * residual[f] / diagonal[f]
            carry, progress = remaining / (progress + tiny) if step else zero, remaining
            for f in range(size):
                direction[f] = residual[f] / diagonal[f] + carry * direction[f]
