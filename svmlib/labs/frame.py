"""What every lab is built on: controls, a picture that follows them, and a sentence about it."""

import gc
import html
import io
import threading
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
from sklearn.exceptions import ConvergenceWarning

from svmlib.labs import controls as standard
from svmlib.labs.painter import Painter
from svmlib.labs.pointer import Pointer, PointerSheet, Report
from svmlib.plots.style import STYLE
from svmlib.threads import one_blas_thread

WIDTH = 850  # pixels: a notebook's width on a small screen

# Callbacks may arrive on another thread, and matplotlib can draw only one thing at a time.
_ONE_AT_A_TIME = threading.RLock()
# Widgets are never freed, so only the latest lab of each kind keeps a figure. The others rebuild theirs.
_LATEST: dict[type, "Lab"] = {}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Collecting in mid-frame would age its artists, and so bring on a full collection, which takes 0.1 s."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Lab:
    """Subclass this and write `draw`; `backdrop` and `on_pointer` are optional.

    `controls` maps the names of `draw`'s arguments to widgets. `panels` is a number of panels in a row, or a
    matplotlib mosaic such as "AB;AC", and `subplots` goes to matplotlib with it. `size` is in inches.
    """

    model: Any = None  # the fitted model on show, if the lab has one

    def __init__(
        self,
        name: str,
        controls: Mapping[str, widgets.Widget],
        *,
        panels: int | str = 1,
        size: tuple[float, float] | None = None,
        hint: str = "",
        **subplots: Any,
    ) -> None:
        self.name, self.controls = name, dict(controls)
        self.status = ""
        self.error: Exception | None = None
        self.warnings: list[Warning | str] = []
        self._panels, self._subplots = panels, subplots
        self._size = size or ((5.6, 4.4) if panels == 1 else (8.4, 3.9))
        self._painter: Painter | None = None
        self._held: int | None = None  # the panel in which a drag began
        self._stale = self._busy = False

        self._image = widgets.Image(format="url")
        self._words = widgets.HTML(layout=widgets.Layout(width="100%", min_height="44px", margin="4px 0 0 0"))
        self.widget = self._assemble(hint)
        for control in self.controls.values():
            if control.has_trait("value"):
                control.observe(lambda _: self.refresh(), "value")
        self.refresh()

    def draw(self, *args: Any, **kwargs: Any) -> str | None:
        """Called as draw(ax, **values) on empty axes. It returns a sentence or two of plain text."""
        raise NotImplementedError

    def backdrop(self, ax: Any) -> None:
        """Draw whatever never changes. It is painted once, and stays behind every frame."""

    def on_pointer(self, event: Pointer) -> None:
        """Answer a press, a drag or a release by changing the lab's state. A new frame follows."""

    @property
    def values(self) -> dict[str, Any]:
        """What the controls are set to."""
        return {name: control.value for name, control in self.controls.items() if control.has_trait("value")}

    @property
    def figure(self) -> Figure:
        if self._painter is None:
            self.refresh()
        assert self._painter is not None
        return self._painter.figure

    def set(self, **values: Any) -> None:
        """Move controls from code, and draw once. A value out of a slider's range is refused."""
        for name, value in values.items():
            if name not in self.values:
                raise ValueError(f"This lab's controls are {', '.join(self.values)}; got {name!r}.")
            ends = standard.span(self.controls[name])
            if ends and not np.isclose(np.clip(value, *ends), value, atol=0):
                raise ValueError(f"{name} runs from {ends[0]:g} to {ends[1]:g}; got {value!r}.")
        with self._changing():
            for name, value in values.items():
                standard.move(self.controls[name], value)

    def button(self, label: str, action: Callable[[], object]) -> widgets.Button:
        """A button that calls `action` and then draws."""

        def press() -> None:
            with self._changing():
                action()

        return standard.button(label, press)

    def locate(self, x: float, y: float, panel: int = 0) -> tuple[float, float]:
        """Where a point of the data is, as shares of the picture's width and height from its top left."""
        across, up = self.figure.axes[panel].transData.transform((x, y)) / self.figure.bbox.size
        return float(across), float(1 - up)

    def drag(self, *path: Sequence[float], panel: int = 0) -> None:
        """Do what the pointer would: press on the first point, pass through the rest, and let go."""
        places = [self.locate(x, y, panel) for x, y in path]
        self._receive([("down", *places[0]), *(("move", *p) for p in places[1:]), ("up", *places[-1])])

    def refresh(self) -> None:
        """Draw a new frame."""
        self._stale = True  # before waiting for our turn, so that a frame under way can draw for us too
        with self._changing(stale=False):
            pass

    def __repr__(self) -> str:
        return f"<Lab: {self.name}. Run this cell to use it.>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        """The live widget, and a picture for wherever widgets cannot run."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {
            "text/plain": repr(self),
            "image/png": _base64(self.picture, "png").decode(),
            "application/vnd.jupyter.widget-view+json": view,
        }

    @contextmanager
    def _changing(self, stale: bool = True) -> Iterator[None]:
        """Make a change, then draw once for it and for any that it sets off. An error is shown and raised."""
        with _ONE_AT_A_TIME:
            self._stale |= stale
            if self._busy:
                yield
                return
            self._busy = True
            try:
                yield
                while self._stale:
                    self._stale = False
                    self._show_frame()
                    self.error = None
            except Exception as error:
                self.error = error
                self._say(f"{type(error).__name__}: {error}", colour="var(--jp-error-color1, #B00020)")
                raise
            finally:
                self._busy = False

    @_collector_paused()
    def _show_frame(self) -> None:
        # Idle BLAS threads would spin on the core that the browser needs.
        with mpl.rc_context(STYLE), one_blas_thread(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            painter = self._painter or self._new_painter()
            painter.wipe()
            sentence = self.draw(painter.axes, **self.values)
            if self._stale:
                return
            self.picture = painter.paint()
        # JPEG encodes several times faster than PNG, and a browser loads it soonest from a data URL.
        jpeg = _base64(self.picture, "jpeg", quality=82, subsampling=0)
        self._image.value = b"data:image/jpeg;base64," + jpeg
        # One library's deprecation of another is nothing that a learner can act on.
        self.warnings = [each.message for each in caught if not isinstance(each.message, DeprecationWarning)]
        self._say(" ".join([sentence or "", *dict.fromkeys(map(str, self.warnings))]).strip())

    def _new_painter(self) -> Painter:
        def make_axes(figure: Figure) -> Any:
            if isinstance(self._panels, str):
                axes: Any = figure.subplot_mosaic(self._panels, **self._subplots)
            else:
                axes = figure.subplots(1, self._panels, **self._subplots)
            self.backdrop(axes)
            return axes

        _LATEST.get(type(self), self)._painter = None
        _LATEST[type(self)] = self
        self._painter = Painter(self._size, make_axes)
        return self._painter

    def _say(self, text: str, colour: str = "inherit") -> None:
        self.status = text
        self._words.value = _paragraph(text, f"font-size: 14px; color: {colour}")

    def _receive(self, reports: list[Report]) -> None:
        figure = self.figure
        with self._changing():
            for kind, across, down in reports:
                pixel = np.array([across, 1 - down]) * figure.bbox.size
                if kind == "down":
                    under = (index for index, ax in enumerate(figure.axes) if ax.bbox.contains(*pixel))
                    self._held = next(under, None)
                if self._held is not None:
                    ax: Axes = figure.axes[self._held]
                    x, y = ax.transData.inverted().transform(np.clip(pixel, ax.bbox.min, ax.bbox.max))
                    self.on_pointer(Pointer(kind, ax, float(x), float(y)))

    def _assemble(self, hint: str) -> widgets.Box:
        """Controls beside a narrow picture or above a wide one, and the sentence below."""
        width = round(100 * self._size[0])
        self._image.layout = widgets.Layout(grid_area="1 / 1", width="100%", margin="0")
        layers = [self._image]
        if type(self).on_pointer is not Lab.on_pointer:
            layers.append(PointerSheet(self._receive, layout=widgets.Layout(grid_area="1 / 1")))
        # In a narrow window the picture shrinks a little before the controls move under it.
        shrinking = widgets.Layout(flex=f"1 1 {0.8 * width:.0f}px", max_width=f"{width}px")
        picture = widgets.GridBox(layers, layout=shrinking)

        beside = width + standard.WIDTH + 12 <= WIDTH
        tools = list(self.controls.values())
        if hint:
            note = _paragraph(hint, "opacity: 0.75; padding: 4px 8px")
            tools.append(widgets.HTML(note, layout=widgets.Layout(flex=f"1 1 {standard.WIDTH - 20}px")))
        across = f"{standard.WIDTH + 12}px" if beside else "100%"
        toolbox = widgets.Box(tools, layout=widgets.Layout(flex_flow="row wrap", width=across))
        whole = widgets.Layout(flex_flow="row wrap", align_items="flex-start", max_width=f"{WIDTH}px")
        parts = [picture, toolbox] if beside else [toolbox, picture]
        return widgets.Box([*parts, self._words], layout=whole).add_class("svmlib-lab")


def _paragraph(text: str, css: str) -> str:
    """Text as typed. Jupyter's maths typesetter skips <code>, so that a $ stays a dollar."""
    plain = "all: unset; display: block; line-height: 1.45; white-space: pre-line"
    return f'<code style="{plain}; {css}">{html.escape(text)}</code>'


def _base64(picture: Image.Image, format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, format, **options)
    return b64encode(buffer.getvalue())
