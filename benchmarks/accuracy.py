"""Accuracy beside Surprise, implicit and irspack, on the real sets. It draws docs/accuracy.png.

The training rows are split again, the same way as the whole, and every setting is chosen on that validation
set. Each model is then refitted on all training rows and tested once. Our entry is the one that did best on
validation. It is held against whichever peer did best on the test set.
"""

import argparse
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import trials
from datasets import every_fifth, real_names, real_set, whole_set
from figures import draw_accuracy
from harness import describe_machine, print_table, record

import recutils as ru

MOST_USERS = 2_500
BESTSELLERS = "Recent bestsellers"
Row = dict[str, Any]


def ndcg(model: ru.Recommender, train: pd.DataFrame, test: pd.DataFrame, **options: Any) -> float:
    return ru.evaluate(model, train, test, **{"n": 10} | options)["ndcg"]


def sampled(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The split with the test rows of at most 2,500 of the users who can be scored."""
    users = np.unique(test["user"][ru.liked(test, train) & test["user"].isin(train["user"].unique())])
    return train, test[test["user"].isin(np.random.default_rng(0).permutation(users)[:MOST_USERS])]


def climb(score: Callable[..., float], ladders: dict[str, Any]) -> tuple[dict[str, Any], float]:
    """Step along each ladder while that helps, until none does, so no winner is at a grid's edge."""
    tried = cache(lambda *values: score(**dict(zip(ladders, values, strict=True))))
    best, before = {name: start for name, (_, start) in ladders.items()}, None
    while best != before:
        before = best
        for name, (ladder, _) in ladders.items():
            for step in (1, -1):
                while 0 <= (place := ladder.index(best[name]) + step) < len(ladder):
                    # A gain of under 1% is noise, and would send the search along a plateau.
                    if tried(*(best | {name: ladder[place]}).values()) <= 1.01 * tried(*best.values()):
                        break
                    best = best | {name: ladder[place]}
    return best, tried(*best.values())


def hold(table: pd.DataFrame, split: Any, entries: dict[str, Any], blend: bool = True, **options: Any) -> Row:
    """For each model: its winning settings, and their validation and test scores."""
    train, test = sampled(*split(table))
    inner, validation = sampled(*split(train))
    rows, parts = {}, []

    def enter(name: str, make: Any, ladders: dict[str, Any]) -> Any:
        def score(**settings: Any) -> float:
            return ndcg(make(**settings), inner, validation, **options)

        if name == BESTSELLERS:  # cheap enough to try every value
            ladders = {
                "half_life": (trials.HALF_LIVES, max(trials.HALF_LIVES, key=lambda h: score(half_life=h)))
            }
        if name == "irspack iALS":  # it minimises the same sum as implicit's, so start from that winner
            start = rows["implicit ALS"]["settings"]
            ladders = {setting: (ladder, start[setting]) for setting, (ladder, _) in ladders.items()}
        settings, merit = climb(score, ladders)
        model = make(**settings)
        rows[name] = {"settings": settings, "validation": merit, "test": ndcg(model, train, test, **options)}
        print(f"  {name}: {rows[name]}", file=sys.stderr, flush=True)
        return model

    for name, entry in entries.items():
        model = enter(name, *entry)
        parts += [model] * is_ours(name)
    if blend:
        enter("Hybrid", lambda: ru.Hybrid(parts), {})
    return rows


def by_date(name: str) -> Row:
    entries = trials.LIST_PEERS | {BESTSELLERS: (ru.Trending, {})} | trials.OUR_DATED
    return hold(whole_set(name), partial(ru.split, by="time"), entries)


def at_random(name: str) -> Row:
    return hold(real_set(name), every_fifth, trials.LIST_PEERS | trials.OUR_LISTS, relevant=4)


def with_repeats(name: str) -> Row:
    def last_month(events: pd.DataFrame) -> Any:
        return ru.split(events, by="time", at=events["timestamp"].max().normalize() - pd.Timedelta("30D"))

    entries = {BESTSELLERS: (ru.Trending, {}), "BuyAgain": (ru.BuyAgain, {})}
    entries["Trending(EASE)"] = (trials.tilted(ru.EASE), {})
    return hold(whole_set(name), last_month, entries, n=5, repeats=True)


def factors(name: str) -> Row:
    entries = {"ImplicitALS": (ru.ImplicitALS, trials.OUR_ALS), "ImplicitALS, defaults": (ru.ImplicitALS, {})}
    split = every_fifth if name == "Last.fm" else partial(ru.split, by="time")
    return hold(whole_set(name), split, trials.PEER_ALS | entries, blend=False)


def stars(name: str) -> Row:
    """Each side has twelve trials. A peer's model gets four. Ours get four, four and three, and a blend."""
    train, test = every_fifth(real_set(name))
    splits, rows, parts = [every_fifth(train), (train, test)], {}, []

    def rmse(answer: Any, settings: dict[str, Any], train: pd.DataFrame, test: pd.DataFrame) -> float:
        return ru.rmse(test["rating"], answer(settings, train, test[["user", "item"]]))

    def enter(name: str, answer: Any, choices: list[dict[str, Any]]) -> dict[str, Any]:
        scores = [rmse(answer, settings, *splits[0]) for settings in choices]
        best = choices[np.argmin(scores)]
        rows[name] = {"settings": best, "validation": min(scores), "test": rmse(answer, best, *splits[1])}
        print(f"  {name}: {rows[name]}", file=sys.stderr, flush=True)
        return best

    def ours(make: Any) -> Any:
        return lambda settings, train, pairs: make(**settings).fit(train).predict(pairs)["prediction"]

    for peer, entry in trials.STAR_PEERS.items():
        enter(peer, *entry)
    for kind, choices in trials.OUR_STARS.items():
        parts.append(kind(**enter(kind.__name__, ours(kind), choices)))
    enter("Hybrid", ours(partial(ru.Hybrid, parts)), [{}])
    return rows


CONTESTS = {  # name: title, how it is held, the default sets, and those that take longer
    "date": (
        "nDCG@10, split by date",
        by_date,
        ["Online Retail", "Amazon", "Instruments", "Magazines 2018"],
        ["MovieTweetings"],
    ),
    "repeats": ("nDCG@5 of next month's orders, with repeats", with_repeats, ["Online Retail"], []),
    "factors": ("nDCG@10 of implicit factors", factors, ["Online Retail", "Last.fm"], []),
    "random": ("nDCG@10, random split", at_random, ["MovieLens", "Amazon"], []),
    "stars": ("RMSE, random split", stars, ["MovieLens"], real_names()[1:]),
}


def is_ours(name: str) -> bool:
    return name != BESTSELLERS and name.split()[0] not in ("implicit", "irspack", "Surprise")


def summary(rows: Row, lower_is_better: bool) -> dict[str, Any]:
    table = pd.DataFrame(rows).T[["validation", "test"]].astype(float)
    merit, ours = table * (-1 if lower_is_better else 1), table.index.map(is_ours).to_numpy(bool)
    entry, peers = merit["validation"][ours].idxmax(), merit["test"][~ours].drop(BESTSELLERS, errors="ignore")
    rivals = {"best peer": peers.idxmax() if len(peers) else None, "bestsellers": BESTSELLERS}
    ratios = {f"Over {k}": table["test"][entry] / table["test"][v] for k, v in rivals.items() if v in rows}
    return table["test"].to_dict() | {"Our entry": entry} | ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contests", nargs="*", choices=CONTESTS, default=list(CONTESTS))
    parser.add_argument("--sets", nargs="+", help="only these")
    parser.add_argument(
        "--all", action="store_true", help="add the slow rows: MovieTweetings by date, and more RMSE"
    )
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="implicit")  # about its own conversions between sparse formats
    packages = ["scikit-surprise", "implicit", "irspack"]
    print(describe_machine(), *(f"{name} {version(name)}" for name in packages), sep=", ")
    for contest in options.contests:
        title, run, usual, slow = CONTESTS[contest]
        for name in usual + slow * options.all:
            if name in (options.sets or [name]) and whole_set(name) is not None:
                print(f"{title} on {name}", file=sys.stderr, flush=True)
                record("accuracy", f"{contest}/{name}", run(name))
    tables = {}
    for contest, (title, *_) in CONTESTS.items():
        results = {k.split("/")[1]: v for k, v in record("accuracy").items() if k.startswith(f"{contest}/")}
        if results:
            tables[title] = table = pd.DataFrame(
                {k: summary(v, contest == "stars") for k, v in results.items()}
            )
            cells = table.map(lambda cell: cell if isinstance(cell, str) else f"{cell:.4f}")
            print_table(title, ["", *table], cells.itertuples())
            for name, ratios in table.filter(like="Over", axis=0).astype(float).iterrows():
                print(f"\n{name}, geometric mean: {np.exp(np.log(ratios).mean()):.3f}")
    draw_accuracy(tables)


if __name__ == "__main__":
    main()
