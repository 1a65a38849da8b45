"""Ids are numbered in ascending order, however they are spelled."""

import numpy as np
import pandas as pd
import pytest

from recutils.engine.ids import Ids

SIGNS = ["", "\0", " ", "0", "9", "A", "a", "é", "è", "\x7f", "語", "😀"]


@pytest.mark.parametrize("start", ["", "é", "customer number "])
@pytest.mark.parametrize("longest", [1, 3, 12])
def test_text_ids_are_numbered_in_order(start, longest):
    random = np.random.default_rng(longest)
    endings = ["".join(SIGNS[at] for at in row) for row in random.integers(len(SIGNS), size=(300, longest))]
    column = [start + middle + ending for middle in ["", "x" * 9] for ending in endings]
    ids, numbers = Ids.number("user", pd.Series(column))
    assert ids.labels.tolist() == sorted(set(column))
    assert list(ids.name(numbers)) == column


@pytest.mark.parametrize("column", [[""], ["only"], ["é", "è"], [3, -(2**63), 2**63 - 1, 3]], ids=str)
def test_the_shortest_columns_are_too(column):
    ids, numbers = Ids.number("item", pd.Series(column))
    assert ids.labels.tolist() == sorted(set(column))
    assert list(ids.name(numbers)) == column
