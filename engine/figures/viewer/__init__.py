"""The canvas viewer: plain ES modules with no build step, and the messages that feed them."""

import re
from functools import cache
from importlib import resources

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


@cache
def asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")


@cache
def script(entry: str = "viewer.js") -> str:
    """A module with those that it imports as one text, for a page that cannot fetch files."""
    ordered: dict[str, str] = {}

    def add(name: str) -> None:
        source = asset(name)
        for needed in _IMPORT.findall(source):
            if needed not in ordered:
                add(needed)
        ordered[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(ordered.values())
