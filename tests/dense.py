"""The course's formulas in plain, slow numpy, to hold the compiled code against. NaN is an unrated cell."""

import numpy as np
import pandas as pd


def table(text):
    """A ratings table from rows such as "5 . 3 / 4 4 .". Users and items count from 1."""
    cells = [[np.nan if cell == "." else float(cell) for cell in row.split()] for row in text.split("/")]
    return long_form(np.array(cells), first=1)


def long_form(cells, first=0):
    users, items = np.nonzero(~np.isnan(cells))
    return pd.DataFrame({"user": users + first, "item": items + first, "rating": cells[users, items]})


def random_cells(random, users, items, stars=(1, 2, 3, 4, 5), density=0.5):
    """A matrix with a rating in every row and column."""
    rated = random.random((users, items)) < density
    rated[np.arange(users), random.integers(items, size=users)] = True
    rated[random.integers(users, size=items), np.arange(items)] = True
    return np.where(rated, random.choice(stars, (users, items)), np.nan)


def baseline(cells, user_damping=10, item_damping=10):
    mean, rated = np.nanmean(cells), ~np.isnan(cells)
    user = np.zeros((len(cells), 1))
    for _ in range(20):
        item = np.nansum(cells - mean - user, axis=0) / (rated.sum(axis=0) + item_damping)
        user = (np.nansum(cells - mean - item, axis=1) / (rated.sum(axis=1) + user_damping))[:, None]
    return mean + user + item


def level(cells, by):
    if by == "baseline":
        return baseline(cells)
    if by in ("user", "item"):
        return np.nanmean(cells, axis=int(by == "user"), keepdims=True) + np.zeros(cells.shape)
    return np.zeros(cells.shape)


def cosine(x, y, center, norm, shrinkage):
    shared = ~np.isnan(x + y)
    if not shared.any():
        return 0.0
    if center == "pair":
        x, y = x - x[shared].mean(), y - y[shared].mean()
    if center == "pair" or norm == "shared":
        x, y = x[shared], y[shared]
    lengths = np.sqrt(np.nansum(x * x)), np.sqrt(np.nansum(y * y))
    if min(lengths) < 1e-9:
        return 0.0
    return np.nansum(x * y) / np.prod(lengths) * shared.sum() / (shared.sum() + shrinkage)


def knn(cells, kind, k, center, norm, offset, damping, shrinkage, min_similarity, keep, rank_by, clip):
    """Similarities; then, for each user and item: the unclipped prediction, the score, the voter count."""
    turn = (lambda matrix: matrix) if kind == "user" else np.transpose
    rows, centered = turn(cells), turn(cells - level(cells, center))
    start, fallback = turn(level(cells, kind if offset == "mean" else offset)), turn(baseline(cells))
    damping = (0.5 if damping is None else damping) if offset == "baseline" else 0
    low, high = np.nanmin(cells), np.nanmax(cells)
    neutral = 0 if low == high else (low + high) / 2
    similarities = np.array([[cosine(x, y, center, norm, shrinkage) for y in centered] for x in centered])
    predictions, evidence, voters = fallback.copy(), np.zeros(rows.shape), np.zeros(rows.shape, int)
    for row, s in enumerate(similarities):
        floor = -2 if min_similarity is None else min_similarity
        near = [j for j in range(len(s)) if j != row and floor < round(s[j], 9) != 0]
        near = sorted(near, key=lambda j, s=s: (-round(s[j], 9), j))[:keep]
        for column, r in enumerate(rows.T):
            if top := [j for j in near if not np.isnan(r[j])][:k]:
                correction = s[top] @ (r - start[:, column])[top] / (abs(s[top]).sum() + damping)
                predictions[row, column] = start[row, column] + correction
                evidence[row, column], voters[row, column] = s[top] @ (r[top] - neutral), len(top)
    return (
        similarities,
        turn(predictions),
        turn(predictions if rank_by == "rating" else evidence),
        turn(voters),
    )


def top(cells, scores, user, n, allowed=None):
    counts = (~np.isnan(cells)).sum(axis=0)
    unrated = [i for i in np.flatnonzero(np.isnan(cells[user])) if allowed is None or i in allowed]
    return sorted(unrated, key=lambda i: (-round(scores[user, i], 9), -counts[i], i))[:n]
