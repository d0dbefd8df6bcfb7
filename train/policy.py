"""The supervised policy p_σ: the log likelihood of the expert's move, under eight symmetries.

Δσ ∝ ∂ log p_σ(a|s) / ∂σ

One move is little to learn from a whole pass over the board. So a network that can also learns
how the game went on: the next moves, who owned each point at the end, and who won.
"""

from typing import Any

from alphago.datasets.epochs import Shuffled
from alphago.datasets.table import Split
from alphago.networks.heads import Policy
from alphago.networks.starting import weights_to_train
from alphago.run.folder import Run
from alphago.train.inputs import read_splits
from alphago.train.learner import Learner, weights_in
from alphago.train.loop import fit


def learner(run: Run) -> Learner:
    settings, splits = run.config.policy, read_splits(run, "data")
    experts = Shuffled(splits[Split.TRAIN], settings.batch, run.config.seed)
    weights = {Policy(): 1.0} | weights_in(settings)
    # An expert game's owners cost playouts, which is too much for a figure in a log.
    weights = {
        head: x for head, x in weights.items() if x or head.name not in ("ownership", "score")
    }
    start = weights_to_train(run, "policy", settings.start_path)
    return Learner(start, [experts], weights, splits, run.config.network.heads)


def train(run: Run) -> dict[str, Any]:
    """Train `RUN/policy` on `RUN/data`, and return its summary."""
    return fit(run, "policy", run.config.policy, ["data"], lambda: learner(run))
