"""Many games played in step by sampling from policies, so that the networks see batches."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from alphago.core import Position, encode
from alphago.datasets.actions import pack
from alphago.datasets.table import GameTable
from alphago.go.symmetry import SYMMETRIES, sources
from alphago.go.vertex import PASS
from alphago.networks.evaluator import Evaluator
from alphago.networks.planes import sensible


def sample_moves(
    logits: NDArray[np.float32], allowed: NDArray[np.bool_], uniforms: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Draw an allowed point for each row, by uniforms in [0, 1), and give its probability.

    Only a row with no allowed point passes.
    """
    masked = np.where(allowed, logits[:, : allowed.shape[1]], np.float32(-1e30))
    odds = np.exp(masked - masked.max(1, keepdims=True))
    sums = np.cumsum(odds, axis=1)
    points = (sums > (uniforms * sums[:, -1])[:, None]).argmax(1)
    chances = odds[np.arange(len(points)), points] / sums[:, -1]
    return np.where(allowed.any(1), points, PASS), chances


def play_in_step(
    size: int,
    komi: float,
    policies: Sequence[Evaluator | None],
    turns: NDArray[np.int8],
    randoms: Sequence[np.random.Generator],
    chances: NDArray[np.float32] | None = None,
) -> GameTable:
    """Play a game for each generator to its end, where only the living stones are left.

    `turns[game, ply]`, [G, longest_game], says which policy moves; None moves uniformly. A game
    depends on its own generator alone. The table's keys and splits are left at zero. `chances`,
    shaped like `turns`, is filled with the probability that each move had.
    """
    count, longest = turns.shape
    positions = [Position(size, komi) for _ in range(count)]
    uniforms = np.array([random.random(longest) for random in randoms])
    symmetries = np.array(
        [random.integers(SYMMETRIES, size=longest) for random in randoms], np.uint8
    )
    actions = np.zeros((count, longest), np.int16)

    def move(games: NDArray[np.intp], ply: int, policy: Evaluator | None) -> None:
        boards, colour = [positions[game] for game in games.tolist()], -1 if ply % 2 else 1
        planes, own_komi = encode(boards, symmetries[games, ply])
        allowed = sensible(planes)
        logits = policy(planes, own_komi).logits if policy else np.zeros(allowed.shape, np.float32)
        seen, chance = sample_moves(logits, allowed, uniforms[games, ply])
        if chances is not None:
            chances[games, ply] = chance
        points = np.where(seen == PASS, PASS, sources(size)[symmetries[games, ply], seen])
        actions[games, ply] = pack(colour, points)
        for board, point in zip(boards, points.tolist(), strict=True):
            board.play(point, colour)

    def finish(games: NDArray[np.intp]) -> None:
        for ply in range(longest):
            for number, policy in enumerate(policies):
                if len(movers := games[turns[games, ply] == number]):
                    move(movers, ply, policy)
            games = games[[not positions[game].is_over for game in games.tolist()]]
            if not len(games):
                return

    if count > 1 and any(policy and policy.is_on_gpu for policy in policies):
        with ThreadPoolExecutor(2) as threads:  # One half is encoded while the GPU has the other.
            list(threads.map(finish, np.array_split(np.arange(count), 2)))
    else:
        finish(np.arange(count))
    return GameTable(
        size,
        actions=actions[actions != 0],
        lengths=np.count_nonzero(actions, axis=1).astype(np.int32),
        setup=np.zeros(count, np.int32),
        komi=np.full(count, komi, np.float32),
        result=np.sign([position.score() for position in positions]).astype(np.float32),
        key=np.zeros(count, np.uint64),
        split=np.zeros(count, np.uint8),
        owners=np.array([position.owners().ravel() for position in positions]),
    )
