"""The lessons' canvases. Each is a module that extends `Playground`, and its HTML."""

import re
from functools import cache
from importlib import resources

from engine.figures import palette, viewer

COLOURS = {
    "curved": palette.CURVED,
    "flat": palette.FLAT,
    "neutral": palette.NEUTRAL,
    "accent": palette.ACCENT,
    "green": palette.NEIGHBOURHOODS[0],
    "violet": palette.NEIGHBOURHOODS[1],
}
"""By the names that the modules and the style sheet know them by."""

_SHARED = ("playground", "plane", "tiling", "hyperboloid")
_IMPORT = re.compile(r"^import .*;\n", re.MULTILINE)


@cache
def parts(name: str) -> dict[str, str]:
    """Its `html` and `css`, and `js` that defines `View`. The modules share one scope."""
    colours = "".join(f"--{colour}: {value};" for colour, value in COLOURS.items())
    own = "".join(_read(f"{module}.js") for module in (*_SHARED, name))
    return {
        "html": _read(f"{name}.html"),
        "css": _read("playground.css") + f".playground {{{colours}}}",
        "js": viewer.script("geometry.js") + viewer.script("axes.js") + _IMPORT.sub("", own),
    }


def _read(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")
