"""Disks that ease from one picture to another, made of the viewer's parts.

`morph` goes through a sweep's curvatures. `disks` shows whatever a lesson hands it.
"""

from engine.figures.assets import Parts, asset, script


def parts(name: str) -> Parts:
    css = asset("viewer/viewer.css") + asset(f"morph/{name}.css")
    return Parts(asset(f"morph/{name}.html"), css, script(f"morph/{name}.js"))
