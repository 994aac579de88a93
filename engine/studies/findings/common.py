"""The rows and names that several studies share."""

from engine.studies.findings.study import Row

MLP, GCN, GAT = (Row(name, {"model": name.lower()}) for name in ("MLP", "GCN", "GAT"))
HGCN = Row("HGCN", {"model": "hgcn"})
HYBONET = Row("HyboNet", {"model": "hybonet", "curvature": 1})
HYBONET_EUCLIDEAN = Row("HyboNet (Eucl.)", {"model": "hybonet-flat"}, twin_of=HYBONET.title)
DHYPR = Row("D-HYPR", {"model": "dhypr", "curvature": "learn"})
FEATURES = Row("Features", {})
"""In tables of embedding stress: that of the raw features."""

HYPERBOLIC, FLAT_GNNS = (HYBONET, HGCN), (GCN, GAT)

MICROSCOPE, D_HYPR, OURS = "Under the Microscope", "D-HYPR", "Our own questions"
"""Where studies come from."""

OTHER_STRESS = (
    "Our embedding stress is that of the line a·d + b with the least stress. The paper's line is "
    "from a regression, so its stress can be higher."
)
