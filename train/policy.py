"""The supervised policy p_σ: the log likelihood of the expert's move, under eight symmetries."""

from typing import Any

import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy, pad

from alphago.networks.network import NEVER, Network
from alphago.networks.planes import legal
from alphago.records.positions import Positions, Sample
from alphago.records.table import Split
from alphago.run.folder import Run

from .inputs import read_splits, starting_network
from .loop import fit
from .task import Arrays, Batch, Figures, Share, Shuffled, Task


def expert_arrays(sample: Sample) -> Arrays:
    """Positions with the move that was played in each."""
    planes, komi = sample.encode()
    moves, allowed = sample.moves(), legal(planes)
    allowed[np.arange(len(moves)), moves] = True  # Under other rules a position may repeat.
    return {"planes": planes, "komi": komi, "move": moves, "allowed": allowed}


def among(logits: Tensor, allowed: Tensor) -> Tensor:
    """Logits [N, points + 1] with only the `allowed` points, and pass, left in play."""
    return logits.masked_fill(~pad(allowed, (0, 1), value=True), NEVER)


class Imitation(Task):
    def __init__(
        self, network: Network, splits: dict[Split, Positions], batch: int, seed: int
    ) -> None:
        super().__init__(network)
        self.splits = splits
        self.order = Shuffled(splits[Split.TRAIN], batch, seed)

    def draw(self, step: int, share: Share) -> Arrays:
        return expert_arrays(self.order.draw(step, share))

    def forward(self, batch: Batch) -> Figures:
        logits = among(self.model(batch["planes"], batch["komi"]).logits, batch["allowed"])
        agrees = logits.argmax(1) == batch["move"]
        return {"loss": cross_entropy(logits, batch["move"]), "top1": agrees.float().mean()}

    def measure(self, split: Split) -> dict[str, float]:
        return self.average(self.splits[split], split, expert_arrays)


def train(run: Run) -> dict[str, Any]:
    """Train `RUN/policy` on `RUN/data`, and return its summary."""
    settings = run.config.policy

    def make_task() -> Task:
        network = starting_network(run, settings.start_path)
        return Imitation(network, read_splits(run, "data"), settings.batch, run.config.seed)

    return fit(run, "policy", settings, ["data"], make_task)
