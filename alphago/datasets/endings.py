"""Who would have had each point, had an expert's game been played to the end.

Playouts from the last position break through borders that experts leave open, and miss the count of
a 19×19 game by 13 points. A network's own view of it is nearer, and the record says how that erred.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SHARPENING = 2.5
"""Of the logits of a game that was counted, where nothing was left in doubt."""
RESIGNED_AT = 0.5
"""The least lead that an expert resigns to, for each line of the board."""
_HALVINGS = 14


def in_light_of_the_record(logits: Floats, komi: Floats, result: Floats, margin: Floats) -> Floats:
    """[N, points] Ownership from its logits, all moved alike until the count fits the record.

    So the points in most doubt change hands. `komi`, `result` and `margin` are [N] and for the side
    that the logits are for. The last two are NaN where they are unknown.
    """
    is_counted = ~np.isnan(margin + result)
    logits = np.where(is_counted[:, None], SHARPENING * logits, logits)
    lead, least = np.tanh(logits).sum(1) + komi, RESIGNED_AT * logits.shape[1] ** 0.5
    wanted = np.where(is_counted, margin, result * np.maximum(result * lead, least))
    wanted = np.where(np.isnan(wanted), lead, wanted)
    shift = np.zeros_like(lead)
    for step in 2 * 0.5 ** np.arange(_HALVINGS, dtype=np.float32):
        shift += step * np.sign(wanted - komi - np.tanh(logits + shift[:, None]).sum(1))
    return np.asarray(np.tanh(logits + shift[:, None]), np.float32)
