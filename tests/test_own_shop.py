"""Chapter 14's tools, against the library's own answers."""

import numpy as np
import pandas as pd
import pytest

import recutils as ru
from recutils.classroom import own_shop

MODELS = {"popular": ru.Popular(), "items": ru.ItemKNN()}


@pytest.fixture
def ratings():
    random = np.random.default_rng(0)
    users, items = np.nonzero(random.random((40, 15)) < np.linspace(0.05, 0.5, 15))
    table = pd.DataFrame({"user": users.astype(str), "item": items.astype(str)})
    return table.assign(rating=random.integers(1, 6, len(table)), timestamp=random.permutation(len(table)))


@pytest.mark.parametrize("by", ["time", "user"])
@pytest.mark.parametrize("validation", [False, True])
def test_replay_agrees_with_evaluate(ratings, by, validation):
    scores = own_shop.replay(MODELS, ratings, by, 5, validation=validation)
    train, test = ru.split(ru.split(ratings, by=by)[0] if validation else ratings, by=by)
    for name, model in MODELS.items():
        expected = ru.evaluate(model, train, test, n=5)
        assert (scores[name].mean(), len(scores)) == pytest.approx((expected["ndcg"], expected["users"]))


@pytest.mark.parametrize("by", ["time", "user"])
def test_replay_scores_nobody_if_nobody_came_back(ratings, by):
    scores = own_shop.replay(MODELS, ratings.drop_duplicates("user"), by, 5)
    assert scores.empty and list(scores) == list(MODELS)


def test_also_bought_is_item_knn_less_denied_items_and_single_baskets(ratings, monkeypatch):
    monkeypatch.setattr(own_shop, "BLOCK", 4)
    table = own_shop.also_bought(ratings, 3, shrinkage=10, deny=["14", "never sold"])
    model = ru.ItemKNN(shrinkage=10).fit(ratings.assign(rating=1))
    buyers = ratings.groupby("item")["user"].agg(set)
    for item in buyers.index:
        nearest = model.similar(item, 99)
        nearest["shared"] = [len(buyers[item] & buyers[other]) for other in nearest["neighbor"]]
        expected = nearest[(nearest["shared"] >= 2) & (nearest["neighbor"] != "14")].head(3)
        ours = table[table["item"] == item]
        assert list(ours["rank"]) == list(range(1, len(expected) + 1))
        for column in expected:
            assert list(ours[column]) == pytest.approx(list(expected[column]))
    assert len(table) > 30


def test_also_bought_is_empty_if_no_two_baskets_overlap(ratings):
    assert own_shop.also_bought(ratings.drop_duplicates("user"), 5, shrinkage=10).empty
