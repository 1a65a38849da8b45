"""Time recutils beside Surprise, LensKit, implicit, similaripy and scikit-learn, and compare answers."""

import argparse
import os
import tempfile
import time
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import Run, describe_machine, figure, isolated, print_table

for variable in ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "LK_NUM_THREADS"]:
    os.environ[variable] = str(os.cpu_count())
warnings.simplefilter("ignore")

import contenders  # noqa: E402  (the thread counts must be set first)

JOBS = {  # name: title, job, kind, peers, target
    "item-predict": ("Exact item kNN: fit and predict", "predict", "item", ["Surprise", "LensKit"], 20),
    "user-predict": ("Exact user kNN: fit and predict", "predict", "user", ["Surprise", "LensKit"], 20),
    "item-top": ("Exact item kNN: fit and top 10 for all", "top", "item", ["LensKit"], 10),
    "user-top": ("Exact user kNN: fit and top 10 for all", "top", "user", ["LensKit"], 10),
    "keep-fit": ("`keep=200`: fit", "keep", "item", ["implicit", "similaripy", "scikit-learn"], 2),
    "keep-top": ("`keep=200`: fit and top 10 for all", "keep top", "item", ["implicit"], 3),
    "als": ("ALS: fit to the peer's RMSE", "als", "item", ["Surprise", "LensKit"], 2),
    "grid": ("5-fold search over ten values of k", "grid", "item", ["Surprise"], 20),
}
SCORED_USERS = 2_000
SWEEPS = [1, 2, 3, 5, 10]


def timed(contender: Any, arguments: Any, folder: Path) -> Iterator[Any]:
    """Seconds with and without conversion, best of up to five runs, and the test RMSE of a factor model."""
    train, test = pd.read_parquet(folder / "train"), pd.read_parquet(folder / "test")
    if contender is contenders.our_als or arguments[0] == "als":  # untimed, but it must not run out the clock
        test = test[test["user"].isin(test["user"].drop_duplicates()[:SCORED_USERS])]
    warm_up = pd.read_parquet(folder.parent / "warm-up")
    list(contender(*arguments, warm_up[500:], warm_up[:500]))
    yield
    runs: list[tuple[float, float]] = []
    while len(runs) < 5 and sum(total for total, _ in runs) < 1:
        start, stamps, result = time.perf_counter(), [], None
        for result in contender(*arguments, train, test):  # noqa: B007
            stamps.append(time.perf_counter())
        runs.append((stamps[2] - start, stamps[1] - stamps[0]))
    yield *min(runs), rmse(test.merge(result()[["user", "item", "prediction"]])) if callable(result) else None


def rmse(answers: pd.DataFrame) -> float:
    return float(np.sqrt(((answers["rating"] - answers["prediction"]) ** 2).mean()))


def race(name: str, folder: Path, patience: float) -> list[Any]:
    """One row of a table. A peer that is still running at 1.5 times the target ratio is stopped."""
    _, job, kind, peers, target = JOBS[name]
    ours = isolated(timed, contenders.ours, (job, kind), folder, seconds=patience)
    if ours.stopped:
        return [f"> {patience:.0f}", *["not run"] * len(peers), "", ""]
    limit, cells, finished = float(np.clip(1.5 * target * ours.result[0], 8, patience)), [], []
    for peer in peers:
        run = isolated(timed, contenders.LIBRARIES[peer], (job, kind), folder, seconds=limit)
        cells.append(describe(run, limit))
        if run.stopped != "memory":
            finished.append((limit if run.stopped else run.result[0], run))
    if not finished:
        return [ours.result[0], *cells, "", figure(ours.peak_gb)]
    best, run = min(finished, key=lambda pair: (pair[0], pair[1].peak_gb))
    ratio, bound = best / ours.result[0], "> " if run.stopped else ""
    verdict = "" if ratio >= target else " (undecided)" if run.stopped else " (missed)"
    memory = f"{figure(ours.peak_gb)} / {bound}{figure(run.peak_gb)}"
    return [ours.result[0], *cells, f"{bound}{rounded_down(ratio)}x{verdict}", memory]


def rounded_down(ratio: float) -> str:
    """So that a miss never reads as the target."""
    return f"{int(ratio)}" if ratio >= 10 else f"{int(10 * ratio) / 10}"


def describe(run: Run, limit: float) -> str:
    if run.stopped:
        return "out of memory" if run.stopped == "memory" else f"> {figure(limit)}"
    return f"{figure(run.result[0])} ({figure(run.result[1])})"


def race_to_rmse(name: str, folder: Path, patience: float) -> list[Any]:
    """Each peer fits with its defaults. ALS gets the fewest sweeps that match that peer's test RMSE."""
    _, job, kind, peers, target = JOBS[name]
    cells, ratios, ours = [], [], []
    for peer in peers:
        run = isolated(timed, contenders.LIBRARIES[peer], (job, kind), folder, seconds=patience)
        if run.stopped:
            cells.append(describe(run, patience))
            continue
        while len(ours) < len(SWEEPS) and not any(error <= run.result[2] for *_, error in ours):
            ours.append(isolated(timed, contenders.our_als, (SWEEPS[len(ours)],), folder).result)
        seconds, _, error = next((result for result in ours if result[2] <= run.result[2]), ours[-1])
        cells.append(
            f"{describe(run, patience)}, RMSE {run.result[2]:.3f}; ALS {figure(seconds)}, {error:.3f}"
        )
        ratios.append(run.result[0] / seconds if error <= run.result[2] else 0)
    if not ratios or min(ratios) == 0:
        return [*cells, "RMSE not reached (missed)" if ratios else ""]
    return [*cells, f"{rounded_down(min(ratios))}x{' (missed)' * (min(ratios) < target)}"]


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


def main() -> None:
    import datasets

    names = [*datasets.real_names(), *datasets.SIMULATED]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=names, default=names)
    parser.add_argument("--jobs", nargs="+", choices=["agreement", *JOBS], default=["agreement", *JOBS])
    parser.add_argument("--patience", type=float, default=120, help="seconds until any run is stopped")
    options = parser.parse_args()
    packages = ["scikit-surprise", "lenskit", "implicit", "similaripy", "scikit-learn", "numba", "pandas"]
    print(describe_machine(), *(f"{package} {version(package)}" for package in packages), sep=", ")
    if "agreement" in options.jobs:
        rows = agreement(*datasets.every_fifth(datasets.real_set("MovieLens")))
        print_table("Agreement on MovieLens", ["Answers", "Compared", "Within", "Share"], rows)
    with tempfile.TemporaryDirectory() as scratch:
        datasets.simulated_set(3_000, 100, 150).to_parquet(Path(scratch, "warm-up"))
        folders = {}
        for name in options.sets:
            shape = datasets.SIMULATED.get(name)
            ratings = datasets.simulated_set(*shape) if shape else datasets.real_set(name)
            folders[f"{name} (simulated)" if shape else name] = folder = Path(scratch, name)
            folder.mkdir()
            for side, table in zip(["train", "test"], datasets.every_fifth(ratings), strict=True):
                table.to_parquet(folder / side)
        for job in filter(JOBS.__contains__, options.jobs):
            title, _, _, peers, target = JOBS[job]
            racer = race_to_rmse if job == "als" else race
            header = (
                [*peers, "Ratio"] if job == "als" else ["recutils", *peers, "Ratio", "Peak GB, ours / peer"]
            )
            rows = ([name, *racer(job, folder, options.patience)] for name, folder in folders.items())
            print_table(f"{title} (target {target}x)", ["Data", *header], rows)


if __name__ == "__main__":
    main()
