"""Fresh environments outside the checkout, for the tests of installing."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from .notebooks import ROOT


def run(*command: str | Path, cwd: Path, **variables: str) -> str:
    """Run a command with none of the caller's Python or course settings, and give what it printed."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "RECUTILS_"))}
    environment = kept | {"PIP_DISABLE_PIP_VERSION_CHECK": "1"} | variables
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def git_url(folder: Path) -> str:
    """Commit the working tree, edits and all, to a new repository in `folder`, and give pip's URL for it."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Copy", cwd=folder
    )
    return folder.as_uri().replace("file://", "git+file://localhost")  # pip before 24.1 wants a host


class Environment:
    """A new virtual environment that can check notebooks."""

    def __init__(self, python: str, folder: Path, *requirements: str | Path) -> None:
        run(python, "-m", "venv", folder, cwd=folder)
        self.folder, self.python = folder, folder / "bin" / "python"
        self.pip("install", "--no-compile", "nbval", *requirements)

    def pip(self, *arguments: str | Path) -> str:
        return run(self.python, "-m", "pip", *arguments, cwd=self.folder)

    def remove_recutils(self) -> None:
        self.pip("uninstall", "-y", "recutils")
        for leftover in self.folder.glob("lib/*/site-packages/recutils"):  # pip leaves numba's cache
            shutil.rmtree(leftover)

    def versions(self) -> dict[str, str]:
        return {
            package["name"]: package["version"] for package in json.loads(self.pip("list", "--format=json"))
        }

    def check_notebook(self, notebook: Path, **variables: str) -> str:
        """Run a notebook where it is, and raise unless every output is as saved."""
        options = ["-q", "-p", "no:cacheprovider", "--nbval", "--nbval-current-env"]
        return run(self.python, "-m", "pytest", *options, notebook.name, cwd=notebook.parent, **variables)
