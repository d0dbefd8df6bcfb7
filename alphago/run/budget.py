"""The settings that every training stage has."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from alphago.run.files import expanded
from alphago.run.settings import Settings


def share_spent(count: int, most: int, seconds: float, minutes: float) -> float:
    """How near some work is to the nearer of its two limits. A limit of 0 is none."""
    return max(count / most if most else 0.0, seconds / (60 * minutes) if minutes else 0.0)


class Training(Settings):
    """How long and how a stage trains. It ends at whichever of its budgets comes first."""

    steps: int = Field(0, ge=0)
    """0 sets no limit."""
    minutes: float = Field(10, ge=0)
    """0 sets no limit."""
    batch: int = Field(128, ge=1)
    optimizer: Literal["muon", "adam", "sgd"] = "muon"
    rate: float = Field(0.004, gt=0)
    schedule: Literal["linear", "halving"] = "linear"
    """`linear` warms up, holds, and falls to nothing by the end of the budget."""
    halve_every: int = Field(0, ge=0)
    """The steps between halvings under `halving`. With 0 the rate is constant."""
    weight_decay: float = Field(0.02, ge=0)
    checkpoints: int = Field(8, ge=1)
    """About how many checkpoints to keep, spread over the budget."""
    start: str = ""
    """A weights file to start from."""

    @model_validator(mode="after")
    def _has_a_budget(self) -> Self:
        if not self.steps and not self.minutes:
            raise ValueError("it needs a budget, in steps or in minutes")
        return self

    @property
    def start_path(self) -> Path | None:
        return expanded(self.start) if self.start else None

    def spent(self, steps: int, seconds: float) -> float:
        """The share of the budget that this much work uses."""
        return share_spent(steps, self.steps, seconds, self.minutes)
