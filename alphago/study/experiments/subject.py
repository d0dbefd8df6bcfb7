"""The networks that are experimented on, and how much work each experiment may do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from alphago.arena.entrants import Entrant
from alphago.arena.standings import Standings
from alphago.arena.tournament import run_tournament
from alphago.datasets.shards import read_dataset, shard_paths
from alphago.datasets.table import GameTable
from alphago.errors import AlphaGoError
from alphago.networks.backends import open_evaluator
from alphago.networks.evaluator import Evaluator
from alphago.networks.sources import Part, Source, find_source
from alphago.networks.weights import read_weights
from alphago.players.spec import Spec
from alphago.run.folder import Run


class LackingError(AlphaGoError):
    """An experiment needs something that is not there. The others can go on."""


@dataclass(frozen=True)
class Subject:
    run: Run
    """The user's run, or the folder of a shipped set."""
    is_shipped: bool
    size: int
    out: Path
    games: int
    seconds: float
    steps: int
    workers: int | None
    pachi: str | None
    """Its GTP command."""

    @cached_property
    def source(self) -> Source:
        return find_source(str(self.run.path))

    def weights(self, part: Part) -> Path:
        if part not in self.source.parts:
            raise LackingError(f"it needs {part} weights")
        return self.source.parts[part]

    def dataset(self, stage: str) -> GameTable:
        if not shard_paths(self.run.folder(stage)):
            raise LackingError(f"it needs a run with a {stage} stage")
        return read_dataset(self.run.folder(stage))

    def evaluator(self, weights: Path) -> Evaluator:
        return open_evaluator(read_weights(weights), self.size, self.run.config)

    def player(self, name: str, kind: str, **keys: object) -> Entrant:
        source = None if self.is_shipped else str(self.run.path)
        return Entrant(Spec(name, kind, source, {key: str(value) for key, value in keys.items()}))

    def tournament(
        self, players: Sequence[Entrant], games: int, gauntlet: bool = False
    ) -> Standings:
        """A round robin, or the first player's gauntlet, that goes on from where it stopped."""
        return run_tournament(
            players,
            size=self.size,
            komi=self.run.config.komi,
            games=games,
            gauntlet=gauntlet,
            under=self.out / "tournaments",
            workers=self.workers,
        )
