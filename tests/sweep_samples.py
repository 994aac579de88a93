"""Curves with made-up scores."""

from engine.runs.curves import Curve, CurvePoint, SeedScore

DIVERGED, WAITING = "diverged", "waiting"


def point(c, *seeds, model="hgcn", dim=2, noise=0, metric="mae"):
    """A seed is a score, or (validation, test). A diverged one has the best score there can be."""

    def scored(seed, given):
        if isinstance(given, str):
            kept = 0.0 if given == DIVERGED else None
            return SeedScore(seed, given, kept, kept, 0)
        return SeedScore(seed, "done", *(given if isinstance(given, tuple) else [given] * 2), 0)

    scores = tuple(scored(*numbered) for numbered in enumerate(seeds))
    return CurvePoint(model, dim, c, noise, 0, metric, scores, False)


def curve_of(*points):
    return Curve(points[0].metric, points, None)
