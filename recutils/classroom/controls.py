"""Live controls that leave a still picture for those who only read."""

import html
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from .plots import picture

WIDGET = "application/vnd.jupyter.widget-view+json"
NOTE = "Run this cell to get live controls. The still below shows their starting position."
Output = tuple[dict[str, Any], dict[str, Any]]  # a notebook output's data and metadata


def live(view: Callable[..., Any], alt: str, **controls: Any) -> None:
    """Show the `controls` (ipywidgets), and under them `view(name=value, ...)`, redrawn when one moves.

    `view` prints nothing. It returns a figure, a DataFrame or a string, or a list of them.
    `alt` says what its figure shows.
    """
    screen = widgets.HTML()

    def draw() -> list[Output]:
        parts = view(**{name: control.value for name, control in controls.items()})
        outputs = [_output(part, alt) for part in (parts if isinstance(parts, list | tuple) else [parts])]
        # These classes give tables the look that they have in a notebook.
        classes = "jp-RenderedHTMLCommon rendered_html"
        screen.value = f'<div class="{classes}">{"".join(_as_html(*output) for output in outputs)}</div>'
        return outputs

    def redraw(_change: Any) -> None:
        try:
            draw()
        except Exception as error:  # it would go to a log that nobody reads, and leave a stale picture
            screen.value = f"<pre>{html.escape(f'{type(error).__name__}: {error}')}</pre>"

    stills = draw()
    for name, control in controls.items():
        control.description = control.description or name
        control.style.description_width = "initial"
        if control.has_trait("continuous_update"):
            control.continuous_update = False
        control.observe(redraw, "value")
    panel = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    _show(widgets.VBox([panel, screen]), {"text/plain": NOTE}, {})
    for still in stills:
        _show(widgets.Box(), *still)  # a running notebook prefers the empty box, which hides the still


def _show(widget: Any, data: dict[str, Any], metadata: dict[str, Any]) -> None:
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    display({WIDGET: view, **data}, metadata=metadata, raw=True)


def _output(part: Any, alt: str) -> Output:
    if isinstance(part, Figure):
        return picture(part, alt)
    if isinstance(part, pd.DataFrame):
        return {"text/html": part.to_html(border=0), "text/plain": part.to_string()}, {}
    if isinstance(part, str):
        return {"text/plain": part}, {}
    raise TypeError(f"A view returns figures, DataFrames or strings, not {type(part).__name__}.")


def _as_html(data: dict[str, Any], metadata: dict[str, Any]) -> str:
    text = html.escape(data["text/plain"])
    if "image/png" in data:
        width = metadata["image/png"]["width"]
        return f'<img alt="{text}" width="{width}" src="data:image/png;base64,{data["image/png"]}">'
    return data.get("text/html", f'<p style="white-space: pre-wrap">{text}</p>')
