"""The settings that each model may try in the accuracy benchmark, and how the peers are asked."""

import contextlib
import io
from functools import partial
from typing import Any

import implicit
import irspack
import numpy as np
import pandas as pd
import scipy.sparse
import surprise

import recutils as ru


def surprise_stars(kind: type, settings: dict[str, Any], train: pd.DataFrame, pairs: pd.DataFrame) -> list:
    reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
    model = kind(**settings).fit(surprise.Dataset.load_from_df(train, reader).build_full_trainset())
    return [model.predict(user, item).est for user, item in pairs.itertuples(index=False)]


def knn_baseline(k: int = 40, shrinkage: float = 100, reg_u: float = 15, reg_i: float = 10) -> Any:
    similarity = {"name": "pearson_baseline", "user_based": False, "shrinkage": shrinkage}
    effects = {"reg_u": reg_u, "reg_i": reg_i}
    return surprise.KNNBaseline(k, sim_options=similarity, bsl_options=effects, verbose=False)


class Peer(ru.Recommender):
    """A peer's model behind our protocol, so that every list is ranked and scored by the same code.

    Our models see the stars and the quantities, so a peer may too. Its entries are rating ** `weight`, or
    log(1 + quantity) ** `weight`, divided by their mean.
    """

    ranks_only = True

    def __init__(self, fit_scorer: Any, options: dict[str, Any], weight: float = 0):
        self.fit_scorer, self.options, self.weight = fit_scorer, options, weight

    def learn(self, ratings: pd.DataFrame) -> None:
        super().learn(ratings)
        rows = self.trained_on.by_user if "rating" in ratings else self.trained_on.quantities
        values = (rows.values.clip(0.1) if "rating" in ratings else np.log1p(rows.values)) ** self.weight
        entries = scipy.sparse.csr_matrix(rows.with_values(values / values.mean()).csr, dtype=np.float32)
        self.scorer = self.fit_scorer(entries, **self.options)

    def score_history(self, history: Any) -> np.ndarray:
        return self.scorer(history.known)


def peer(fit_scorer: Any) -> Any:
    return lambda weight=0, **options: Peer(fit_scorer, options, weight)


def implicit_als(entries: Any, alpha: float, penalty: float, factors: int) -> Any:
    model = implicit.als.AlternatingLeastSquares(factors, penalty * alpha, alpha, random_state=0)
    model.fit(entries, show_progress=False)
    return lambda users: model.user_factors[users] @ model.item_factors.T


def implicit_bm25(entries: Any, **options: Any) -> Any:
    model = implicit.nearest_neighbours.BM25Recommender(**options)
    model.fit(entries.astype(float), show_progress=False)
    return lambda users: (entries[users] @ model.similarity).toarray()


def irspack_als(entries: Any, alpha: float, penalty: float, factors: int) -> Any:
    """With nu=0 it minimises nearly the same sum as the others, and `alpha0` is the weight of a gap."""
    model = irspack.IALSRecommender(entries, factors, alpha0=1 / alpha, reg=penalty, nu=0, train_epochs=12)
    with contextlib.redirect_stdout(io.StringIO()):  # its progress bar
        return model.learn().get_score


def from_irspack(kind: type, entries: Any, **options: Any) -> Any:
    return kind(entries, **options).learn().get_score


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


def around(start: float, factor: float = 2, low: int = -12, high: int = 12) -> tuple[list[Any], Any]:
    """A ladder of values that is long enough for no search to reach its ends, and where to start."""
    return [type(start)(start * factor**step) for step in range(low, high + 1)], start


# For each model: how to make it, and a ladder for each setting. Ladders that stop at a natural limit, such
# as no weighting, are written out.
WEIGHT = {"weight": ([0, 1, 2, 4, 8], 0)}
FACTORS = {"penalty": around(6.0, 1.6), "alpha": around(6.0, 3), "factors": around(64, 2, -6, 3)} | WEIGHT
PEER_ALS = {"implicit ALS": (peer(implicit_als), FACTORS), "irspack iALS": (peer(irspack_als), FACTORS)}
LIST_PEERS = PEER_ALS | {
    "implicit BM25": (
        peer(implicit_bm25),
        {"K": around(200, 3, -4, 5), "B": ([0, 0.25, 0.5, 0.75, 1], 0.5), "K1": around(1.2, 4)} | WEIGHT,
    ),
    "irspack RP3beta": (
        peer(partial(from_irspack, irspack.RP3betaRecommender)),
        {"beta": ([step / 10 for step in range(16)], 0.3), "top_k": around(200, 3, -4, 5)} | WEIGHT,
    ),
    "irspack EASE": (
        peer(partial(from_irspack, irspack.DenseSLIMRecommender)),
        {"reg": around(400.0, 3)} | WEIGHT,
    ),
}
OUR_ALS = {"confidence": around(10.0), "penalty": around(60.0, 1.6), "factors": around(64, 2, -6, 3)}
OUR_LISTS = {
    "EASE": (ru.EASE, {"dislike": ([-0.7, -0.3, 0.2, 0.5, 1], 0.2), "popular_penalty": around(2.0)}),
    "ItemKNN": (partial(ru.ItemKNN, None), {"keep": around(100, 3, -3, 5), "shrinkage": around(10.0, 4)}),
    "UserKNN": (partial(ru.UserKNN, None), {"keep": around(80, 2, -5, 6)}),
    "ImplicitALS": (ru.ImplicitALS, {"confidence": around(10.0), "factors": around(64, 2, -6, 3)}),
}


def tilted(kind: Any) -> Any:
    return lambda **settings: ru.Trending(kind(**settings))


OUR_DATED = {"Trending()": (ru.Trending, {})} | {
    f"Trending({name})": (tilted(OUR_LISTS[name][0]), OUR_LISTS[name][1])
    for name in ["EASE", "ImplicitALS", "ItemKNN"]
}
HALF_LIVES = [f"{24 * 2**power:.0f}h" for power in range(-2, 15)]
