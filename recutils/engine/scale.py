"""Whether ratings are a scale of likes and dislikes, so that the middle of their range means something."""

import numpy as np
import pandas as pd

STRAY_SHARE = 0.01  # of the rows, at most, or a single row


def check_scale(column: pd.Series) -> None:
    """Refuse ratings with a few values far from all the rest, and counts, which crowd at their low end."""
    rows, (values, counts) = len(column), np.unique(column.to_numpy(dtype=float), return_counts=True)
    low, high, gaps, below = values[0], values[-1], np.diff(values), np.cumsum(counts)[:-1]
    if (len(values) < 3 or rows < 15) and (high <= 10 or (len(values) < 3 and low != 1)):
        return  # thumbs, or a handful of marks, can lie anywhere
    # A gap sets strays apart if it is wide for the values that remain. Stars may well skip 2 and 3.
    few, lower, upper = max(1, STRAY_SHARE * rows), values[:-1], values[1:]
    wide = gaps > (1.5 * np.median(gaps) if rows >= 100 and len(gaps) > 1 else (high - low) / 2)
    over = wide & (rows - below <= few) & (gaps > 0.4 * (lower - low)) & (high > 5)
    under = wide & (below <= few) & (gaps > 0.4 * (high - upper)) & (lower < 0) & (upper >= 0)
    if rows >= 1000 and len(values) <= 25:  # then one in a thousand just past a usual end is a slip
        over |= np.isin(lower, [5, 10]) & (rows - below <= rows / 1000)
        under |= (lower < 0) & (upper >= 0) & (below <= rows / 1000)
    usual = (values <= lower[over].min(initial=np.inf)) & (values >= upper[under].max(initial=-np.inf))
    rest, shares = values[usual], counts[usual] / counts[usual].sum()
    mean_height = (rest @ shares - low) / (np.ptp(rest) or 1)  # from 0 at the lowest to 1 at the highest
    skewed = mean_height < (0.4 if rest.max() > 100 else 0.2 if rest.max() > 10 else 0)
    mostly_ones = rest[0] == low > 0 and shares[0] > 0.5 and counts @ (values > (low + high) / 2) < 0.1 * rows
    if low >= 0 and (skewed or mostly_ones):
        raise ValueError(
            f"These ratings look like counts, such as plays or quantities: half are {column.median():g} "
            f"or less, and the largest is {high:g}. A small count is no dislike, so make them events: use "
            'read_events, or .rename(columns={"rating": "quantity"}).'
        )
    if not usual.all():
        strays = column[~column.astype(float).isin(rest)]
        named = ", ".join(f"row {row} has {value:g}" for row, value in strays.head(3).items())
        raise ValueError(
            f"The ratings run from {rest.min():g} to {rest.max():g}, but for {len(strays):,} that would "
            f"shift what counts as a like: {named}. Correct or drop them."
        )
