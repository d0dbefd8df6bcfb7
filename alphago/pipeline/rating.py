"""Matches between generations: the gate, and the Elo of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphago.arena.ratings import Rating, rate
from alphago.go.game import Game
from alphago.go.vertex import Colour
from alphago.networks.weights import read_weights
from alphago.run.config import Config
from alphago.run.folder import Run
from alphago.run.generations import Generation, Generations
from alphago.search.searcher import Searcher
from alphago.search.searches_in_step import Searching, run_in_step
from alphago.workers.pool import Pool, Shared

LOOKS_BACK = (2, 5, 15)
"""How many generations older the opponents are. A chain of neighbours would add up its errors, and
gaps with a common factor would split the generations into groups that never meet."""
RATED_TOGETHER = 48
"""A new generation's Elo is fitted to the matches of so many, so that its cost does not grow."""


@dataclass(frozen=True)
class Contestant:
    number: int
    searcher: Searcher


@dataclass(frozen=True)
class Pairs:
    """Pairs of games with the colours swapped. `pairs` seed them."""

    challenger: Shared[Contestant]
    opponent: Shared[Contestant]
    pairs: range
    config: Config


def judge(pool: Pool, run: Run) -> tuple[Generation, Rating | None]:
    """Play the latest generation against earlier ones, for its match, its Elo and `best`."""
    settings, stored = run.config.zero, Generations(run)
    *earlier, latest = stored.recent(RATED_TOGETHER)
    rated = [older.number for older in earlier if older.match or older is earlier[0]]
    opponents = sorted({rated[max(len(rated) - back, 0)] for back in LOOKS_BACK})
    if settings.gate:
        opponents = [latest.best]

    challenger, *others = (
        pool.share(
            Contestant(number, Searcher.in_run(run.config, read_weights(stored.weights(number))))
        )
        for number in (latest.number, *opponents)
    )
    pairs = range(settings.match_games // 2)
    parts = min(len(others) * pool.workers, len(pairs))
    tasks = [
        Pairs(challenger, others[i % len(others)], pairs[i::parts], run.config)
        for i in range(parts)
    ]
    match = sorted(game for _, games in pool.map(play_pairs, tasks) for game in games)
    points = sum(score if black == latest.number else 1 - score for black, _, score in match)
    passes = points >= settings.gate * len(match)
    latest = replace(latest, match=match, best=latest.number if passes else latest.best)
    rating = _rating_of(latest, earlier, stored) if match else None
    return replace(latest, elo=rating.elo if rating else None), rating


def _rating_of(latest: Generation, earlier: Sequence[Generation], stored: Generations) -> Rating:
    """On the scale that the others in those matches are on already."""
    fitted = ratings([*earlier, latest])
    known = {generation.number: generation for generation in earlier}
    others = (known.get(n) or stored.get(n) for n in fitted if n != latest.number)
    gaps = [(g.elo or 0) - fitted[g.number].elo for g in others if g and (g.elo or not g.number)]
    shift, own = (
        0.0 if 0 in fitted and 0 in known else float(np.mean(gaps or 0)),
        fitted[latest.number],
    )
    return Rating(own.elo + shift, own.low + shift, own.high + shift)


def rate_older_generations(stored: Generations) -> None:
    """Version 1 kept the matches and no Elo."""
    if any(g.match and g.elo is None for g in stored.recent(RATED_TOGETHER)):
        fitted = ratings(generations := stored.all())
        for generation in generations:
            if generation.match:
                stored.record(replace(generation, elo=fitted[generation.number].elo))


def play_pairs(match: Pairs) -> list[tuple[int, int, float]]:
    """Each game's Black, its White, and Black's score."""
    one, other = match.challenger.get(), match.opponent.get()
    seeds = [[match.config.seed, one.number, pair] for pair in match.pairs]
    sides = [(one, other), (other, one)]
    return run_in_step([_game(*players, match.config, seed) for seed in seeds for players in sides])


def _game(
    black: Contestant, white: Contestant, config: Config, seed: list[int]
) -> Searching[tuple[int, int, float]]:
    """The Gumbel root draws its moves, so no two games are alike."""
    game, random = Game(config.size, config.komi), np.random.default_rng(seed)
    visits = config.zero.match_visits
    while not game.is_over:
        searcher = (black if game.to_play is Colour.BLACK else white).searcher
        tree = searcher.new_tree(game, int(random.integers(2**63)))
        tree.plan(visits, gumbel_moves=max(visits // 2, 1))
        yield tree, searcher.evaluator
        game.play(tree.best_move())
    return black.number, white.number, float(np.sign(game.score()) + 1) / 2


def ratings(generations: Sequence[Generation]) -> dict[int, Rating]:
    """The Elo of each generation that has played, from all matches together. The oldest has 0."""
    games = np.array([game for generation in generations for game in generation.match])
    if not len(games):
        return {}
    numbers, players = np.unique(games[:, :2].astype(int), return_inverse=True)
    found, _ = rate(players[:, 0], players[:, 1], games[:, 2], anchor=(0, 0))
    return dict(zip(numbers.tolist(), found, strict=True))
