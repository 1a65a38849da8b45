"""Data with text in it, and the word tables and plots of chapters 8 to 10."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

import recutils as ru

from . import chapter, plots

FEWEST_REGULARS = 100  # users with two ratings or more: one to learn from and one to test on
FEWEST_REVIEWS = 500
CLAUSE_END = r"[.!?;]+|, (?:and|but|yet|though|although|plus) "


def load(dataset: Any, needs: str | None = None) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """`ratings, products, name`. If the data lacks what the chapter `needs`, say so and use the shop."""
    data, name = chapter.load(dataset, text=needs == "reviews"), chapter.name(dataset)
    if lack := _lack(data.ratings, data.products, needs):
        print(f"Note: this data {lack}, so the chapter goes on with the simulated shop.")
        data, name = ru.load("shop", text=needs == "reviews"), chapter.NAMES["shop"]
    elif not described(data.products):
        print("Note: the products have no titles or descriptions, so a model of those has nothing to read.")
    elif "description" not in data.products:
        print("Note: the products have no descriptions. Titles, and any categories and brands, stand in.")
    ratings = data.ratings.fillna({"text": ""}) if needs == "reviews" else data.ratings
    return ratings, data.products, name


def described(products: pd.DataFrame) -> bool:
    """Whether the table says more about the products than their ids."""
    return len(products.columns) > 2 or bool((products["title"] != products["item"]).any())


def _lack(ratings: pd.DataFrame, products: pd.DataFrame, needs: str | None) -> str:
    if needs == "descriptions" and not described(products):
        return "has no product titles or descriptions"
    if needs == "reviews" and (
        "text" not in ratings or ratings["text"].str.len().gt(0).sum() < FEWEST_REVIEWS
    ):
        return f"has no review text, or under {FEWEST_REVIEWS} reviews with any"
    if needs == "reviews" and ratings["rating"].nunique() == 1:
        return "has no stars to set beside the text"
    if (ratings["user"].value_counts() > 1).sum() < FEWEST_REGULARS:
        return f"has under {FEWEST_REGULARS} users with two ratings or more, too few to test lists on"
    return ""


def bars(weights: pd.Series, title: str, xlabel: str) -> None:
    """A bar for each word, the largest on top, and negative ones in another colour."""
    weights = weights.sort_values(kind="stable")
    _, axes = plt.subplots(figsize=(7, 1.2 + 0.22 * len(weights)))
    colors = np.where(weights > 0, plots.BLUE, plots.RED)
    axes.barh([plots.label(word) for word in weights.index], weights, color=colors)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set(title=title, xlabel=xlabel)
    axes.margins(y=0.02)


def both_ends(weights: pd.Series, n: int) -> pd.Series:
    """The n largest and the n smallest, largest first."""
    ordered = weights.round(6).sort_values(ascending=False, kind="stable")
    return ordered if len(ordered) <= 2 * n else pd.concat([ordered.head(n), ordered.tail(n)])


class TalkingPoints:
    """The words that a product's reviews use more often than their stars would lead one to expect."""

    def __init__(self, reviews: pd.DataFrame) -> None:
        counter = CountVectorizer(binary=True, stop_words="english", min_df=5)
        self.reviews, self.used = reviews, counter.fit_transform(reviews["text"])
        self.words, stars = counter.get_feature_names_out(), reviews["rating"].to_numpy()
        self.levels = np.unique(stars, return_inverse=True)[1]
        self.rates = np.vstack([self.used[self.levels == k].mean(axis=0).A1 for k in np.unique(self.levels)])

    def of(self, item: Any, reader: Any, n: int = 4) -> pd.DataFrame:
        """The n most praised and n most faulted points. `reader.predict` gives the stars of any text."""
        rows = (self.reviews["item"] == item).to_numpy()
        counts, expected = self.used[rows].sum(axis=0).A1, self.rates[self.levels[rows]].sum(axis=0)
        table = pd.DataFrame({"reviews": counts, "expected": expected}, pd.Index(self.words, name="word"))
        surprise = ((table.reviews - table.expected) / np.sqrt(table.expected + 1)).round(6)
        texts = self.reviews["text"][rows].str.split(CLAUSE_END, regex=True)
        clauses = pd.DataFrame({"example": texts.explode().str.strip().to_numpy()})
        clauses["tone"] = (reader.predict(clauses.example) - reader.predict([""])[0]).round(6)
        mentions = clauses.assign(word=clauses.example.str.lower().str.findall(r"\w\w+")).explode("word")
        mentions = mentions[mentions.word.isin(surprise.index[surprise > 3])]
        table["tone"] = mentions.groupby("word").tone.mean()
        # The example is the clause whose tone is most typical of the word's.
        typical = (mentions.tone - mentions.word.map(table.tone)).abs().round(6).argsort(kind="stable")
        table["example"] = mentions.iloc[typical].groupby("word").example.first()
        table = (
            table.dropna()
            .round(6)
            .sort_values(["tone", "reviews"], ascending=False)
            .drop_duplicates("example")
        )
        return pd.concat([table[table.tone > 0].head(n), table[table.tone < 0].tail(n)])
