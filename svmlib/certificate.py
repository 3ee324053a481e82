"""How far from optimal is a set of multipliers? The answer here trusts no solver.

Every machine in the library is a case of one dual problem,

    minimise ½ αᵀQα + pᵀα   subject to   yᵀα = Δ,  0 ≤ αᵢ ≤ Cᵢ,   where Qᵢⱼ = yᵢ yⱼ Kᵢⱼ.

A classifier has p = −1 and Δ = 0, and then the lessons' dual is minus this objective.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

ROUND_OFF = 1e-12  # a multiplier this close to a bound, relatively, is on it
FEASIBLE_WITHIN = 1e-9  # as a share of Σα
OPTIMAL_WITHIN = 1e-6  # as a share of the dual


@dataclass(frozen=True)
class Certificate:
    """If α is feasible and K is positive semidefinite, the optimum lies between `dual` and `primal`."""

    primal: float
    dual: float
    kkt_violation: float
    feasible: bool

    @property
    def gap(self) -> float:
        """The duality gap: the most that any solver could still gain."""
        return self.primal - self.dual

    @property
    def optimal(self) -> bool:
        """Whether α is feasible and the gap is within a millionth of the dual."""
        return self.feasible and abs(self.gap) <= OPTIMAL_WITHIN * abs(self.dual)

    def __str__(self) -> str:
        if not self.feasible:
            verdict = "α is not feasible, so these prove nothing"
        elif self.optimal:
            verdict = "optimal (gap below one part in a million)"
        else:
            verdict = f"not proved optimal (gap {self.gap:.2g})"
        return f"primal {self.primal:.5g}, dual {self.dual + 0.0:.5g}: {verdict}"


def at_bounds(alpha: NDArray, C: NDArray | float) -> tuple[NDArray, NDArray]:
    """Which multipliers are at 0, and which at C. The rest are free."""
    return alpha <= ROUND_OFF * alpha.max(), alpha >= (1 - ROUND_OFF) * C


def bias_limits(wanted_b: NDArray, y: NDArray, at_zero: NDArray, at_C: NDArray) -> tuple[NDArray, NDArray]:
    """The lower and the upper limit that each point's KKT condition puts on b, infinite where it puts none.

    `wanted_b[i]` is the b that would put point i exactly on its margin: yᵢ − Σⱼ αⱼ yⱼ Kᵢⱼ for a classifier.
    """
    positive = y > 0
    has_lower, has_upper = ~np.where(positive, at_C, at_zero), ~np.where(positive, at_zero, at_C)
    return np.where(has_lower, wanted_b, -np.inf), np.where(has_upper, wanted_b, np.inf)


def bias_interval(wanted_b: NDArray, y: NDArray, C: NDArray | float, alpha: NDArray) -> tuple[float, float]:
    """The least and the greatest b that the KKT conditions allow.

    Away from the optimum the two limits cross, and by how much is the stopping rule of every solver.
    """
    lower, upper = bias_limits(wanted_b, y, *at_bounds(alpha, C))
    return float(lower.max()), float(upper.min())


def bias(wanted_b: NDArray, y: NDArray, C: NDArray | float, alpha: NDArray) -> float:
    """The b that the free multipliers ask for or, with none free, the middle of the interval allowed."""
    at_zero, at_C = at_bounds(alpha, C)
    free = ~(at_zero | at_C)
    if free.any():
        return float(wanted_b[free].mean())
    return float(np.mean([end for end in bias_interval(wanted_b, y, C, alpha) if np.isfinite(end)]))


def certify(
    K: ArrayLike,
    y: ArrayLike,
    C: ArrayLike,
    alpha: ArrayLike,
    b: float,
    *,
    p: ArrayLike = -1.0,
    delta: float = 0.0,
) -> Certificate:
    """Recompute the primal value, the dual value and the KKT conditions for (α, b).

    The bounds hold only for a positive semidefinite K. `p` and `delta` describe duals other than a
    classifier's.
    """
    K, y, C, alpha, p = (np.asarray(array, dtype=float) for array in (K, y, C, alpha, p))
    if y.ndim != 1 or alpha.shape != y.shape or K.shape != 2 * y.shape:
        raise ValueError(f"K must be n×n, y and alpha of length n; got {K.shape}, {y.shape}, {alpha.shape}.")
    if np.any(np.abs(y) != 1):
        raise ValueError("Every label in y must be −1 or +1.")
    return certify_scores(K @ (alpha * y), y, C, alpha, b, p, delta)


def certify_scores(
    scores: NDArray, y: NDArray, C: NDArray, alpha: NDArray, b: float, p: NDArray, delta: float
) -> Certificate:
    """The same, from scores = K(α∘y), for a kernel matrix that is too large to pass around."""
    half_w_squared = float((alpha * y) @ scores) / 2
    margin = y * (scores + b)
    slack = np.maximum(-p - margin, 0)
    primal = half_w_squared + b * delta + float(np.where(slack > 0, C, 0) @ slack)
    if delta == 0 and np.all(p == -1) and half_w_squared >= 0 and (least := float(margin.min())) > 0:
        # A separating (w, b) can be rescaled to margin 1, where it pays no slack, however large C is.
        primal = min(primal, half_w_squared / least / least)  # least² can round to zero

    low, high = bias_interval(-y * p - scores, y, C, alpha)
    outside = max(abs(y @ alpha - delta), -alpha.min(), (alpha - C).max())
    return Certificate(
        primal=primal,
        dual=-half_w_squared - float((p * alpha).sum()),
        kkt_violation=float(max(low - b, b - high, 0.0)),
        feasible=bool(outside <= FEASIBLE_WITHIN * np.abs(alpha).sum()),
    )
