"""Chapter 8: descriptions against ratings, on all products and on new ones."""

import pandas as pd

import recutils as ru
from recutils.classroom.ch08_content import some_users

from . import Contests
from .cells import class_of


def lists(data: ru.Dataset) -> pd.DataFrame:
    train, test = ru.split(data.ratings, by="user")
    models = {"Popular": ru.Popular(), "ItemKNN": ru.ItemKNN(), "Content": ru.Content(data.products)}
    return ru.compare(models, train, some_users(train, test), metric="ndcg")


def new_products(data: ru.Dataset) -> pd.DataFrame:
    new = sorted(set(data.ratings["item"]))[::5]
    is_new = data.ratings["item"].isin(new)
    train, test = data.ratings[~is_new], data.ratings[is_new]
    RandomOrder = class_of(8, "RandomOrder", new=new)
    models = {"a random order": RandomOrder(), "Content": ru.Content(data.products)}
    return ru.compare(models, train, some_users(train, test), metric="ndcg", allow=new)


DESCRIBED = ["Amazon beauty", "Amazon magazines 2023", "MovieLens"]
CONTESTS: Contests = {"lists": (lists, DESCRIBED), "new products": (new_products, DESCRIBED)}
