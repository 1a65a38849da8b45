"""The chapters that take any data set run whole on real files."""

import pytest

from tools import notebooks, run_notebooks

pytestmark = pytest.mark.extended

RATINGS = ["user_item.dat", "2018/Magazine_Subscriptions.csv", "2014/Musical_Instruments_5.csv.gz"]
WITH_TEXT_OR_PRODUCTS = [
    ("2014/Musical_Instruments_5.csv.gz", None),
    ("2014/Beauty_5_purchases.csv.gz", "2014/Beauty_5_products.csv.gz"),
    ("2023/Magazine_Subscriptions_head.csv", "2023/meta_Magazine_Subscriptions.jsonl.gz"),
]
RUNS = [(chapter, ratings, None) for chapter in (2, 4, 5, 6) for ratings in RATINGS]
RUNS += [(chapter, *files) for chapter in (8, 9, 10, 14) for files in WITH_TEXT_OR_PRODUCTS]


@pytest.mark.parametrize(("chapter", "ratings", "products"), RUNS)
def test_a_chapter_runs_on_a_real_file(real_data, chapter, ratings, products):
    files = {"RECUTILS_DATASET": ratings, "RECUTILS_PRODUCTS": products}
    notebook = notebooks.read(notebooks.chapters([chapter])[0])
    run_notebooks.execute(
        notebook, **{name: str(real_data / "amazon" / file) for name, file in files.items() if file}
    )
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    assert f"{ratings.split('/')[-1]}: " in printed  # the chapter names what it loaded
    assert "Warning: " not in printed
