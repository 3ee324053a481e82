"""Lesson 15: slide the threshold on a probability, and count the cost on rows that the model has not seen."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from svmlib import datasets, plots
from svmlib.estimators import SVC
from svmlib.figures.own_data import few_over_many
from svmlib.labs import controls
from svmlib.labs.frame import Lab
from svmlib.plots.decisions import on_grid

THRESHOLDS = np.linspace(0.01, 0.99, 99)
TICKS = np.linspace(-3, 4, 70)


@cache
def halves(data: str) -> datasets.Split:
    """Rows to learn from and rows to judge on, standardised by the first."""
    if data == "abalone":
        table = datasets.read_table(datasets.path("abalone.csv"), label="age")
        X, y = table[["meat_g", "shell_g"]].to_numpy(), np.where(table["age"] == "old", 1, -1)
    else:
        X, y = datasets.PLANE_SETS[data](600)
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)
    scaler = StandardScaler().fit(X)
    return datasets.Split(scaler.transform(X), y, scaler.transform(X_test), y_test)


@lru_cache(maxsize=1)  # the threshold and the cost of a miss need no new fit
def calibrate(
    data: str, C: float, sigma: float, kernel: str
) -> tuple[SVC, NDArray, NDArray, NDArray, NDArray]:
    """The SVM, the test rows, their labels, their probabilities, and the probabilities on a grid."""
    X, y, X_test, y_test = halves(data)
    machine = SVC(C=C, sigma=sigma, kernel=kernel, class_weight="balanced", tol=1e-6)
    both = CalibratedClassifierCV(machine, ensemble=False).fit(X, y)
    p, p_grid = both.predict_proba(X_test)[:, 1], on_grid(both.predict_proba, TICKS, TICKS)[..., 1]
    return both.calibrated_classifiers_[0].estimator, X_test, y_test, p, p_grid


def mistakes(flagged: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    """The numbers of misses and of false alarms, for each row of `flagged`."""
    return np.sum(~flagged & (y > 0), axis=-1), np.sum(flagged & (y < 0), axis=-1)


def outline(ax: Axes, heights: NDArray, level: float, name: str, colour: str, dashes: str) -> None:
    """A contour over the grid, named in the legend even when it is out of sight."""
    if heights.min() < level < heights.max():
        ax.contour(TICKS, TICKS, heights, [level], colors=colour, linestyles=dashes, linewidths=2.5, zorder=5)
    ax.plot([], [], dashes, color=colour, label=name)


class CostOfMistakes(Lab):
    """`cost` and `overruled` are totals over the test rows, at the threshold on show."""

    def __init__(self, threshold: float) -> None:
        tools = {
            "threshold": controls.slider("θ", threshold, 0.02, 0.98, 0.02),
            "miss": controls.slider("miss", 9, 1, 20),
            "data": controls.choice("data", ["abalone", "overlapping", "moons"]),
            "C": controls.C(1.0, 0.01, 100),
            "sigma": controls.sigma(1.0, 0.3, 10),
            "kernel": controls.choice("kernel", {"linear": "linear", "RBF": "rbf"}),
        }
        controls.follow_kernel(tools)
        super().__init__("the cost of mistakes", tools, panels=2, size=(8.4, 3.9))

    def draw(
        self,
        axes: tuple[Axes, Axes],
        threshold: float,
        miss: int,
        data: str,
        C: float,
        sigma: float,
        kernel: str,
    ) -> str:
        plane, bill = axes
        self.model, X, y, p, p_grid = calibrate(data, C, sigma, kernel)

        names = ("meat", "shell") if data == "abalone" else ("feature 1", "feature 2")
        plane.set(xlim=(-3, 4), ylim=(-3, 4))
        plane.set(xlabel=f"{names[0]}, standardised", ylabel=f"{names[1]}, standardised")
        classes = ("younger", "old") if data == "abalone" else ("y = −1", "y = +1")
        # A point beyond the panel's edge is drawn at the edge, so that none goes missing.
        few_over_many(plane, np.clip(X, -2.9, 3.9), y > 0, classes)
        plots.legend(plane)
        outline(plane, self.model.decision_grid(TICKS, TICKS), 0, "f = 0", plots.INK, "--")
        outline(plane, p_grid, threshold, "p = θ", plots.ACCENT, "-")

        costs = np.dot([miss, 1], mistakes(p > THRESHOLDS[:, None], y))
        misses, false_alarms = mistakes(p > threshold, y)
        self.cost = int(miss * misses + false_alarms)
        bill.plot(THRESHOLDS, costs, color=plots.INK)
        bill.axvline(1 / (1 + miss), color=plots.MUTED, linestyle=":", label="best θ in theory")
        bill.plot(threshold, self.cost, "o", color=plots.ACCENT, ms=11)
        bill.set(xlim=(0, 1), ylim=(0, None), xlabel="threshold θ", ylabel="total cost on the test rows")

        self.overruled = int(np.sum((p > threshold) != (self.model.predict(X) > 0)))
        return (
            f"{misses} misses at {miss} each and {false_alarms} false alarms at 1 each cost {self.cost}. "
            f"The threshold overrules the SVM on {self.overruled} of {len(y)} rows.\n"
            f"The SVM's certificate: {self.model.certificates_[0]}."
        )


def cost_of_mistakes(threshold: float = 0.5) -> CostOfMistakes:
    """Slide the threshold θ on a calibrated probability, and the cost of a miss."""
    return CostOfMistakes(threshold)
