"""Time and peak memory of `read_ratings` beside the fastest reader in pandas, on simulated ratings."""

import argparse
import contextlib
import io
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from datasets import simulated_set
from harness import describe_machine, isolated, print_table

import recutils as ru

READERS = {
    "`read_ratings`": ru.read_ratings,
    '`pandas.read_csv(engine="pyarrow")`': partial(
        pd.read_csv, engine="pyarrow", dtype={"user": str, "item": str}
    ),
}
SHAPES = {"dense": (140, 1000), "long tail": (5, 50)}  # ratings for each user, and for each item


def write(file: Path, rows: int, shape: str) -> Iterator[Any]:
    yield
    ratings = simulated_set(rows, *(max(1000, rows // each) for each in SHAPES[shape]))
    ratings["timestamp"] = np.random.default_rng(0).integers(10**9, 17 * 10**8, rows)
    plain = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(ratings), file, plain)
    yield True


def read(file: Path, reader: str) -> Iterator[Any]:
    yield
    wall, cpu = time.perf_counter(), time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        rows = len(READERS[reader](file))
    yield [f"{rows:,}", time.perf_counter() - wall, time.process_time() - cpu]


def measurements(rows: int) -> Iterator[list[Any]]:
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES:
            isolated(write, file := Path(folder, "ratings.csv"), rows, shape)
            for reader in READERS:
                runs = [isolated(read, file, reader) for _ in range(3)]
                run = min(runs, key=lambda run: run.result[1])
                yield [shape, reader, *run.result, round(1000 * run.peak_gb)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=10_000_000)
    print(f"{describe_machine()}, pandas {pd.__version__}")
    header = ["Data", "Reader", "Rows", "Seconds", "CPU seconds", "Peak MB"]
    print_table("Reading a CSV", header, measurements(parser.parse_args().rows))
