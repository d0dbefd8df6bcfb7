"""Evaluators: planes in, priors and values out. No caller knows what stands behind one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from alphago.networks.planes import Planes


@dataclass(frozen=True)
class Evaluation:
    """All for the side to move, and turned as the planes were."""

    logits: NDArray[np.float32]
    """[N, points + 1], with pass last. Illegal moves are not masked."""
    values: NDArray[np.float32]
    """[N], from -1 to 1."""
    ownership: NDArray[np.float32]
    """[N, points], before the tanh."""
    leads: NDArray[np.float32]
    """[N], in points. From the score head, or else from ownership, or else NaN."""

    def rows(self, which: slice) -> "Evaluation":
        return Evaluation(**{name: array[which] for name, array in vars(self).items()})

    @staticmethod
    def join(parts: Sequence["Evaluation"]) -> "Evaluation":
        if len(parts) == 1:
            return parts[0]
        names = vars(parts[0])
        return Evaluation(
            **{name: np.concatenate([vars(p)[name] for p in parts]) for name in names}
        )


class Evaluator(ABC):
    """Several threads may call one evaluator at once."""

    path = ""
    """Which arithmetic it uses, in words."""
    batch = 4
    """The fewest leaves that use it well."""
    is_on_gpu = False

    @abstractmethod
    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        """Evaluate planes [N, size, size], with the komi [N] in the mover's favour."""

    def feeding(self) -> AbstractContextManager[None]:
        """Within it, this thread is one of many that keep asking, so batches wait to be full."""
        return nullcontext()


class Paired(Evaluator):
    """Priors from one network and values from another."""

    def __init__(self, policy: Evaluator, value: Evaluator) -> None:
        self._policy, self._value = policy, value
        self.path, self.batch, self.is_on_gpu = value.path, value.batch, value.is_on_gpu

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        return replace(self._value(planes, komi), logits=self._policy(planes, komi).logits)

    def feeding(self) -> AbstractContextManager[None]:
        return self._value.feeding()
