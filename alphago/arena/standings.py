"""What the games so far say about each player."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from alphago.arena.conditions import Conditions
from alphago.arena.entrants import Checkpoint
from alphago.arena.folder import Result, TournamentFolder
from alphago.arena.ratings import Rating, rate
from alphago.arena.sprt import SprtResult

REPORT = "report.html"


@dataclass
class Tally:
    """One player's games, against everybody or against one opponent."""

    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, score: float) -> None:
        self.games += 1
        self.wins += score == 1
        self.draws += score == 0.5
        self.losses += score == 0

    @property
    def share(self) -> float:
        """The part of the points that it took."""
        return (self.wins + self.draws / 2) / self.games


@dataclass(frozen=True)
class Standing:
    """A row of the table. `low` and `high` bound the 95% interval of `elo`."""

    name: str
    elo: float
    low: float
    high: float
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    seconds_per_move: float
    spec: str
    checkpoint: Checkpoint | None
    against: dict[str, Tally]

    @property
    def share(self) -> float:
        return Tally(self.games, self.wins, self.draws, self.losses).share


@dataclass(frozen=True)
class Standings:
    """The state of a tournament. `players` has the best first, and only those who have played."""

    folder: Path
    conditions: Conditions
    players: list[Standing]
    results: list[Result]
    black_advantage: Rating
    anchor: str | None
    repeats: int
    """How many games repeat an earlier one move for move. They are rated like any other."""
    sprt: SprtResult | None

    def __getitem__(self, name: str) -> Standing:
        return {player.name: player for player in self.players}[name]

    @property
    def ratings(self) -> dict[str, float]:
        """Each player's Elo, best first."""
        return {player.name: player.elo for player in self.players}

    def __str__(self) -> str:
        rows = (
            f"{p.elo:6.0f} ± {p.high - p.elo:<4.0f} {p.wins:4} of {p.games:<4} {p.name}"
            for p in self.players
        )
        return "\n".join([self.headline, *rows])

    @property
    def headline(self) -> str:
        return f"{len(self.results):,} game{'s' * (len(self.results) != 1)}: {self.conditions}"

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "players": [asdict(player) for player in self.players],
            "games": len(self.results),
            "repeats": self.repeats,
            "black_advantage": asdict(self.black_advantage),
            "anchor": self.anchor,
            "sprt": asdict(self.sprt) if self.sprt else None,
            "conditions": self.conditions.model_dump(),
            "folder": str(self.folder),
            "report": str(self.folder / REPORT),
        }


def standings_of(
    folder: TournamentFolder,
    anchor: tuple[str, float] | None = None,
    sprt: SprtResult | None = None,
) -> Standings:
    """Rate all the games of a folder that has some. An anchor that has not played is ignored."""
    results = list(folder.results.values())
    place = {name: i for i, name in enumerate(folder.played())}
    anchor = anchor if anchor and anchor[0] in place else None
    ratings, advantage = rate(
        [place[result.black] for result in results],
        [place[result.white] for result in results],
        [result.score for result in results],
        (place[anchor[0]], anchor[1]) if anchor else None,
    )
    games_of: dict[str, list[Result]] = {name: [] for name in place}
    for result in results:
        games_of[result.black].append(result)
        games_of[result.white].append(result)
    players = [_standing(folder, name, ratings[i], games_of[name]) for name, i in place.items()]
    players.sort(key=lambda player: -player.elo)
    return Standings(
        folder.path,
        folder.conditions,
        players,
        results,
        advantage,
        anchor[0] if anchor else None,
        len(repeats_among(results)),
        sprt,
    )


def repeats_among(results: Sequence[Result]) -> Collection[Result]:
    """The games that were played out just as an earlier one was."""
    first: dict[str, Result] = {}
    return {r for r in results if not r.forfeit and first.setdefault(r.digest, r) is not r}


def _standing(
    folder: TournamentFolder, name: str, rating: Rating, results: list[Result]
) -> Standing:
    total, against = Tally(), dict[str, Tally]()
    forfeits, moves, seconds = 0, 0, 0.0
    for result in results:
        side, opponent = (0, result.white) if result.black == name else (1, result.black)
        score = result.score_of(name)
        total.add(score)
        against.setdefault(opponent, Tally()).add(score)
        forfeits += result.forfeit is not None and score == 0
        moves += result.moves[side]
        seconds += result.seconds[side]
    entry = folder.entries[name]
    return Standing(
        name,
        **asdict(rating),
        **asdict(total),
        forfeits=forfeits,
        seconds_per_move=seconds / max(moves, 1),
        spec=entry.spec,
        checkpoint=entry.checkpoint,
        against=against,
    )
