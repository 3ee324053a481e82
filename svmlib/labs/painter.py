"""A figure that is drawn again and again, repainting only what has changed.

Axes, ticks and legends are slow to draw and seldom change, so their pixels are kept. Everything that a
frame adds is painted over those pixels, and removed before the next frame.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import AutoLocator, ScalarFormatter
from matplotlib.transforms import Bbox
from PIL import Image

from svmlib.plots.style import legend_entries, place_legend

LAYOUT = ConstrainedLayoutEngine(w_pad=0.11, h_pad=0.05, wspace=0, hspace=0)
SPARE_ROOM = (0, 0, 0, 1)  # in the terms of Panel.room: that padding lets a tick label grow by a character
SPARE_LEGEND_PIXELS = 4


def contents(ax: Axes) -> list[Artist]:
    """All that has been plotted on an Axes."""
    plotted = [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.artists, *ax.texts, *ax.child_axes]
    return plotted if ax.legend_ is None else [*plotted, ax.legend_]


def tick_labels(axis: Axis) -> list[str]:
    return axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))


def chosen_tick_labels(axis: Axis) -> list[str] | None:
    """None for automatic ticks, which follow from the limits and are slow to work out."""
    is_automatic = type(axis.major.locator) is AutoLocator and type(axis.major.formatter) is ScalarFormatter
    return None if is_automatic else tick_labels(axis)


class Panel:
    """One Axes, and how to return it to the state in which the backdrop left it."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.kept = set(contents(ax))
        self.data_limits = ax.dataLim.frozen()
        self.settings = {
            "title": ax.get_title(),
            "xlabel": ax.get_xlabel(),
            "ylabel": ax.get_ylabel(),
            "aspect": ax.get_aspect(),
            "xlim": ax.get_xlim(),
            "ylim": ax.get_ylim(),
            "autoscalex_on": ax.get_autoscalex_on(),
            "autoscaley_on": ax.get_autoscaley_on(),
        }
        self.is_flat = ax.name != "3d"  # in three dimensions, what hides what is decided afresh each frame

    def added(self) -> list[Artist]:
        return [artist for artist in contents(self.ax) if artist not in self.kept]

    def wipe(self) -> None:
        ax, settings = self.ax, dict(self.settings)
        for artist in self.added():
            artist.remove()
        ax.containers.clear()
        ax.set_prop_cycle(None)
        ax.dataLim = Bbox.null()
        ax.dataLim.set_points(self.data_limits.get_points().copy())
        ax.ignore_existing_data_limits = not self.kept
        ax.title.set_text(settings.pop("title"))
        ax.xaxis.label.set_text(settings.pop("xlabel"))
        ax.yaxis.label.set_text(settings.pop("ylabel"))
        for name in "xy":
            if settings[f"autoscale{name}_on"]:
                del settings[f"{name}lim"]
        for name, value in settings.items():
            if getattr(ax, f"get_{name}")() != value:
                getattr(ax, f"set_{name}")(value)

    def foreground(self) -> list[Artist]:
        """What to paint on every frame, from the back to the front."""
        if not self.is_flat:
            return [self.ax]
        edges = list(self.ax.spines.values()) if self.ax.axison and self.ax.get_frame_on() else []
        return sorted([*self.added(), *edges, self.ax.title], key=Artist.get_zorder)

    def look(self) -> tuple:
        """All that decides how the Axes looks without its foreground."""
        ax = self.ax
        shown = (ax.xaxis, ax.yaxis) if ax.axison else ()
        axes = [(a.get_scale(), a.get_label_text(), chosen_tick_labels(a)) for a in shown]
        limits: object = ax.viewLim.bounds
        if not self.kept and all(scale == "linear" and ticks == [] for scale, _, ticks in axes):
            # With nothing to show the limits, they can at most change the panel's shape.
            limits = None if ax.get_aspect() == "auto" else f"{ax.get_data_ratio():.9g}"
        title_lines = len(ax.get_title().splitlines())
        return limits, ax.get_aspect(), ax.get_visible(), ax.get_facecolor(), title_lines, axes

    def room(self) -> list[int]:
        """How much writing surrounds the Axes: lines of title and labels, and characters in a tick label."""
        ax = self.ax
        widest = max(map(len, tick_labels(ax.yaxis)), default=0) if ax.get_yscale() == "linear" else 0
        texts = ax.get_title(), ax.get_xlabel(), ax.get_ylabel()
        return [*(len(text.splitlines()) for text in texts), widest]

    def paint_background(self, renderer: Any) -> None:
        if self.is_flat:
            for artist in self.foreground():
                artist.set_animated(True)  # which makes the Axes leave it out
            self.ax.draw(renderer)


class Painter:
    """Owns a figure outside pyplot. Call `wipe`, draw on `axes`, then call `paint`."""

    def __init__(self, size: tuple[float, float], make_axes: Callable[[Figure], Any]) -> None:
        self.figure = Figure(size, dpi=100)
        self.figure.set_layout_engine("none")
        self.figure.set_animated(True)
        self.canvas = FigureCanvasAgg(self.figure)
        self.axes = make_axes(self.figure)
        self._panels = [Panel(ax) for ax in self.figure.axes]
        self._layers: list[tuple[object, Any]] = []  # what each layer shows, and the pixels up to it
        self._labels: list[str] = []
        self._legend_height = 0.0
        self._room = np.array([-1])

    def wipe(self) -> None:
        for panel in self._panels:
            panel.wipe()

    def paint(self) -> Image.Image:
        if len(self.figure.axes) != len(self._panels):
            raise RuntimeError("A frame added an Axes. Make colour bars and twin axes once, in the backdrop.")
        entries = legend_entries(ax for ax in self.figure.axes if ax.legend_ is None)
        if list(entries) != self._labels:
            self._labels = list(entries)
            place_legend(self.figure, entries, beside=False)
            self._legend_height = sum(key.get_window_extent().height for key in self.figure.legends)
            self._layers.clear()
        renderer = self.canvas.get_renderer()
        if [look for look, _ in self._layers[1:]] == [panel.look() for panel in self._panels]:
            self.canvas.restore_region(self._layers[-1][1])
        else:
            self._make_room()
            self._paint_background(renderer)
        for panel in self._panels:
            if panel.ax.get_visible():
                for artist in panel.foreground():
                    artist.draw(renderer)
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")

    def _make_room(self) -> None:
        """Lay the panels out at first, and again only if some writing would no longer fit."""
        room = np.append([panel.room() for panel in self._panels], self._legend_height)
        if np.all(room <= self._room):
            return
        self._room = room + np.append(np.tile(SPARE_ROOM, len(self._panels)), SPARE_LEGEND_PIXELS)
        # Margins measured round a square panel would be too narrow once it changed its shape.
        aspects = {panel.ax: panel.ax.get_aspect() for panel in self._panels if panel.is_flat}
        for ax in aspects:
            ax.set_aspect("auto")
        LAYOUT.execute(self.figure)
        for ax, aspect in aspects.items():
            ax.set_aspect(aspect)
        self._layers.clear()

    def _paint_background(self, renderer: Any) -> None:
        """Paint the paper and then each panel, starting from the first that looks different."""
        layers: list[tuple[object, Callable[[], None]]] = [(None, partial(self._paint_paper, renderer))]
        layers += [(panel.look(), partial(panel.paint_background, renderer)) for panel in self._panels]
        same = 0
        while same < len(self._layers) and self._layers[same][0] == layers[same][0]:
            same += 1
        del self._layers[same:]
        if self._layers:
            self.canvas.restore_region(self._layers[-1][1])
        for look, paint in layers[same:]:
            paint()
            self._layers.append((look, self.canvas.copy_from_bbox(self.figure.bbox)))

    def _paint_paper(self, renderer: Any) -> None:
        for artist in (self.figure.patch, *self.figure.legends, *self.figure.texts):
            artist.draw(renderer)
