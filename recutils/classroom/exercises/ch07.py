"""Chapter 7: popularity and top-n lists."""

from math import log2

import pandas as pd

from ..checking import Function, Value

GAIN = 1 / log2(3) + 1 / log2(5)  # hits at ranks 2 and 4
TRAIN = pd.DataFrame(
    {
        "user": list("abcdbcdcdd"),
        "item": ["kettle"] * 4 + ["toaster"] * 3 + ["mug"] * 2 + ["whisk"],
        "rating": [1, 2, 1, 1, 3, 2, 2, 5, 4, 5],
    }
)


def damped_mean(stars: pd.Series, mu: float, damping: float) -> float:
    return (stars.sum() + damping * mu) / (stars.count() + damping)


def recall(picks: list[str], relevant: set[str], n: int) -> float:
    return len(relevant.intersection(picks[:n])) / len(relevant)


def most_popular(train: pd.DataFrame, user: str, n: int) -> list[str]:
    return _unseen(train["item"].value_counts(), train, user)[:n]


def _unseen(scores: pd.Series, train: pd.DataFrame, user: str) -> list[str]:
    seen = set(train.loc[train["user"] == user, "item"])
    return [item for item in scores.index if item not in seen]


EXERCISES = {
    "7.1": Value(
        GAIN / (1 + 1 / log2(3)),
        mistakes={
            "That is the DCG. Divide it by the DCG of the best possible list.": GAIN,
            "The best possible list has two hits, not five: there are only two relevant products.": (
                GAIN / sum(1 / log2(rank + 1) for rank in range(1, 6))
            ),
            "That is the precision, which ignores where the hits are.": 0.4,
            "The discount is 1 / log2(rank + 1), not 1 / rank.": 0.5,
        },
    ),
    "7.2": Function(
        damped_mean,
        inputs=[(pd.Series([5, 5]), 4, 10), (pd.Series([5, None, 2]), 3, 2), (pd.Series([1, 4]), 4, 0)],
        mistakes={
            "The imaginary ratings are worth mu each, and you made them zeros.": (
                lambda stars, mu, damping: stars.sum() / (stars.count() + damping)
            ),
            "A gap is in your denominator, so it counts as a zero. Use count, not len.": (
                lambda stars, mu, damping: damped_mean(stars.fillna(0), mu, damping)
            ),
            "That is the plain mean. Add the imaginary ratings.": lambda stars, mu, damping: stars.mean(),
        },
    ),
    "7.3": Function(
        recall,
        inputs=[(list("abcde"), set("bex"), 2), (list("abc"), set("a"), 3), (list("ab"), set("wxyab"), 4)],
        mistakes={
            "Dividing by n gives precision. Recall divides by the number of relevant items.": (
                lambda picks, relevant, n: len(relevant.intersection(picks[:n])) / n
            ),
            "You counted hits below rank n.": lambda picks, relevant, n: recall(picks, relevant, len(picks)),
        },
    ),
    "7.4": Function(
        most_popular,
        inputs=[(TRAIN, "a", 2), (TRAIN, "b", 1), (TRAIN, "c", 3), (TRAIN, "newcomer", 2)],
        mistakes={
            "The list has items that the user has already rated.": (
                lambda train, user, n: list(train["item"].value_counts().index[:n])
            ),
            "You cut the list to n before dropping what the user has rated, so it came out short.": (
                lambda train, user, n: _unseen(train["item"].value_counts().head(n), train, user)
            ),
            "You ranked by mean rating. Rank by the number of ratings.": lambda train, user, n: _unseen(
                train.groupby("item")["rating"].mean().sort_values(ascending=False), train, user
            )[:n],
        },
    ),
}
