"""Time recutils beside its peers, and compare answers. It draws docs/speed.png."""

import argparse
import io
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import Run, describe_machine, figure, isolated, print_table, record

for variable in [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LK_NUM_THREADS",
    "IRSPACK_NUM_THREADS_DEFAULT",
]:
    os.environ[variable] = str(os.cpu_count())
warnings.simplefilter("ignore")

import contenders  # noqa: E402  (the thread counts must be set first)

REAL, BOTH = ["MovieLens", "Amazon"], ["MovieLens", "Amazon", "dense 1M"]
BASKETS, PAIR_PEERS = "Online Retail", ["implicit's cosine", "mlxtend"]
JOBS = {  # name: title, job, kind, peers, the ratio at which a peer is stopped, and the usual sets
    "item-predict": ("Exact item kNN: fit and predict", "predict", "item", ["LensKit", "Surprise"], 60, BOTH),
    "user-predict": ("Exact user kNN: fit and predict", "predict", "user", ["Surprise", "LensKit"], 60, REAL),
    "item-top": ("Exact item kNN: fit and top 10 for all", "top", "item", ["LensKit"], 20, REAL),
    "user-top": ("Exact user kNN: fit and top 10 for all", "top", "user", ["LensKit"], 20, REAL),
    "keep-fit": (
        "200 neighbours: fit",
        "keep",
        "item",
        ["implicit", "similaripy", "scikit-learn"],
        5,
        [*BOTH, "tail 1M"],
    ),
    "keep-top": (
        "200 neighbours: fit and top 10 for all",
        "keep top",
        "item",
        ["implicit"],
        5,
        [*BOTH, "tail 1M"],
    ),
    "ease": ("EASE: fit", "ease", "item", ["irspack"], 5, BOTH),
    "pairs": (
        "also_bought: top 10 for each item",
        "pairs",
        "item",
        PAIR_PEERS,
        5,
        [BASKETS, "Amazon", "tail 1M"],
    ),
    "als": ("ALS: fit to the tuned peer's RMSE", "als", "item", ["Surprise", "LensKit"], 0, REAL),
    "factors": (
        "ImplicitALS: fit to the peer's nDCG@10",
        "factors",
        "item",
        ["implicit", "irspack"],
        0,
        BOTH,
    ),
    "grid": ("5-fold search over ten values of k", "grid", "item", ["Surprise"], 15, ["MovieLens"]),
}
SCORED_USERS = 10_000
SHORTEST_LIMIT = 12  # seconds, which leave a short job room for its second run
SWEEPS = [1, 2, 3, 4, 6, 8, 10]


def timed(contender: Any, arguments: Any, folder: Path) -> Iterator[Any]:
    """Seconds with and without conversion, best of up to five runs, and a factor model's test loss."""
    train, test = pd.read_parquet(folder / "train"), pd.read_parquet(folder / "test")
    if arguments[0] in ("als", "factors"):  # untimed, but it must not run out the clock
        test = test[test["user"].isin(test["user"].drop_duplicates()[:SCORED_USERS])]
    warm_up = pd.read_parquet(folder.parent / "warm-up")
    sys.stdout = io.StringIO()  # irspack prints a progress bar
    list(contender(*arguments, warm_up[500:], warm_up[:500]))
    yield
    runs: list[tuple[float, float]] = []
    losses, seeded = [], arguments[0] == "factors"  # from seed to seed, their nDCG varies by about 2%
    # A short job gets a second run, in case the first had to compile, or to wait for fresh memory.
    while len(runs) < 5 and (seeded or sum(total for total, _ in runs) < (5 if len(runs) == 1 else 1)):
        start, stamps, result = time.perf_counter(), [], None
        for result in contender(*arguments, train, test, **{"seed": len(runs)} if seeded else {}):  # noqa: B007
            stamps.append(time.perf_counter())
        runs.append((stamps[2] - start, stamps[1] - stamps[0]))
        if callable(result) and (seeded or not losses):
            losses.append(loss(result(), train, test))
    yield *min(runs), np.mean(losses) if losses else None


def loss(answers: Any, train: pd.DataFrame, test: pd.DataFrame) -> float:
    """The RMSE of a table of predictions, or minus the nDCG@10 of a users x items table of scores."""
    if "prediction" in answers:
        both = test.merge(answers[["user", "item", "prediction"]])
        return float(np.sqrt(((both["rating"] - both["prediction"]) ** 2).mean()))
    import recutils as ru

    given = type("Given", (ru.Recommender,), {"ranks_only": True, "score_history": lambda *_: answers})
    return -ru.evaluate(given(), train[["user", "item"]], test[["user", "item"]], n=10)["ndcg"]


def race(name: str, folder: Path, patience: float) -> dict[str, Any]:
    """`ratio` is to the fastest peer, and is `at_least` that if the peer was stopped."""
    _, job, kind, peers, stop_at, _ = JOBS[name]
    ours = isolated(timed, contenders.ours, (job, kind), folder, seconds=4 * patience)
    if ours.stopped:
        return {"recutils": describe(ours, 4 * patience), "ratio": 0.0, "at_least": False}
    limit, row, finished = float(np.clip(stop_at * ours.result[0], SHORTEST_LIMIT, patience)), {}, []
    for peer in peers:
        run = isolated(timed, contenders.LIBRARIES[peer], (job, kind), folder, seconds=limit)
        row[peer] = describe(run, limit)
        if run.stopped != "memory":
            finished.append((limit if run.stopped else run.result[0], bool(run.stopped), run.peak_gb))
        if not run.stopped:  # only the fastest peer counts, so the next need not run longer
            limit = min(limit, max(SHORTEST_LIMIT, run.result[0]))
    best, stopped, peak = min(finished, default=(0, True, 0))
    memory = {"Peak GB, ours / peer": f"{figure(ours.peak_gb)} / {'> ' * stopped}{figure(peak)}"}
    return {"recutils": ours.result[0], **row, **memory, "ratio": best / ours.result[0], "at_least": stopped}


def describe(run: Run, limit: float) -> str:
    if run.stopped:
        return "out of memory" if run.stopped == "memory" else f"> {figure(limit)}"
    return f"{figure(run.result[0])} ({figure(run.result[1])})"


def race_to_quality(name: str, folder: Path, patience: float) -> dict[str, Any]:
    """Ours gets the fewest sweeps that match a peer's RMSE, or its nDCG less 0.5%.

    `ratio` is the lowest against a peer that we match, and `unreached` names the others.
    """
    import tuned

    _, job, kind, peers, *_ = JOBS[name]
    row, ratios, ours, unreached = {}, [], [], []
    for peer in peers:
        contender = contenders.LIBRARIES[peer]
        if job == "als":
            settings = tuned.FOUND.get((peer, folder.name))
            contender = partial(
                contender, **settings or tuned.search(peer, pd.read_parquet(folder / "train"))
            )
        run = isolated(timed, contender, (job, kind), folder, seconds=patience)
        row[peer] = describe(run, patience)
        if run.stopped:
            continue
        goal = run.result[2] + 0.005 * abs(run.result[2]) * (job == "factors")
        while len(ours) < len(SWEEPS) and not any(error <= goal for *_, error in ours):
            ours.append(isolated(timed, contenders.our_factors, (job, SWEEPS[len(ours)]), folder).result)
        seconds, _, error = next((result for result in ours if result[2] <= goal), ours[-1])
        row[peer] += f" to {abs(run.result[2]):.3f}; ours {figure(seconds)} to {abs(error):.3f}"
        if error <= goal:
            ratios.append(run.result[0] / seconds)
        else:
            unreached.append(peer)
    return row | {"ratio": min(ratios, default=0.0), "at_least": False, "unreached": " or ".join(unreached)}


def agreement(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[list[Any]]:
    """Where a peer follows one of our recipes, the share of its answers that are ours too."""
    import recutils as ru

    def row(label: str, ours: Any, theirs: Any, tolerance: float) -> list[Any]:
        close = np.abs(np.asarray(ours) - np.asarray(theirs)) <= tolerance
        if close.mean() < 0.95:
            raise SystemExit(f"{label}: only {close.mean():.1%} of the answers agree.")
        return [label, f"{len(close):,}", f"{tolerance:g}", f"{close.mean():.2%}"]

    for kind, Model in [("item", ru.ItemKNN), ("user", ru.UserKNN)]:
        # Surprise's cosine ties often, and it breaks ties by file order, so there all neighbours vote.
        for peer, model, options, tolerance in [
            ("LensKit", Model(center=kind, offset="mean"), {}, 1e-4),
            ("Surprise", Model(None, norm="shared", offset="mean"), {"k": len(train)}, 1e-9),
        ]:
            *_, theirs = contenders.LIBRARIES[peer]("predict", kind, train, test, **options)
            both = (
                model.fit(train).predict(test).query("source == 'model'").merge(theirs, on=["user", "item"])
            )
            yield row(
                f"{peer}: predictions of `{model}`", both["prediction_x"], both["prediction_y"], tolerance
            )
    model = ru.ItemKNN(keep=contenders.KEEP).fit(train)
    for peer in JOBS["keep-fit"][3]:
        *_, (items, lists) = contenders.LIBRARIES[peer]("keep", "item", train, test)
        lists, ours, theirs = lists.tocsr(), [], []
        for number in range(0, len(items), 20):
            ours += (nearest := model.similar(items[number], contenders.KEEP)["similarity"]).tolist()
            theirs += sorted(lists[[number]].data, reverse=True)[1 : len(nearest) + 1]
        yield row(f"{peer}: the similarities of `{model}`", ours, theirs, 1e-5)
    some = train[train["item"].isin(train["item"].unique()[::20])]  # few enough for mlxtend
    for peer, table in zip(PAIR_PEERS, [train, some], strict=True):
        *_, our_pairs = contenders.ours("pairs", "item", table, test)
        *_, their_pairs = contenders.LIBRARIES[peer]("pairs", "item", table, test)
        by_rank = their_pairs.merge(our_pairs, how="left", on=["item", "rank"])  # ties may go either way
        yield row(
            f"{peer}: `also_bought`'s similarities", by_rank["similarity_x"], by_rank["similarity_y"], 1e-5
        )
        by_pair = their_pairs.merge(our_pairs, on=["item", "neighbor"])
        yield row(f"{peer}: `also_bought`'s lifts", by_pair["lift_x"], by_pair["lift_y"], 1e-5)


def ratings_of(name: str) -> pd.DataFrame | None:
    """A set's rows, or None if its file is not there. In the set of baskets, each order is a user."""
    import datasets

    if name in datasets.SIMULATED:
        return datasets.simulated_set(*datasets.SIMULATED[name])
    if name != BASKETS:
        return datasets.real_set(name) if name in datasets.real_names() else None
    if (lines := datasets.whole_set(name)) is None:
        return None
    return pd.DataFrame({"user": lines["order"], "item": lines["item"], "rating": 1.0}).drop_duplicates()


def main() -> None:
    import datasets
    from figures import draw_speed

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=[*datasets.real_names(), BASKETS, *datasets.SIMULATED])
    parser.add_argument("--jobs", nargs="*", choices=["agreement", *JOBS], default=["agreement", *JOBS])
    parser.add_argument("--patience", type=float, default=40, help="seconds until a peer is stopped")
    options = parser.parse_args()
    packages = [
        "scikit-surprise",
        "lenskit",
        "implicit",
        "irspack",
        "similaripy",
        "mlxtend",
        "scikit-learn",
        "numba",
        "pandas",
    ]
    print(describe_machine(), *(f"{package} {version(package)}" for package in packages), sep=", ")
    if "agreement" in options.jobs:
        rows = agreement(*datasets.every_fifth(datasets.real_set("MovieLens")))
        print_table("Agreement on MovieLens", ["Answers", "Compared", "Within", "Share"], rows)
    with tempfile.TemporaryDirectory() as scratch:
        datasets.simulated_set(3_000, 100, 150).to_parquet(Path(scratch, "warm-up"))
        for job in filter(JOBS.__contains__, options.jobs):
            for name in options.sets or JOBS[job][-1]:
                shape, folder = datasets.SIMULATED.get(name), Path(scratch, name)
                if not folder.exists():
                    if (ratings := ratings_of(name)) is None:
                        continue
                    folder.mkdir()
                    for side, table in zip(["train", "test"], datasets.every_fifth(ratings), strict=True):
                        table.to_parquet(folder / side)
                row = (race_to_quality if job in ("als", "factors") else race)(job, folder, options.patience)
                record("speed", f"{job}/{name}{' (simulated)' * bool(shape)}", row)
                print(job, name, row, file=sys.stderr, flush=True)
    ratios = {}
    for job, (title, *_) in JOBS.items():
        if table := {k.split("/")[1]: v for k, v in record("speed").items() if k.startswith(f"{job}/")}:
            frame = pd.DataFrame(table).T
            print_table(title, ["Data", *frame], frame.itertuples())
            ratios[title] = table
    draw_speed(ratios)


if __name__ == "__main__":
    main()
