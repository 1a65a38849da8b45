"""The settings that each model may try in the accuracy benchmark, and how the peers are asked."""

from functools import partial
from typing import Any

import implicit
import numpy as np
import pandas as pd
import surprise
from contenders import N, numbered

import recutils as ru


def surprise_stars(kind: type, settings: dict[str, Any], train: pd.DataFrame, pairs: pd.DataFrame) -> list:
    reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
    model = kind(**settings).fit(surprise.Dataset.load_from_df(train, reader).build_full_trainset())
    return [model.predict(user, item).est for user, item in pairs.itertuples(index=False)]


def knn_baseline(k: int = 40, shrinkage: float = 100, reg_u: float = 15, reg_i: float = 10) -> Any:
    similarity = {"name": "pearson_baseline", "user_based": False, "shrinkage": shrinkage}
    effects = {"reg_u": reg_u, "reg_i": reg_i}
    return surprise.KNNBaseline(k, sim_options=similarity, bsl_options=effects, verbose=False)


def implicit_lists(kind: Any, settings: dict[str, Any], train: pd.DataFrame, asked: pd.Index) -> pd.DataFrame:
    """Our models see the stars, so a peer may too: its entries are (rating / top rating) ** `stars`."""
    matrix, users, items = numbered(train)
    options = dict(settings)
    entries = matrix.copy()
    entries.data = (entries.data / entries.data.max()) ** options.pop("stars", 0)
    model, rows = kind(**options), users.get_indexer(asked)
    model.fit(entries, show_progress=False)
    # Ask for enough to drop the rated items here, since item-item gives them a score of 0 and keeps them.
    lists = []
    for user, row in zip(asked, rows, strict=True):
        rated = entries[row]
        picks = model.recommend(row, rated.astype(float), min(N + rated.nnz, len(items)))[0]
        picks = picks[~np.isin(picks, rated.indices)][:N]
        lists += [(user, rank, item) for rank, item in enumerate(items[picks], 1)]
    return pd.DataFrame(lists, columns=["user", "rank", "item"])


def item_item(weighting: str, **options: Any) -> Any:
    return getattr(implicit.nearest_neighbours, f"{weighting}Recommender")(**options)


STAR_PEERS = {
    "Surprise SVD": (
        partial(surprise_stars, partial(surprise.SVD, random_state=0)),
        [
            {"n_epochs": 40, "reg_all": 0.08, "lr_all": 0.007},
            {"n_epochs": 60, "reg_all": 0.06, "lr_all": 0.007, "init_std_dev": 0.02},
            {"n_epochs": 40, "reg_all": 0.15, "lr_all": 0.007, "init_std_dev": 0.02},
            {"n_epochs": 40, "reg_all": 0.3, "lr_all": 0.002},  # small steps, for a wide scale
        ],
    ),
    "Surprise SVD++": (
        partial(surprise_stars, partial(surprise.SVDpp, random_state=0, cache_ratings=True)),
        [
            {},
            {"init_std_dev": 0.02},
            {"reg_all": 0.05, "lr_all": 0.01, "init_std_dev": 0.02},
            {"reg_all": 0.1, "lr_all": 0.001},
        ],
    ),
    "Surprise KNNBaseline": (
        partial(surprise_stars, knn_baseline),
        [{}, {"reg_u": 3, "reg_i": 5}, {"k": 20}, {"k": 80, "shrinkage": 500, "reg_u": 5, "reg_i": 5}],
    ),
}
OUR_STARS = {
    ru.ALS: [
        {"factors": 48},
        {"factors": 48, "penalty": 2},
        {"factors": 48, "penalty": 1, "anchor": 2, "damping": 4},
        {"factors": 48, "penalty": 10, "damping": 5},
    ],
    ru.ItemKNN: [
        {},
        {"k": 20, "damping": 0.2},
        {"k": 20, "center": "baseline", "damping": 0.2},
        {"k": 20, "center": "baseline", "norm": "shared", "shrinkage": 100, "damping": 0.2},
    ],
    ru.UserKNN: [{}, {"k": 100, "center": "baseline"}, {"k": 100, "damping": 2}],
}

LIST_PEERS = {
    "implicit ALS": (
        partial(implicit_lists, partial(implicit.als.AlternatingLeastSquares, random_state=0)),
        [
            {"factors": 64, "regularization": 60, "alpha": 10, "stars": 2},
            {"factors": 32, "regularization": 20, "alpha": 3, "stars": 2},
            {"factors": 128, "regularization": 50, "alpha": 15, "stars": 1},
            {"factors": 256, "regularization": 120, "alpha": 30, "stars": 1},
        ],
    ),
    "implicit BPR": (
        partial(
            implicit_lists, partial(implicit.bpr.BayesianPersonalizedRanking, random_state=0, num_threads=1)
        ),
        [
            {"factors": 64},
            {"factors": 32, "regularization": 0.002, "learning_rate": 0.02},
            {"factors": 128, "regularization": 0.01, "learning_rate": 0.05},
            {"factors": 64, "regularization": 0.03, "learning_rate": 0.05},
        ],
    ),
    "implicit item-item": (
        partial(implicit_lists, item_item),
        [
            {"weighting": "Cosine", "K": 50},
            {"weighting": "Cosine", "K": 300, "stars": 1},
            {"weighting": "BM25", "K": 200, "B": 0.5},
            {"weighting": "BM25", "K": 50, "B": 0.3, "stars": 2},
        ],
    ),
}
OUR_LISTS = {
    ru.EASE: [{}, {"dislike": 0.5}, {"dislike": -0.3}, {"penalty": 20, "popular_penalty": 4, "dislike": 0.5}],
    ru.ItemKNN: [
        {},
        {"k": None, "keep": 100, "shrinkage": 10},
        {"k": None, "keep": 100},
        {"k": None, "shrinkage": 10},
    ],
    ru.UserKNN: [{}, {"k": None, "keep": 40}, {"k": None, "keep": 150}],
}
