"""The form, the simulated class and its taste map."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import recutils as ru
from recutils.classroom import class_survey, taste_map
from tools import notebooks, run_notebooks


@pytest.fixture
def ratings(tmp_path):
    class_survey.simulated_export().to_csv(tmp_path / "responses.csv", index=False)
    return ru.read_survey(tmp_path / "responses.csv")


def test_the_docs_show_the_form_that_the_chapter_prints():
    assert class_survey.FORM in (Path(__file__).parents[1] / "docs/survey-template.md").read_text("utf-8")


def test_everyone_in_the_export_gets_a_page(tmp_path, ratings):
    pages = ru.write_pages(ratings, tmp_path / "pages").set_index("user")
    assert set(ratings["item"]) == set(class_survey.TITLES)
    assert set(pages.index) == set(class_survey.simulated_export()["Name"])
    assert pages.loc["Zoë", ["rated", "picks"]].tolist() == [0, 5]


def test_a_student_who_is_filtered_out_gets_no_page(tmp_path, ratings):
    pages = ru.write_pages(ratings[ratings["user"] != "Ben"], tmp_path / "pages")
    assert {"Ben", "Zoë"} & set(pages["user"]) == {"Zoë"}


def test_the_map_puts_two_camps_beside_their_shows():
    rows = [(u, i, 5 if (u in "ab") == (i in "wx") else 1) for u in "abcd" for i in "wxyz"]
    tastes = taste_map.taste_map(pd.DataFrame(rows, columns=["user", "item", "rating"]))
    assert np.sign(tastes.students["x"]).tolist() == np.sign(tastes.shows["x"]).tolist() == [1, 1, -1, -1]
    assert tastes.share == pytest.approx(1)


def test_a_class_of_one_with_an_awkward_title_is_drawn():
    ratings = pd.DataFrame({"user": ["$a_$"], "item": [r"$\nosuch$"], "rating": [4]})
    taste_map.draw(taste_map.taste_map(ratings), "Map")
    figure = plt.gcf()
    figure.canvas.draw()
    plt.close(figure)
    assert [axes.texts[0].get_text() for axes in figure.axes] == [r"\$a_\$", r"\$\nosuch\$"]


@pytest.mark.extended
@pytest.mark.parametrize("first", ["4", "2"])  # leaving out a lone 2 also trains on equal ratings
def test_the_chapter_explains_a_survey_of_equal_ratings_and_still_writes_pages(tmp_path, first):
    export = class_survey.simulated_export(6, 0)
    export[export.columns[2:]] = export.iloc[:, 2:].map(
        lambda cell: cell if cell == class_survey.NOT_SEEN else "4"
    )
    export.iloc[0, 2] = first
    export.to_csv(tmp_path / "responses.csv", index=False)
    notebook = notebooks.read(notebooks.chapters([13])[0])
    settings = next(cell for cell in notebook.cells if cell.source.startswith("EXPORT = "))
    settings.source = f"EXPORT, FOLDER = {str(tmp_path / 'responses.csv')!r}, {str(tmp_path / 'pages')!r}"
    run_notebooks.execute(notebook)
    printed = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", []))
    assert "ratings are equal, so there are no stars to predict" in printed
    assert len(list((tmp_path / "pages").glob("*.html"))) == 6
