"""A page of picks for each student, which shows nothing of any classmate."""

from collections.abc import Iterable
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..checks import check_count
from ..ids import as_list
from ..neighbors import ItemKNN
from ..progress import with_progress
from ..tables import rating_matrix
from .page_files import file_names, replace_pages

MIN_RATERS = 3  # classmates who rated an item, for it to be a pick
MIN_SHARED = 2  # classmates who rated both items, for one to be a reason for the other
MAX_REASONS = 2

STYLE = """
:root { color-scheme: light dark; }
body { font: 1.05rem/1.5 system-ui, sans-serif; max-width: 38rem; margin: 2rem auto; padding: 0 1rem;
       overflow-wrap: anywhere; }
h1 { margin-bottom: 0; line-height: 1.2; }
h2 { margin-top: 2rem; }
li { margin-bottom: 0.75rem; }
li p, header p { margin: 0; }
li p, header p, footer { opacity: 0.75; }
table { border-collapse: collapse; width: 100%; }
th, td { border-bottom: 1px solid #8885; padding: 0.3rem 0; text-align: left; }
th + th, td + td { text-align: right; white-space: nowrap; }
footer { margin-top: 2rem; font-size: 0.9rem; }
"""


class Pick(NamedTuple):
    item: Any
    reasons: list[Any]  # items that the student rated, the weightiest first


def write_pages(
    ratings: pd.DataFrame,
    folder: str | PathLike[str],
    n: int = 5,
    *,
    title: str = "Your picks",
    roster: Any = (),
) -> pd.DataFrame:
    """Write one self-contained HTML page for each student, and return `user, file, rated, picks`.

    A page has the student's own ratings and their top n, with reasons that name only items that they rated.
    It shows no classmate, score, similarity or mean. A pick needs 3 other raters.

    Everyone in `ratings` gets a page. So do those whom `read_survey` found to have rated nothing, and anyone
    else in `roster`. Pages that an earlier call left in `folder` are replaced or removed, unless they have
    been edited or renamed since. No other file is touched.
    """
    check_count("n", n)
    model = class_model(ratings).fit(ratings)
    own = {user: _best_first(rows) for user, rows in ratings.groupby("user", observed=True)}
    picks = _picks(model, ratings, own, n)
    for user in _further_students(ratings, roster, own):
        own[user] = {}
    names = file_names(own)
    pages = {names[user]: _page(title, user, own[user], picks.get(user, picks[None])) for user in names}
    replace_pages(Path(folder).expanduser(), pages)
    rows = [(user, names[user], len(own[user]), len(picks.get(user, picks[None]))) for user in names]
    return pd.DataFrame(rows, columns=["user", "file", "rated", "picks"])


def class_model(ratings: pd.DataFrame) -> ItemKNN:
    """The unfitted model behind the pages.

    In a class nearly everyone rates the same few items, so raw cosine finds them all alike, and evidence
    would favour a show that everyone saw and nobody liked. Tick boxes are all equal, and have only evidence.
    """
    if "rating" in getattr(ratings, "columns", ()) and ratings["rating"].nunique() == 1:
        return ItemKNN()
    return ItemKNN(center="baseline", rank_by="rating")


def _best_first(rows: pd.DataFrame) -> dict[Any, float]:
    pairs = zip(rows["item"], rows["rating"].astype(float), strict=True)
    return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))


def _further_students(ratings: pd.DataFrame, roster: Any, known: Iterable[Any]) -> list[Any]:
    """Those who have no row in the ratings table. 7 and "7" are the same student."""
    listed = [*ratings.attrs.get("rated_nothing", []), *as_list(roster)]
    if any(pd.isna(user) or not str(user).strip() for user in listed):
        raise ValueError("The roster has a blank name. Remove it, or fill it in.")
    taken = {str(user) for user in known}
    return list({str(user): user for user in listed if str(user) not in taken}.values())


def _picks(
    model: ItemKNN, ratings: pd.DataFrame, own: dict[Any, dict[Any, float]], n: int
) -> dict[Any, list[Pick]]:
    """Each student's picks and, under None, those for anyone who rated nothing."""
    rated = rating_matrix(ratings).notna()
    allowed = rated.columns[rated.sum() >= MIN_RATERS]  # a pick is unrated, so its raters are all others
    raters = {item: column.to_numpy() for item, column in rated.items()}

    def reasons(user: Any, item: Any) -> list[Any]:
        """What raised this pick most, among the items that the student put at or above their own mean."""
        votes = model.explain(user, item).dropna().round({"contribution": 9})
        votes = votes[votes["contribution"] > 0].sort_values("contribution", ascending=False, kind="stable")
        mean = sum(own[user].values()) / len(own[user])
        liked = [other for other in votes["neighbor"] if round(own[user][other] - mean, 9) >= 0]
        return [other for other in liked if (raters[item] & raters[other]).sum() >= MIN_SHARED][:MAX_REASONS]

    picks: dict[Any, list[Pick]] = {user: [] for user in own}
    top = model.recommend(n=n, allow=allowed)
    for user, item in with_progress(list(zip(top["user"], top["item"], strict=True)), "Explaining"):
        picks[user].append(Pick(item, reasons(user, item)))
    picks[None] = [Pick(item, []) for item in model.recommend_for({}, n, allow=allowed)["item"]]
    return picks


def _page(title: str, user: Any, own: dict[Any, float], picks: list[Pick]) -> str:
    """The page is built from these arguments alone, so it cannot show a score or a classmate."""
    listed = "\n".join(f"<li><b>{_text(pick.item)}</b><p>{_why(pick)}</p></li>" for pick in picks)
    rows = "\n".join(f"<tr><td>{_text(item)}</td><td>{rating:g}</td></tr>" for item, rating in own.items())
    top = f"<ol>\n{listed}\n</ol>"
    no_picks = (
        "<p>No picks this time. A pick is something that you have not rated and enough others have.</p>"
    )
    table = f"<table>\n<tr><th>Title</th><th>Your rating</th></tr>\n{rows}\n</table>"
    no_ratings = "<p>You rated nothing, so nothing here is fitted to your own taste.</p>"
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(f"{title}: {user}")}</title>
<style>{STYLE}</style>
</head>
<body>
<header><h1>{_text(title)}</h1><p>For {_text(user)}</p></header>
<h2>What to try next</h2>
{top if picks else no_picks}
<h2>What you rated</h2>
{table if own else no_ratings}
<footer>The only ratings on this page are your own.</footer>
</body>
</html>
"""


def _why(pick: Pick) -> str:
    if not pick.reasons:
        return "From the class’s answers as a whole."
    return "Because you rated " + " and ".join(f"<i>{_text(item)}</i>" for item in pick.reasons) + "."


def _text(value: Any) -> str:
    """<bdi> keeps a right-to-left name from turning the sentence around it."""
    return f"<bdi>{escape(str(value))}</bdi>"
