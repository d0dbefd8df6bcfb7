"""The stages of a run: what each is made from, and which settings shape it."""

from dataclasses import dataclass
from typing import Any

from alphago.run.config import Config
from alphago.run.settings import flatten

WEIGHTS = "weights.safetensors"
SECOND_PASS = "reinforce-baseline"

# Changing one of these spoils nothing that is finished.
_FREE = {"steps", "minutes", "games", "rate", "checkpoints", "sample", "baseline"}


@dataclass(frozen=True)
class Stage:
    """`command` makes the stage. `settings` are the keys and groups that shape what it makes."""

    command: str
    settings: tuple[str, ...]


STAGES = {
    "data": Stage("data build {run} --sgf PATH", ("size", "data")),
    "policy": Stage("train policy {run}", ("size", "seed", "network", "policy")),
    "rollout": Stage("train rollout {run}", ("size", "seed", "rollout")),
    "reinforce": Stage("train reinforce {run}", ("size", "seed", "komi", "reinforce")),
    "selfplay": Stage("selfplay value {run}", ("size", "seed", "komi", "selfplay")),
    "value": Stage("train value {run}", ("size", "seed", "komi", "value")),
    SECOND_PASS: Stage(
        "train reinforce {run} --set reinforce.baseline=value",
        ("size", "seed", "komi", "reinforce"),
    ),
    "search": Stage("selfplay search {run}", ("size", "seed", "komi")),
    "zero": Stage("train zero {run}", ("size", "seed", "komi", "network")),
}


def shaping(stage: str, config: Config) -> dict[str, Any]:
    """The settings that cannot change once the stage has begun."""
    return {
        key: value
        for key, value in flatten(config.model_dump()).items()
        if key.partition(".")[0] in STAGES[stage].settings and key.rpartition(".")[2] not in _FREE
    }
