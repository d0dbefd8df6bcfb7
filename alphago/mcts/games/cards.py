"""Tricks for two: seven cards each from twenty. Follow suit, spades are trumps, most tricks win."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

RANKS = "TJQKA"
DECK = tuple(rank + suit for suit in "shdc" for rank in RANKS)
HAND = 7


class Tricks(NamedTuple):
    """An action is a card, such as "Qh" for the queen of hearts."""

    hands: tuple[tuple[str, ...], ...]
    played: tuple[str, ...] = ()
    player: int = 0
    tricks: tuple[int, ...] = (0, 0)
    voids: tuple[str, ...] = ("", "")
    """The suits that each has been seen to lack."""

    @classmethod
    def dealt(cls, seed: int = 0) -> "Tricks":
        cards = Random(seed).sample(DECK, 2 * HAND)
        return cls((_in_order(cards[:HAND]), _in_order(cards[HAND:])))

    @property
    def led(self) -> str:
        return self.played[-1] if len(self.played) % 2 else ""

    def current_player(self) -> int:
        return self.player

    def legal_actions(self) -> list[str]:
        hand = self.hands[self.player]
        return [card for card in hand if card[1] == self.led[1:]] or [*hand]

    def child(self, action: str) -> "Tricks":
        hands = tuple(tuple(card for card in hand if card != action) for hand in self.hands)
        played, led, other = (*self.played, action), self.led, 1 - self.player
        if not led:
            return Tricks(hands, played, other, self.tricks, self.voids)
        follows = action[1] == led[1]
        beats = RANKS.index(action[0]) > RANKS.index(led[0]) if follows else action[1] == "s"
        winner = self.player if beats else other
        tricks = tuple(won + (i == winner) for i, won in enumerate(self.tricks))
        voids = tuple(
            v + led[1] * (i == self.player and not follows) for i, v in enumerate(self.voids)
        )
        return Tricks(hands, played, winner, tricks, voids)

    def is_terminal(self) -> bool:
        return max(self.tricks) > HAND / 2

    def returns(self) -> list[float]:
        return [self.is_terminal() * (1 if won > HAND / 2 else -1) for won in self.tricks]

    def information_state_string(self, player: int) -> str:
        return f"hand {' '.join(self.hands[player])}, played {' '.join(self.played) or 'none'}"

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "Tricks":
        """The same game, with an opponent's hand that fits all that `player` has seen."""
        own, other = self.hands[player], 1 - player
        unseen = (c for c in DECK if c not in own + self.played and c[1] not in self.voids[other])
        theirs = _in_order(sorted(unseen, key=lambda _: sampler())[: len(self.hands[other])])
        return self._replace(hands=(theirs, own) if player else (own, theirs))

    def __str__(self) -> str:
        return f"Tricks {self.tricks[0]} to {self.tricks[1]}" + (
            self.led and f", and {self.led} is led"
        )


def _in_order(cards: list[str]) -> tuple[str, ...]:
    return tuple(sorted(cards, key=DECK.index))
