"""Go, through our own `Game`."""

import math
from collections.abc import Sequence

from alphago.go.game import Game, position_of
from alphago.go.vertex import PASS, Colour, to_point, to_vertex

PASS_FLOORS = 0.001, 0.05
"""The least prior of a pass: as a rule, and where it would end the game. The C++ tree's too."""


class Go:
    """Black is player 0. An action is a vertex, and never one that fills an own eye."""

    def __init__(self, game: Game | None = None) -> None:
        self.game = game or Game(5, komi=3.5)

    def current_player(self) -> int:
        return int(self.game.to_play is Colour.WHITE)

    def legal_actions(self) -> list[str]:
        points = [*position_of(self.game).sensible_moves().tolist(), PASS]
        return [to_vertex(point, self.game.size) for point in points]

    def clone(self) -> "Go":
        return Go(self.game.copy())

    def apply_action(self, action: str) -> None:
        self.game.play(action)

    def child(self, action: str) -> "Go":
        (after := self.clone()).apply_action(action)
        return after

    def is_terminal(self) -> bool:
        return self.game.is_over

    def returns(self) -> list[float]:
        lead = self.game.score() * self.is_terminal()
        return [(lead > 0) - (lead < 0), (lead < 0) - (lead > 0)]

    def estimate(self) -> list[float]:
        """By area, with every stone alive."""
        lead = math.tanh(self.game.score() / self.game.size**2)
        return [lead, -lead]

    def priors(self, logits: Sequence[float]) -> dict[str, float]:
        """From a network's logits, with pass last."""
        own = {move: logits[to_point(move, self.game.size)] for move in self.legal_actions()}
        largest, floor = max(own.values()), PASS_FLOORS[position_of(self.game).passes > 0]
        odds = {move: math.exp(logit - largest) for move, logit in own.items()}
        total = sum(odds.values())
        return {
            move: (1 - floor) * x / total + floor * (move == "pass") for move, x in odds.items()
        }

    def __str__(self) -> str:
        return str(self.game)
