"""Find another Python on this machine. `python -m tools.pythons 3.12.5` prints one at least that new."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def find(least: tuple[int, ...], below: tuple[int, ...] = (4,)) -> str:
    """The first Python in this range of versions, on PATH or among pyenv's."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    on_path = [shutil.which(f"python3.{minor}") for minor in range(least[1], least[1] + 5)]
    for python in filter(None, [sys.executable, *on_path, *sorted(pyenv.glob("versions/3.*/bin/python"))]):
        fits = f"import sys; sys.exit(not {least} <= sys.version_info < {below})"
        if subprocess.run([str(python), "-c", fits], capture_output=True).returncode == 0:
            return str(python)
    raise SystemExit(f"This needs Python {'.'.join(map(str, least))}, and none is on PATH or in pyenv.")


if __name__ == "__main__":
    print(find(tuple(map(int, sys.argv[1].split(".")))))
