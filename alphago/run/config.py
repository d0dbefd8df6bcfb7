"""Every setting of a run, with its default."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from alphago.go.vertex import MAX_SIZE, MIN_SIZE
from alphago.run.budget import Training
from alphago.run.settings import Settings
from alphago.run.zero_config import ZeroConfig

Device = Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:[0-9]+)?)$")]
Precision = Literal["auto", "int16", "bf16", "fp16", "fp32"]


class NetworkConfig(Settings):
    """The shape of the policy and value networks."""

    architecture: Literal["residual", "paper"] = "residual"
    blocks: int = Field(4, ge=1, le=80)
    """Residual blocks, or for `paper` the 3×3 layers."""
    channels: int = Field(48, ge=16, le=1024, multiple_of=16)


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
    """The supervised policy p_σ. Only `residual` networks use these weights of extra losses."""

    lookahead: float = Field(1, ge=0)
    """For the three moves after the expert's."""
    ownership: float = Field(2, ge=0)
    value: float = Field(0.3, ge=0)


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
    baseline: Literal["none", "value"] = "none"
    temperature: float = Field(0.4, ge=0.05, le=10)
    """p_ρ starts as p_σ at this temperature, which saves the games that would only sharpen it."""
    playouts: int = Field(6, ge=0, le=1000)
    """Where so many random playouts agree on the winner, that is the baseline. 0 plays none."""


class SelfplayConfig(Settings):
    """The games that give value positions."""

    games: int = Field(50_000, ge=1)
    minutes: float = Field(0, ge=0)
    positions: int = Field(8, ge=1)
    """How many positions to keep from each game."""


class ValueConfig(Training):
    """The value network v_θ. Only `residual` networks use the last four settings."""

    rate: float = Field(0.003, gt=0)
    komi_spread: float = Field(3, ge=0)
    """The standard deviation of the change to the komi, which half of the positions get."""
    ownership: float = Field(2, ge=0)
    """The weight of the ownership loss."""
    policy: float = Field(1, ge=0)
    """The weight of the loss that keeps the supervised policy head alive. 0 lets it go."""
    experts: float = Field(0.25, ge=0, le=100)
    """The expert positions that join a batch, for each one from self-play."""


class SearchConfig(Settings):
    """The constants of the search. A player's keys of the same names override them."""

    c_puct: float = Field(1.5, ge=0, le=1000)
    mix: float = Field(0.2, ge=0, le=1)
    """λ: the weight of rollouts against the value network."""
    n_thr: int = Field(0, ge=0, le=1_000_000)
    """The rollouts that a leaf gets before it is expanded and evaluated."""
    n_vl: int = Field(1, ge=0, le=1000)
    """The games that a simulation under way counts as lost."""
    beta: float = Field(1.0, ge=0.01, le=100)
    """β: the softmax temperature of the network's priors."""
    fpu: float = Field(0.4, ge=-2, le=2)
    """How much worse than its parent an unvisited move is taken to be."""
    replies: float = Field(0.5, ge=0, le=1)
    """The chance that a rollout copies a reply that the tree prefers."""
    doubt: float = Field(2, ge=0, le=100)
    """Play the best Q less so many standard errors. 0 plays the most visited move."""
    resign: float = Field(-0.9, ge=-1, le=1)
    """Resign when the best move's Q is below this. -1 is never."""


class TournamentConfig(Settings):
    """The short tournament that ends `pipeline`."""

    games: int = Field(10, ge=0)
    visits: int = Field(100, ge=1)


class Config(Settings):
    """A run's whole configuration."""

    method: Literal["supervised", "zero"] = "supervised"
    size: int = Field(9, ge=MIN_SIZE, le=MAX_SIZE)
    komi: float = Field(7.5, ge=-361, le=361)
    seed: int = Field(0, ge=0, lt=2**32)
    device: Device = "auto"
    precision: Precision = "auto"
    """Of the networks as they play. Training chooses its own."""
    network: NetworkConfig = NetworkConfig()
    data: DataConfig = DataConfig()
    policy: PolicyConfig = PolicyConfig()
    rollout: RolloutConfig = RolloutConfig()
    reinforce: ReinforceConfig = ReinforceConfig()
    selfplay: SelfplayConfig = SelfplayConfig()
    value: ValueConfig = ValueConfig()
    search: SearchConfig = SearchConfig()
    zero: ZeroConfig = ZeroConfig()
    tournament: TournamentConfig = TournamentConfig()

    @model_validator(mode="after")
    def _zero_needs_both_heads(self) -> Self:
        if self.method == "zero" and self.network.architecture == "paper":
            raise ValueError("the Zero loop needs one network for policy and value: use residual")
        return self
