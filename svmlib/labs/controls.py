"""The sliders, menus and buttons that labs share."""

from collections.abc import Callable, Iterable, Mapping
from math import floor, log10
from typing import Any

import ipywidgets as widgets
import traitlets

from svmlib import datasets
from svmlib.datasets.plane import Labelled

WIDTH = 272  # pixels: one column of controls fits beside a picture, and three above one
KERNELS = {"linear": "linear", "polynomial": "poly", "RBF": "rbf"}
NEEDED_BY = {"sigma": "rbf", "degree": "poly"}  # the one kernel that uses each of these settings
LINEAR_SETS: dict[str, Callable[[], Labelled]] = {  # those that suit a straight boundary
    "overlapping": datasets.overlapping,
    "separable": datasets.separable,
    "pencil set": datasets.pencil,
}


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "56px" if len(label) <= 6 else "initial"},
        "layout": widgets.Layout(width=f"{WIDTH}px"),
    }


class Notched:
    """A slider that can rest on any value between its `ends`.

    The browser rounds a value to the nearest notch, counted from the slider's minimum, and would so turn a
    lesson's σ = 0.8 into 0.794. Raising the minimum by part of a step puts a notch exactly at the value.
    """

    ends: tuple[float, float]
    place: Callable[[float], float] = staticmethod(float)  # where a value lies along the track

    def rest_at(self: Any, value: float) -> None:
        here, start = self.place(value), self.place(self.ends[0])
        spare = (here - start) % self.step
        with self.hold_sync():
            self.min = start
            self.value = value
            if 1e-9 < spare / self.step < 1 - 1e-9:
                self.min = min(start + spare, here - 1e-12)


class Slider(Notched, widgets.FloatSlider):
    pass


class LogSlider(Notched, widgets.FloatLogSlider):
    place = staticmethod(log10)


def _notched(
    kind: type[Slider | LogSlider], label: str, value: float, low: float, high: float, **options: Any
) -> Any:
    ends = float(min(low, value)), float(max(high, value))
    made = kind(value, min=kind.place(ends[0]), max=kind.place(ends[1]), **_look(label), **options)
    made.ends = ends
    made.rest_at(value)
    return made


def log_slider(label: str, value: float, low: float, high: float, step: float = 0.1) -> LogSlider:
    """Moves by `step` of a factor of ten. The range widens to take in `value`."""
    if isinstance(value, str) or not 0 < value < float("inf"):
        raise ValueError(f"{label} must be a positive number; got {value!r}.")
    return _notched(LogSlider, label, value, low, high, step=step, readout_format=".3r")


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    """Moves in equal steps: whole numbers, if `step` is an int. The range widens to take in `value`."""
    if isinstance(step, int):
        return widgets.IntSlider(value, min=min(low, value), max=max(high, value), step=step, **_look(label))
    decimals = max(2, -floor(log10(step)))
    return _notched(Slider, label, value, low, high, step=step, readout_format=f".{decimals}f")


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> widgets.Dropdown:
    """A menu of values, or of {name shown: value}. It opens on the first, unless `value` is given."""
    pairs = list(options.items()) if isinstance(options, Mapping) else [(str(each), each) for each in options]
    values = [each for _, each in pairs]
    if value is not None and value not in values:
        raise ValueError(f"{label} must be one of {', '.join(map(repr, values))}; got {value!r}.")
    return widgets.Dropdown(options=pairs, value=values[0] if value is None else value, **_look(label))


def switch(label: str, value: bool = False) -> widgets.Checkbox:
    return widgets.Checkbox(value, **_look("") | {"description": label})


def button(label: str, action: Callable[[], object], icon: str = "") -> widgets.Button:
    """A button. In a lab, make it with `Lab.button`, which also redraws."""
    made = widgets.Button(description=label, icon=icon, layout=widgets.Layout(width="auto", flex="1 1 auto"))
    made.on_click(lambda _: action())
    return made


def row(*children: widgets.Widget) -> widgets.HBox:
    """Buttons side by side, in the space of one control."""
    return widgets.HBox(children, layout=widgets.Layout(width=f"{WIDTH + 4}px"))


def C(value: float = 1.0, low: float = 1e-3, high: float = 1e5) -> LogSlider:
    return log_slider("C", value, low, high)


def sigma(value: float = 1.0, low: float = 0.1, high: float = 10.0) -> LogSlider:
    return log_slider("σ", value, low, high, step=0.05)


def kernel(value: str = "rbf") -> widgets.Dropdown:
    return choice("kernel", KERNELS, value)


def degree(value: int = 3) -> widgets.IntSlider:
    if value < 1 or value != int(value):
        raise ValueError(f"degree must be a whole number, 1 or more; got {value!r}.")
    return slider("degree", value, 1, 5)


def follow_kernel(tools: Mapping[str, widgets.Widget]) -> None:
    """Grey out σ and the degree, of those among `tools`, whenever the chosen kernel has no use for them."""
    for name, needed_by in NEEDED_BY.items():
        if name in tools:
            chosen, greyed = (tools["kernel"], "value"), (tools[name], "disabled")
            widgets.dlink(chosen, greyed, lambda kernel, needed_by=needed_by: kernel != needed_by)


def two_class_sets() -> list[str]:
    return [name for name, make in datasets.PLANE_SETS.items() if len(set(make()[1])) == 2]


def data_set(value: str = "moons", names: Iterable[str] | None = None) -> widgets.Dropdown:
    """A menu of names in `datasets.PLANE_SETS`: by default, those with two classes."""
    return choice("data", two_class_sets() if names is None else names, value)


class Scrubber(widgets.HBox):
    """Back, forward, play and a slider, over the steps 0 to `last`. Both `value` and `last` can be set."""

    value = traitlets.Int()
    last = traitlets.Int()

    def __init__(self, last: int, value: int = 0, label: str = "step", interval_ms: int = 400) -> None:
        self.slider = slider(label, value, 0, last)
        self.slider.layout = widgets.Layout(width="auto", flex="1 1 auto")
        self.play = widgets.Play(value, max=last, interval=interval_ms, show_repeat=False)
        self.back = button("back", lambda: self._move(-1), "step-backward")
        self.forward = button("forward", lambda: self._move(+1), "step-forward")
        self.back.layout.flex = self.forward.layout.flex = self.play.layout.flex = "none"
        children = [self.back, self.forward, self.play, self.slider]
        super().__init__(children, layout=widgets.Layout(width="100%"))
        traitlets.link((self.slider, "max"), (self, "last"))
        traitlets.dlink((self.slider, "max"), (self.play, "max"))
        traitlets.link((self.slider, "value"), (self, "value"))
        # Linked in the browser, so that a slow frame cannot pull the player back.
        widgets.jslink((self.slider, "value"), (self.play, "value"))

    @traitlets.validate("value")
    def _within_range(self, proposal: Any) -> int:
        return min(max(proposal["value"], 0), self.last)

    def _move(self, steps: int) -> None:
        self.value += steps


def span(control: widgets.Widget) -> tuple[float, float] | None:
    """The two ends of a slider or a scrubber. Other controls have none."""
    if isinstance(control, Scrubber):
        return 0, control.last
    if isinstance(control, Notched):
        return control.ends
    return (control.min, control.max) if control.has_trait("max") else None


def move(control: widgets.Widget, value: Any) -> None:
    """Set any control to exactly this value."""
    if isinstance(control, Notched):
        control.rest_at(float(min(max(value, control.ends[0]), control.ends[1])))
    else:
        control.value = value
