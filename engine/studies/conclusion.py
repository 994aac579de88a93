"""A verdict: its answer, its sentence and its evidence."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from engine.analysis.alignment import Condition
from engine.analysis.metrics import METRICS
from engine.analysis.paired import CONFIDENCE
from engine.graphs.graph import Graph
from engine.graphs.shape.profile import Profile
from engine.spec import RunSpec
from engine.studies.comparison import OURS, RIVALS, TWIN, Answer, Comparison
from engine.tasks import TASKS
from engine.training.resolve import resolve

_PRECEDENCE: tuple[Answer, ...] = ("helps", "does not help", "cannot tell")


@dataclass(frozen=True)
class Verdict:
    graph: Graph
    spec: RunSpec
    comparisons: tuple[Comparison, ...] = ()
    """One for each dimension that there was time for."""
    unfinished: str | None = None
    """The stage that was cut short, and how long it would have taken."""
    seconds: float = 0.0
    remarks: tuple[str, ...] = ()
    profile: Profile | None = None
    alignment: tuple[Condition, ...] = ()

    def after(self, profile: Profile, alignment: tuple[Condition, ...]) -> "Verdict":
        """With what was known before any training."""
        return replace(self, profile=profile, alignment=alignment)

    def including(self, comparison: Comparison) -> "Verdict":
        by_dim = {each.dim: each for each in (*self.comparisons, comparison)}
        return replace(self, comparisons=tuple(by_dim.values()))

    def remarking(self, remark: str) -> "Verdict":
        return replace(self, remarks=tuple(dict.fromkeys((*self.remarks, remark))))

    @property
    def deciding(self) -> Comparison | None:
        """The lowest dimension at which curvature helps; failing that, at which it does not."""
        return min(self.comparisons, key=lambda c: _PRECEDENCE.index(c.answer), default=None)

    @property
    def answer(self) -> Answer:
        return self.deciding.answer if self.deciding else "cannot tell"

    @property
    def sentence(self) -> str:
        if self.deciding is None:
            return (
                f"Cannot tell whether hyperbolic space helps with {self._subject}: "
                "no comparison was finished."
            )
        return self.sentence_on(self.deciding)

    def sentence_on(self, comparison: Comparison) -> str:
        answer, rival = comparison.ruling
        where = f"with {self._subject} at dimension {comparison.dim} (c = {comparison.curvature:g})"
        opening = f"Hyperbolic space {answer}"
        if answer == "cannot tell":
            opening = "Cannot tell whether hyperbolic space helps"
        if comparison.doubt:
            return f"{opening} {where}: {comparison.doubt}."
        gain, metric = comparison.gains[rival], METRICS[comparison.metric].name
        needed = f"; the minimum effect is {comparison.minimum_effect:.2g}" * (rival == TWIN)
        return (
            f"{opening} {where}: test {metric.replace('Stress', 'stress')} is "
            f"{comparison.mean(OURS):.3g} against {comparison.mean(rival):.3g} for the "
            f"{RIVALS[rival]}, a gain of {gain.mean:.2g} ({CONFIDENCE:.0%} interval {gain.low:.2g} "
            f"to {gain.high:.2g}, {comparison.seeds} paired seeds){needed}."
        )

    @property
    def notes(self) -> list[str]:
        """What the answer does and does not rest on."""
        notes = list(self.remarks)
        if self.unfinished:
            notes.append(f"Not finished: {self.unfinished}. With more time it goes on from there.")
        if self.deciding:
            resolved = resolve(self.graph, self.deciding.spec)
            notes += TASKS[self.spec.task].remarks(self.graph, resolved)
        return notes

    @property
    def _subject(self) -> str:
        return TASKS[self.spec.task].title.lower() + " on shuffled targets" * self.spec.control

    def summary(self) -> dict[str, Any]:
        """Ready for JSON."""
        shape = self.profile.summary() if self.profile else {}
        return {
            "verdict": self.answer,
            "sentence": self.sentence,
            "graph": self.graph.name,
            "task": self.spec.task,
            "dim": self.deciding and self.deciding.dim,
            "curvature": self.deciding and self.deciding.curvature,
            "gain": self.deciding and asdict(self.deciding.gains[TWIN]),
            "comparisons": [comparison.summary() for comparison in self.comparisons],
            **{name: shape.get(name) for name in ("delta", "diameter", "relative_delta")},
            "alignment": [asdict(each) | {"holds": each.holds} for each in self.alignment],
            "complete": self.unfinished is None,
            "seconds": self.seconds,
            "notes": [*self.graph.notes, *self.notes],
        }
