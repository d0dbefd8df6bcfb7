"""What `alphago mcts` does: one game on show, many games compared, or a search drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from alphago.console import progress, say
from alphago.errors import AlphaGoError, suggestion
from alphago.go.game import position_of
from alphago.imports import import_named
from alphago.mcts.contest import Chooser, Contestant, contest, play, players_in, with_interval
from alphago.mcts.drawing import MOST_SIMULATIONS, Recorder
from alphago.mcts.games import GAMES, Go
from alphago.mcts.platform.animation import save_animation
from alphago.mcts.platform.controller import SECONDS, Frame, Plan, decide, run_level
from alphago.mcts.platform.world import World
from alphago.mcts.state import Action, State, draw_outcome, is_chance
from alphago.networks.backends import open_evaluator
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.sources import find_source
from alphago.networks.weights import read_weights
from alphago.run.files import replacing, write_bytes

Report = dict[str, Any]
TOO_LONG_TO_SOLVE = {"dice": 4, "three": 4, "go": 3, "puzzle": 4}
"""The depth at which an exact search of each stops, unless it is given one."""
USUAL = {"cards": "ismcts", "puzzle": "single_player"}


@dataclass(frozen=True)
class Lesson:
    """`game` is a name in GAMES, or the user's MODULE:NAME of what makes a first state."""

    game: str
    specs: Sequence[str]
    seed: int = 0

    @cached_property
    def make(self) -> Callable[[int], State]:
        if ":" in self.game:
            own: Callable[[], State] = import_named(self.game)
            return lambda seed: own()
        if self.game not in GAMES:
            names = [*GAMES, "platform"]
            raise AlphaGoError(f"{self.game!r} is not a game. {suggestion(self.game, names)}")
        return GAMES[self.game]

    @property
    def names(self) -> Sequence[str]:
        return self.specs or [USUAL.get(self.game, "uct")]

    def contestant(self, spec: str) -> Contestant:
        """On Go, `puct` has the shipped networks."""
        found = Contestant.parse(spec)
        own: dict[str, Any] = _networks() if (self.game, found.name) == ("go", "puct") else {}
        if "depth" in found.defaults() and not found.samples and self.game in TOO_LONG_TO_SOLVE:
            own["depth"] = TOO_LONG_TO_SOLVE[self.game]
        return replace(found, keys=own | found.keys)

    def show(self, tell: Callable[[str], None], ask: Callable[[str], str]) -> Report:
        """One game, move by move. The last player fills any seats that are left."""
        state, players = self.make(self.seed), players_in(self.make(self.seed))
        if len(self.names) > players:
            raise AlphaGoError(f"this game has seats for {players}. To compare more, give --games")
        names = [self.names[min(i, len(self.names) - 1)] for i in range(players)]
        seats = [self._seat(name, tell, ask) for name in names]
        tell(f"{state}\n")
        actions = []
        for player, action, after in play(state, seats, self.seed):
            mover = "chance" if player < 0 else f"{names[player]}, player {player + 1},"
            tell(f"{mover} plays {_written(state, action)}\n{after}\n")
            actions.append(action)
            state = after
        returns = [*state.returns()]
        tell("Returns: " + ", ".join(f"{n} {x:g}" for n, x in zip(names, returns, strict=True)))
        return {"players": names, "actions": [*map(str, actions)], "returns": returns}

    def _seat(self, spec: str, tell: Callable[[str], None], ask: Callable[[str], str]) -> Chooser:
        if spec == "human":
            return partial(_ask_for_a_move, ask)
        if (contestant := self.contestant(spec)).name == "random":
            return contestant

        def choose(state: State, seed: int) -> Action:
            found = contestant.think(state, seed)
            if not contestant.samples:
                line = " ".join(map(str, found.line))
                tell(f"{found.nodes:,} nodes, value {found.value:g}, line {line}")
            return found.action

        return choose

    def compare(self, games: int) -> Report:
        """Each player's mean return, and in a game for one its gain over the last player's."""
        names = self.names if len(self.names) > 1 else [*self.names, "uct"]
        contestants, rows = [*map(self.contestant, names)], []
        with progress("Playing", games) as bar:
            for returns in contest(self.make, contestants, games, self.seed):
                rows.append([*map(fmean, returns)])
                bar.update(len(rows))
        players: list[Report] = [
            {"name": name} | with_interval([row[i] for row in rows]) for i, name in enumerate(names)
        ]
        if players_in(self.make(self.seed)) == 1:
            for i, player in enumerate(players[:-1]):
                player["gain"] = with_interval([row[i] - row[-1] for row in rows])
        return {"games": games, "players": players}

    def draw(self, path: Path) -> None:
        """The first player's search of the first position in which there is a choice."""
        contestant, recorder = self.contestant(self.names[0]), Recorder()
        if not contestant.samples:
            raise AlphaGoError(f"{contestant.name} grows no tree to draw: name one such as uct")
        state, random = self.make(self.seed), Random(self.seed)
        while not state.is_terminal() and (is_chance(state) or len(state.legal_actions()) == 1):
            forced = draw_outcome(state, random) if is_chance(state) else state.legal_actions()[0]
            state = state.child(forced)
        contestant.think(state, self.seed, simulations=MOST_SIMULATIONS + 1, watch=recorder)
        write_bytes(path, recorder.page(f"{self.names[0]} on {self.game}", _seen(state)).encode())

    def run_levels(self, games: int, animation: Path | None) -> Report:
        """The platform game, from the level of the seed on. The animation is of the first."""
        players: list[Report] = []
        for spec in self.specs or ["controller"]:
            controller, ends = _controller(spec), list[World]()
            with progress(spec, games) as bar:
                for level in range(self.seed, self.seed + games):
                    frames = [*run_level(level, controller)]
                    if animation and not players and not ends:
                        _save(frames, animation)
                    ends.append(frames[-1].world)
                    bar.update(len(ends))
            totals = {
                "finished": "has_won",
                "coins": "collected",
                "kills": "kills",
                "frames": "frame",
            }
            players.append(
                {"name": spec}
                | {k: sum(getattr(end, x) for end in ends) for k, x in totals.items()}
            )
        return {"games": games, "players": players}


def _save(frames: list[Frame], path: Path) -> None:
    with replacing(path) as temporary:
        save_animation(frames, temporary)
    say(f"Wrote {path}")


def _controller(spec: str) -> Callable[[Plan, int], str]:
    if spec == "controller":
        return lambda plan, seed: decide(plan, seed).action
    found = Contestant.parse(spec)
    is_timed = found.samples and "simulations" not in found.keys
    usual = {"seconds": SECONDS} if is_timed else {} if found.samples else {"depth": 2}
    return replace(found, keys=usual | found.keys)


def _networks() -> dict[str, Any]:
    size = Go().game.size
    evaluator = open_evaluator(read_weights(find_source(None, size).path("value")), size)

    def priors(state: Go) -> dict[str, float]:
        return state.priors(
            evaluate_positions(evaluator, [position_of(state.game)]).logits[0].tolist()
        )

    def value(state: Go) -> list[float]:
        own = float(evaluate_positions(evaluator, [position_of(state.game)]).values[0])
        return [own * state.game.to_play, -own * state.game.to_play]

    return {"priors": priors, "value": value}


def _written(state: Any, action: Action) -> str:
    return str(state.action_to_string(action) if hasattr(state, "action_to_string") else action)


def _seen(state: Any) -> str:
    is_ours = hasattr(state, "information_state_string") and not hasattr(state, "get_game")
    return (
        f"{state}\n{state.information_state_string(state.current_player())}"
        if is_ours
        else str(state)
    )


def _ask_for_a_move(ask: Callable[[str], str], state: Any, seed: int) -> Action:
    actions = {_written(state, action): action for action in state.legal_actions()}
    prompt = (
        f"{_seen(state).removeprefix(str(state)).strip()}\nYour move ({' '.join(actions)})".strip()
    )
    while True:
        answer = ask(prompt).strip().lower()
        if found := [action for name, action in actions.items() if name.lower() == answer]:
            return found[0]


def describe(report: Report) -> str:
    """What `compare` or `run_levels` found."""

    def interval(figure: Report) -> str:
        return f"{figure['mean']:+.3f}" + (
            "" if figure["margin"] is None else f" ± {figure['margin']:.3f}"
        )

    width, games = max(len(player["name"]) for player in report["players"]), report["games"]
    lines = (
        []
        if "finished" in report["players"][0]
        else [f"Mean returns in {games} games, with 95% intervals:"]
    )
    for player in report["players"]:
        if "finished" in player:
            found = "finished {finished} of {games} levels; {coins} coins, {kills} stomped"
            found = found.format(**player, games=games)
        else:
            found = interval(player) + (
                f"   gain {interval(player['gain'])}" if "gain" in player else ""
            )
        lines.append(f"{player['name']:{width}}  {found}")
    return "\n".join(lines)
