"""A class's ratings drawn in two dimensions."""

from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from ..tables import center, rating_matrix
from . import plots

MAX_NAMED = 40  # points in a panel; with more, only the outermost are named
# Where a name may go, in order of preference: its offset in points, and its alignment.
SPOTS = [(x * 5, y, side) for y in (0, 8, -8, 16, -16) for x, side in [(1, "left"), (-1, "right")]]


class TasteMap(NamedTuple):
    students: pd.DataFrame  # x and y
    shows: pd.DataFrame
    share: float  # of the squared differences in taste that the two directions account for


def taste_map(ratings: pd.DataFrame) -> TasteMap:
    """The two strongest directions in the ratings, once show means and then student means are taken off."""
    table = rating_matrix(center(center(ratings, "item"), "user")).fillna(0).sort_index().sort_index(axis=1)
    # Two empty rows and columns give even a class of one its two directions.
    left, strengths, right = np.linalg.svd(np.pad(table.to_numpy(), (0, 2)), full_matrices=False)
    students, shows = left[:-2, :2], right.T[:-2, :2]
    # A direction's sign is arbitrary. Fix it, so that every machine draws the same map.
    scale = np.sqrt(strengths[:2]) * np.sign(shows[np.abs(shows).round(9).argmax(axis=0), [0, 1]])
    return TasteMap(
        pd.DataFrame(students * scale, index=table.index, columns=["x", "y"]),
        pd.DataFrame(shows * scale, index=table.columns, columns=["x", "y"]),
        float((strengths[:2] ** 2).sum() / ((strengths**2).sum() or 1)),
    )


def draw(tastes: TasteMap, title: str) -> None:
    """Students on the left and shows on the right, along the same two directions."""
    figure, panels = plt.subplots(1, 2, figsize=(10, 4.8))
    figure.suptitle(title)
    sides = [(tastes.students, "Students", plots.BLUE), (tastes.shows, "Shows", plots.RED)]
    for axes, (points, name, color) in zip(panels, sides, strict=True):
        reach = points.abs().max().clip(lower=0.01)
        axes.scatter(points["x"], points["y"], s=22, color=color)
        axes.set(xlim=(-1.6 * reach["x"], 1.6 * reach["x"]), ylim=(-1.15 * reach["y"], 1.15 * reach["y"]))
        axes.set(title=name, xlabel="First direction of taste", ylabel="Second direction of taste")
        for line in (axes.axhline, axes.axvline):
            line(0, color="#DDDDDD", linewidth=1, zorder=0)
    figure.draw_without_rendering()  # settles the layout, so that names can be measured
    for axes, (points, _, _) in zip(panels, sides, strict=True):
        _name_points(axes, points)


def _name_points(axes: Axes, points: pd.DataFrame) -> None:
    """Put each name in the first spot where it covers no other name and no dot, or else leave it out."""
    outermost = points.loc[(points**2).sum(axis=1).nlargest(MAX_NAMED).index]
    dots, taken = axes.transData.transform(outermost.to_numpy()), list[Bbox]()
    for name, x, y in outermost.itertuples():
        for right, up, side in SPOTS:
            place = {"textcoords": "offset points", "ha": side, "va": "center", "in_layout": False}
            text = axes.annotate(plots.label(name, 20), (x, y), (right, up), fontsize=8.5, **place)  # type: ignore[arg-type]
            box = text.get_window_extent()
            if not box.count_overlaps(taken) and not box.padded(3).count_contains(dots):
                taken.append(box)
                if up:  # a name that had to move is tied to its dot
                    tie = {"arrowstyle": "-", "color": plots.GRAY, "linewidth": 0.6, "shrinkA": 0}
                    axes.annotate("", (x, y), (right, up), textcoords="offset points", arrowprops=tie)
                break
            text.remove()
