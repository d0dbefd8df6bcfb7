"""The well-known searches. Each replaces a step or two, and hands other `steps` on to `search`."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from alphago.errors import AlphaGoError
from alphago.mcts.bounds import Bounds
from alphago.mcts.proofs import Proofs
from alphago.mcts.search import Result, search
from alphago.mcts.selection import PUCT, UCB1, EpsilonGreedy, SinglePlayer
from alphago.mcts.simulation import Playout, Policy, at_random, best_of, greedy_among, mean_of
from alphago.mcts.state import Action, Returns, State, Value, draw_outcome, estimate, is_chance
from alphago.mcts.tree import Node, add_returns, every_action


def uct(
    state: Any,
    simulations: int = 1000,
    seed: int = 0,
    c: float = 1.4,
    solve: bool = True,
    **steps: Any,
) -> Result:
    """UCB1 in the tree, and random playouts below it.

    With `solve`, it keeps to the wins and from the losses that it has proved, in a game that tells
    its `max_utility`.
    """
    game = state.get_game() if hasattr(state, "get_game") else state
    if solve and hasattr(game, "max_utility") and steps.keys().isdisjoint(("expansion", "backup")):
        proofs = Proofs(game.max_utility())
        steps = {
            "expansion": proofs.expansion,
            "backup": proofs.backup,
            "merit": proofs.merit,
        } | steps
    steps.setdefault("selection", UCB1(c))
    return search(state, simulations, seed, **steps)


def max_n(state: State, simulations: int = 1000, seed: int = 0, **steps: Any) -> Result:
    """Each of several players maximises its own part of the returns. UCT here does that already."""
    return uct(state, simulations, seed, **steps)


def paranoid(state: State, simulations: int = 1000, seed: int = 0, **steps: Any) -> Result:
    """All the others are taken to play against the mover."""
    player = state.current_player()

    def backup(path: list[Node], returns: Returns) -> None:
        add_returns(
            path, [returns[player] * (1 if i == player else -1) for i in range(len(returns))]
        )

    return uct(state, simulations, seed, backup=backup, **steps)


def epsilon_greedy(
    state: State, simulations: int = 1000, seed: int = 0, epsilon: float = 0.2, **steps: Any
) -> Result:
    """Explores as much at the end as at the start, which UCB1 does not."""
    return search(state, simulations, seed, selection=EpsilonGreedy(epsilon), **steps)


def puct(
    state: State,
    simulations: int = 1000,
    seed: int = 0,
    c: float = 1.5,
    fpu: float = 0.4,
    priors: Callable[[Any], Mapping[Action, float]] | None = None,
    value: Value | None = None,
    **steps: Any,
) -> Result:
    """AlphaGo's: `priors` steer the selection, and `value` stands in for the playout."""

    def expansion(node: Node, here: Any, random: Random) -> list[Node]:
        if not node.children and not is_chance(here):
            given = priors(here) if priors else None
            for child in every_action(node, here, random):
                child.prior = given.get(child.action, 0) if given else 1 / len(node.children)
        return every_action(node, here, random)

    steps = ({"simulation": lambda leaf, _: value(leaf)} if value else {}) | steps
    return search(state, simulations, seed, selection=PUCT(c, fpu), expansion=expansion, **steps)


def best_of_n(
    state: State,
    simulations: int = 1000,
    seed: int = 0,
    n: int = 3,
    value: Value = estimate,
    **steps: Any,
) -> Result:
    """A playout tries n actions at each step, and takes the best."""
    return uct(state, simulations, seed, simulation=Playout(greedy_among(n, value)), **steps)


def best_rollout(
    state: State,
    simulations: int = 1000,
    seed: int = 0,
    rollouts: int = 3,
    policy: Policy = at_random,
    **steps: Any,
) -> Result:
    """For one player, whom a lucky rollout shows what can be had."""
    simulation = best_of(rollouts, state.current_player(), Playout(policy))
    return uct(state, simulations, seed, simulation=simulation, **steps)


def multi_agent(
    state: State,
    simulations: int = 1000,
    seed: int = 0,
    policies: Sequence[Policy] = (),
    **steps: Any,
) -> Result:
    """Several policies each play a leaf out. By default one is random, and two are greedy."""
    agents = policies or (at_random, greedy_among(2), greedy_among(8))
    return uct(state, simulations, seed, simulation=mean_of([*map(Playout, agents)]), **steps)


def single_player(
    state: State,
    simulations: int = 1000,
    seed: int = 0,
    c: float = 0.1,
    maximum: float = 0.5,
    spread: float = 0.5,
    **steps: Any,
) -> Result:
    """Weighs a branch's maximum and variance beside its mean, and plays the best line found."""
    selection = SinglePlayer(c, maximum, spread)
    return search(state, simulations, seed, selection=selection, merit=lambda n: n.best, **steps)


def sparse_sampling(
    state: State,
    simulations: int = 1000,
    seed: int = 0,
    width: int = 6,
    depth: int = 2,
    low: float = -1,
    high: float = 1,
    **steps: Any,
) -> Result:
    """Forward-search sparse sampling, for returns from `low` to `high`."""
    bounds = Bounds(state.current_player(), width, depth, (low, high))

    def simulation(leaf: Any, random: Random) -> Returns:
        return estimate(leaf) if hasattr(leaf, "estimate") else Playout()(leaf, random)

    own = {name: getattr(bounds, name) for name in ("selection", "expansion", "backup")}
    return search(state, simulations, seed, simulation=simulation, merit=bounds.of, **own, **steps)


def ismcts(state: State, simulations: int = 1000, seed: int = 0, **steps: Any) -> Result:
    """Each descent deals the hidden cards afresh. States that a mover cannot tell apart share
    their statistics, so nobody in the tree plays by what it could not know.
    """
    if not hasattr(state, "resample_from_infostate"):
        raise AlphaGoError("this game hides nothing, or has no resample_from_infostate: use uct")
    player, sets = state.current_player(), dict[tuple[int, str], Node]()

    def start(real: Any, random: Random) -> Any:
        return real.resample_from_infostate(player, random.random)

    def expansion(node: Node, here: Any, random: Random) -> list[Node]:
        if is_chance(here):
            return [Node(draw_outcome(here, random), n=1)]  # The descent goes on through it.
        known = here.current_player(), here.information_state_string(here.current_player())
        node.children = every_action(sets.setdefault(known, Node()), here, random)
        return node.children

    return uct(state, simulations, seed, start=start, expansion=expansion, **steps)
