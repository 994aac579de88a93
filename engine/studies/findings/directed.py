"""D-HYPR's studies. Its tables were not at hand, so its claims are given in words."""

from typing import Any

from engine.studies.findings.claims import Claim, Lead, Pick, leads
from engine.studies.findings.common import D_HYPR, DHYPR, GAT, GCN, HGCN, MLP
from engine.studies.findings.study import Column, Exhibit, Quick, Study

_RIVALS = (MLP, GCN, GAT, HGCN)
_SYMMETRIC = [row.but(row.title, decoder="fermi-dirac") for row in _RIVALS]
_WITH_GRAVITY = [row.but(f"{row.title} with gravity", decoder="gravity") for row in _RIVALS]
_IN_WORDS = "The paper's tables were not at hand, so no published figure stands beside ours."
_FEWER_RIVALS = "The paper compares 21 methods; these are the ones that Hyperlens has."
_AUTHORS_GRAVITY = {"mass": "positive", "direction_weight": 0}


def _by_dim(group: str, **settings: Any) -> list[Column]:
    return [Column(group, f"d = {dim}", settings | {"dim": dim}) for dim in (4, 8, 32)]


def _claim(text: str, metric: str, checks: list[Lead]) -> Claim:
    return Claim(text, metric, checks, by_t_test=True)


def _narrows(rivals: tuple[Any, ...] | list[Any], dims: list[Column]) -> list[Lead]:
    return [
        Lead(Pick([DHYPR], dims[:1]), Pick(rivals, dims[:1]), *leads([DHYPR], rivals, dims[-1:]))
    ]


_GRAPHS = {
    "Cora": "cora-directed",
    "Air": "air",
    "Blog": "blog",
    "Survey": "survey",
    "DBLP": "dblp",
}
_LINKS = [column for title, name in _GRAPHS.items() for column in _by_dim(title, graph=name)]
_RATES = [
    Column(title, f"{rate}%", {"graph": name, "label_rate": rate / 100})
    for title, name in [("Cora-ML", "cora-ml"), ("Citeseer", "citeseer-directed")]
    for rate in range(1, 11)
]
_SIGNS = _by_dim("Wiki", graph="wiki")

_WITHOUT_A_NEIGHBOURHOOD = [
    DHYPR.but(f"Without {name.replace('_', '-')}", **{name: False})
    for name in ("diffusion_in", "diffusion_out", "common_in", "common_out")
]
_WITHOUT_A_REGULARISER = [
    DHYPR.but("Without Fermi-Dirac", fermi_dirac_weight=0),
    DHYPR.but("Without gravity", gravity_weight=0),
]
_ORDERS = [DHYPR.but(f"K = {k}", orders=k) for k in (1, 3)]
_CURVATURES = [DHYPR.but(f"c = {c:g}", curvature=c) for c in (0.1, 1, 10)]
_ON_LINKS = Column("Links", "Directed Cora", {"task": "lp", "graph": "cora-directed"})
_ON_CLASSES = Column(
    "Classes",
    "Cora-ML",
    {"task": "nc", "graph": "cora-ml", "fermi_dirac_weight": 0.5, "gravity_weight": 2.5},
)

STUDIES = [
    Study(
        "directed-links",
        "Directed links",
        D_HYPR,
        "Does D-HYPR predict arcs best, and is that its encoder's doing or its decoder's?",
        [*_SYMMETRIC, *_WITH_GRAVITY, DHYPR, DHYPR.twin],
        _LINKS,
        [Exhibit("Tables 2 and 3", metric) for metric in ("auc", "ap", "direction")],
        [
            _claim(
                "D-HYPR has the best AUC at every dimension.",
                "auc",
                leads([DHYPR], _SYMMETRIC, _LINKS),
            ),
            _claim(
                "D-HYPR has the best AP at every dimension.",
                "ap",
                leads([DHYPR], _SYMMETRIC, _LINKS),
            ),
            _claim(
                "Its lead on Cora is largest at low dimension.",
                "ap",
                _narrows(_SYMMETRIC, _LINKS[:3]),
            ),
            _claim(
                "It still leads when the others have its gravity decoder (our check).",
                "auc",
                leads([DHYPR], _WITH_GRAVITY, _LINKS),
            ),
            _claim(
                "It beats its flat twin (our check).", "auc", leads([DHYPR], [DHYPR.twin], _LINKS)
            ),
        ],
        Quick([_LINKS[0], _LINKS[2]], {"epochs": 100}),
        {"task": "lp", **_AUTHORS_GRAVITY},
        along="Dimension",
        notes=[
            _IN_WORDS,
            _FEWER_RIVALS,
            "Gravity is always the authors' decoder. Their settings for d = 32 serve 4 and 8.",
            "Our settings were searched with gravity, and may understate the models without it.",
            "Direction is our own measure.",
        ],
    ),
    Study(
        "label-rates",
        "Few labels",
        D_HYPR,
        "Does D-HYPR classify best when only 1% to 10% of nodes have labels?",
        [*_RIVALS, DHYPR, DHYPR.twin],
        _RATES,
        [Exhibit("Figure 2", metric) for metric in ("accuracy", "macro_f1")],
        [
            _claim(
                "D-HYPR is the most accurate at every label rate.",
                "accuracy",
                leads([DHYPR], _RIVALS, _RATES),
            ),
            _claim(
                "It beats its flat twin (our check).",
                "accuracy",
                leads([DHYPR], [DHYPR.twin], _RATES),
            ),
        ],
        Quick([_RATES[0], _RATES[4], _RATES[9]], {"epochs": 60}),
        {"task": "nc", "dim": 32},
        along="Share of nodes with labels",
        notes=[_IN_WORDS, _FEWER_RIVALS, "The steps of 1% are ours, and so are the splits."],
    ),
    Study(
        "signs",
        "Signs of votes",
        D_HYPR,
        "Does D-HYPR tell votes for from votes against best?",
        [*_RIVALS, DHYPR, DHYPR.twin],
        _SIGNS,
        [Exhibit("Table 1", metric) for metric in ("macro_f1", "accuracy")],
        [
            _claim(
                "D-HYPR is the best network at every dimension.",
                "macro_f1",
                leads([DHYPR], _RIVALS, _SIGNS),
            ),
            _claim("Its lead is largest at d = 4.", "macro_f1", _narrows(_RIVALS, _SIGNS)),
            _claim(
                "It beats its flat twin (our check).",
                "macro_f1",
                leads([DHYPR], [DHYPR.twin], _SIGNS),
            ),
        ],
        Quick(_SIGNS[::2], {"epochs": 60}),
        {"task": "sp", "balance": True},
        along="Dimension",
        notes=[
            _IN_WORDS,
            _FEWER_RIVALS,
            "Our copy of Wiki has two signs, and the authors' three.",
            "Every model weighs the two signs alike, as macro-F1 does.",
        ],
    ),
    Study(
        "ablations",
        "Each part of D-HYPR",
        D_HYPR,
        "Which neighbourhoods, regularisers, K and curvature does D-HYPR need?",
        [
            DHYPR,
            *_WITHOUT_A_NEIGHBOURHOOD,
            *_WITHOUT_A_REGULARISER,
            *_ORDERS,
            DHYPR.twin,
            *_CURVATURES,
        ],
        [_ON_LINKS, _ON_CLASSES],
        [Exhibit("Links", "auc", ("Links",)), Exhibit("Classes", "accuracy", ("Classes",))],
        [
            _claim(
                f"{part} helps with {column.group.lower()}.",
                metric,
                [lead for row in rows for lead in leads([DHYPR], [row], [column])],
            )
            for column, metric in [(_ON_LINKS, "auc"), (_ON_CLASSES, "accuracy")]
            for part, rows in [
                ("Each neighbourhood", _WITHOUT_A_NEIGHBOURHOOD),
                ("Each regulariser", _WITHOUT_A_REGULARISER),
                ("A second order", _ORDERS[:1]),
                ("Curvature", [DHYPR.twin]),
            ]
        ],
        Quick([_ON_LINKS, _ON_CLASSES], {"epochs": 40}),
        {"dim": 32, "orders": 2, **_AUTHORS_GRAVITY},
        notes=[
            "The paper argues for each part; this table, and its grids of K and c, are ours.",
            "The first row is the whole model, with K = 2 and a learned curvature.",
            "Without gravity, links are also scored by distance alone.",
            "The authors' fusion weighs each branch 1/8, so their number also rescales it.",
        ],
    ),
]
