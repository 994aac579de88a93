"""How results are put into words, in the dashboard and on the command line alike."""

from dataclasses import dataclass

from engine.models import MODELS
from engine.runs.sweeps import Curve
from engine.spec import RunSpec


@dataclass(frozen=True)
class Metric:
    name: str
    better: str
    meaning: str

    @property
    def label(self) -> str:
        return f"{self.name} {self.better}"


METRICS = {
    "stress": Metric("Stress", "↓", "Mean squared relative error."),
    "mae": Metric("MAE", "↓", "Mean absolute error, in hops."),
    "r2": Metric("R²", "↑", "Share of the true values' variance that the predictions explain."),
    "r2_means": Metric(
        "R² of means", "↑", "The paper's R²: of the mean prediction at each true value."
    ),
    "worst_distortion": Metric(
        "Worst distortion", "↓", "Largest stretch times largest squeeze of any pair; 1 is perfect."
    ),
    "average_distortion": Metric(
        "Average distortion", "↓", "Mean relative error of distances, after one rescaling."
    ),
    "map": Metric("Neighbour mAP", "↑", "How far each node's nearest points are its neighbours."),
    "mean_rank": Metric(
        "Neighbour mean rank", "↓", "A neighbour's rank among non-neighbours; 1 is perfect."
    ),
}


def number(value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"


def describe(spec: RunSpec) -> str:
    geometry = {0: "flat", "learn": "learned c"}.get(
        spec.curvature, f"c = {number(spec.curvature)}"
    )
    return f"{MODELS[spec.model].title}, dim {spec.dim}, {geometry}"


def curve_summary(curve: Curve) -> str:
    """The best point of a finished sweep, beside its flat twin and the best constant."""
    best, name = curve.best, METRICS[curve.metric].name
    if best is None:
        return "Most seeds diverged at every curvature. Try a lower learning rate."
    which = f"c = {number(best.curvature)}"
    if len({(point.model.removesuffix("-flat"), point.dim) for point in curve.points}) > 1:
        which = f"{MODELS[best.model].title}, dim {best.dim}, {which}"
    rivals = [
        f"{number(point.test)} when flat"
        for point in curve.points
        if point is not best
        and (point.curvature, point.dim) == (0, best.dim)
        and point.model in (best.model, MODELS[best.model].flat_twin)
    ]
    rivals.append(f"{number(curve.constant)} for the best constant")
    return (
        f"Best on validation: {which}. Its median test {name} is {number(best.test)}, "
        f"against {' and '.join(rivals)}."
    )
