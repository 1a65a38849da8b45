"""The form for a class survey, and a simulated class that has filled it in."""

import random
import re
from datetime import datetime, timedelta
from pathlib import Path

import pandas as pd
from IPython.display import HTML

NAME_QUESTION = "Name"
NOT_SEEN = "Haven't seen it"
SHOWS = {
    "crime": ["Breaking Bad", "Money Heist", "Sherlock", "Narcos", "The Wire"],
    "fantasy": ["Stranger Things", "The Witcher", "Game of Thrones", "Arcane", "Wednesday"],
    "comedy": ["Friends", "The Office", "Brooklyn Nine-Nine", "Ted Lasso", "Fleabag"],
}
TITLES = sorted(title for titles in SHOWS.values() for title in titles)

FORM = f"""\
Title        What should we watch next?

Description  Rate each show that you have seen, from 1 (disliked it) to 5 (loved it).
             Taking part is optional, and a nickname will do. Your instructor sees
             your answers. You get a page of picks, which shows nobody else's ratings.

Question 1   {NAME_QUESTION}
             (short answer, required)

Question 2   How much did you like it?
             (multiple-choice grid, not required)

Columns      1 | 2 | 3 | 4 | 5 | {NOT_SEEN}

Rows
""" + "\n".join(TITLES)

_NAMES = """Amara Ben Carmen Dev Elif Farid Grace Hana Ivan Jonas Kofi Lena
Mateo Nadia Omar Priya Quinn Rosa Sami Tomás Uma Viktor Wei Zoë""".split()  # noqa: SIM905


def simulated_export(students: int = 24, seed: int = 0) -> pd.DataFrame:
    """What the form would export for a made-up class. The last student has seen none of the shows.

    A rating is 3.3 + the student's generosity + the show's quality + their taste for its genre + noise.
    """
    draw = random.Random(seed)
    genres = {title: genre for genre, titles in SHOWS.items() for title in titles}
    quality = {title: draw.gauss(0, 0.4) for title in TITLES}
    fame = {title: draw.uniform(0.35, 0.85) for title in TITLES}
    rows = []
    for number in range(students):
        name = _NAMES[number] if students <= len(_NAMES) else f"Student {number + 1}"
        generosity, taste = draw.gauss(0, 0.4), {genre: draw.gauss(0, 0.9) for genre in SHOWS}
        sent = datetime(2025, 9, 1, 10) + timedelta(seconds=17 * number)
        row = {"Timestamp": f"{sent:%Y-%m-%d %H:%M:%S}", NAME_QUESTION: name}
        for title in TITLES:
            stars = round(3.3 + generosity + quality[title] + taste[genres[title]] + draw.gauss(0, 0.6))
            seen = draw.random() < fame[title] and number < students - 1
            row[f"How much did you like it? [{title}]"] = str(min(5, max(1, stars))) if seen else NOT_SEEN
        rows.append(row)
    return pd.DataFrame(rows)


def preview(page: Path) -> HTML:
    """A student's page as a notebook output, with its headings kept out of the notebook's own outline."""
    body = page.read_text(encoding="utf-8").partition("<body>")[2].partition("</body>")[0]
    body = re.sub(r"<h\d>(.*?)</h\d>", r'<p style="margin-top: 1em"><b>\1</b></p>', body, flags=re.DOTALL)
    body = body.replace("$", "<span>$</span>")  # or a notebook would set "$5 to $9" as a formula
    return HTML(f'<div style="border: 1px solid #999; padding: 0 1.5em 1em; max-width: 34em">{body}</div>')
