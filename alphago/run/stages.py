"""The stages of a run: their settings, and the one table that lists them."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from alphago.run.budget import Training
from alphago.run.settings import Settings, flatten
from alphago.run.zero_config import Starts, ZeroConfig

WEIGHTS = "weights.safetensors"
PROGRESS = "progress.json"
SECOND_PASS = "reinforce-baseline"

# Changing one of these spoils nothing that is finished.
_FREE = {"steps", "minutes", "games", "rate", "batch", "checkpoints", "sample", "baseline"}


class DataConfig(Settings):
    """Which games are taken, and how they are split."""

    validation: float = Field(0.05, ge=0, lt=0.5)
    test: float = Field(0.05, ge=0, lt=0.5)
    sample: bool = False
    """Use the games that ship with alphago, when no others are given."""
    min_rank: Annotated[str, Field(pattern=r"^([0-9]{1,2}[kdpKDP])?$")] = ""
    since: Annotated[str, Field(pattern=r"^([0-9]{4}(-[0-9]{2}){0,2})?$")] = ""
    until: Annotated[str, Field(pattern=r"^([0-9]{4}(-[0-9]{2}){0,2})?$")] = ""
    max_handicap: int = Field(9, ge=0)


class PolicyConfig(Training):
    """The supervised policy p_σ. A key that is named after a head is the weight of its loss."""

    lookahead: float = Field(1, ge=0)
    """For the three moves after the expert's."""
    ownership: float = Field(2, ge=0)
    value: float = Field(0.3, ge=0)
    score: float = Field(0.1, ge=0)


class RolloutConfig(Training):
    """The rollout policy p_π and the tree policy p_τ."""

    minutes: float = Field(2, ge=0)
    batch: int = Field(256, ge=1)
    optimizer: Literal["muon", "adam", "sgd"] = "adam"
    rate: float = Field(0.02, gt=0)
    weight_decay: float = Field(0.0, ge=0)
    checkpoints: int = Field(2, ge=1)
    census: int = Field(100_000, ge=1)
    """The positions in which patterns are counted, to find the commonest."""
    patterns: int = Field(69_338, ge=1)
    """The most 3×3 patterns to learn, and the most diamonds around a move."""
    responses: int = Field(32_207, ge=1)
    """The most response patterns to learn."""


class ReinforceConfig(Training):
    """The reinforced policy p_ρ. A step is `batch` games against one earlier self."""

    batch: int = Field(64, ge=1)
    rate: float = Field(0.0002, gt=0)
    weight_decay: float = Field(0.0, ge=0)
    thin: bool = True
    """Mostly skip the moves that the learner was sure of, which teach it little."""
    pool_every: int = Field(40, ge=1)
    """The steps between additions to the pool of opponents."""
    baseline: Literal["none", "value", "learned"] = "none"
    """`value` is the paper's second pass. `learned` is the policy's own value and score heads."""
    td_lambda: float = Field(0.7, ge=0, le=1)
    """λ of the learned baseline's advantages, from one of the learner's moves to its next."""
    score_utility: float = Field(1, ge=0)
    """What a lead counts for in those, beside the result."""
    critic: float = Field(0.15, ge=0)
    """The weight of the losses that teach that baseline."""
    anchor: float = Field(0.1, ge=0)
    """With it, the weight of the policy's divergence from its start, so noise cannot add up."""
    temperature: float = Field(0.4, ge=0.05, le=10)
    """p_ρ starts as p_σ at this temperature, which saves the games that would only sharpen it."""
    playouts: int = Field(6, ge=0, le=1000)
    """Where so many random playouts agree on the winner, that is the baseline. 0 plays none."""


class SelfplayConfig(Starts):
    """The games that give value positions."""

    games: int = Field(50_000, ge=1)
    minutes: float = Field(0, ge=0)
    positions: int = Field(8, ge=1)
    """How many positions to keep from each game."""


class ValueConfig(Training):
    """The value network v_θ. `paper` networks use no loss but the squared error."""

    rate: float = Field(0.003, gt=0)
    komi_spread: float = Field(3, ge=0)
    """The standard deviation of the change to the komi, which half of the positions get."""
    ownership: float = Field(2, ge=0)
    """The weight of the ownership loss."""
    score: float = Field(0.2, ge=0)
    policy: float = Field(1, ge=0)
    """The weight of the loss that keeps the supervised policy head alive. 0 lets it go."""
    experts: float = Field(0.25, ge=0, le=100)
    """The expert positions that join a batch, for each one from self-play."""


class StageSettings(Settings):
    """The groups of a configuration that belong to stages."""

    data: DataConfig = DataConfig()
    policy: PolicyConfig = PolicyConfig()
    rollout: RolloutConfig = RolloutConfig()
    reinforce: ReinforceConfig = ReinforceConfig()
    selfplay: SelfplayConfig = SelfplayConfig()
    value: ValueConfig = ValueConfig()
    zero: ZeroConfig = ZeroConfig()


@dataclass(frozen=True)
class Stage:
    """What `alphago VERB WORD RUN` makes, by the module `VERB/WORD.py`."""

    verb: Literal["data", "train", "selfplay"]
    word: str
    shaped_by: tuple[str, ...]
    """The keys and groups, beside `size`, that cannot change once it has begun."""
    options: str = ""
    plays_games: bool = False
    """Whether its `train` takes workers."""
    in_pipeline: bool = True
    rank: int = 0
    """A run plays each part with the weights of the highest rank that can. 0 never plays."""
    is_contestant: bool = False
    """Whether its bare policy enters the run's tournament."""

    @property
    def makes_weights(self) -> bool:
        return self.verb == "train"


_OF_GAMES = ("seed", "komi")
STAGES = {
    "data": Stage("data", "build", ("data",), " --sgf PATH"),
    "policy": Stage("train", "policy", ("seed", "network", "policy"), rank=3, is_contestant=True),
    "rollout": Stage("train", "rollout", ("seed", "rollout"), rank=1),
    "reinforce": Stage(
        "train", "reinforce", (*_OF_GAMES, "reinforce"),
        plays_games=True, rank=2, is_contestant=True,
    ),
    "selfplay": Stage("selfplay", "value", (*_OF_GAMES, "selfplay")),
    "value": Stage("train", "value", (*_OF_GAMES, "value"), rank=4),
    SECOND_PASS: Stage(
        "train", "reinforce", (*_OF_GAMES, "reinforce"), " --set reinforce.baseline=value",
        plays_games=True, in_pipeline=False, is_contestant=True,
    ),
    "search": Stage("selfplay", "search", _OF_GAMES, in_pipeline=False),
    "zero": Stage(
        "train", "zero", (*_OF_GAMES, "network"), in_pipeline=False, rank=5, is_contestant=True
    ),
}  # fmt: skip


def words_of(verb: str) -> dict[str, str]:
    """The words that may follow `alphago VERB`, each with the name of the stage that it makes."""
    return {s.word: name for name, s in STAGES.items() if s.verb == verb and name != SECOND_PASS}


def is_free(key: str) -> bool:
    return key.rpartition(".")[2] in _FREE


def shaping(stage: str, config: StageSettings) -> dict[str, Any]:
    """The settings that cannot change once the stage has begun."""
    groups = ("size", *STAGES[stage].shaped_by)
    return {
        key: value
        for key, value in flatten(config.model_dump()).items()
        if key.partition(".")[0] in groups and not is_free(key)
    }
