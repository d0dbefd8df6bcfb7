"""The weights that a stage starts from: a file's, an earlier stage's, or seeded noise."""

from dataclasses import replace
from pathlib import Path

from alphago.errors import AlphaGoError
from alphago.networks.sources import best_weights
from alphago.networks.weights import Description, Weights, read_description, read_weights
from alphago.run.architectures import has_every_head
from alphago.run.config import Config
from alphago.run.files import expanded
from alphago.run.folder import Run
from alphago.run.generations import resumed_from
from alphago.run.stages import WEIGHTS


def starting_weights(
    config: Config, start: Path | None, *, has_policy: bool = True, has_value: bool = False
) -> Weights:
    """Those in the file `start`, whatever their shape, or else fresh ones."""
    shape, size = config.network, config.size
    if not start:
        has_score = has_every_head(shape.architecture)
        fresh = Description(
            shape.architecture,
            size,
            shape.blocks,
            shape.channels,
            has_policy,
            has_value,
            0,
            has_score,
        )
        return _seeded(config, fresh)
    weights = read_weights(start)
    old = weights.description
    if not old.is_network:
        raise AlphaGoError(f"{start} holds a rollout policy, and this stage trains a network")
    if old.has_every_head and old.plays(size):
        new = replace(old, size=size, has_policy=has_policy, has_value=has_value, step=0)
        return Weights(new, weights.tensors)
    if not old.plays(size) or (old.has_policy, old.has_value) != (has_policy, has_value):
        heads = " and ".join(["policy"] * has_policy + ["value"] * has_value)
        raise AlphaGoError(
            f"{start} is a `{old.architecture}` network, but not a {size}×{size} {heads} one"
        )
    return weights


def weights_to_train(
    run: Run, stage: str, start: Path | None, *, has_policy: bool = True, has_value: bool = False
) -> Weights:
    """The same for a stage that teaches every head. Older weights gain a score head at first."""
    own = run.folder(stage) / WEIGHTS
    weights = starting_weights(run.config, start, has_policy=has_policy, has_value=has_value)
    began_without = own.exists() and not read_description(own).has_score
    has_score = weights.description.has_every_head and not began_without
    if has_score == weights.description.has_score:
        return weights
    return _seeded(run.config, replace(weights.description, has_score=has_score), weights)


def _seeded(config: Config, description: Description, parent: Weights | None = None) -> Weights:
    import torch

    from alphago.networks.network import build_network

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(config.seed)
        network = build_network(description)
    if parent:
        network.inherit(parent.tensors)
    return network.weights()


def first_generation(run: Run) -> Weights:
    """From `zero.resume` or `zero.start`, or the run's supervised networks, or else fresh."""
    start = expanded(run.config.zero.start) if run.config.zero.start else None
    if resumed := resumed_from(run):
        start = resumed / WEIGHTS
    if not start or start.is_dir():
        folder = start or run.path
        own = folder / WEIGHTS if (folder / WEIGHTS).exists() else None
        if (
            not (start := best_weights(folder, without="zero").get("priors", own))
            and folder != run.path
        ):
            raise AlphaGoError(f"zero.start: {folder} holds no policy or value network")
    if start and not read_description(start).has_policy:
        raise AlphaGoError(f"Zero needs a network with a policy, and {start} is none")
    weights, shape = starting_weights(run.config, start, has_value=True), run.config.network
    if not run.config.zero.grow:
        return weights
    old = weights.description
    if old.blocks > shape.blocks or old.channels > shape.channels:
        raise AlphaGoError(
            f"{start} is {old.blocks}×{old.channels}, and cannot grow into a smaller `network`"
        )
    return _seeded(
        run.config,
        replace(old, blocks=shape.blocks, channels=shape.channels, has_score=True),
        weights,
    )
