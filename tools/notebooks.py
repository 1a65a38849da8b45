"""Finding, reading and saving the course's notebooks."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parents[1]
WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def chapters(numbers: Sequence[str | int] = ()) -> list[Path]:
    """The notebooks with these numbers, or all of them."""
    paths = {int(path.name[:2]): path for path in sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))}
    for number in numbers:
        if not str(number).isdigit() or int(number) not in paths:
            raise SystemExit(f"There is no chapter {number}. The chapters are {list(paths)}.")
    return [paths[int(number)] for number in numbers] or list(paths.values())


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def setup_source(source: str = "") -> str:
    """The setup cell, set to install from `source`."""
    text = (ROOT / "tools" / "setup_cell.py").read_text(encoding="utf-8").strip()
    return text.replace('SOURCE = ""', f"SOURCE = {json.dumps(source, ensure_ascii=False)}")


def stamp_setup(notebook: NotebookNode, source: str = "") -> None:
    """Make the setup cell the first code cell, in place of any older one."""
    first = next(place for place, cell in enumerate(notebook.cells) if cell.cell_type == "code")
    if not notebook.cells[first].source.startswith("# Setup. On Colab"):
        notebook.cells.insert(first, nbformat.v4.new_code_cell())
    notebook.cells[first].source = setup_source(source)


def solutions_start(notebook: NotebookNode) -> int:
    """The position of the "## Solutions" cell. That section runs to the end."""
    return next(
        place
        for place, cell in enumerate(notebook.cells)
        if cell.cell_type == "markdown" and cell.source.startswith("## Solutions")
    )


def save(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook with nothing in it that changes from one run or machine to the next."""
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:8]
        cell.metadata = {"tags": tags} if (tags := cell.metadata.get("tags")) else {}
        if cell.cell_type == "code":
            cell.outputs = _lasting(cell.outputs)
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def _lasting(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The outputs without widgets, which die with the kernel, and with runs of printed text joined."""
    kept: list[NotebookNode] = []
    for output in outputs:
        if "data" in output:
            output.data.pop(WIDGET, None)
        if "name" in output and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        elif output.get("data", True):
            kept.append(output)
    return kept
