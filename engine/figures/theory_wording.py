"""Distortion and the factors of Theorem 4.1, put into words and formulas."""

import math
import statistics

from engine.analysis.metrics import METRICS, ROBUST, TAIL
from engine.figures.profile_wording import node_label
from engine.figures.wording import number
from engine.graphs.distances import unit_of
from engine.graphs.graph import Graph
from engine.runs.theory import ScoresByCurvature, Theory

_CHORD = r"\lVert z_i - z_j \rVert"
FORMULAS = {
    "contraction": r"\delta_c = \max\, d_G / d_M",
    "expansion": r"\delta_e = \max\, d_M / d_G",
    "distortion": r"\delta = \delta_c \, \delta_e",
    "xi": rf"\min\, {_CHORD} / d_M",
    "zeta": rf"\max\, {_CHORD} / d_M",
    "rho": r"\min\, \lvert \cos \angle (w,\, z_i - z_j) \rvert",
    "eta": r"\sqrt{c} \, \max\, \lVert z_i \rVert",
    "alpha": r"\lVert w \rVert \, \xi \, \rho \, / \, \delta_c",
    "beta": r"\lVert w \rVert \, \zeta \, \delta_e",
    "model_distortion": r"k = \beta / \alpha",
    "model_distortion_bound": r"k \le \delta \, / \, ((1 - c \eta^2) \, \rho)",
}
"""In LaTeX."""
WORST_PAIRS = {
    "contraction": "Most squeezed",
    "expansion": "Most stretched",
    "rho": "Least aligned with the head",
}
ROBUST_MEANING = (
    f"The robust figures set aside points that coincide, and the worst {TAIL:.0%} of other pairs."
)
RHO_MEANING = (
    "ρ is taken over pairs with different targets, since a good fit drives it to zero on the rest."
)
_NEAR_THE_RIM = 1e-3


def figure_text(name: str, value: float | None, *, exact: bool = True) -> str:
    """A sample can only miss a worse pair, so a figure that is not `exact` is a bound."""
    if value == math.inf:
        return "infinite"
    text = number(value)
    if value is None or name == "eta":
        return f"1 − {1 - value:.2g}" if value and 1 - value < _NEAR_THE_RIM else text
    return text if exact else f"{'≥' if METRICS[name].better == '↓' else '≤'} {text}"


def figure_texts(theory: Theory, name: str) -> tuple[str, str]:
    """The figure, and its robust counterpart."""
    worst, robust = theory.scores.get(name), theory.scores.get(name + ROBUST)
    return figure_text(name, worst, exact=theory.exact), figure_text(name, robust)


def describe_pair(graph: Graph, theory: Theory, name: str) -> str:
    """The pair that decides a figure. It holds users' names."""
    pair = theory.worst[name]
    first, second = (node_label(graph.names[node]) for node in pair[:2])
    unit = unit_of(graph).removesuffix("s" * (pair.in_graph == 1))
    there = (
        f"{number(pair.in_space)} in the space" if pair.in_space else "at one point in the space"
    )
    return f"{first} and {second}, {number(pair.in_graph)} {unit} apart in the graph and {there}."


def theory_remarks(theory: Theory) -> list[str]:
    """What one run's figures rest on, and how its predictions lie between α and β."""
    remarks = []
    if not theory.exact:
        remarks.append(
            f"The graph is large, so these are the worst of a sample of {theory.pairs:,} pairs, "
            "and the distortion is a lower bound."
        )
    if theory.coincident:
        remarks.append(
            f"Of {theory.pairs:,} pairs, {theory.coincident:,} lie"
            f"{'s' * (theory.coincident == 1)} at one point, so the distortion is infinite."
        )
    if theory.slopes:
        least, greatest = map(number, theory.slopes)
        alpha, beta = (number(theory.scores[name]) for name in ("alpha", "beta"))
        remarks.append(
            f"Per unit of graph distance, predictions differ by at most {greatest} (β = {beta}), "
            f"and where targets differ by at least {least} (α = {alpha}). "
            f"‖w‖ = {number(theory.head_norm)}."
        )
    return remarks


def factors_summary(table: ScoresByCurvature, *, robust: bool = False) -> str | None:
    """Whether the theory's best curvature is the task's; None unless every run has both."""
    least = []
    for name in ("mae", "model_distortion" + ROBUST * robust):
        medians = {}
        for c, seeds in table.items():
            values = [value for s in seeds.values() if (value := s.get(name)) is not None]
            if len(values) < len(seeds):
                return None
            medians[c] = statistics.median(values)
        best = min(medians, key=medians.__getitem__)
        if medians[best] == math.inf:
            return f"{METRICS[name].name} is infinite in the median at every curvature."
        least.append("learned c" if best == "learn" else f"c = {number(best)}")
    if least[0] == least[1]:
        return f"In the median, test MAE and model distortion are both least at {least[0]}."
    return (
        f"In the median, test MAE is least at {least[0]} and model distortion at {least[1]}, "
        "so less distortion does not mean less error here."
    )
