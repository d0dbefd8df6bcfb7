"""The rollout policy p_π and the tree policy p_τ: linear softmaxes over pattern features."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from alphago.core import PatternPolicy, pattern_keys
from alphago.datasets.epochs import Shuffled
from alphago.datasets.positions import Positions, Sample
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.networks.heads import Arrays, Batch, Figures
from alphago.networks.network import NEVER, Model
from alphago.networks.patterns import FAMILY_SHIFT, ROLLOUT_FAMILIES, Family
from alphago.networks.weights import Description, read_weights
from alphago.run.architectures import PATTERNS
from alphago.run.folder import Run
from alphago.run.stages import WEIGHTS, RolloutConfig
from alphago.train.inputs import read_splits
from alphago.train.loop import fit
from alphago.train.task import Share, Task

MOST_NAKADE = 8_192
WORTH_OF_A_CHOICE = 10
"""In the census, a move that the expert chose counts as this many that were merely possible."""


def census(positions: Positions, settings: RolloutConfig) -> NDArray[np.uint64]:
    """The keys of the commonest features, which are the ones that get a weight."""
    keys, counts = np.empty(0, np.uint64), np.empty(0, np.int64)
    at_once = 2_000_000 // positions.table.size**2
    for sample in positions.in_batches(positions.spread(settings.census), at_once):
        found = pattern_keys(sample.positions)
        chosen = np.tile(found[np.arange(len(found)), sample.moves()], WORTH_OF_A_CHOICE - 1)
        new, seen = np.unique(np.append(found[found > 0], chosen[chosen > 0]), return_counts=True)
        keys, places = np.unique(np.append(keys, new), return_inverse=True)
        counts = np.bincount(places, np.append(counts, seen)).astype(np.int64)
    most = {Family.RESPONSE: settings.responses, Family.NAKADE: MOST_NAKADE}
    keys = keys[np.argsort(-counts, kind="stable")]
    families = keys >> FAMILY_SHIFT
    return np.concatenate(
        [keys[families == f + 1][: most.get(f, settings.patterns)] for f in Family]
    )


class PatternWeights(Model):
    """A weight for each key, in each of the two policies."""

    is_sparse = True
    keys: Tensor

    def __init__(self, size: int, keys: NDArray[Any]) -> None:
        super().__init__(Description(PATTERNS, size))
        self.register_buffer("keys", torch.tensor(keys.astype(np.int64)))
        self.rollout = nn.Parameter(torch.zeros(len(keys)))
        self.tree = nn.Parameter(torch.zeros(len(keys)))


class PatternImitation(Task):
    model: PatternWeights

    def __init__(
        self, model: PatternWeights, splits: dict[Split, Positions], batch: int, seed: int
    ) -> None:
        super().__init__(model)
        self.splits = splits
        self.order = Shuffled(splits[Split.TRAIN], batch, seed)
        keys = model.keys.numpy().astype(np.uint64)
        self.vocabulary = PatternPolicy(keys, np.zeros(len(keys), np.float32))

    def arrays(self, sample: Sample) -> Arrays:
        """Each feature that a move has: which weight it is, and which logit it adds to."""
        indices = self.vocabulary.indices(sample.positions)
        places = np.flatnonzero((indices >= 0) & (indices < len(self.model.keys)))
        in_rollouts = places % len(Family) < ROLLOUT_FAMILIES
        features = np.stack([indices.ravel()[places], places // len(Family)])
        return {
            "rollout": features[:, in_rollouts],
            "tree": features,
            "sensible": indices[..., 0] >= 0,
            "move": sample.moves(),  # Under no symmetry, because all eight share their weights.
        }

    def draw(self, step: int, share: Share) -> Arrays:
        return self.arrays(self.order.positions.draw(self.order.draw(step).indices[share.rows]))

    def forward(self, batch: Batch) -> Figures:
        sensible, move = batch["sensible"], batch["move"]
        is_possible = sensible.gather(1, move[:, None]).squeeze(1)
        figures = {"loss": torch.zeros((), device=move.device)}
        for name, figure in (("rollout", "top1"), ("tree", "tree_top1")):
            weight, logit = batch[name]
            terms = self.model.get_parameter(name).index_select(0, weight)
            logits = terms.new_zeros(sensible.numel()).index_add(0, logit, terms)
            logits = logits.view_as(sensible).masked_fill(~sensible, NEVER)
            losses = cross_entropy(logits, move, reduction="none")
            figures["loss"] = figures["loss"] + (losses * is_possible).mean() / 2
            figures[figure] = (logits.argmax(1) == move).float().mean()
        return figures

    def measure(self, split: Split) -> dict[str, float]:
        return self.average(
            self.splits[split], split, lambda s: self(self.on_device(self.arrays(s)))
        )


def starting_weights(run: Run, positions: Positions) -> PatternWeights:
    """A stage that has begun keeps its vocabulary, even if games have been added since."""
    settings, own = run.config.rollout, run.folder("rollout") / WEIGHTS
    if not settings.start_path:
        keys = read_weights(own).tensors["keys"] if own.exists() else census(positions, settings)
        return PatternWeights(run.config.size, keys)
    weights = read_weights(settings.start_path)
    if weights.description.is_network:
        raise AlphaGoError(f"{settings.start} holds a network, and not a rollout policy")
    model = PatternWeights(run.config.size, weights.tensors["keys"])
    model.load_state_dict({name: torch.tensor(array) for name, array in weights.tensors.items()})
    return model


def train(run: Run) -> dict[str, Any]:
    """Train `RUN/rollout` on `RUN/data`, and return its summary."""
    settings = run.config.rollout

    def make_task() -> Task:
        splits = read_splits(run, "data")
        model = starting_weights(run, splits[Split.TRAIN])
        return PatternImitation(model, splits, settings.batch, run.config.seed)

    return fit(run, "rollout", settings, ["data"], make_task)
