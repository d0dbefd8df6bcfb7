"""How often a player picks the expert's move, and how well it foresees the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from alphago.console import progress
from alphago.datasets.build import read_table
from alphago.datasets.positions import Positions, Sample
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.go.game import Game
from alphago.go.vertex import RESIGN, Colour, to_point
from alphago.networks.sources import find_source
from alphago.players.gtp import GtpPlayer
from alphago.players.load import create_player
from alphago.players.player import Player
from alphago.players.sampling import Sampler
from alphago.players.spec import Spec, parse_spec
from alphago.players.thinker import Thinker
from alphago.players.value import Options as ValueOptions
from alphago.players.value import ValuePlayer
from alphago.records.sources import read_records
from alphago.run.stages import DataConfig
from alphago.study.skill import Forecasts, Skill, as_table
from alphago.workers.launch import open_pool

TOP = 5
NO_MOVE = -2
POSITIONS_AT_A_GLANCE = 200_000
POSITIONS_BY_THINKING = 200
_GAMES_TO_TELL_THE_SIZE = 500


@dataclass(frozen=True)
class Agreement:
    """A figure that the player cannot give is None."""

    player: str
    size: int
    games: int
    positions: int
    top1: float
    top5: float | None
    value_error: float | None
    """The mean of (v − z)², where both run from -1 to 1, so that always guessing 0 scores 1."""
    value_positions: int
    """The positions whose result and komi are known, on which `value_error` was measured."""
    skill: list[Skill] = field(default_factory=list)
    """For the whole game, and then by phase. Empty for a player that judges no position."""

    def __str__(self) -> str:
        lines = [
            f"{self.player} on {self.positions:,} positions from {self.games:,} games "
            f"on {self.size}×{self.size}",
            f"  top-1        {self.top1:.1%}",
        ]
        if self.top5 is not None:
            lines.append(f"  top-5        {self.top5:.1%}")
        if self.value_error is not None:
            lines.append(
                f"  value error  {self.value_error:.3f} on {self.value_positions:,} positions"
            )
        return "\n".join(lines + (["", *as_table(self.skill)] if self.skill else []))


def evaluate(
    spec: str,
    sources: Sequence[Path],
    *,
    size: int | None = None,
    split: Split | None = None,
    most: int | None = None,
) -> Agreement:
    """Measure a player on the games in `sources`, or on one side of their split.

    The size defaults to the commonest among the first games. At `most` so many positions are drawn.
    """
    parsed = parse_spec(spec)
    with create_player(parsed) as player:
        size = size or commonest_size(sources)
        player.prepare(size)
        with open_pool() as pool:
            table = read_table(sources, size, _splitting(parsed), pool)
        positions = Positions(table if split is None else table.of(split))
        if not len(positions):
            raise AlphaGoError("there are no moves to measure on in that part of the games")
        is_quick = isinstance(player, Sampler)
        usual = (
            POSITIONS_BY_THINKING * 10 if isinstance(player, ValuePlayer) else POSITIONS_AT_A_GLANCE
        )
        indices = positions.spread(most or (usual if is_quick else POSITIONS_BY_THINKING))
        judge = _judge(parsed, size)
        hits, forecasts = [], []
        with progress("evaluate", len(indices)) as bar:
            for sample in positions.in_batches(indices, 64 if is_quick else 1):
                ranking, values, leads = _opinions(player, sample)
                if judge:
                    judged = judge.judge(sample.positions)
                    values, leads = judged.values, judged.leads
                hits.append(ranking == sample.moves()[:, None])
                forecasts.append(Forecasts.of(sample, values, leads))
                bar.update(float(np.searchsorted(indices, sample.indices[-1])))
    hit = np.concatenate(hits)
    skills = Forecasts(*map(np.concatenate, zip(*forecasts, strict=True))).skills()
    whole = skills[0]
    return Agreement(
        player=parsed.name,
        size=size,
        games=len(np.unique(positions.games[indices])),
        positions=len(indices),
        top1=float(hit[:, 0].mean()),
        top5=float(hit.any(1).mean()) if isinstance(player, Sampler | Thinker) else None,
        value_error=None if whole.value is None else 1 - whole.value,
        value_positions=whole.value_positions,
        skill=skills if whole.value_positions else [],
    )


def _opinions(
    player: Player, sample: Sample
) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.float32]]:
    """[N, TOP] the player's best moves, and [N] its values and leads, or NaN if it has none."""
    values, leads = np.full((2, len(sample.indices)), np.nan, np.float32)
    if isinstance(player, Sampler):
        logits = player.logits(sample.positions)
        best = np.argsort(-logits, axis=1, kind="stable")[:, :TOP]
        is_move = np.take_along_axis(logits, best, 1) > -np.inf
        return np.where(is_move, best, NO_MOVE), values, leads
    game = _only_game(sample)
    if isinstance(player, Thinker):
        analysis = player.analyze(game)
        moves = [candidate.move for candidate in analysis.candidates[:TOP]]
        values[0] = 2 * analysis.win_rate - 1
        leads[0] = np.nan if analysis.score_lead is None else analysis.score_lead
    else:
        if isinstance(player, GtpPlayer):
            values[0], leads[0] = player.glance(game)
        moves = [player.choose(game).move]
    points = [to_point(move, game.size) for move in moves if move != RESIGN]
    return np.array([(points + [NO_MOVE] * TOP)[:TOP]]), values, leads


def _only_game(sample: Sample) -> Game:
    source, number = sample.source, sample.games[0]
    game = source.table.game(number, source.plies[sample.indices[0]], float(source.komi[number]))
    game.to_play = Colour(sample.colours()[0])
    return game


def _judge(spec: Spec, size: int) -> ValuePlayer | None:
    """The value network that goes with a `policy` or `value` player."""
    if spec.kind not in ("policy", "value") or "value" not in find_source(spec.source, size).parts:
        return None
    keys = {key: value for key, value in spec.keys.items() if key in ValueOptions.model_fields}
    return ValuePlayer(spec.source, ValueOptions.model_validate(keys))


def _splitting(spec: Spec) -> DataConfig:
    """The shares of the player's own run, so that its test games are the ones it never saw."""
    run = find_source(spec.source).run if spec.source and spec.kind != "gtp" else None
    data = run.config.data if run else DataConfig()
    return DataConfig(validation=data.validation, test=data.test)


def commonest_size(sources: Sequence[Path]) -> int:
    sizes = Counter(
        record.size for record in islice(read_records(sources), _GAMES_TO_TELL_THE_SIZE)
    )
    return sizes.most_common(1)[0][0] if sizes else 19
