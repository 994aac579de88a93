"""A verdict's evidence, as rows of text and as a chart."""

from collections.abc import Iterable, Sequence

import plotly.graph_objects as go

from engine.analysis.alignment import SHUFFLES, SIGNIFICANT, Condition
from engine.analysis.metrics import METRICS
from engine.analysis.paired import CONFIDENCE
from engine.figures import palette
from engine.figures.wording import number
from engine.models import MODELS
from engine.studies.comparison import MLP, OURS, RIVALS, TWIN, Comparison

Rows = list[dict[str, str]]

ALIGNMENT_READING = (
    f"Each statistic is set against {SHUFFLES} shuffles of the targets, and counts at "
    f"p ≤ {SIGNIFICANT}. Where none does, there is no sign that the target follows the graph."
)
_INTERVAL = f"{CONFIDENCE:.0%} interval"


def alignment_rows(conditions: Sequence[Condition]) -> Rows:
    return [
        {
            "Condition": condition.name,
            "Follows the graph": "yes" if condition.holds else "no",
            "Value": number(condition.value),
            "Shuffled": number(condition.shuffled),
            "p": number(condition.p),
            "Statistic": condition.meaning,
        }
        for condition in conditions
    ]


def comparison_rows(comparison: Comparison) -> Rows:
    ours = f"{MODELS[comparison.spec.model].title}, c = {number(comparison.curvature)}"
    rows = []
    for name, scores in comparison.scores.items():
        gain = comparison.gains.get(name)
        rows.append(
            {
                f"Dimension {comparison.dim}": ours if name == OURS else _title(name),
                f"Test {METRICS[comparison.metric].label}": number(comparison.mean(name)),
                "Gain over it": number(gain.mean) if gain else "",
                _INTERVAL: f"{number(gain.low)} to {number(gain.high)}" if gain else "",
                "Each seed": ", ".join(map(number, scores)),
            }
        )
    return rows


def tries_sentence(comparison: Comparison) -> str:
    def told(tries: Iterable[tuple[float, float | None]]) -> str:
        scored = ((tried, "diverged" if val is None else val) for tried, val in sorted(tries))
        return ", ".join(f"{number(tried)} → {number(val)}" for tried, val in scored)

    metric = METRICS[comparison.metric].label
    curved = told((each.curvature, each.val) for each in comparison.tries if each.curvature)
    flat = told((each.learning_rate, each.val) for each in comparison.tries if not each.curvature)
    return (
        f"Validation {metric} on the first seed, by c: {curved}; and for the twin, by learning "
        f"rate: {flat}. The hyperbolic model then trained for {comparison.spec.epochs:,} epochs."
    )


def gain_figure(comparison: Comparison) -> go.Figure:
    """Each seed's gain over the twin and the MLP, with the intervals and the minimum effect."""
    metric, figure = METRICS[comparison.metric], go.Figure()
    for name, colour in [(MLP, palette.NEUTRAL), (TWIN, palette.CURVED)]:
        gain, row = comparison.gains[name], f"Over the {RIVALS[name]}"
        figure.add_scatter(
            x=comparison.leads(name),
            y=[row] * comparison.seeds,
            mode="markers",
            marker={"color": colour, "size": 18, "symbol": "line-ns-open", "opacity": 0.6},
            hovertemplate="One seed: %{x:.3g}<extra></extra>",
        )
        figure.add_scatter(
            x=[gain.mean],
            y=[row],
            mode="markers",
            marker={"color": colour, "size": 13},
            error_x={"array": [gain.high - gain.mean], "thickness": 3, "width": 0, "color": colour},
            hovertemplate="Mean: %{x:.3g}<extra></extra>",
        )
    figure.add_vline(0, line={"color": palette.FLAT, "width": 2})
    figure.add_vline(
        comparison.minimum_effect,
        line={"color": palette.ACCENT, "dash": "dash", "width": 2},
        annotation={"text": "minimum effect", "font_color": palette.ACCENT},
        annotation_position="top right",
    )
    return figure.update_layout(
        xaxis_title=f"{metric.name} gained on test data: each seed, the mean and its {_INTERVAL}",
        yaxis_range=[-0.6, 1.9],
        showlegend=False,
        margin={"t": 10, "b": 10, "l": 10, "r": 10},
        height=180,
    )


def _title(rival: str) -> str:
    return RIVALS[rival][0].upper() + RIVALS[rival][1:]
