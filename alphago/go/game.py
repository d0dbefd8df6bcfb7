"""A game of Go with its history. Positional superko, no suicide."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphago.core import Position
from alphago.errors import AlphaGoError
from alphago.go.drawing import as_svg, as_text
from alphago.go.handicap import handicap_points
from alphago.go.rules import Rules
from alphago.go.vertex import MAX_SIZE, MIN_SIZE, PASS, Colour, to_point, to_vertex


class IllegalMove(AlphaGoError):
    """A move that the rules forbid. The game is left as it was."""


class Move(NamedTuple):
    """A stone or a pass."""

    colour: Colour
    point: int


def to_rows(moves: Sequence[Move]) -> NDArray[np.int16]:
    """[N, 2]: a colour and a point for each move."""
    return np.array(moves, np.int16).reshape(-1, 2)


def from_rows(rows: NDArray[np.int16]) -> list[Move]:
    return [
        Move(Colour.BLACK if side > 0 else Colour.WHITE, point) for side, point in rows.tolist()
    ]


class Game:
    """A board, the stones that were set up on it, and the moves since.

    Moves are given as vertices, such as "D4" or "pass", or as points. With `handicap`, Black's
    stones go on the standard points, and White moves first.

    `rules` decide the count, and what White is given for a handicap: "chinese" (a point a stone),
    "aga" (one less), "new-zealand" and "tromp-taylor" count area, and "japanese" or "korean" count
    territory and prisoners.
    """

    def __init__(
        self, size: int = 19, komi: float = 7.5, handicap: int = 0, rules: str = "chinese"
    ) -> None:
        if not MIN_SIZE <= size <= MAX_SIZE:
            raise AlphaGoError(f"the board size must be from {MIN_SIZE} to {MAX_SIZE}, not {size}")
        self.size = size
        self._handicap, self._rules = 0, Rules.parse(rules)
        self._earlier_prisoners = dict.fromkeys(Colour, 0)
        self.setup: list[Move] = []
        self.moves: list[Move] = []
        self._position = Position(size)
        self.komi = komi
        if handicap not in (0, 1):
            self.set_up(black=handicap_points(size, handicap), handicap=handicap)

    @property
    def komi(self) -> float:
        return self._komi

    @komi.setter
    def komi(self, komi: float) -> None:
        if not math.isfinite(komi) or abs(komi) > 1e6:
            raise AlphaGoError(f"the komi must be a number of points, not {komi}")
        self._komi = float(komi)
        self._tell_the_count(self._position)

    @property
    def rules(self) -> Rules:
        """A string, such as "japanese"."""
        return self._rules

    @rules.setter
    def rules(self, rules: str) -> None:
        self._rules = Rules.parse(rules)
        self._tell_the_count(self._position)

    @property
    def handicap(self) -> int:
        return self._handicap

    @handicap.setter
    def handicap(self, stones: int) -> None:
        self._handicap = stones
        self._tell_the_count(self._position)

    @property
    def to_play(self) -> Colour:
        return Colour.BLACK if self._position.to_play > 0 else Colour.WHITE

    @to_play.setter
    def to_play(self, colour: Colour) -> None:
        self._position.to_play = colour

    @property
    def is_over(self) -> bool:
        """Whether both sides have passed, or the game has run to 3 × points + 20 moves."""
        return self._position.is_over

    def set_up(
        self,
        black: Sequence[str | int] = (),
        white: Sequence[str | int] = (),
        *,
        handicap: int = 0,
    ) -> None:
        """Add stones before the first move. With a `handicap`, White moves first."""
        if self.moves:
            raise IllegalMove("stones can be set up only before the first move")
        stones = [Move(Colour.BLACK, self._point(place)) for place in black]
        stones += [Move(Colour.WHITE, self._point(place)) for place in white]
        position = self._position.copy()
        for colour, point in stones:
            try:
                position.place(point, colour)
            except ValueError as error:
                where = to_vertex(point, self.size)
                raise IllegalMove(f"cannot set up a stone on {where}: {error}") from None
        self._position = position
        self.setup += stones
        if handicap:
            self.handicap, self.to_play = handicap, Colour.WHITE

    def play(self, move: str | int, colour: Colour | None = None, *, superko: bool = True) -> None:
        """Play for `colour`, by default the side to move. Raises IllegalMove with the reason.

        With `superko=False` a move may repeat an earlier position, unless it is a plain ko.
        """
        point, colour = self._point(move), colour or self.to_play
        try:
            self._position.play(point, colour, superko)
        except ValueError as error:
            raise IllegalMove(f"{to_vertex(point, self.size)} is illegal: {error}") from None
        self.moves.append(Move(colour, point))

    def is_legal(self, move: str | int, colour: Colour | None = None) -> bool:
        return self._position.objection(self._point(move), colour or self.to_play) is None

    def undo(self) -> None:
        """Take back the last move, and give the turn to the side that made it."""
        if not self.moves:
            raise AlphaGoError("there is no move to undo")
        self._rebuild(self.moves.pop().colour)

    def copy(self) -> "Game":
        twin = Game.__new__(Game)
        vars(twin).update(vars(self))
        twin.setup, twin.moves = list(self.setup), list(self.moves)
        twin._position = self._position.copy()
        return twin

    def stones(self) -> NDArray[np.int8]:
        """[size, size] from the top left: 1 for Black, -1 for White, 0 for empty."""
        return self._position.stones()

    def score(self) -> float:
        """Black's lead after komi, with every stone on the board counted as alive."""
        return self._position.score()

    def _point(self, place: str | int) -> int:
        if isinstance(place, str):
            return to_point(place, self.size)
        if not PASS <= place < self.size**2:
            raise IllegalMove(f"point {place} is off the {self.size}×{self.size} board")
        return int(place)

    def _tell_the_count(self, position: Position) -> None:
        earlier = self._earlier_prisoners[Colour.BLACK] - self._earlier_prisoners[Colour.WHITE]
        position.by_territory = self.rules.by_territory
        position.komi = self.komi + self.rules.compensation(self.handicap)
        position.komi -= earlier if position.by_territory else 0

    def _rebuild(self, to_play: Colour) -> None:
        self._position = Position(self.size)
        self._tell_the_count(self._position)
        self._position.replay(to_rows(self.setup + self.moves), len(self.setup))
        self.to_play = to_play

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_position": self.to_play}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._rebuild(state["_position"])

    def __str__(self) -> str:
        return as_text(self.stones(), self.moves[-1].point if self.moves else PASS)

    def __repr__(self) -> str:
        return f"<Game {self.size}×{self.size}, komi {self.komi:g}, {len(self.moves)} moves>"

    def _repr_svg_(self) -> str:
        return as_svg(self.stones(), self.moves[-1].point if self.moves else PASS)


def replayed(
    size: int,
    komi: float,
    setup: Sequence[Move],
    moves: Sequence[Move],
    handicap: int = 0,
    rules: str = "chinese",
) -> Game:
    """The game that a record holds, in which a position may repeat."""
    game = Game(size, komi, rules=rules)
    game.set_up(*([p for owner, p in setup if owner == side] for side in Colour), handicap=handicap)
    for colour, point in moves:
        game.play(point, colour, superko=False)
    return game


def edited(game: Game, changes: Mapping[int, Colour | None]) -> Game:
    """A game that starts from this one's stones, with some added or removed, and its prisoners."""
    stones = {p: Colour(side) for p, side in enumerate(game.stones().ravel().tolist()) if side}
    setup = [Move(side, point) for point, side in (stones | dict(changes)).items() if side]
    after = replayed(game.size, game.komi, setup, [], game.handicap, game.rules)
    after._earlier_prisoners, after.to_play = prisoners(game), game.to_play
    after._tell_the_count(after._position)
    return after


def prisoners(game: Game) -> dict[Colour, int]:
    """How many stones each side has captured."""
    placed = Counter(colour for colour, point in game.setup + game.moves if point != PASS)
    return {
        side: earlier + placed[side.opponent] - int((game.stones() == side.opponent).sum())
        for side, earlier in game._earlier_prisoners.items()
    }


def position_of(game: Game) -> Position:
    """The core's view of a game, for the rest of the package. Copy it before changing it."""
    return game._position
