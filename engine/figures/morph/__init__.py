"""A disk that morphs through a sweep's curvatures, made of the viewer's parts."""

import re
from functools import cache
from importlib import resources

from engine.figures import viewer

_IMPORT = re.compile(r"^import .*;\n", re.MULTILINE)


@cache
def parts() -> dict[str, str]:
    """Its `html` and `css`, and `js` that defines `Morph`."""
    html, css, js = (
        resources.files(__name__).joinpath(f"morph.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    return {
        "html": html,
        "css": viewer.asset("viewer.css") + css,
        "js": viewer.script() + _IMPORT.sub("", js),
    }
