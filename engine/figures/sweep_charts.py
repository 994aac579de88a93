"""A sweep's scores against curvature, or at the best c against any other axis."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from engine.figures import palette
from engine.figures.sweep_plot import Mark, Plot, curvature_label, model_colours
from engine.figures.wording import number
from engine.models import MODELS

_GAP = 0.9
"""Decades between the rest and flat or learned curvature, which a log axis cannot hold."""
_BESIDE = 0.014
"""Of the width, between a median and its seeds, which it would hide."""
_TITLES = {
    "dim": "Dimension (log scale)",
    "noise": "Deviation of the noise on the features",
    "gamma": "γ, the share of its parent's features that a node inherits",
    "model": "Model",
}


def curvature_chart(plot: Plot) -> go.Figure:
    """A line of medians for each model, with its flat twin's level."""
    curve, places = plot.curve, curvature_places(plot.curve.values("curvature"))
    models, span = curve.values("model"), (min(places.values()), max(places.values()))
    alone, seeds, medians = len(models) == 1, _Seeds(plot, span), []
    for model in models:
        points = curve.where(model=model).points
        marks = sorted((Mark(places[p.curvature], p) for p in points), key=lambda mark: mark.x)
        flat = [mark for mark in marks if mark.point.curvature == 0]
        learned = [mark for mark in marks if mark.point.curvature == "learn"]
        fixed = [mark for mark in marks if mark not in flat + learned]
        title, (colour, flat_colour) = MODELS[model].title, model_colours(model, alone=alone)
        together: dict[str, Any] = {} if alone else {"legendgroup": model, "showlegend": not fixed}
        seeds.beside([(fixed + learned, colour), (flat, flat_colour)])
        plot.add("Median" if alone else title, fixed, **line_style(colour), legendgroup=model)
        star = {"color": colour, "size": 14, "symbol": "star"}
        plot.add("Learned c" if alone else f"{title}, learned c", learned, marker=star, **together)
        diamond = {"color": flat_colour, "size": 13, "symbol": "diamond"}
        plot.add("Flat (c = 0)" if alone else title, flat, marker=diamond, **together)
        dotted = {"color": flat_colour, "width": 1, "dash": "dot"}
        for mark in flat:
            plot.level(f"{title}, flat level", plot.score(mark), span, line=dotted,
                       legendgroup=model, showlegend=False)  # fmt: skip
        medians += marks
    _highlight(plot, medians, seeds.marks)
    across = _axis("Curvature magnitude c (log scale)", places, list(map(curvature_label, places)))
    return plot.against(across, medians)


def trend_chart(plot: Plot, along: str) -> go.Figure:
    """Each model at the c that is best on validation, labelled with it, beside its flat twin."""
    curve, values = plot.curve, plot.curve.values(along)
    named = along == "model"
    places = {
        value: index if named else math.log2(value) if along == "dim" else value
        for index, value in enumerate(values)
    }
    models, medians = curve.values("model"), []
    seeds = _Seeds(plot, (places[values[0]], places[values[-1]]))
    for model, side in zip(models, itertools.cycle(["top center", "bottom center"])):
        own, title = curve.where(model=model), MODELS[model].title
        colour, flat_colour = model_colours(model, alone=len(models) == 1)
        curved, choices = own.curved, own.curved.values("curvature")
        slices = (curved.where(**{along: value}) for value in curved.values(along))
        # A gap, where no c has a score, keeps the line from passing over it.
        points = [part.best or part.points[0] for part in slices]
        best = [Mark(places[point.place[along]], point) for point in points]
        flat = [Mark(places[p.place[along]], p) for p in own.points if p.curvature == 0]
        flat.sort(key=lambda mark: mark.x)
        seeds.beside([(best, colour), (flat, flat_colour)])
        labels = [
            f"c = {curvature_label(p.curvature)}".replace("= learned", "learned") for p in points
        ]
        if len(choices) > 1:
            # A line of space keeps a label clear of the ring round the best point.
            text = [f"{label}<br> " if "top" in side else f" <br>{label}" for label in labels]
            style = line_style(colour) | {
                "mode": "lines+markers+text",
                "textfont": {"color": colour},
            }
            plot.add(f"{title}, best c", best, **style, text=text, textposition=side)
        elif choices:
            plot.add(f"{title}, {labels[0]}", best, **line_style(colour))
        plot.add(
            title + ", flat" * MODELS[model].curved, flat, **line_style(flat_colour, flat=True)
        )
        medians += best + flat
    _highlight(plot, medians, seeds.marks)
    labels = [MODELS[value].title if named else number(value) for value in values]
    every = [Mark(places[point.place[along]], point) for point in curve.points]
    return plot.against(_axis(_TITLES[along], places, labels), every)


class _Seeds:
    """Draws each model's seeds in a column of their own."""

    def __init__(self, plot: Plot, span: tuple[float, float]) -> None:
        self._plot, self._shift = plot, 0.0
        self._step = _BESIDE * (span[1] - span[0] or 2)
        self.marks: list[Mark] = []

    def beside(self, medians: Sequence[tuple[Sequence[Mark], str]]) -> None:
        first = not self._shift
        self._shift += self._step if first else self._step / 2
        dots = [
            (Mark(mark.x + self._shift, mark.point, seed), colour)
            for marks, colour in medians
            for mark in marks
            for seed in mark.point.seeds
            if seed.status != "diverged"
        ]
        marker = {"color": [colour for _, colour in dots], "size": 7, "opacity": 0.4}
        marks = [mark for mark, _ in dots]
        self._plot.add("Each seed", marks, marker=marker, legendgroup="seeds", showlegend=first)
        self.marks += marks


def _highlight(plot: Plot, medians: Sequence[Mark], seeds: Sequence[Mark]) -> None:
    limited = [mark for mark in medians if mark.point.limit_decides]
    plot.highlight("Radius limit decides", limited, "square-open", palette.NEUTRAL, 18)
    best = [mark for mark in medians if mark.point is plot.curve.best]
    plot.highlight("Best on validation", best, "circle-open", palette.ACCENT, 24)
    picked = [mark for mark in seeds if mark.seed and (mark.point, mark.seed.seed) == plot.pick]
    plot.highlight("In the disk", picked, "circle", palette.ACCENT, 5)


def curvature_places(curvatures: Sequence[Any]) -> dict[Any, float]:
    places = {c: math.log10(c) for c in curvatures if c not in (0, "learn")}
    ends = {0: min(places.values(), default=0) - _GAP, "learn": max([0, *places.values()]) + _GAP}
    return {c: (ends | places)[c] for c in curvatures}


def line_style(colour: str, *, flat: bool = False) -> dict[str, Any]:
    return {
        "mode": "lines+markers",
        "line": {"color": colour, "width": 2 if flat else 3, "dash": "dot" if flat else "solid"},
        "marker": {"size": 11 if flat else 10, "symbol": "diamond" if flat else "circle"},
    }


def _axis(title: str, places: dict[Any, float], labels: list[str]) -> dict[str, Any]:
    return {"title": {"text": title}, "tickvals": list(places.values()), "ticktext": labels}
