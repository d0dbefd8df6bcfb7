"""The settings of the Zero loop, and of the search games that it learns from."""

from typing import Literal, Self

from pydantic import Field, model_validator

from alphago.run.settings import Settings


class Starts(Settings):
    """The shares of self-play games that do not begin on an empty board."""

    handicap_starts: float = Field(0, ge=0, le=1)
    expert_starts: float = Field(0, ge=0, le=1)
    """Of the others: from a position of the run's expert games."""
    odd_starts: float = Field(0, ge=0, le=1)
    """Of those: with a blunder or two first, such as running a lost ladder."""


class ZeroConfig(Starts):
    """The group `zero`. The loop ends at whichever of its budgets comes first."""

    generations: int = Field(0, ge=0)
    """0 sets no limit."""
    minutes: float = Field(20, ge=0)
    """0 sets no limit."""
    core_hours: float = Field(0, ge=0)
    """Of processor time, which other work on the machine does not use up. 0 sets no limit."""
    start: str = ""
    """A weights file or a supervised run to start from."""
    grow: bool = False
    """Whether that network grows into the shape of `network`, and gains any head that it lacks."""
    resume: str = ""
    """A generation's folder, perhaps from another machine, whose weights and counts go on."""

    follow: bool | Literal["auto"] = "auto"
    """Whether `pipeline` plays and trains at once. `auto` does so on a GPU or a cluster."""

    games: int = Field(128, ge=1)
    """The new search games for each generation."""
    in_step: int = Field(32, ge=1)
    """The games that a worker plays at once. A GPU may get more, to fill its batches."""
    root: Literal["gumbel", "puct"] = "gumbel"
    visits: int = Field(32, ge=2)
    """Of a full search, whose position is kept to learn from."""
    full_share: float = Field(1, gt=0, le=1)
    """The share of the moves that get a full search. The others get `brief_visits`."""
    focus: int = Field(0, ge=0, le=10_000)
    """So many moves from a game's start all get one, since a varied start is what is new in it."""
    brief_visits: int = Field(4, ge=1)
    gumbel_moves: int = Field(8, ge=2)
    """How many moves the Gumbel search draws and compares."""
    gumbel_scale: float = Field(1, gt=0)
    """c_scale: how much Q counts against the prior, for a Q from 0 to 1."""
    noise: float = Field(0.25, ge=0, le=1)
    """The share of a PUCT root's priors that is Dirichlet noise."""
    opening: float = Field(0.1, ge=0)
    """For this many moves per point of the board, moves are drawn at temperature 1."""
    surprise_starts: float = Field(0, ge=0, lt=1)
    """The share of the games that begin where the network most misjudged the latest ones."""
    komi_spread: float = Field(2, ge=0)
    """The standard deviation of the change to each game's komi."""
    resign: float = Field(-0.9, ge=-1, lt=0)
    """The Q below which a game counts as decided, and is finished without search. -1 is never."""
    play_on: float = Field(0.1, ge=0, le=1)
    """The share of the games that are searched to the end regardless."""
    td_lambda: float = Field(0.9, ge=0, le=1)
    """λ of the value target, a mean of the later searches' Q and the result. 1 is the result."""

    window: float = Field(0.25, gt=0, le=1)
    """The most recent share of all the games is trained on, and at least those that are new."""
    window_games: int = Field(500_000, ge=1)
    """The most games in the window."""
    reuse: float = Field(2, gt=0)
    """How many positions are trained on for each new one."""
    batch: int = Field(128, ge=1)
    optimizer: Literal["muon", "adam", "sgd"] = "muon"
    rate: float = Field(0.004, gt=0)
    weight_decay: float = Field(0.02, ge=0)
    average: int = Field(1, ge=1)
    """A generation is a running mean of the learner's weights, over about so many steps."""
    value: float = Field(1, gt=0)
    """The weight of that head's loss, beside 1 for the policy's. So are the next two."""
    ownership: float = Field(2, ge=0)
    score: float = Field(0.2, ge=0)
    experts: float = Field(0, ge=0, le=100)
    """The positions of the run's expert games that join a batch, for each one from the search."""
    expert_results: bool = False
    """Whether those teach the value too, and a recent generation judges how their games ended."""
    judge: str = ""
    """A weights file that judges them instead. A generation's errors come back as its targets."""
    expert_komi: float = Field(0, ge=0)
    """The standard deviation of a change of komi that half of them get, to show large leads."""

    match_games: int = Field(24, ge=0, multiple_of=2)
    """The games that rate each generation against earlier ones."""
    match_visits: int = Field(6, ge=2)
    gate: float = Field(0, ge=0, le=1)
    """The score against the best that a generation needs to succeed it. With 0 each one does."""

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if not (self.generations or self.minutes or self.core_hours):
            raise ValueError("it needs a budget, in generations, minutes or core_hours")
        if self.core_hours and self.follow is not False:
            raise ValueError("core_hours are counted only with follow=false")
        if self.judge and not self.expert_results:
            raise ValueError("a judge needs expert_results")
        if self.gate and not self.match_games:
            raise ValueError("a gate needs match_games")
        return self
