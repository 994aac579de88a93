"""Disks that ease from one picture to another, made of the viewer's parts.

`morph` goes through a sweep's curvatures. `disks` shows whatever a lesson hands it.
"""

import re
from functools import cache
from importlib import resources

from engine.figures import viewer

_IMPORT = re.compile(r"^import .*;\n", re.MULTILINE)
_OWN_MODULE = re.compile(r'from "\./(\w+\.js)"')


@cache
def parts(name: str = "morph") -> dict[str, str]:
    """Its `html` and `css`, and `js` that defines its class."""
    html, css, js = (_asset(f"{name}.{kind}") for kind in ("html", "css", "js"))
    modules = [*map(_asset, _OWN_MODULE.findall(js)), js]
    return {
        "html": html,
        "css": viewer.asset("viewer.css") + css,
        "js": viewer.script() + _IMPORT.sub("", "\n".join(modules)),
    }


def _asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")
