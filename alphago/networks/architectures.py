"""From a description or a set of weights to the torch network that it names."""

import torch

from alphago.errors import AlphaGoError
from alphago.networks.network import Network
from alphago.networks.paper import PaperPolicy, PaperValue
from alphago.networks.residual import Residual
from alphago.networks.weights import Description, Tensors


def build_network(description: Description, tensors: Tensors | None = None) -> Network:
    """Make the network, on the CPU, with these tensors or else with fresh ones."""
    network: Network
    if description.architecture == "residual":
        network = Residual(description)
    else:
        network = PaperValue(description) if description.has_value else PaperPolicy(description)
    if tensors is not None:
        try:
            network.load_state_dict({name: torch.tensor(array) for name, array in tensors.items()})
        except RuntimeError as error:
            raise AlphaGoError(f"the weights do not fit their architecture: {error}") from None
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network
