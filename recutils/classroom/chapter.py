"""What lets a chapter run on any data set: the `DATASET` and `MIN_REVIEWS` lines at its top."""

import os
from pathlib import PurePath
from typing import Any

import pandas as pd

import recutils as ru

FEWEST_PRODUCTS = 20
LOWER_FLOORS = [100, 50, 20, 10, 5, 3, 2, 1]
NAMES = {"shop": "The simulated shop", "movielens": "MovieLens", "tv_survey": "The TV survey"}


def chosen(dataset: Any) -> str:
    """The source in use: `dataset`, unless the environment variable RECUTILS_DATASET names another."""
    return os.environ.get("RECUTILS_DATASET") or str(dataset)


def name(dataset: Any) -> str:
    """What to call the source in use, in a sentence or a plot's title."""
    source = chosen(dataset)
    return NAMES.get(source, source if source.startswith("amazon/") else PurePath(source).name)


def load(dataset: Any, *, products: Any = None, text: bool = False, **reader_arguments: Any) -> Any:
    """Like `ru.load`, for the source in use, and say what came. `text` keeps review text if there is any."""
    source = chosen(dataset)
    if source != str(dataset):  # what the notebook says about its own file does not hold for another
        products, reader_arguments = None, {}
    reader_arguments["products"] = os.environ.get("RECUTILS_PRODUCTS") or products
    try:
        data = ru.load(source, **reader_arguments, **({"text": True} if text else {}))
    except (TypeError, ValueError):
        if not text:
            raise
        data = ru.load(source, **reader_arguments)  # any fault but the lack of text is raised again
    print(f"{name(dataset)}: {size(data.ratings)}.")
    return data


def size(ratings: pd.DataFrame) -> str:
    """How large a ratings table is, in words."""
    rows = "purchases" if ratings["rating"].nunique() == 1 else "ratings"
    items, users = ratings["item"].nunique(), ratings["user"].nunique()
    return f"{len(ratings):,} {rows} of {items:,} items by {users:,} users"


def floor(ratings: pd.DataFrame, min_reviews: int) -> int:
    """`min_reviews`, or a lower floor if fewer than 20 products reach it. It says when it lowers it."""
    counts = ratings["item"].value_counts()
    floors = [min_reviews, *(lower for lower in LOWER_FLOORS if lower < min_reviews)]
    fitting = next((lower for lower in floors if (counts >= lower).sum() >= FEWEST_PRODUCTS), floors[-1])
    if fitting != min_reviews:
        print(
            f"Fewer than {FEWEST_PRODUCTS} products have {min_reviews:,} or more reviews, "
            f"so the floor is lowered to {fitting}."
        )
    return fitting


def keep_popular(ratings: pd.DataFrame, min_reviews: int) -> pd.DataFrame:
    """The ratings of the products that reach the `floor`. It says what is left."""
    least = floor(ratings, min_reviews)
    kept = ru.keep_popular(ratings, min_item_ratings=least)
    print(f"With a floor of {least:,}: {size(kept)}.")
    return kept


def note_fallbacks(result: pd.DataFrame | float) -> None:
    """Say so if most of a result came from the baseline. Give it a table with `source`, or a coverage."""
    share = (result["source"] == "baseline").mean() if isinstance(result, pd.DataFrame) else 1 - result
    if share > 0.5:
        print(
            f"Note: {share:.0%} of these are fallbacks. The model had nothing to go on, so the baseline "
            "answered, and the result says little about the model."
        )


def titles(products: pd.DataFrame, width: int = 48) -> pd.Series:
    """Each item's title, cut to `width` characters. Where two would read alike, the id is added."""
    ids = products["item"].astype(str)
    whole = products["title"].fillna(ids).astype(str)
    cut = whole.where(whole.str.len() <= width, whole.str[: width - 1].str.rstrip() + "…")
    return cut.where(~cut.duplicated(keep=False), cut + " (" + ids + ")").set_axis(products["item"])


def with_titles(table: pd.DataFrame, products: pd.DataFrame, column: str = "item") -> pd.DataFrame:
    """The table with titles in place of the item ids in one column. An id with no title stays."""
    known = titles(products[products["item"].isin(table[column])])
    return table.assign(**{column: [known.get(item, item) for item in table[column]]})
