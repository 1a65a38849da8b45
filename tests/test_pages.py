"""Students' pages: what they show, what they keep back, and what happens to the folder."""

import os
import re
import unicodedata
import xml.etree.ElementTree as ET
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd
import pytest

import recutils as ru
from recutils.classroom.page_files import file_names
from recutils.classroom.pages import class_model


def table(rows):
    return pd.DataFrame(rows, columns=["user", "item", "rating"])


def random_class(students, shows=12, seed=0):
    random = np.random.default_rng(seed)
    liking = 3 + random.normal(size=(students, 2)) @ random.normal(size=(2, shows))
    users, items = np.nonzero(random.random((students, shows)) < np.linspace(0.2, 0.8, shows))
    stars = liking.round().clip(1, 5)[users, items]
    return table(
        zip([f"pupil{u}x" for u in users], [f"Show {chr(65 + i)}" for i in items], stars, strict=True)
    )


def body(path):
    """Parsing as XML is strict, so a stray < or & fails here."""
    return ET.fromstring(re.search("<body>.*</body>", path.read_text("utf-8"), re.DOTALL)[0])


def text(element):
    return "".join(element.itertext())


def picks(path):
    return {text(li.find("b")): [text(i) for i in li.iter("i")] for li in body(path).iter("li")}


def own_ratings(path):
    return {text(row[0]): float(row[1].text) for row in list(body(path).iter("tr"))[1:]}


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def five():
    survey = pd.read_csv(Path(__file__).parents[1] / "data/tv_show_ratings.csv", index_col=0)
    return table((*pair, rating) for pair, rating in survey.stack().dropna().items())


@pytest.mark.parametrize(("students", "seed"), [(5, 0), (6, 1), (9, 2), (20, 3)])
def test_a_page_has_own_ratings_the_models_order_and_true_reasons(tmp_path, students, seed):
    ratings = random_class(students, seed=seed)
    model, matrix, reasons_seen = class_model(ratings).fit(ratings), ru.rating_matrix(ratings), 0
    for page in ru.write_pages(ratings, tmp_path, 3).itertuples():
        path, own = tmp_path / page.file, matrix.loc[page.user].dropna()
        others = matrix.drop(index=page.user).notna()
        order = [item for item in model.recommend(page.user, 99)["item"] if others[item].sum() >= 3]
        assert own_ratings(path) == own.to_dict()
        assert list(picks(path)) == order[:3]
        assert (page.rated, page.picks) == (len(own), len(order[:3]))
        for item, reasons in picks(path).items():
            raised = model.explain(page.user, item).set_index("neighbor")["contribution"]
            assert raised[reasons].round(9).is_monotonic_decreasing
            for reason in reasons:
                assert own[reason] >= own.mean() and raised[reason] > 0
                assert (others[item] & others[reason]).sum() >= 2
            reasons_seen += len(reasons)
    assert reasons_seen


def test_a_page_shows_no_classmate_and_no_number_but_own_ratings(tmp_path):
    ratings = random_class(12)
    for page in ru.write_pages(ratings, tmp_path).itertuples():
        path = tmp_path / page.file
        assert set(re.findall(r"pupil\d+x", path.read_text("utf-8"))) == {page.user}
        numbers = re.findall(r"[\d.]*\d", ET.tostring(body(path), "unicode").replace(page.user, ""))
        headings = re.findall(r"</?h\d>", path.read_text("utf-8"))
        assert len(numbers) == len(headings) + page.rated
        assert not re.search(r"<script|src=|href=|url\(|@import", path.read_text("utf-8"))


def test_five_students(tmp_path, five):
    pages = ru.write_pages(five, tmp_path)
    assert list(pages["file"]) == ["Alain.html", "Dany.html", "Jesse.html", "John.html", "Sarah.html"]
    assert picks(tmp_path / "Alain.html") == {
        "squid_game": ["stranger_things"],
        "the_witcher": ["stranger_things"],
    }


def test_five_hundred_students(tmp_path):
    ratings = random_class(500, shows=8)
    pages = ru.write_pages(ratings, tmp_path, 1)
    assert len(snapshot(tmp_path)) == len(pages) == ratings["user"].nunique() > 490


@pytest.mark.parametrize(("raters", "expected"), [(2, []), (3, ["rare"])])
def test_a_pick_needs_three_other_raters(tmp_path, raters, expected):
    rows = [(user, "common", 3) for user in "abcde"] + [(user, "rare", 5) for user in "bcd"[:raters]]
    ru.write_pages(table(rows), tmp_path, roster="nobody")
    assert list(picks(tmp_path / "a.html")) == expected
    assert ("rare" in (tmp_path / "nobody.html").read_text("utf-8")) == bool(expected)


def test_a_class_too_small_for_any_pick(tmp_path):
    pages = ru.write_pages(table([("a", "x", 1), ("b", "y", 5)]), tmp_path, roster=["c"])
    assert list(pages["picks"]) == [0, 0, 0]
    assert "No picks" in text(body(tmp_path / "a.html"))


def test_a_show_that_nobody_liked_comes_last(tmp_path):
    rows = [(user, item, stars) for user in "abcdef" for item, stars in [("seen", 5), ("awful", 1)]]
    rows += [(user, "good", 4) for user in "abc"] + [("me", "seen", 5)]
    ru.write_pages(table(rows), tmp_path)
    assert list(picks(tmp_path / "me.html")) == ["good", "awful"]


def test_tick_box_answers_get_picks_and_reasons(tmp_path, five):
    ru.write_pages(five.assign(rating=1), tmp_path)
    assert all(picks(tmp_path / "Alain.html").values()) and len(picks(tmp_path / "Alain.html")) == 2


def test_a_roster_adds_those_who_rated_nothing_once(tmp_path):
    ratings = table([(user, 10, user) for user in [1, 2, 3]])
    pages = ru.write_pages(ratings, tmp_path, roster=["1", 2, 7, "7"])
    assert list(pages["file"]) == ["1.html", "2.html", "3.html", "7.html"]
    assert picks(tmp_path / "7.html") == {"10": []} and own_ratings(tmp_path / "7.html") == {}


def test_row_order_does_not_matter(tmp_path):
    ratings = random_class(8)
    ru.write_pages(ratings, tmp_path / "a")
    ru.write_pages(ratings[::-1], tmp_path / "b")
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")


def test_names_and_titles_stay_text(tmp_path, five):
    name, show, title = "../<b>Zoë</b> & {co}", "</td><script>x</script> &amp; -->", "</title><i>Week 1"
    ratings = five.replace({"user": {"Alain": name}, "item": {"stranger_things": show}})
    pages = ru.write_pages(ratings, tmp_path / "pages", title=title).set_index("user")
    path = tmp_path / "pages" / pages.loc[name, "file"]
    assert text(body(path).find("header")) == f"{title}For {name}"
    assert show in own_ratings(path) and picks(path)["squid_game"] == [show]
    assert path.read_text("utf-8").count("</title>") == 1 and os.listdir(tmp_path) == ["pages"]


def test_file_names_are_legal_and_distinct_everywhere():
    users = [
        "Ana",
        "ana",
        "ANA",
        "Ana-2",
        "Ana 2",
        "Ana.",
        " Ana",
        "CON",
        "nul.txt",
        "com¹",
        "Aux ",
        "..",
        "?",
    ]
    users += [
        "a/b",
        "a\\b",
        "C:x",
        'a"*<>|b',
        "a\0\nb",
        "Zoë",
        "Zoe\u0308",
        "ı",
        "I",
        "李" * 200,
        "李" * 201,
        "😀",
    ]
    names = file_names(users)
    assert len({unicodedata.normalize("NFD", name).upper() for name in names.values()}) == len(users)
    for name in names.values():
        assert re.fullmatch(r"\w[\w-]*\.html", name) and len(name.encode()) < 100
        assert PureWindowsPath(name).stem.upper() not in {"CON", "NUL", "AUX", "COM1", "COM¹"}
    assert names == file_names(users[::-1])
    assert file_names(["प्रिया", "Seán O'Neill"]) == {
        "प्रिया": "प्रिया.html",
        "Seán O'Neill": "Seán-O-Neill.html",
    }


def test_a_second_run_removes_stale_pages_and_nothing_else(tmp_path, five):
    ru.write_pages(five, tmp_path)
    (tmp_path / "index.html").write_text("mine")
    (tmp_path / "old.html").mkdir()
    (tmp_path / "Dany copy.html").write_bytes((tmp_path / "Dany.html").read_bytes())
    (tmp_path / "John.html").write_bytes(b"<p>Well done</p>" + (tmp_path / "John.html").read_bytes())
    before = snapshot(tmp_path)
    ru.write_pages(five[~five["user"].isin(["Dany", "John"])].replace("Sarah", "sarah"), tmp_path)
    after, kept = snapshot(tmp_path), ["index.html", "Dany copy.html", "John.html"]
    assert set(after) == {"Alain.html", "Jesse.html", "sarah.html", *kept}
    assert all(after[name] == before[name] for name in kept) and after["Alain.html"] != before["Alain.html"]


@pytest.mark.parametrize("name", ["Sarah.html", "SARAH.HTML"])
def test_a_file_in_the_way_stops_everything(tmp_path, five, name):
    ru.write_pages(five[five["user"] != "Sarah"], tmp_path)
    (tmp_path / name).write_text("my notes")
    before = snapshot(tmp_path)
    with pytest.raises(FileExistsError, match=f"{name} is in the way"):
        ru.write_pages(five, tmp_path)
    assert snapshot(tmp_path) == before


def test_bad_input_writes_nothing(tmp_path, five):
    for ratings, options, message in [
        (five, {"n": 0}, "n must be"),
        (five, {"roster": ["Ana", None]}, "blank name"),
        (five.drop(columns="rating"), {}, 'no "rating" column'),
        (five[:0], {}, "empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            ru.write_pages(ratings, tmp_path / "pages", **options)
    assert not os.listdir(tmp_path)
