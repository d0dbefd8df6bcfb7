"""What a game must offer, under OpenSpiel's names, and how a search moves through one."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Protocol

from alphago.errors import AlphaGoError

Action = Any
Returns = Sequence[float]
"""A number for each player."""


class State(Protocol):
    """A game may add `is_chance_node` and `chance_outcomes` for chance, `information_state_string`
    and `resample_from_infostate` for hidden information, `clone` and `apply_action` for speed,
    `max_utility` for proofs, and `estimate`, a guess at the returns, for searches that stop short.
    """

    def current_player(self) -> int: ...
    def legal_actions(self) -> Sequence[Action]: ...
    def child(self, action: Action) -> Any: ...
    def is_terminal(self) -> bool: ...
    def returns(self) -> Returns: ...


Value = Callable[[Any], Returns]


def require_a_choice(state: State) -> None:
    if state.is_terminal() or is_chance(state) or state.current_player() < 0:
        raise AlphaGoError("a search needs a state in which one player has a move to choose")


def own_copy(state: Any) -> Any:
    """A state that `advance` may change."""
    return state.clone() if hasattr(state, "clone") else state


def advance(state: Any, action: Action) -> Any:
    if not (hasattr(state, "apply_action") and hasattr(state, "clone")):
        return state.child(action)
    state.apply_action(action)
    return state


def is_chance(state: Any) -> bool:
    return hasattr(state, "is_chance_node") and state.is_chance_node()


def draw_outcome(state: Any, random: Random) -> Action:
    outcomes, chances = zip(*state.chance_outcomes(), strict=True)
    return random.choices(outcomes, chances)[0]


def estimate(state: Any) -> Returns:
    """The game's own guess at its returns, or else those so far."""
    guesses = hasattr(state, "estimate") and not state.is_terminal()
    return state.estimate() if guesses else state.returns()  # type: ignore[no-any-return]
