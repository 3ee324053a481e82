"""What a classifier makes of the plane: its score, boundary, margins, support vectors and regions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import CircleCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray
from sklearn.pipeline import Pipeline

from svmlib.certificate import at_bounds
from svmlib.gram import Kernel
from svmlib.plots.plane import MARGIN_STYLE, frame, marker_size, one_label_each, scatter, two_columns
from svmlib.plots.style import INK, MUTED, NEGATIVE, POSITIVE, class_style, legend, panel, tint

GRID_STEPS = 140
BAND_EDGES = [-np.inf, *np.arange(-2, 2.1, 0.5), np.inf]
BAND_STRENGTHS = (0.06, 0.12, 0.22, 0.28, 0.34)  # outwards from the boundary, with a step up at the margin
BAND_COLOURS = np.array(
    [tint(NEGATIVE, each) for each in BAND_STRENGTHS[::-1]]
    + [tint(POSITIVE, each) for each in BAND_STRENGTHS]
)
NOWHERE, PEN_UP = np.empty((0, 2)), np.full((1, 2), np.nan)


def grid(ax: Axes, steps: int = GRID_STEPS) -> tuple[NDArray, NDArray]:
    """Evenly spaced values along each axis. The limits are fixed from here on, so the grid fills them."""
    return np.linspace(*ax.set_xlim(ax.get_xlim()), steps), np.linspace(*ax.set_ylim(ax.get_ylim()), steps)


def on_grid(f: Callable[[NDArray], Any], xs: NDArray, ys: NDArray) -> NDArray:
    """A function of n×2 points at every point of a grid, with one row for each of `ys`."""
    values = np.asarray(f(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)))
    return values.reshape(len(ys), len(xs), *values.shape[1:])


def ask(model: Any, method: str, xs: NDArray, ys: NDArray) -> NDArray:
    """Any scikit-learn model's answers on a grid, with the column names that it was fitted on."""
    names = getattr(model, "feature_names_in_", None)
    answer = getattr(model, method)
    return on_grid(lambda Z: answer(Z if names is None else pd.DataFrame(Z, columns=names)), xs, ys)


class Contours:
    """Draws the level sets of values on a grid.

    It uses the engine behind `ax.contourf`, which itself spends a third of a lab's frame on a colour map.
    """

    def __init__(self, ax: Axes, xs: NDArray, ys: NDArray, values: NDArray) -> None:
        self._ax = ax
        self._engine: Any = contour_generator(
            xs, ys, values, line_type="ChunkCombinedNan", fill_type="ChunkCombinedCode"
        )

    def fill(self, edges: list[float], colours: ArrayLike) -> None:
        """One colour between each edge and the next."""
        outlines = self._engine.multi_filled(edges)
        bands = [Path(NOWHERE if at is None else at, codes) for (at,), (codes,) in outlines]
        fill = PathCollection(bands, facecolors=colours, linewidths=0, antialiaseds=False, zorder=0)
        self._ax.add_collection(fill, autolim=False)

    def trace(self, levels: list[float], **style: Any) -> None:
        pieces = [np.vstack([at, PEN_UP]) for ((at,),) in self._engine.multi_lines(levels) if at is not None]
        self._ax.add_artist(Line2D(*np.vstack([NOWHERE, *pieces]).T, color=INK, **style))


def shade(ax: Axes, xs: NDArray, ys: NDArray, f: NDArray, margins: bool = True) -> None:
    """Scores on a grid as bands of colour, with a line where f = 0 and dashed ones where f = ±1."""
    contours = Contours(ax, xs, ys, f)
    contours.fill(BAND_EDGES, BAND_COLOURS)
    contours.trace([0], label="boundary", linewidth=2)
    if margins:
        contours.trace([-1, 1], label="margin", **MARGIN_STYLE)


def support_vectors(ax: Axes, points: NDArray, alpha: NDArray, C: ArrayLike, size: float) -> None:
    """A ring that grows with α round each point with 0 < α < C, and a box round each with α = C."""
    at_zero, at_C = at_bounds(alpha, np.asarray(C)) if len(alpha) else (np.zeros(0, bool),) * 2
    free, soft = ~(at_zero | at_C), np.isfinite(C).any()
    diameters = size * (1.4 + 1.2 * np.sqrt(alpha[free] / alpha.max(initial=0)))
    rings = CircleCollection(np.pi / 4 * diameters**2, offsets=points[free], offset_transform=ax.transData)
    rings.set(facecolor="none", edgecolor=INK, linewidth=1.2, zorder=4)
    ax.add_collection(rings, autolim=False)
    hollow: dict[str, Any] = {"linestyle": "none", "fillstyle": "none", "zorder": 1}
    name = "support vector\n0 < α < C" if soft else "support vector"
    ax.add_artist(Line2D([], [], color=INK, marker="o", ms=11, markeredgewidth=1.2, label=name, **hollow))
    if soft:
        name = "support vector\nα = C"
        ax.add_artist(Line2D(*points[at_C].T, color=MUTED, marker="s", ms=1.45 * size, label=name, **hollow))


def _support_of(model: Any) -> tuple[NDArray, NDArray, NDArray] | None:
    """A model's support vectors in the data's own units, with their multipliers and upper bounds."""
    machine = model[-1] if isinstance(model, Pipeline) else model
    if not hasattr(machine, "support_vectors_"):
        return None
    points, signed = machine.support_vectors_, machine.dual_coef_[0]
    if isinstance(model, Pipeline) and len(model) > 1:
        if not hasattr(model[:-1], "inverse_transform"):
            return None
        points = np.asarray(model[:-1].inverse_transform(points))
    return points, np.abs(signed), machine.C * getattr(machine, "class_weight_", np.ones(2))[1 * (signed > 0)]


def boundary(
    model: Any, X: ArrayLike, y: ArrayLike, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """A fitted classifier over the points X: shaded score, boundary, margins and support vectors.

    `model` may be ours, scikit-learn's or a pipeline. With more than two classes, this draws `regions`.
    """
    one_label_each(two_columns(X), y)
    if not hasattr(model, "classes_"):
        raise ValueError("Fit the classifier before drawing it: model.fit(X, y).")
    if len(model.classes_) > 2:
        return regions(model, X, y, ax, title)
    ax = panel(ax, title)
    points = frame(ax, X)
    scatter(ax, points, y, model.classes_)
    # A narrow kernel makes small islands, which a coarse grid would miss.
    widths = max(ax.viewLim.size) / getattr(model, "sigma_", np.inf)
    xs, ys = grid(ax, int(np.clip(2 * widths, GRID_STEPS, 800)))
    is_ours = hasattr(model, "decision_grid")
    shade(ax, xs, ys, model.decision_grid(xs, ys) if is_ours else ask(model, "decision_function", xs, ys))
    if support := _support_of(model):
        support_vectors(ax, *support, marker_size(ax, len(points)))
    return legend(ax)


def dual_boundary(
    kernel: Kernel,
    X: ArrayLike,
    y: ArrayLike,
    C: ArrayLike,
    alpha: ArrayLike,
    b: float,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """The picture that `boundary` draws, from a solver's `alpha` and `b`. The labels must be −1 and +1."""
    labels, alpha = one_label_each(two_columns(X), y), np.asarray(alpha, dtype=float)
    ax = panel(ax, title)
    points = frame(ax, X)
    scatter(ax, points, labels, [-1, 1])
    xs, ys = grid(ax, 100)
    used = alpha != 0
    f = on_grid(lambda Z: kernel(Z, points[used]) @ (alpha * labels)[used], xs, ys) if used.any() else 0
    shade(ax, xs, ys, f + np.full((len(ys), len(xs)), b))
    support_vectors(ax, points, alpha, C, marker_size(ax, len(points)))
    return legend(ax)


def regions(model: Any, X: ArrayLike, y: ArrayLike, ax: Axes | None = None, title: str | None = None) -> Axes:
    """The part of the plane that a fitted classifier gives to each class."""
    one_label_each(two_columns(X), y)
    ax = panel(ax, title)
    scatter(ax, frame(ax, X), y, model.classes_)
    xs, ys = grid(ax, 400)
    if hasattr(model, "decision_grid") and len(model.classes_) > 2:
        winner = model.decision_grid(xs, ys).argmax(axis=-1)
    else:
        winner = np.searchsorted(model.classes_, ask(model, "predict", xs, ys))
    for index in np.flatnonzero(np.bincount(winner.ravel())).tolist():
        won = Contours(ax, xs, ys, 1.0 * (winner == index))
        won.fill([0.5, 1.5], [tint(class_style(index)["color"], 0.2)])
        won.trace([0.5], linewidth=1)
    return legend(ax)
