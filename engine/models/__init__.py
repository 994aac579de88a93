"""Encoders: (graph, features) -> points in a space. A new one is a file and an entry here."""

from engine.models.dhypr import DHYPR
from engine.models.encoder import Encoder
from engine.models.gat import GAT
from engine.models.gcn import GCN
from engine.models.hgcn import HGCN
from engine.models.hybonet import HyboNet
from engine.models.hybonet_flat import FlatHyboNet
from engine.models.mlp import MLP
from engine.models.points import Points

MODELS: dict[str, type[Encoder]] = {
    "hgcn": HGCN,
    "hybonet": HyboNet,
    "dhypr": DHYPR,
    "points": Points,
    "hybonet-flat": FlatHyboNet,
    "gcn": GCN,
    "gat": GAT,
    "mlp": MLP,
}
