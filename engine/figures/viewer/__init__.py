"""The canvas viewer: plain ES modules with no build step, and the messages that feed them."""

from engine.figures.assets import Parts, asset, script


def parts() -> Parts:
    return Parts(
        asset("viewer/viewer.html"), asset("viewer/viewer.css"), script("viewer/viewer.js")
    )
