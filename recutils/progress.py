"""A progress bar that shows up only when work turns out to be slow, and leaves no trace."""

import sys
import time
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Any, TypeVar

Step = TypeVar("Step")

QUIET_SECONDS = 2.0


def with_progress(steps: Sequence[Step], label: str) -> Iterator[Step]:
    started, bar = time.monotonic(), None
    try:
        for done, step in enumerate(steps):
            if bar is None and time.monotonic() - started > QUIET_SECONDS:
                bar = _open_bar(label, done, len(steps))
            yield step
            if bar is not None:
                bar.update()
    finally:
        if bar is not None:
            bar.close()


def _open_bar(label: str, done: int, total: int) -> Any:
    settings: dict[str, Any] = {"desc": label, "initial": done, "total": total, "leave": False}
    if "ipykernel" not in sys.modules or not find_spec("ipywidgets"):
        from tqdm import tqdm

        return tqdm(**settings, disable=None)  # None: only on a terminal

    from IPython.display import display
    from tqdm.notebook import tqdm_notebook

    # The widget goes out without its usual text twin, which a notebook test would compare.
    bar = tqdm_notebook(**settings, display=False)
    view = {"model_id": bar.container.model_id, "version_major": 2, "version_minor": 0}
    display({"application/vnd.jupyter.widget-view+json": view}, raw=True)
    bar.displayed = True
    return bar
