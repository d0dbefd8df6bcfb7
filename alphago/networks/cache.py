"""A cache of evaluations, found by all that the network sees: every plane, and the komi."""

import numpy as np
from numpy.typing import NDArray

from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.planes import Planes

_BYTES_PER_POINT = 16  # Its planes, its logit and its owner.
_BYTES_PER_ENTRY = 200


class Cached(Evaluator):
    """Remembers answers in two generations, and drops the older when the newer is full.

    Keys and answers are bytes, which Python's garbage collector does not walk. A pass over a full
    cache of objects takes a third of a second, and that loses a game on time.
    """

    def __init__(self, inner: Evaluator, megabytes: float) -> None:
        self._inner, self._bytes = inner, megabytes * 2**20
        self.path, self.batch, self.is_on_gpu = inner.path, inner.batch, inner.is_on_gpu
        self._newer: dict[bytes, bytes] = {}
        self._older = self._newer.copy()

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        newer, older = self._newer, self._older
        keys = [row.tobytes() + points.tobytes() for row, points in zip(planes, komi, strict=True)]
        answers = [newer.get(key) or older.get(key, b"") for key in keys]
        if missing := [i for i, answer in enumerate(answers) if not answer]:
            which = missing if len(missing) < len(keys) else slice(None)
            fresh = _packed(self._inner(planes[which], komi[which]))
            for i, row in zip(missing, fresh, strict=True):
                answers[i] = row.tobytes()
        newer.update(zip(keys, answers, strict=True))
        if 2 * len(newer) * (planes[0].size * _BYTES_PER_POINT + _BYTES_PER_ENTRY) > self._bytes:
            self._newer, self._older = {}, newer
        rows = np.frombuffer(bytearray().join(answers), np.float32).reshape(len(keys), -1)
        return _unpacked(rows, planes[0].size)


def _packed(found: Evaluation) -> NDArray[np.float32]:
    parts = [found.values[:, None], found.leads[:, None], found.ownership, found.logits]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _unpacked(rows: NDArray[np.float32], points: int) -> Evaluation:
    return Evaluation(
        values=rows[:, 0].copy(),
        leads=rows[:, 1].copy(),
        ownership=rows[:, 2 : 2 + points].copy(),
        logits=rows[:, 2 + points :].copy(),
    )
