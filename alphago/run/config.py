"""The whole configuration of a run. `stages.py` has the settings of its stages."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from alphago.go.vertex import MAX_SIZE, MIN_SIZE
from alphago.imports import NAMED
from alphago.run.architectures import ARCHITECTURES, architecture_of, has_every_head
from alphago.run.settings import Settings
from alphago.run.stages import StageSettings


class DeviceOptions(Settings):
    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:[0-9]+)?)$")
    precision: Literal["auto", "int16", "bf16", "fp16", "fp32"] = "auto"
    """Of the networks as they play. Training chooses its own."""
    gpu_batch: int = Field(512, ge=1, le=65_536)
    """The most positions that a GPU evaluates at once."""


class NetworkConfig(Settings):
    """The shape of the policy and value networks."""

    architecture: str = "residual"
    blocks: int = Field(4, ge=1, le=80)
    """Residual blocks, or for `paper` the 3×3 layers."""
    channels: int = Field(48, ge=16, le=1024, multiple_of=16)
    heads: str = Field("", pattern=rf"^({NAMED.pattern}(,{NAMED.pattern})*)?$")
    """The user's own further losses, as MODULE:NAME, with commas between them."""

    @field_validator("architecture")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if not architecture_of(name):
            raise ValueError(f"it should be {', '.join(map(repr, ARCHITECTURES))} or MODULE:CLASS")
        return name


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
    """An unvisited move's Q is its parent's, less this times √(ΣP of the visited moves)."""
    replies: float = Field(0.5, ge=0, le=1)
    """The chance that a rollout copies a reply that the tree prefers."""
    lcb: float = Field(2, ge=0, le=100)
    """The lower confidence bound: play the best Q less so many standard errors. 0 is by visits."""
    score_utility: float = Field(0.15, ge=0, le=2)
    """The most that a move's lead, beyond that of its parent, adds to its Q."""
    ladders: bool = True
    """Whether running a long lost ladder, and chasing in one that fails, lose their priors."""
    resign: float = Field(-0.9, ge=-1, le=1)
    """Resign when the best move's Q is below this. -1 is never."""


class TournamentConfig(Settings):
    """The short tournament that ends `pipeline`."""

    games: int = Field(10, ge=0)
    visits: int = Field(100, ge=1)


class Config(StageSettings, DeviceOptions):
    """A run's whole configuration."""

    method: Literal["supervised", "zero"] = "supervised"
    base: str = ""
    """Another run, whose finished stages a new one uses in place where its settings agree."""
    size: int = Field(9, ge=MIN_SIZE, le=MAX_SIZE)
    komi: float = Field(7.5, ge=-361, le=361)
    seed: int = Field(0, ge=0, lt=2**32)
    network: NetworkConfig = NetworkConfig()
    search: SearchConfig = SearchConfig()
    tournament: TournamentConfig = TournamentConfig()

    @model_validator(mode="after")
    def _zero_needs_both_heads(self) -> Self:
        if self.method == "zero" and not has_every_head(self.network.architecture):
            raise ValueError("the Zero loop needs one network for policy and value: use residual")
        return self
