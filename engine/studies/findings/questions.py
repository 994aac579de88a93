"""What the papers leave open."""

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
)

_GAINS = {
    "stress": ("tree distances", TREE),
    "mae": ("tree regression", TREE_DEPTHS),
    "auc": ("links", LINKS[:4]),
    "macro_f1": ("classes", [CLASSES[1], DEPTH_CLASSES[0]]),
}
"""Every column in which the microscope paper has a hyperbolic model clearly or just ahead."""
_CURVATURES = by_curvature(3)
_CLIPPED, _UNCLIPPED = (
    HGCN.but("With the clip", clip=True),
    HGCN.but("Without the clip", clip=False),
)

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
        notes=["A gain is over the better of GCN and GAT. A twin is the same network at c = 0."],
    ),
    Study(
        "clip",
        "The trade-off without the clip",
        OURS,
        "Is the curvature-MAE trade-off the geometry's, or that of the clip in HGCN's code?",
        [_CLIPPED, _UNCLIPPED],
        _CURVATURES,
        [Exhibit("MAE by curvature", "mae")],
        [
            Claim("With the clip, there is a trade-off.", "mae", trade_off(_CLIPPED, _CURVATURES)),
            Claim("It survives without the clip.", "mae", trade_off(_UNCLIPPED, _CURVATURES)),
        ],
        Quick(_CURVATURES, SHORT_REGRESSION),
        {"task": "nr", "graph": "wide-tree"},
        along="Curvature",
        notes=["After each step, the authors' code pulls points back to within √c·r = 6.2."],
    ),
]
