"""The microscope paper's studies of distances and depths, on its trees and its grid."""

from typing import Any

from engine.runs.sweeps import STARTING_POINTS
from engine.studies.findings.claims import Claim, Lead, Pick, leads, trade_off
from engine.studies.findings.common import (
    FLAT_GNNS,
    GAT,
    GCN,
    HGCN,
    HYBONET,
    HYBONET_EUCLIDEAN,
    HYPERBOLIC,
    MICROSCOPE,
    MLP,
    OTHER_STRESS,
)
from engine.studies.findings.study import Column, Exhibit, Quick, Study

_EUCLIDEAN = (*FLAT_GNNS, HYBONET_EUCLIDEAN)
_ON_DISTANCES = (*_EUCLIDEAN, *HYPERBOLIC, HGCN.twin)
ON_DEPTHS = (MLP, *FLAT_GNNS, HYBONET, HYBONET.twin, HGCN, HGCN.twin)
_GENTLY_CURVED = HGCN.but("HGCN, c = 0.1", curvature=0.1)
SMALLER = {"tree": "tree:4,4", "grid": "grid:18,18"}

_TIME = "The paper's d counts HyboNet's time coordinate, so HyboNet has one real dimension fewer."
_LEARNED = "HGCN learns its curvature, as the authors' does."
_ANY_DIM = "For ≤128, the authors' settings have each model's own dimension, and ours have 128."
_OUR_GRID = "The paper gives neither its values nor its grid of c, so this grid is ours."


def _distances(group: str, dims: list[int], **settings: Any) -> list[Column]:
    common = {"task": "pdp", "curvature": "learn", **settings}
    return [Column(group, f"d = {dim}", common | {"dim": dim}) for dim in dims]


def _low_and_high(group: str, **settings: Any) -> list[Column]:
    return [
        Column(group, "d = 3", settings | {"dim": 3}),
        Column(group, "d ≤ 128", settings | {"dim": 128}, any_dim=True),
    ]


def by_curvature(dim: int) -> list[Column]:
    return [
        Column(f"HGCN at d = {dim}", f"c = {c:g}", {"dim": dim, "curvature": c})
        for c in (0, 0.001, 0.01, 0.1, 0.3, 1, 10, 100)
    ]


_DIMS = [3, 8, 16, 32, 64, 128]
TREE = _distances("Tree distances", _DIMS, graph="tree")
_GRID = _distances("Grid distances", _DIMS, graph="grid")
_SHUFFLED = [
    *_distances("Shuffled tree", [3, 128], graph="tree", control=True),
    *_distances("Shuffled grid", [3, 128], graph="grid", control=True),
]
TREE_DEPTHS = _low_and_high("Tree regression", task="nr", graph="wide-tree")
_GRID_DEPTHS = _low_and_high("Grid regression", task="nr", graph="grid")
_CONTROL = _low_and_high("Shuffled depths", task="nr", graph="wide-tree", control=True)[1:]
DEPTH_CLASSES = _low_and_high("Depth classes", task="nc", graph="wide-tree")
_LOW, _HIGH = by_curvature(3), by_curvature(128)


def settings_of_example(example: str) -> dict[str, Any]:
    return STARTING_POINTS[example].spec.model_dump(exclude_unset=True, exclude={"dim"})


SHORT_REGRESSION = settings_of_example("The paper's regression")

STUDIES = [
    Study(
        "tree-distances",
        "Distances on a tree",
        MICROSCOPE,
        "Can a hyperbolic network learn a tree's distances where a flat one cannot?",
        _ON_DISTANCES,
        TREE,
        [
            Exhibit("Table 4, Figure 2a", "stress"),
            Exhibit("Table 7", "r2_means"),
            Exhibit(
                "Figure 6", "stress", kind="disks", pictured=((HYBONET, TREE[0]), (GCN, TREE[0]))
            ),
            Exhibit(
                "Figure 7",
                "stress",
                kind="fits",
                pictured=tuple((r, c) for c in TREE[::5] for r in (HYBONET, HYBONET_EUCLIDEAN)),
            ),
        ],
        [
            Claim(
                "At low dimension, hyperbolic models have lower stress than Euclidean ones.",
                "stress",
                leads(HYPERBOLIC, _EUCLIDEAN, TREE[:2]),
            ),
            Claim(
                "At d = 3, HyboNet is the best model.",
                "stress",
                leads([HYBONET], (*_EUCLIDEAN, HGCN), TREE[:1]),
            ),
            Claim(
                "At d = 3, HyboNet's distances follow a line best.",
                "r2_means",
                leads([HYBONET], (*_EUCLIDEAN, HGCN), TREE[:1]),
            ),
            Claim(
                "Euclidean models narrow the gap as the dimension grows.",
                "stress",
                [
                    Lead(
                        Pick(HYPERBOLIC, TREE[1:2]),
                        Pick(_EUCLIDEAN, TREE[1:2]),
                        *leads(HYPERBOLIC, _EUCLIDEAN, TREE[-1:]),
                    )
                ],
            ),
            Claim(
                "By d = 128, Euclidean models are as good.",
                "stress",
                leads(HYPERBOLIC, _EUCLIDEAN, TREE[-1:]),
                denies=True,
            ),
        ],
        Quick([*TREE[:2], TREE[-1]], {"epochs": 300}, SMALLER),
        along="Dimension",
        notes=[
            _TIME,
            _LEARNED,
            "At d = 128, the paper's own table still has HGCN six times ahead.",
        ],
    ),
    Study(
        "grid-distances",
        "Distances on a grid",
        MICROSCOPE,
        "Does the advantage turn round on a graph that is flat by nature?",
        _ON_DISTANCES,
        _GRID,
        [Exhibit("Table 5, Figure 2b", "stress"), Exhibit("Table 7", "r2_means")],
        [
            Claim(
                "Euclidean models have lower stress at every dimension.",
                "stress",
                leads(_EUCLIDEAN, HYPERBOLIC, _GRID),
            ),
            Claim(
                "HGCN beats HyboNet (in the paper's table, from d = 8).",
                "stress",
                leads([HGCN], [HYBONET], _GRID[1:]),
            ),
        ],
        Quick([*_GRID[:2], _GRID[-1]], {"epochs": 300}, SMALLER),
        along="Dimension",
        notes=[_TIME, _LEARNED],
    ),
    Study(
        "shuffled-distances",
        "Shuffled distances",
        MICROSCOPE,
        "Is any advantage left when the targets have nothing to do with the graph?",
        _ON_DISTANCES,
        _SHUFFLED,
        [Exhibit("Table 6", "stress")],
        [
            Claim(
                "With shuffled targets, hyperbolic models no longer win.",
                "stress",
                leads(HYPERBOLIC, _EUCLIDEAN, _SHUFFLED),
                denies=True,
            )
        ],
        Quick(_SHUFFLED, {"epochs": 350}, SMALLER),
        notes=[_TIME, _LEARNED, "Settings are those for the true targets."],
    ),
    Study(
        "regression",
        "Node regression",
        MICROSCOPE,
        "Does curvature help to predict each node's distance from an anchor?",
        [*ON_DEPTHS, _GENTLY_CURVED],
        [*TREE_DEPTHS, *_CONTROL, *_GRID_DEPTHS],
        [
            Exhibit("Table 1", "mae"),
            Exhibit("Table 12", "stress"),
            Exhibit("Table 13", "normalised_stress"),
            Exhibit("Table 14", "embedding_stress"),
        ],
        [
            Claim(
                "Every graph network beats the MLP.",
                "mae",
                leads((*FLAT_GNNS, *HYPERBOLIC), [MLP], [*TREE_DEPTHS, *_GRID_DEPTHS], each=True),
            ),
            Claim(
                "On the tree, HyboNet beats every other model.",
                "mae",
                leads([HYBONET], (MLP, GCN, GAT, HGCN), TREE_DEPTHS),
            ),
            Claim(
                "On the tree, HGCN at c = 0.1 beats every model but HyboNet.",
                "mae",
                leads([_GENTLY_CURVED], (MLP, *FLAT_GNNS), TREE_DEPTHS),
            ),
            Claim(
                "On the grid at d = 3, Euclidean models beat HyboNet.",
                "mae",
                leads(FLAT_GNNS, [HYBONET], _GRID_DEPTHS[:1]),
            ),
            Claim(
                "With shuffled targets, hyperbolic models no longer win.",
                "mae",
                leads(HYPERBOLIC, FLAT_GNNS, _CONTROL),
                denies=True,
            ),
            Claim(
                "On the tree, no model keeps the graph's distances better than the features do.",
                "normalised_stress",
                leads((MLP, *FLAT_GNNS, *HYPERBOLIC), 1.0, TREE_DEPTHS),
                denies=True,
            ),
        ],
        Quick([*TREE_DEPTHS, *_CONTROL, _GRID_DEPTHS[0]], {"epochs": 300}),
        notes=[_TIME, _ANY_DIM, OTHER_STRESS],
    ),
    Study(
        "curvature",
        "The curvature trade-off",
        MICROSCOPE,
        "Is there a best curvature for HGCN's regression, with too little and too much both worse?",
        [HGCN],
        [*_LOW, *_HIGH],
        [Exhibit("Figures 3 and 10a", "mae"), Exhibit("Figures 10b and 10c", "stress")],
        [
            Claim(
                f"At d = {dim}, some curvature has less {name} than none or a great deal.",
                metric,
                trade_off(HGCN, columns),
            )
            for name, metric in [("MAE", "mae"), ("stress", "stress")]
            for dim, columns in [(3, _LOW), (128, _HIGH)]
        ],
        Quick([*_LOW, *_HIGH[::7], _HIGH[3]], SHORT_REGRESSION | {"epochs": 400}),
        {"task": "nr", "graph": "wide-tree"},
        along="Curvature",
        notes=[_OUR_GRID, "c = 0 is the flat twin."],
    ),
    Study(
        "depth-classes",
        "Depths as classes",
        MICROSCOPE,
        "Does the advantage in regression survive when the same depths are classes?",
        ON_DEPTHS,
        DEPTH_CLASSES,
        [
            Exhibit("Table 19", metric)
            for metric in ("macro_f1", "accuracy", "embedding_stress", "normalised_stress")
        ],
        [
            Claim(
                "Given room, hyperbolic models classify no better than Euclidean ones.",
                "macro_f1",
                leads(HYPERBOLIC, FLAT_GNNS, DEPTH_CLASSES[1:]),
                denies=True,
            ),
            Claim(
                "No model keeps the graph's distances better than the features do.",
                "normalised_stress",
                leads((MLP, *FLAT_GNNS, *HYPERBOLIC), 1.0, DEPTH_CLASSES),
                denies=True,
            ),
        ],
        Quick(DEPTH_CLASSES, {"epochs": 300}),
        notes=[_TIME, "The authors' settings are not known, and ≤128 is here 128.", OTHER_STRESS],
        by_authors=False,
    ),
]
