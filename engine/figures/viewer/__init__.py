"""The canvas viewer: plain ES modules with no build step, and the messages that feed them."""

import re
from functools import cache
from importlib import resources

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


@cache
def asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")


@cache
def script() -> str:
    """The modules as one text that defines `Viewer`, for a page that cannot fetch files."""
    ordered: dict[str, str] = {}

    def add(name: str) -> None:
        source = asset(name)
        for needed in _IMPORT.findall(source):
            if needed not in ordered:
                add(needed)
        ordered[name] = _IMPORT.sub("", source)

    add("viewer.js")
    return "\n".join(ordered.values())
