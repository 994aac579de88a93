"""What the papers leave open."""

from engine.runs.sweeps import STARTING_POINTS
from engine.studies.findings.claims import Claim, leads, trade_off
from engine.studies.findings.common import FLAT_GNNS, HGCN, HYBONET, HYPERBOLIC, OURS
from engine.studies.findings.real_graphs import CLASSES, LINKS
from engine.studies.findings.study import Exhibit, Quick, Study
from engine.studies.findings.synthetic import (
    DEPTH_CLASSES,
    SHORT_REGRESSION,
    SMALLER,
    TREE,
    TREE_DEPTHS,
    by_curvature,
    settings_of_example,
)

_GAINS = {
    "stress": ("tree distances", TREE),
    "mae": ("tree regression", TREE_DEPTHS),
    "auc": ("links", LINKS[:4]),
    "macro_f1": ("classes", [CLASSES[1], DEPTH_CLASSES[0]]),
}
"""Every column in which the microscope paper has a hyperbolic model clearly or just ahead."""
_LOW, _HIGH = by_curvature(3), by_curvature(128)
_CLIPPED, _UNCLIPPED = (
    HGCN.but("With the clip", clip=True),
    HGCN.but("Without the clip", clip=False),
)
_BALL_HEAD, _TANGENT_HEAD = (
    HGCN.but(f"{h.capitalize()} head", head=h) for h in ("ball", "tangent")
)
_IN_THE_PLANE = by_curvature(2)


STUDIES = [
    Study(
        "twins",
        "What is left against the twin",
        OURS,
        "How much of each published gain is geometry's, and not the architecture's?",
        [*FLAT_GNNS, HYBONET, HYBONET.twin, HGCN, HGCN.twin],
        [column for _, columns in _GAINS.values() for column in columns],
        [
            Exhibit(title.capitalize(), metric, tuple(column.group for column in columns), "gains")
            for metric, (title, columns) in _GAINS.items()
        ],
        [
            Claim(
                f"On {title}, {row.title} beats its own flat twin.",
                metric,
                leads([row], [row.twin], columns),
            )
            for metric, (title, columns) in _GAINS.items()
            for row in HYPERBOLIC
        ],
        Quick([*TREE[:2], TREE_DEPTHS[0], LINKS[0], DEPTH_CLASSES[0]], {"epochs": 200}, SMALLER),
        notes=[
            "A gain is over the better of GCN and GAT. A twin is the same network at c = 0.",
            "Our settings were searched for twins too. The authors' favour the curved model.",
        ],
    ),
    Study(
        "clip",
        "The trade-off without the clip",
        OURS,
        "Is the curvature-MAE trade-off the geometry's, or that of the clip in HGCN's code?",
        [_CLIPPED, _UNCLIPPED],
        [*_LOW, *_HIGH],
        [Exhibit("MAE by curvature", "mae")],
        [
            Claim(f"At d = {dim}, {text}", "mae", trade_off(row, columns))
            for dim, columns in [(3, _LOW), (128, _HIGH)]
            for text, row in [
                ("there is a trade-off.", _CLIPPED),
                ("it survives without the clip.", _UNCLIPPED),
            ]
        ],
        Quick(_LOW, SHORT_REGRESSION),
        {"task": "nr", "graph": "wide-tree"},
        along="Curvature",
        notes=["After each step, the authors' code pulls points back to within √c·r = 6.2."],
    ),
    Study(
        "rim",
        "The price of the rim",
        OURS,
        "Does a linear head on ball coordinates pay for points that lie near the rim?",
        [_BALL_HEAD, _TANGENT_HEAD],
        _IN_THE_PLANE,
        [Exhibit("Proposition 4.5", "mae"), Exhibit("Theorem 4.1", "mae", kind="factors")],
        [
            Claim(
                "With a ball head, some curvature beats both none and a great deal.",
                "mae",
                trade_off(_BALL_HEAD, _IN_THE_PLANE),
            ),
            Claim(
                "At high curvature, a ball head does worse than a tangent head.",
                "mae",
                leads([_TANGENT_HEAD], [_BALL_HEAD], _IN_THE_PLANE[-2:]),
            ),
        ],
        Quick(_IN_THE_PLANE, {"epochs": 300}),
        settings_of_example("Ball head") | {"graph": STARTING_POINTS["Ball head"].graph},
        along="Curvature",
        notes=[
            "The authors' HGCN has the tangent head, so this experiment and its settings are ours.",
            "They were chosen, on a tree of 121 nodes, to show a trade-off if there is one.",
            "Without their weight decay, low curvature does well too.",
            "The factors are the ball head's, without coincident pairs and the worst 1%.",
            "ρ is over pairs with different targets.",
        ],
        by_authors=False,
    ),
]
