"""Which products go together: the counts behind "customers also bought"."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..engine.checks import check_columns, check_count, check_option, checked_ratings
from ..engine.ids import Ids, as_list
from ..engine.top_n import rounded
from ..engine.workers import run_blocks


def also_bought(table: pd.DataFrame, n: int = 5, *, by: str = "user", deny: Any = None) -> pd.DataFrame:
    """`item, rank, neighbor, shared, similarity, confidence, lift`: each item's n nearest neighbours.

    A basket is all that one "user" has, or all in one "order". `shared` counts the baskets with both items.
    The `similarity` is their cosine, `confidence` the share of the item's baskets that hold the neighbour,
    and `lift` that over the share of all baskets that do. `deny` lists items that may not be neighbours.
    These lists are public, so a pair needs two different customers: with one, it would show their basket.
    """
    check_count("n", n)
    check_option("by", by, ["user", "order"])
    check_columns(table, "user", "item", by)
    checked_ratings(table[["user", "item"]])
    (_, users), (items, columns) = (Ids.number(kind, table[kind]) for kind in ["user", "item"])
    allowed = np.ones(len(items), bool)
    allowed[items.require([] if deny is None else as_list(deny))] = False
    orders = Ids.number("order", table["order"])[1] if by == "order" else 0
    rows, keys = pd.factorize(users * np.int64(len(table)) + orders)
    baskets = csr_array((np.ones(len(table), int), (rows.astype(np.int32), columns.view(np.int32)))).sign()
    holders, sales, owners = baskets.T.tocsr(), baskets.sum(axis=0), keys // len(table)

    def nearest(block: slice) -> tuple[np.ndarray, ...]:
        pairs = (holders[block] @ baskets).tocoo()
        wanted = (pairs.data > 1) & (pairs.row + block.start != pairs.col) & allowed[pairs.col]
        item, other, shared = pairs.row[wanted] + block.start, pairs.col[wanted], pairs.data[wanted]
        similarity = shared / np.sqrt(sales[item] * sales[other])
        order = np.lexsort((other, -rounded(similarity), item))
        if by == "order":
            several = _by_several(holders[block], baskets, owners, item - block.start, other, shared)
            order = order[several[order]]
        ranks = np.arange(1, len(order) + 1) - np.searchsorted(item[order], item[order])
        best = order[ranks <= n]
        return item[best], ranks[ranks <= n], other[best], shared[best], similarity[best]

    parts = [part for _, part in run_blocks(nearest, 20 * (holders @ baskets.sum(axis=1)), "Counting")]
    item, rank, other, shared, similarity = map(np.concatenate, zip(*parts, strict=True))
    confidence = shared / sales[item]
    names = {"item": items.name(item), "rank": rank, "neighbor": items.name(other)}
    measures = {"shared": shared, "similarity": similarity, "confidence": confidence}
    return pd.DataFrame(names | measures | {"lift": confidence / (sales[other] / len(keys))})


def _by_several(holders: Any, baskets: Any, owners: np.ndarray, item: Any, other: Any, shared: Any) -> Any:
    """Whether the baskets that hold both items have several owners, whose numbers then have a spread."""
    if not len(item):
        return np.zeros(0, bool)
    total, squares = (((holders * owners**power) @ baskets).sorted_indices()[item, other] for power in (1, 2))
    return shared * squares != total**2
