"""Answers to the exercises of chapter 12."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ..checking import Function, Value

SIMILARITIES = pd.Series({"kettle": 0.5, "mug": 0.9, "teapot": 0.7, "tray": 0.1, "whisk": 0.3})


def rated_among(similarities: pd.Series, rated: set[str], nearest: int) -> list[str]:
    return [item for item in similarities.nlargest(nearest).index if item in rated]


EXERCISES = {
    "12.1": Value(
        1.32,
        mistakes={
            "You stored the ratings once. They are kept by user and again by item.": 0.96,
            "You gave a list to each user. Item-item keeps one for each item.": 3.12,
            "That is the ratings alone. Add the stored lists.": 0.72,
            "You allowed 8 bytes a number. Each also needs 4 for its column.": 0.88,
        },
    ),
    "12.2": Value(
        113,
        mistakes={
            "You added and then squared. A path leads through one user, so square each count first.": 225,
            "That is the number of ratings. Each one leads on to all of that user's ratings.": 15,
            "You squared the mean count, which hides the cost of the busiest user.": 75,
        },
    ),
    "12.3": Function(
        lambda starts, values, width: [values[a:b].mean() for a, b in pairwise(starts)],
        inputs=[
            (np.array([0, 2, 3]), np.array([5.0, 3.0, 2.0]), 4),
            (np.array([0, 1, 4, 6]), np.array([4.0, 0.0, 1.0, 5.0, 3.0, 4.0]), 3),
        ],
        mistakes={
            "You divided by the width, which counts each gap as a zero.": lambda starts, values, width: [
                values[a:b].sum() / width for a, b in pairwise(starts)
            ],
            "Each row took in the first rating of the next.": lambda starts, values, width: [
                values[a : b + 1].mean() for a, b in pairwise(starts)
            ],
        },
    ),
    "12.4": Function(
        lambda similarities, rated, keep, k: rated_among(similarities, rated, keep)[:k],
        inputs=[
            (SIMILARITIES, {"teapot", "kettle", "tray"}, 4, 2),
            (SIMILARITIES, {"kettle", "whisk", "tray"}, 3, 2),
            (SIMILARITIES, {"mug", "teapot", "whisk"}, 5, 1),
        ],
        mistakes={
            "You cut to k before dropping what the user has not rated.": lambda s, rated, keep, k: (
                rated_among(s, rated, k)
            ),
            "You used items that were not stored. Cut to `keep` first.": lambda s, rated, keep, k: (
                rated_among(s, rated, len(s))[:k]
            ),
            "You forgot the last cut, to k.": lambda s, rated, keep, k: rated_among(s, rated, keep),
        },
    ),
}
