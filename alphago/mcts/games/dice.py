"""Pig: roll as often as you dare, and hold to bank the sum. A 1 loses the turn's points."""

from math import tanh
from typing import Any, NamedTuple

GOAL = 30


class Pig(NamedTuple):
    banked: tuple[int, int] = (0, 0)
    player: int = 0
    at_stake: int = 0
    is_rolling: bool = False

    def current_player(self) -> int:
        return -1 if self.is_rolling else self.player

    def is_chance_node(self) -> bool:
        return self.is_rolling

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(face, 1 / 6) for face in range(1, 7)]

    def legal_actions(self) -> list[Any]:
        return [*range(1, 7)] if self.is_rolling else ["roll", "hold"][: 1 + bool(self.at_stake)]

    def child(self, action: Any) -> "Pig":
        if action == "roll":
            return Pig(self.banked, self.player, self.at_stake, True)
        if action == "hold":
            return Pig(self._with_the_stake(), 1 - self.player)
        if action == 1:
            return Pig(self.banked, 1 - self.player)
        return Pig(self.banked, self.player, self.at_stake + action)

    def is_terminal(self) -> bool:
        return self.banked[self.player] + self.at_stake >= GOAL

    def returns(self) -> list[float]:
        return [self.is_terminal() * (1 if player == self.player else -1) for player in (0, 1)]

    def estimate(self) -> list[float]:
        """The lead, in which having the die is worth a few points."""
        first, second = self._with_the_stake()
        lead = tanh((first - second + (3, -3)[self.player] * (self.at_stake < 15)) / GOAL)
        return [lead, -lead]

    def _with_the_stake(self) -> tuple[int, int]:
        first, second = self.banked
        return (first, second + self.at_stake) if self.player else (first + self.at_stake, second)

    def __str__(self) -> str:
        return f"{self.banked[0]} to {self.banked[1]} of {GOAL}, with {self.at_stake} at stake"
