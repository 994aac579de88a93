"""Every score's name and meaning, and which way is better."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Metric:
    name: str
    better: Literal["↓", "↑"]
    meaning: str

    @property
    def label(self) -> str:
        return f"{self.name} {self.better}"

    @property
    def sign(self) -> int:
        """Turns a score into a cost, of which less is better."""
        return 1 if self.better == "↓" else -1


OF_THE_THEORY = {
    "contraction": Metric(
        "Contraction",
        "↓",
        "The most that any pair is squeezed: d in the graph over d in the space.",
    ),
    "expansion": Metric(
        "Expansion", "↓", "The most that any pair is stretched: d in the space over d in the graph."
    ),
    "distortion": Metric("Distortion", "↓", "Contraction times expansion; 1 is a copy to scale."),
    "xi": Metric("ξ", "↑", "The least chord that the head sees, per unit of distance."),
    "zeta": Metric("ζ", "↓", "The greatest chord that the head sees, per unit of distance."),
    "rho": Metric(
        "ρ", "↑", "The least |cosine| of a chord with the head, over pairs with different targets."
    ),
    "eta": Metric("√c·η", "↓", "How far out the outermost point lies; 1 is the ball's rim."),
    "alpha": Metric(
        "α", "↑", "Where targets differ, predictions differ by at least α times graph distance."
    ),
    "beta": Metric("β", "↓", "Predictions differ by at most β times graph distance."),
    "model_distortion": Metric(
        "Model distortion", "↓", "β over α; at 1, predictions copy graph distances to scale."
    ),
    "model_distortion_bound": Metric(
        "Bound on model distortion", "↓", "Proposition 4.5: it grows as points near the rim."
    ),
}
"""The microscope paper's Definition 3.1 to Proposition 4.5. Arrows point to less distortion."""
ROBUST = "_robust"
"""Ends the name of a figure's counterpart that no single pair decides."""
TAIL = 0.01
"""The share of pairs, the worst, that such a counterpart sets aside."""

METRICS = {
    "stress": Metric("Stress", "↓", "Mean squared relative error."),
    "mae": Metric("MAE", "↓", "Mean absolute error, in the target's own unit."),
    "r2": Metric("R²", "↑", "Share of the true values' variance that the predictions explain."),
    "r2_means": Metric(
        "R² of means", "↑", "The paper's R²: of the mean prediction at each true value."
    ),
    "auc": Metric("AUC", "↑", "Chance that a held-out edge outscores a non-edge; 0.5 is a guess."),
    "ap": Metric("AP", "↑", "Precision, averaged over the held-out edges."),
    "auc_by_degree": Metric(
        "AUC by degree", "↑", "The AUC of a rule: links join nodes whose degrees add up to more."
    ),
    "direction": Metric(
        "Direction",
        "↑",
        "Share of held-out one-way arcs that outscore their reverse; a tie is half.",
    ),
    "direction_by_degree": Metric(
        "Direction by degree", "↑", "The same for a rule: arcs run to higher in- less out-degree."
    ),
    "macro_f1": Metric("Macro-F1", "↑", "F1 score averaged over classes, small and large alike."),
    "accuracy": Metric("Accuracy", "↑", "Share of examples that are put in their own class."),
    "embedding_stress": Metric(
        "Embedding stress",
        "↓",
        "Stress of the best a·d + b as a prediction of distance in the graph.",
    ),
    "normalised_stress": Metric(
        "Normalised stress", "↓", "Embedding stress over that of the raw features; 1 is no gain."
    ),
    "worst_distortion": Metric(
        "Worst distortion", "↓", "Largest stretch times largest squeeze of any pair; 1 is perfect."
    ),
    "average_distortion": Metric(
        "Average distortion", "↓", "Mean relative error of distances, after one rescaling."
    ),
    "delta": Metric("Gromov δ", "↓", "How far the graph is from a tree, which has 0."),
    "map": Metric("Neighbour mAP", "↑", "How far each node's nearest points are its neighbours."),
    "mean_rank": Metric(
        "Neighbour mean rank", "↓", "A neighbour's rank among non-neighbours; 1 is perfect."
    ),
    **OF_THE_THEORY,
    **{
        name + ROBUST: Metric(
            f"Robust {metric.name[0].lower()}{metric.name[1:]}",
            metric.better,
            f"{metric.meaning} Coincident pairs and the worst {TAIL:.0%} of others are set aside.",
        )
        for name, metric in OF_THE_THEORY.items()
    },
}
