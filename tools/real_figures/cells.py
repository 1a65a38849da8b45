"""Run a chapter's own cells on a real data set, for a method that stands only in the chapter."""

import io
import re
from contextlib import redirect_stdout

import numpy as np
import pandas as pd

import recutils as ru

from .. import notebooks

NOT_NEEDED = r"DATASET|controls\.live|plot_\w+\(|real_data\("


def run_until(chapter: int, variable: str, **given: object) -> dict:
    """The chapter's variables once `variable` is set. Those `given` stand in for its data cell's."""
    variables = dict(given)
    for cell in notebooks.code_cells(notebooks.read(notebooks.chapters([chapter])[0])):
        if not re.search(NOT_NEEDED, cell.source):
            with redirect_stdout(io.StringIO()):
                exec(cell.source, variables)
        if variable in variables:
            return variables
    raise ValueError(f"Chapter {chapter} never sets {variable}.")


def class_of(chapter: int, name: str, **given: object) -> type:
    """A model that a chapter defines in a cell of its own. Those `given` are the variables that it reads."""
    cells = notebooks.code_cells(notebooks.read(notebooks.chapters([chapter])[0]))
    [source] = [cell.source for cell in cells if cell.source.startswith(f"class {name}(")]
    variables: dict = {"np": np, "pd": pd, "ru": ru, **given}
    exec(source, variables)
    return variables[name]
