"""A hyperbolic model against its rivals at one dimension, and what follows from that."""

import statistics
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

from engine.analysis.metrics import METRICS
from engine.analysis.paired import Difference, paired_difference
from engine.spec import RunSpec

Answer = Literal["helps", "does not help", "cannot tell"]

OURS, TWIN, MLP, CONTROL, CONSTANT = "hyperbolic", "twin", "mlp", "control", "constant"
RIVALS = {TWIN: "flat twin", MLP: "MLP", CONTROL: "shuffled control", CONSTANT: "best constant"}
SHARE_OF_TWIN, SHARE_OF_CONSTANT, POINTS = 0.1, 0.01, 0.01


def minimum_effect(metric: str, twin: float, constant: float) -> float:
    """For an error, a tenth of the twin's, unless that is all but gone. For a score, one point."""
    if METRICS[metric].better == "↑":
        return POINTS
    return max(SHARE_OF_TWIN * twin, SHARE_OF_CONSTANT * constant)


@dataclass(frozen=True)
class Try:
    """A setting that was tried on the first seed."""

    curvature: float
    learning_rate: float
    val: float | None
    """None if it diverged."""


@dataclass(frozen=True)
class Comparison:
    spec: RunSpec
    """The hyperbolic model's, on the first seed."""
    metric: str
    scores: dict[str, list[float]]
    """On test data, for each seed: `OURS`, then the rivals."""
    doubt: str | None = None
    """Why the scores cannot be trusted."""
    test_set_variance: float = 0.0
    tries: tuple[Try, ...] = ()
    run_ids: dict[str, list[str]] = field(default_factory=dict)

    @property
    def dim(self) -> int:
        return self.spec.dim

    @property
    def curvature(self) -> float:
        return float(self.spec.curvature)

    @property
    def seeds(self) -> int:
        return len(self.scores[OURS])

    def mean(self, name: str) -> float:
        return statistics.fmean(self.scores[name])

    @property
    def minimum_effect(self) -> float:
        return minimum_effect(self.metric, self.mean(TWIN), self.mean(CONSTANT))

    def leads(self, rival: str) -> list[float]:
        """Seed by seed; positive where the hyperbolic model is better."""
        pairs = zip(self.scores[rival], self.scores[OURS], strict=True)
        return [METRICS[self.metric].sign * (theirs - ours) for theirs, ours in pairs]

    @cached_property
    def gains(self) -> dict[str, Difference]:
        rivals = (name for name in RIVALS if name in self.scores)
        return {
            name: paired_difference(self.leads(name), self.test_set_variance) for name in rivals
        }

    @cached_property
    def ruling(self) -> tuple[Answer, str]:
        """The answer, and the rival that decides it.

        To help, the model must lead its twin by the minimum effect, and lead every other rival.
        """
        if self.doubt:
            return "cannot tell", TWIN
        needed = dict.fromkeys(self.gains, 0.0) | {TWIN: self.minimum_effect}
        unbeaten = [name for name, gain in self.gains.items() if gain.low <= needed[name]]
        for name in unbeaten:
            if self.gains[name].high < self.minimum_effect:
                return "does not help", name
        return ("cannot tell", unbeaten[0]) if unbeaten else ("helps", TWIN)

    @property
    def answer(self) -> Answer:
        return self.ruling[0]

    def summary(self) -> dict[str, Any]:
        return {
            "verdict": self.answer,
            "model": self.spec.model,
            "dim": self.dim,
            "curvature": self.curvature,
            "metric": self.metric,
            "epochs": self.spec.epochs,
            "converged": self.doubt is None,
            "minimum_effect": self.minimum_effect,
            "gains": {name: asdict(gain) for name, gain in self.gains.items()},
            "test": self.scores,
            "tries": list(map(asdict, self.tries)),
            "runs": self.run_ids,
        }
