"""The rollout policy p_π and the tree policy p_τ, which share one vocabulary and one file."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from alphago.core import PatternPolicy, RolloutPolicy
from alphago.errors import AlphaGoError
from alphago.networks.weights import Weights

FAMILY_SHIFT = 56


class Family(IntEnum):
    """The kinds of feature, as in `core/features/patterns.hpp`. A key's top byte is this + 1."""

    SHAPE = 0
    SAVE_ATARI = 1
    NEIGHBOUR = 2
    NAKADE = 3
    ANY_RESPONSE = 4
    RESPONSE = 5
    SELF_ATARI = 6
    DISTANCE = 7
    DISTANCE_AFTER = 8
    DIAMOND = 9


ROLLOUT_FAMILIES = Family.RESPONSE + 1


class Patterns:
    """Both policies, each compiled when it is first used."""

    def __init__(self, weights: Weights) -> None:
        self._tensors = weights.tensors

    @cached_property
    def rollout(self) -> PatternPolicy:
        return self._compile("rollout", ROLLOUT_FAMILIES)

    @cached_property
    def tree(self) -> PatternPolicy:
        return self._compile("tree", len(Family))

    @cached_property
    def fast_rollout(self) -> RolloutPolicy:
        return RolloutPolicy(self.rollout)

    def _compile(self, name: str, families: int) -> PatternPolicy:
        try:
            keys = self._tensors["keys"].astype(np.uint64)
            seen = keys >> FAMILY_SHIFT <= families
            return PatternPolicy(keys[seen], self._tensors[name][seen])
        except (KeyError, IndexError, ValueError, TypeError) as error:
            raise AlphaGoError(f"the {name} policy's weights are damaged: {error}") from None


def uniform_rollout() -> RolloutPolicy:
    """The rollout policy that knows nothing but not to fill an eye."""
    return RolloutPolicy(PatternPolicy(np.empty(0, np.uint64), np.empty(0, np.float32)))
