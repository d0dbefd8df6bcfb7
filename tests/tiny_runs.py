"""Runs of the paper's pipeline that are small enough for a test."""

from alphago import Game
from alphago.go.game import position_of
from alphago.records.writing import to_sgf

TINY = """
size = 5
komi = 2.5
device = "cpu"
network = { blocks = 2, channels = 16 }
data = { validation = 0.15, test = 0.15 }
policy = { steps = 12, batch = 16, checkpoints = 3 }
rollout = { steps = 6, batch = 16, census = 200 }
reinforce = { steps = 4, batch = 4, pool_every = 2, checkpoints = 1 }
selfplay = { games = 30, positions = 3 }
value = { steps = 6, batch = 16, checkpoints = 1 }
tournament = { games = 2, visits = 8 }
"""


def random_games(count, size=5, first_seed=0):
    """A collection of finished games between random players, as SGF."""
    records = []
    for seed in range(first_seed, first_seed + count):
        game = Game(size, komi=2.5)
        while not game.is_over:
            game.play(position_of(game).random_move(1000 * seed + len(game.moves)))
        records.append(to_sgf(game, result="B+R" if game.score() > 0 else "W+R"))
    return b"".join(records)
