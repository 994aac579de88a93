"""One set of colours for every picture: mid-tones that read on light and dark grounds."""

CURVED, FLAT = "#1f83c9", "#dd7a00"
NEUTRAL, ACCENT = "#8a8f98", "#d6336c"

CATEGORICAL = (
    "#1f83c9",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#8b6bd6",
    "#a39a16",
)
"""After Okabe and Ito's colour-blind-safe set, with its black and yellow replaced."""

CURVED_SERIES = (CURVED, "#009e73", "#8b6bd6", "#cc79a7", "#56b4e9")
"""For several curvatures in one chart; none can be taken for `FLAT`."""

NEIGHBOURHOODS = ("#009e73", "#8b6bd6", "#b5a300", "#d9609f")
"""One for each of `proximity.KINDS`, in that order; none can be taken for `CURVED` or `FLAT`."""

SEQUENTIAL = (
    "#6a4fb3", "#5466b8", "#3c7cb4", "#2690a8", "#1ba297",
    "#3ab07f", "#6fb95e", "#a9ba38", "#e0b000",
)  # fmt: skip
"""Ordered by lightness, without the extremes that vanish on one ground or the other."""


def series_colour(curvature: float | str) -> str:
    return FLAT if curvature == 0 else CURVED
