"""Chapter 14: your own shop."""

import pandas as pd

from ..checking import Function, Value


def newcomer_share(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return (~test["user"].drop_duplicates().isin(train["user"])).mean()


def _orders(users: str) -> pd.DataFrame:
    return pd.DataFrame({"user": list(users), "item": [f"product {row}" for row in range(len(users))]})


EXERCISES = {
    "14.1": Value(
        0.2,
        mistakes={
            "That is the cosine. Multiply it by shared / (shared + shrinkage).": 0.4,
            "You divided by both counts. A vector's length is the square root of its count.": 0.008,
            "That is the shrinkage factor alone. Multiply it by the cosine.": 0.5,
        },
        tolerance=0.005,
    ),
    "14.2": Function(
        lambda ranked, out_of_stock, n: [item for item in ranked if item not in out_of_stock][:n],
        inputs=[(list("ecabd"), set("c"), 3), (list("bac"), set(), 2), (list("dab"), set("dbx"), 2)],
        mistakes={
            "You cut the list to n before filtering, so it came out short.": (
                lambda ranked, out_of_stock, n: [item for item in ranked[:n] if item not in out_of_stock]
            ),
            "The order of the ranking was lost. A set does not keep it.": (
                lambda ranked, out_of_stock, n: sorted(set(ranked) - out_of_stock)[:n]
            ),
        },
    ),
    "14.3": Function(
        newcomer_share,
        inputs=[(_orders("aab"), _orders("acccd")), (_orders("abc"), _orders("aabd"))],
        mistakes={
            "You counted rows. Count each customer once.": (
                lambda train, test: (~test["user"].isin(train["user"])).mean()
            ),
            "That is the share who came back.": lambda train, test: 1 - newcomer_share(train, test),
        },
    ),
}
