"""The microscope paper's studies of links, classes and δ."""

from engine.studies.findings.claims import Agreement, Claim, leads
from engine.studies.findings.common import (
    FLAT_GNNS,
    HGCN,
    HYBONET,
    HYBONET_EUCLIDEAN,
    HYPERBOLIC,
    MICROSCOPE,
    MLP,
    OTHER_STRESS,
)
from engine.studies.findings.study import Column, Exhibit, Quick, Row, Study

_ROWS = (MLP, *FLAT_GNNS, HYBONET_EUCLIDEAN, *HYPERBOLIC, HGCN.twin)
_GNNS = (*FLAT_GNNS, *HYPERBOLIC)
_ANY_DIM = "The authors' settings have each model's own dimension, and ours have 16."
_FIGURES_ONLY = "The paper gives these results as figures, without values."


def _column(group: str, title: str, **settings: object) -> Column:
    return Column(group, title, {"task": "lp", "dim": 16} | settings, any_dim=True)


def _link_exhibits(*titles: str) -> list[Exhibit]:
    metrics = ("auc", "ap", "embedding_stress", "normalised_stress")
    return [Exhibit(title, metric) for title, metric in zip(titles, metrics, strict=True)]


_SHARED = ["Airport", "Cora", "Pubmed", "Citeseer"]
LINKS = [_column("Links", title, graph=title.lower()) for title in ["Disease", *_SHARED]]
CLASSES = [
    _column("Classes", "Disease (old split)", task="nc"),
    _column("Classes", "Disease*", task="nc", graph="disease-nc"),
    *(_column("Classes", title, task="nc", graph=title.lower()) for title in _SHARED),
]
_NOISY_DISEASE, _NOISY_AIRPORT = (
    [
        _column(f"Noisy {title}", f"σ = {n / 10:g}", graph=title.lower(), noise=n / 10)
        for n in range(1, 11)
    ]
    for title in ("Disease", "Airport")
)
_NOISY = [_NOISY_DISEASE[4], _NOISY_DISEASE[9], _NOISY_AIRPORT[4], _NOISY_AIRPORT[9]]
_GAMMAS = [
    _column("Tree1111", f"γ = {gamma:g}", graph="tree1111", gamma=gamma)
    for gamma in (0, 0.05, 0.1, 0.15, 0.2, 0.4, 0.6, 0.8, 1)
]

_DELTA = Column("Gromov", "δ", {})
_IN_TABLE_3 = {
    "Cora": "cora", "Citeseer": "citeseer", "Pubmed": "pubmed", "Disease": "disease",
    "Airport": "airport", "Chameleon": "chameleon", "Actor": "actor", "USA": "usa-airports",
    "Brazil": "brazil-airports", "Europe": "europe-airports", "Cornell": "cornell",
    "Texas": "texas", "Wisconsin": "wisconsin",
}  # fmt: skip
_ONLY_IN_TABLE_3 = [
    "PPI", "Facebook Page-Page", "LastFM Asia", "Roman-Empire", "Amazon-Ratings", "Minesweeper",
    "Questions", "Tolokers", "Amazon Computers", "Amazon Photo", "Squirrel", "Coauthor-CS",
    "Coauthor-Physics",
]  # fmt: skip
_MEASURED = [Row(title, {"graph": name}) for title, name in _IN_TABLE_3.items()]

STUDIES = [
    Study(
        "links",
        "Links in real graphs",
        MICROSCOPE,
        "Does curvature help to predict links, and only where the graph is like a tree?",
        _ROWS,
        LINKS,
        _link_exhibits("Tables 2 and 8", "Table 9", "Table 10", "Table 11, Figure 4a"),
        [
            Claim(
                "On the tree-like Disease and Airport, hyperbolic networks beat Euclidean ones.",
                "auc",
                leads(HYPERBOLIC, FLAT_GNNS, LINKS[:2]),
            ),
            Claim(
                "On the citation graphs, they gain next to nothing.",
                "auc",
                leads(HYPERBOLIC, FLAT_GNNS, LINKS[2:]),
                denies=True,
            ),
            Claim(
                "On Disease and Airport, HyboNet keeps the graph's distances best.",
                "normalised_stress",
                leads([HYBONET], (MLP, *FLAT_GNNS, HGCN), LINKS[:2]),
            ),
        ],
        Quick([*LINKS[:3], LINKS[4]], {"epochs": 80}),
        notes=[_ANY_DIM, OTHER_STRESS],
    ),
    Study(
        "noise",
        "Links under noise",
        MICROSCOPE,
        "When noise spoils the features, does curvature keep link prediction going?",
        _ROWS,
        [*_NOISY_DISEASE, *_NOISY_AIRPORT],
        _link_exhibits(
            "Figures 5a and 5c", "Figures 8a and 8c", "Figures 8b and 8d", "Figures 5b and 5d"
        ),
        [
            Claim(
                "With noisy features, graph networks beat the MLP.",
                "auc",
                leads(_GNNS, [MLP], _NOISY, each=True),
            ),
            Claim(
                "HyboNet then has the best AUC.",
                "auc",
                leads([HYBONET], (MLP, *FLAT_GNNS, HGCN), _NOISY),
            ),
            Claim(
                "HyboNet then keeps the graph's distances best.",
                "normalised_stress",
                leads([HYBONET], (MLP, *FLAT_GNNS, HGCN), _NOISY),
            ),
        ],
        Quick(_NOISY, {"epochs": 80}),
        along="Deviation of the noise",
        notes=[
            _FIGURES_ONLY,
            "Its authors tuned anew for noise, and those settings are not known, so all are ours.",
            "The grid is theirs for Disease. Airport's, and judging at 0.5 and 1, are ours.",
        ],
        by_authors=False,
    ),
    Study(
        "tree1111",
        "Links as features improve",
        MICROSCOPE,
        "On Tree1111, what is the graph worth while the features tell little of it?",
        _ROWS,
        _GAMMAS,
        _link_exhibits("Figure 9a", "Figure 9c", "Figure 9b", "Figure 9d"),
        [
            Claim(
                "At small γ, every graph network beats the MLP.",
                "auc",
                leads(_GNNS, [MLP], _GAMMAS[:3], each=True),
            ),
            Claim(
                "At small γ, both hyperbolic networks beat GCN.",
                "auc",
                leads(HYPERBOLIC, FLAT_GNNS[:1], _GAMMAS[:3], each=True),
            ),
            Claim("At small γ, HGCN beats HyboNet.", "auc", leads([HGCN], [HYBONET], _GAMMAS[:3])),
            Claim(
                "At small γ, HyboNet keeps the graph's distances best.",
                "normalised_stress",
                leads([HYBONET], (MLP, *FLAT_GNNS, HGCN), _GAMMAS[:3]),
            ),
        ],
        Quick([_GAMMAS[0], _GAMMAS[2], _GAMMAS[5]], {"epochs": 120}),
        along="Share γ that a node inherits",
        notes=[
            _FIGURES_ONLY,
            _ANY_DIM,
            "Taking “small” as γ ≤ 0.1 is ours.",
            "One setting of the authors' serves every γ, and HyboNet (Eucl.) takes HyboNet's.",
        ],
    ),
    Study(
        "classes",
        "Classes in real graphs",
        MICROSCOPE,
        "Does curvature help to classify nodes, even in a graph that is like a tree?",
        _ROWS,
        CLASSES,
        [
            Exhibit("Tables 2 and 15", "macro_f1"),
            Exhibit("Table 16", "accuracy"),
            Exhibit("Table 17", "embedding_stress"),
            Exhibit("Table 18, Figure 4b", "normalised_stress"),
        ],
        [
            Claim(
                "Hyperbolic networks classify no better than Euclidean ones.",
                "macro_f1",
                leads(HYPERBOLIC, FLAT_GNNS, CLASSES[1:]),
                denies=True,
            ),
            Claim(
                "No model keeps the graph's distances much better than the features do.",
                "normalised_stress",
                leads((MLP, *_GNNS), 1.0, CLASSES[1:]),
                denies=True,
            ),
        ],
        Quick([*CLASSES[1:4], CLASSES[5]], {"epochs": 200}),
        notes=[
            _ANY_DIM,
            OTHER_STRESS,
            "The paper shows that Disease's old split was faulty, so it is not run here.",
            "Its own Table 18 has HyboNet well ahead of the features on Airport.",
        ],
    ),
    Study(
        "delta",
        "Exact δ",
        MICROSCOPE,
        "How like a tree are the usual benchmarks?",
        [*_MEASURED, *(Row(title, {}) for title in _ONLY_IN_TABLE_3)],
        [_DELTA],
        [Exhibit("Table 3", "delta")],
        [Claim("δ is as published.", "delta", [Agreement(row, _DELTA) for row in _MEASURED])],
        Quick([_DELTA], {}),
        notes=["Nothing is trained. Graphs with only the paper's value are not in the catalogue."],
        trains=False,
    ),
]
