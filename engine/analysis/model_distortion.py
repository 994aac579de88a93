"""How a linear head bounds its predictions: the microscope paper's Theorem 4.1 to Proposition 4.5.

Equal targets drive ρ to zero, so it is taken over the pairs whose targets differ. Every other
factor is over all pairs. Hence |ŷᵢ − ŷⱼ| ≤ β·d(i, j) holds for all pairs, and
α·d(i, j) ≤ |ŷᵢ − ŷⱼ| for those whose targets differ.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.analysis.distortion import Measured, Pairs, extremes


@dataclass(frozen=True)
class LinearHead:
    """ŷ = ⟨w, gain·z⟩ + b, for z among `Pairs.coordinates`."""

    weights: NDArray[np.float64]
    """w, in the target's unit."""
    gain: float
    targets: NDArray[np.float64]
    """NaN where a node has none."""

    @property
    def norm(self) -> float:
        return float(np.linalg.norm(self.weights))


def model_distortion(pairs: Pairs, embedding: Measured, head: LinearHead) -> Measured:
    """The embedding's figures and worst pairs, with the head's added."""
    apart, found, worst = pairs.apart, embedding.figures, dict(embedding.worst)
    xi, zeta = extremes(head.gain * pairs.chords[apart] / pairs.in_space[apart])
    # Taken over pairs like ξ, the robust η keeps the bound true of the robust figures too.
    eta = extremes(np.maximum(pairs.radii[pairs.first], pairs.radii[pairs.second])[apart])[1]
    eta[0] = pairs.radii.max()

    rises, differ = pairs.gaps(pairs.coordinates @ head.weights), pairs.gaps(head.targets) > 0
    longest = head.norm * pairs.chords
    cosines = np.divide(rises, longest, out=np.zeros_like(rises), where=longest > 0)
    rho = extremes(cosines[differ & apart])[0].clip(max=1)
    if differ.any():
        level = np.where(differ, cosines, np.inf).argmin()
        rho[0], worst["rho"] = min(cosines[level], 1), pairs.at(level)

    with np.errstate(divide="ignore"):
        unaligned = found["distortion"] / rho
    figures = {
        "xi": xi,
        "zeta": zeta,
        "rho": rho,
        "eta": eta,
        "alpha": head.norm * xi * rho / found["contraction"],
        "beta": head.norm * zeta * found["expansion"],
        "model_distortion": np.where(np.isinf(unaligned), np.inf, unaligned * zeta / xi),
        "model_distortion_bound": unaligned / (1 - eta**2),
    }
    return Measured(found | figures, worst)


def slopes(pairs: Pairs, head: LinearHead) -> tuple[float, float] | None:
    """The least and greatest |ŷᵢ − ŷⱼ|/d(i, j), each over the pairs for which α or β bounds it."""
    values = head.gain * pairs.gaps(pairs.coordinates @ head.weights) / pairs.in_graph
    differing = values[pairs.gaps(head.targets) > 0]
    return (float(differing.min()), float(values.max())) if len(differing) else None
