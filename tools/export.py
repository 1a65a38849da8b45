"""Write copies of the chapters: for Colab, or for students, without solutions or outputs."""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from nbformat import NotebookNode

from . import notebooks

COLAB = "https://colab.research.google.com"
GITHUB = re.compile(r"(?:git\+)?https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?(?:@([\w./-]+))?")


def installable(source: str) -> str:
    """The source as the setup cell needs it. A bare name is refused: pip would fetch a stranger's package."""
    if "@" in urlsplit(source).netloc and "ssh" not in urlsplit(source).scheme:
        raise SystemExit("SOURCE has a login in it, which every reader would see. Use a public URL or Drive.")
    if not source or source.startswith(("git+https://", "git+file://", "/content/drive/")):
        return source
    if source.startswith("https://"):
        is_archive = urlsplit(source).path.endswith((".whl", ".tar.gz", ".zip"))
        return source if is_archive else f"git+{source}"
    raise SystemExit(
        f"Colab cannot install from {source!r}. Give SOURCE as the https:// URL of a git repository or a "
        "wheel, or as a path that starts with /content/drive/."
    )


def link_to_colab(notebook: NotebookNode, name: str, folder_url: str) -> None:
    """Add a badge, and turn links between chapters, which Colab cannot follow, into full addresses."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\]\((\d\d_\w+\.ipynb)", rf"]({folder_url}/\1", cell.source)
    badge = f"[![Open in Colab]({COLAB}/assets/colab-badge.svg)]({folder_url}/{name})"
    notebook.cells[0].source = f"{badge}\n\n{notebook.cells[0].source}"


def strip_for_students(notebook: NotebookNode) -> None:
    del notebook.cells[notebooks.solutions_start(notebook) :]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None


def export(edition: str, folder: Path, source: str = "") -> None:
    source = installable(source)
    if folder.resolve() == notebooks.ROOT / "notebooks":
        raise SystemExit("That would overwrite the chapters themselves. Name another folder.")
    for path in notebooks.chapters():
        notebook = notebooks.read(path)
        notebooks.stamp_setup(notebook, source)
        if edition == "student":
            strip_for_students(notebook)
        elif fork := GITHUB.fullmatch(source):
            link_to_colab(
                notebook, path.name, f"{COLAB}/github/{fork[1]}/blob/{fork[2] or 'main'}/{folder.name}"
            )
        notebooks.save(notebook, folder / path.name)


def build_wheel(folder: Path) -> Path:
    command = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "-w",
        str(folder),
        str(notebooks.ROOT),
    ]
    subprocess.run(command, check=True)
    return max(folder.glob("recutils-*.whl"), key=lambda wheel: wheel.stat().st_mtime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edition", choices=["colab", "student"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--source", default="", help="a git URL, wheel URL or Drive path to install from")
    options = parser.parse_args()
    export(options.edition, options.folder, options.source)
    print(f"Wrote {len(notebooks.chapters())} notebooks to {options.folder}.")
    if "://" not in options.source:
        use = f"Copy it to {options.source}." if options.source else "On Colab, upload it when asked."
        print(f"Built {build_wheel(options.folder)}. {use}")


if __name__ == "__main__":
    main()
