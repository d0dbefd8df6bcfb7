"""A cache of evaluations, found by all that the network sees: every plane, and the komi."""

import numpy as np
from numpy.typing import NDArray

from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.planes import Planes

_BYTES_PER_POINT = 16  # Its planes, its logit and its owner.
_BYTES_PER_ENTRY = 400


class Cached(Evaluator):
    """Remembers answers in two generations, and drops the older when the newer is full."""

    def __init__(self, inner: Evaluator, megabytes: float) -> None:
        self._inner, self._bytes = inner, megabytes * 2**20
        self.path, self.batch, self.is_on_gpu = inner.path, inner.batch, inner.is_on_gpu
        self._newer: dict[tuple[bytes, float], tuple[Evaluation, int]] = {}
        self._older = self._newer.copy()

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        newer, older = self._newer, self._older
        keys = [(row.tobytes(), points) for row, points in zip(planes, komi.tolist(), strict=True)]
        known = {i: hit for i, key in enumerate(keys) if (hit := newer.get(key) or older.get(key))}
        missing = [i for i in range(len(keys)) if i not in known]
        if missing:
            fresh = (
                self._inner(planes[missing], komi[missing]) if known else self._inner(planes, komi)
            )
            known |= {i: (fresh, row) for row, i in enumerate(missing)}
        newer.update((keys[i], entry) for i, entry in known.items())
        if 2 * len(newer) * (planes[0].size * _BYTES_PER_POINT + _BYTES_PER_ENTRY) > self._bytes:
            self._newer, self._older = {}, newer
        if len(missing) == len(keys):
            return fresh
        entries = (known[i] for i in range(len(keys)))
        return Evaluation.join([found.rows(slice(row, row + 1)) for found, row in entries])
