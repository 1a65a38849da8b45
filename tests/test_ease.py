import tracemalloc

import dense
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import recutils as ru
from recutils.engine import inverse
from recutils.models import ease

RATINGS = dense.long_form(dense.random_cells(np.random.default_rng(2), 20, 9, density=0.5))


def one_regression_an_item(entries, penalties):
    weights = np.zeros((len(penalties),) * 2)
    for item in range(len(penalties)):
        rest = np.arange(len(penalties)) != item
        inputs = np.vstack([entries[:, rest], np.diag(np.sqrt(penalties[rest]))])
        weights[rest, item] = np.linalg.lstsq(inputs, np.r_[entries[:, item], np.zeros(rest.sum())])[0]
    return weights


@pytest.mark.parametrize("shape", [(30, 11), (9, 25)], ids=["many users", "few users"])
@pytest.mark.parametrize(("penalty", "popular", "dislike"), [(3, 0, 1), (50, 2, 0.2), (0.1, 1, -1)])
def test_scores_are_those_of_a_regression_on_the_other_items(shape, penalty, popular, dislike, monkeypatch):
    monkeypatch.setattr(inverse, "PIECE_CELLS", 40)
    cells = dense.random_cells(np.random.default_rng(0), *shape, density=0.6)
    entries = np.nan_to_num(np.interp(cells, [1, 5], [dislike, 1]))
    scores = entries @ one_regression_an_item(entries, penalty + popular * (entries**2).sum(axis=0))
    model = ru.EASE(penalty, popular_penalty=popular, dislike=dislike).fit(dense.long_form(cells))
    picks = model.recommend(np.flatnonzero((cells > 3).any(axis=1)), n=25)
    assert_allclose(picks["score"], scores[picks["user"], picks["item"]], atol=1e-9)


@pytest.mark.parametrize("shape", [(60, 30), (25, 70)], ids=["many users", "few users"])
@pytest.mark.parametrize(("penalty", "bytes_a_weight", "error"), [(5, 4, 5e-6), (1e-4, 8, 1e-8)])
def test_a_large_table_is_in_32_bits_unless_that_would_cost_decimals(
    shape, penalty, bytes_a_weight, error, monkeypatch
):
    monkeypatch.setattr(inverse, "LARGE", 25)
    cells = dense.random_cells(np.random.default_rng(0), *shape, density=0.5)
    entries = np.isfinite(cells).astype(float)
    scores = entries @ one_regression_an_item(entries, np.full(shape[1], penalty))
    model = ru.EASE(penalty, popular_penalty=0, dislike=1).fit(dense.long_form(cells).assign(rating=1))
    assert model._weights.itemsize == bytes_a_weight
    picks = model.recommend()
    assert_allclose(picks["score"], scores[picks["user"], picks["item"]], rtol=0, atol=error)
    for user, item in picks[["user", "item"]].head(10).to_numpy():
        assert model.explain(user, item)["rating"].notna().all()  # rounding leaves no row of its own


def test_a_purchase_counts_as_a_top_rating():
    purchases = ru.EASE().fit(RATINGS.assign(rating=1))
    likers = RATINGS.loc[RATINGS["rating"] > 3, "user"]
    assert_frame_equal(purchases.recommend(likers), ru.EASE(dislike=1).fit(RATINGS).recommend(likers))


def test_newcomers():
    model, own = ru.EASE().fit(RATINGS), RATINGS[RATINGS["user"] == 4].set_index("item")["rating"]
    assert_frame_equal(model.recommend_for(own), model.recommend(4).drop(columns="user"))
    blank = model.recommend_for({})
    assert blank["item"].tolist() == ru.Popular().fit(RATINGS).recommend_for({})["item"].tolist()
    assert set(blank["source"]) == {"baseline"}


def test_items_with_no_ratings_get_no_opinion_and_do_not_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(ease, "MAX_ITEMS", 9)
    products = pd.DataFrame({"item": [0, -1, 99], "title": ["tea", "pot", "cup"]})
    model = ru.Hybrid([ru.EASE(), ru.Content(products)], [1, 1]).fit(RATINGS)
    assert_frame_equal(model.parts["EASE"].recommend(), ru.EASE().fit(RATINGS).recommend())
    assert set(model.recommend(allow=[-1, 99])["source"]) == {"baseline"}


def test_too_many_items_are_refused_before_the_table_is_made():
    ratings = pd.DataFrame({"user": 0, "item": range(ease.MAX_ITEMS + 1), "rating": 1})
    tracemalloc.start()
    try:
        with pytest.raises(
            ValueError, match="at most 20,000 rated items, and these 20,001 could need 3.2 GB"
        ):
            ru.EASE().fit(ratings)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("name", "value"), [("penalty", 0), ("popular_penalty", -1), ("dislike", "low")])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ru.EASE(**{name: value})


@pytest.mark.parametrize("model", [ru.EASE(), ru.ItemKNN(), ru.UserKNN()], ids=repr)
def test_explain_refuses_a_table_of_several_users(model):
    ratings = dense.table("5 1 . / 4 . 2 / . 3 5")
    with pytest.raises(ValueError, match="rows of 3 users"):
        model.fit(ratings).explain(ratings, 3)
