"""The supervised policy p_σ: the log likelihood of the expert's move, under eight symmetries.

One move is little to learn from a whole pass over the board. So a `residual` network also learns
how the game went on: the next moves, who owned each point at the end, and who won.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from alphago.networks.network import Network
from alphago.networks.residual import Residual
from alphago.records.positions import Positions
from alphago.records.table import Split
from alphago.run.config import PolicyConfig
from alphago.run.folder import Run

from .inputs import expert_arrays, read_splits, starting_network
from .loop import fit
from .losses import among, tanh_loss
from .task import Arrays, Batch, Figures, Share, Shuffled, Task

MOVES_AHEAD = 3


def lookahead_loss(trunk: Tensor, next_moves: Tensor) -> Tensor:
    """The cross-entropy of the moves [N, ahead] that follow. Passes are left out.

    Their logits are fixed cosine mixtures of the channels, so this head has no weights to store.
    """
    channels, points = trunk.shape[1], trunk.shape[2] * trunk.shape[3]
    phases = (torch.arange(channels, device=trunk.device) + 0.5) * torch.pi / channels
    waves = torch.outer(phases, torch.arange(next_moves.shape[1], device=trunk.device) + 1).cos()
    logits = (trunk.permute(0, 2, 3, 1) @ (2 * waves / channels**0.5)).flatten(1, 2)
    return cross_entropy(logits.float(), next_moves, ignore_index=points, reduction="none").mean()


class Imitation(Task):
    def __init__(
        self, network: Network, splits: dict[Split, Positions], settings: PolicyConfig, seed: int
    ) -> None:
        super().__init__(network)
        self.splits, self.settings = splits, settings
        if not settings.ownership:
            network.forget_ownership()
        self.order = Shuffled(splits[Split.TRAIN], settings.batch, seed)

    def draw(self, step: int, share: Share) -> Arrays:
        sample = self.order.draw(step, share)
        arrays = expert_arrays(sample)
        if isinstance(self.model, Residual):
            arrays |= {"next_moves": sample.next_moves(MOVES_AHEAD), "z": sample.results()}
            if self.settings.ownership:
                arrays["owners"] = sample.ownership()
        return arrays

    def forward(self, batch: Batch) -> Figures:
        if "next_moves" not in batch:
            return _agreement(self.model(batch["planes"], batch["komi"]).logits, batch)
        assert isinstance(self.model, Residual)
        trunk = self.model.trunk(batch["planes"])
        outputs = self.model.heads(trunk, batch["komi"])
        figures = _agreement(outputs.logits, batch)
        extras = {
            "lookahead": lookahead_loss(trunk, batch["next_moves"]),
            "value": tanh_loss(outputs.value, batch["z"]),
        }
        if "owners" in batch:
            extras["ownership"] = tanh_loss(outputs.ownership, batch["owners"])
        weighted = sum(getattr(self.settings, name) * loss for name, loss in extras.items())
        return figures | {"loss": figures["loss"] + weighted, "policy": figures["loss"]} | extras

    def measure(self, split: Split) -> dict[str, float]:
        return self.average(self.splits[split], split, expert_arrays)


def _agreement(logits: Tensor, batch: Batch) -> Figures:
    logits = among(logits, batch["allowed"])
    agrees = logits.argmax(1) == batch["move"]
    return {"loss": cross_entropy(logits, batch["move"]), "top1": agrees.float().mean()}


def train(run: Run) -> dict[str, Any]:
    """Train `RUN/policy` on `RUN/data`, and return its summary."""
    settings = run.config.policy

    def make_task() -> Task:
        network = starting_network(run, settings.start_path)
        return Imitation(network, read_splits(run, "data"), settings, run.config.seed)

    return fit(run, "policy", settings, ["data"], make_task)
