"""The live control of chapter 4: rate a few films, and get your own list with reasons."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from ..neighbors import ItemKNN
from . import controls, plots

SLOTS = 5
STARS = [("not rated", 0), *(("★" * stars, stars) for stars in range(5, 0, -1))]


def rate_films(model: ItemKNN, titles: pd.Series, start: Mapping[Any, int]) -> None:
    """Menus of films and stars, set to the ratings in `start`. `titles` has the best-known films first."""
    menu = sorted((title, film) for film, title in titles.items())
    films = [*start, *(film for film in titles.index if film not in start)][:SLOTS]
    menus = {}
    for slot, film in enumerate(films):
        menus[f"film{slot}"] = widgets.Dropdown(options=menu, value=film, description=f"Film {slot + 1}")
        menus[f"stars{slot}"] = widgets.Dropdown(options=STARS, value=start.get(film, 0), description="Stars")
        menus[f"film{slot}"].layout.width, menus[f"stars{slot}"].layout.width = "60%", "30%"

    def view(**chosen: Any) -> Any:
        slots = [(chosen[f"film{slot}"], chosen[f"stars{slot}"]) for slot in range(len(films))]
        return list_with_reasons(model, titles, [(film, stars) for film, stars in slots if stars])

    controls.live(view, "The top 5 films as bars, each divided among the ratings that caused it.", **menus)


def list_with_reasons(model: ItemKNN, titles: pd.Series, rated: list[tuple[Any, int]]) -> Figure | str:
    """A newcomer's top 5, with each pick's evidence divided among their ratings, or why there is none."""
    viewer = dict(rated)
    if len(viewer) < len(rated):
        return "One film is rated twice. Choose another film, or set one of the two to 'not rated'."
    picks = model.recommend_for(viewer).query("source == 'model' and score > 0")["item"]
    if picks.empty:
        return "There is no evidence in favour of any film yet. Rate one that you like."
    reasons = {pick: model.explain(viewer, pick).set_index("neighbor")["contribution"] for pick in picks}
    shares = pd.DataFrame(reasons).reindex(list(viewer)).fillna(0).T
    names = [f"{plots.label(titles[film])}: {stars}★" for film, stars in viewer.items()]
    figure, ax = plt.subplots(figsize=(8.5, 4), layout="constrained")
    shares.set_axis(names, axis=1).plot.barh(stacked=True, ax=ax, width=0.7, legend=False)
    ax.set_yticks(range(len(picks)), [plots.label(titles[pick], 40) for pick in picks])
    ax.axvline(0, color="black", linewidth=0.8)
    ax.invert_yaxis()
    ax.set(title="Your picks, and the ratings behind each", xlabel="evidence (left of zero counts against)")
    figure.legend(loc="outside lower center", ncols=2, title="Because you rated")
    return figure
