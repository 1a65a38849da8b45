"""Chapter 9: what review text adds to a blend."""

import pandas as pd

import recutils as ru
from recutils.classroom import needs
from recutils.classroom.ch08_content import some_users

from . import Contests
from .cells import class_of

ReviewContent = class_of(9, "ReviewContent")


def words(data: ru.Dataset) -> pd.DataFrame:
    train, test = ru.split(data.ratings.fillna({"text": ""}), by="user")
    models = {"seller text": ru.Content(data.products), "review text": ReviewContent(data.products)}
    return ru.compare(models, train, some_users(train, test), metric="ndcg")


def blends(data: ru.Dataset) -> pd.DataFrame:
    train, test = ru.split(data.ratings.fillna({"text": ""}), by="user")
    usual: list[ru.Recommender] = [ru.ItemKNN(), ru.Popular()]
    if not needs.descriptions(data):
        usual.append(ru.Content(data.products))
    models = {
        "the blend without reviews": ru.Hybrid(usual),
        "the blend with reviews": ru.Hybrid([*usual, ReviewContent(data.products)]),
    }
    return ru.compare(models, train, some_users(train, test), metric="ndcg")


# Not the magazines of 2018: there a review can stand under two ids, and so on both sides of a split.
DESCRIBED = ["Amazon magazines 2023"]
CONTESTS: Contests = {
    "whose words": (words, DESCRIBED),
    "blends": (blends, ["Amazon instruments", *DESCRIBED]),
}
