"""Folding the residual network's normalisation into its filters, for inference."""

import numpy as np

from alphago.networks.weights import Tensors

EPSILON = 1e-6


def fold(tensors: Tensors) -> Tensors:
    """Replace each filter bank and its gain by the plain filters that they stand for."""
    folded = dict(tensors)
    for layer in [name.removesuffix(".gain") for name in tensors if name.endswith(".gain")]:
        filters = tensors[f"{layer}.weight"]
        centred = filters - filters.mean((1, 2, 3), keepdims=True)
        length = np.sqrt(np.square(centred).sum((1, 2, 3), keepdims=True) + EPSILON)
        folded[f"{layer}.weight"] = (
            centred * folded.pop(f"{layer}.gain").reshape(length.shape) / length
        )
    return {name: np.ascontiguousarray(array, np.float32) for name, array in folded.items()}
