"""The canvases' HTML, CSS and JavaScript, by their paths in this package."""

import posixpath
import re
from functools import cache
from importlib import resources
from typing import NamedTuple

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)


class Parts(NamedTuple):
    """Of one canvas view. `js` defines its class."""

    html: str
    css: str
    js: str


@cache
def asset(path: str) -> str:
    return resources.files("engine.figures").joinpath(path).read_text("utf-8")


@cache
def script(entry: str) -> str:
    """A module with those that it imports as one text, for a page that cannot fetch files.

    They then share one scope, so no two of them may define the same name.
    """
    ordered: dict[str, str] = {}

    def add(path: str) -> None:
        source = asset(path)
        for relative in _IMPORT.findall(source):
            needed = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
            if needed not in ordered:
                add(needed)
        ordered[path] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(ordered.values())
