"""A multilayer perceptron: the features alone, with no message passing."""

from engine.models.encoder import NETWORK_SETTINGS, LayeredEncoder, Linear


class MLP(LayeredEncoder):
    title = "MLP"
    description = "A flat network that sees each node's features, and never the edges."
    settings = NETWORK_SETTINGS | {"last_activation"}
    layer = Linear
