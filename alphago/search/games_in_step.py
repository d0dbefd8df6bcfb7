"""Many games at once, which the core advances and the networks see in batches."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphago.core import InStep, PolicyGame, Position, SelfPlayGame
from alphago.datasets.table import GameTable
from alphago.networks.evaluator import Evaluator

UNIFORM = -1
"""In a game's turns, a move that is drawn uniformly and not from a network."""
ON_A_CPU = 64
"""The slots of a thread whose network gains nothing from large batches."""


def play_in_step(
    games: Sequence[SelfPlayGame],
    networks: Sequence[Evaluator],
    slots: int = ON_A_CPU,
    sequel: Callable[[int], SelfPlayGame | None] = lambda _: None,
) -> None:
    """Play the games to their ends, `slots` at a time. Python only passes the batches along.

    `sequel` is told the place of each game that ends, and may give another to add to the list.
    """
    running = InStep(games, slots)
    with networks[0].feeding():
        while True:
            if (network := running.gather()) >= 0:
                answer = networks[network](*running.inputs())
                running.answer(answer.logits, answer.values, answer.leads)
            sequels = [game for place in running.ended() if (game := sequel(place))]
            for game in sequels:
                running.add(game)
            if network < 0 and not sequels:
                return


def policy_games(
    size: int, komi: float, turns: NDArray[np.int8], randoms: Sequence[np.random.Generator]
) -> list[PolicyGame]:
    """Games from the empty board. `turns`, [G, longest_game], names the network for each move."""
    empty, pairs = Position(size, komi), zip(turns, randoms, strict=True)
    return [PolicyGame(empty, row, int(random.integers(2**63))) for row, random in pairs]


def table_of(games: Sequence[SelfPlayGame], **columns: NDArray[Any]) -> GameTable:
    """Finished games, with any further columns. Keys and splits that are not given are zero."""
    ends, actions = [game.position() for game in games], [game.actions() for game in games]
    usual: dict[str, Any] = {
        "actions": np.concatenate(actions),
        "lengths": np.array([len(each) for each in actions], np.int32),
        "setup": np.zeros(len(games), np.int32),
        "komi": np.array([end.komi for end in ends], np.float32),
        "result": np.sign([end.score() for end in ends]).astype(np.float32),
        "key": np.zeros(len(games), np.uint64),
        "split": np.zeros(len(games), np.uint8),
        "owners": np.array([end.owners().ravel() for end in ends]),
    }
    return GameTable(ends[0].size, **usual | columns)
