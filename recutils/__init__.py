"""The math behind a notebook course on recommender systems."""

from importlib import import_module
from typing import Any

from .als import ALS
from .baselines import Baseline, Popular
from .content import Content
from .ease import EASE
from .evaluation import compare, evaluate, tune
from .files.datasets import Dataset, load
from .files.export import write_csv
from .files.products import read_products
from .files.ratings import read_ratings
from .files.survey import read_survey
from .hybrid import Hybrid
from .metrics import mae, rmse
from .neighbors import ItemKNN, UserKNN
from .recommender import Recommender
from .splits import split
from .tables import center, keep_popular, rating_matrix
from .workers import run_on

__all__ = [
    "ALS",
    "EASE",
    "Baseline",
    "Content",
    "Dataset",
    "Hybrid",
    "ItemKNN",
    "Popular",
    "Recommender",
    "UserKNN",
    "center",
    "check",
    "compare",
    "evaluate",
    "keep_popular",
    "load",
    "mae",
    "rating_matrix",
    "read_products",
    "read_ratings",
    "read_survey",
    "report",
    "rmse",
    "run_on",
    "split",
    "tune",
    "write_csv",
    "write_pages",
]

# Classroom tools are imported on first use.
_LAZY = {"check": ".classroom.checking", "report": ".classroom.checking", "write_pages": ".classroom.pages"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'recutils' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
