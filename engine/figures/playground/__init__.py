"""The lessons' canvases. Each is a module that extends `Playground`, and its HTML."""

from engine.figures import palette
from engine.figures.assets import Parts, asset, script

COLOURS = {
    "curved": palette.CURVED,
    "flat": palette.FLAT,
    "neutral": palette.NEUTRAL,
    "accent": palette.ACCENT,
    "green": palette.NEIGHBOURHOODS[0],
    "violet": palette.NEIGHBOURHOODS[1],
}
"""By the names that the modules and the style sheet know them by."""


def parts(name: str) -> Parts:
    """The script's class is `View`."""
    colours = "".join(f"--{colour}: {value};" for colour, value in COLOURS.items())
    css = asset("playground/playground.css") + f".playground {{{colours}}}"
    return Parts(asset(f"playground/{name}.html"), css, script(f"playground/{name}.js"))
