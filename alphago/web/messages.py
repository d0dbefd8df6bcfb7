"""What the page asks the server. The page keeps the game, and sends a line each time."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from alphago.go.game import Game
from alphago.go.vertex import MAX_SIZE, Colour, to_vertex
from alphago.players.levels import LEVELS
from alphago.records.record import Record
from alphago.records.sgf import read_game
from alphago.records.syntax import GameText
from alphago.records.tree import NAME, Node, write_tree
from alphago.records.writing import to_sgf
from alphago.run.settings import Settings

MOST_MOVES = 2000
MOST_VISITS = 100_000

Letter = Literal["B", "W"]
Vertex = Annotated[str, Field(max_length=4)]
Stones = Annotated[list[Vertex], Field(max_length=MAX_SIZE**2)]
Name = Annotated[str, Field(pattern=f"^{NAME}$")]
Value = Annotated[str, Field(pattern=r"^(?s:[^\\\]]|\\.)*$")]
Text = Annotated[str, Field(max_length=1000)]


class NewGame(Settings):
    size: int
    komi: float
    handicap: int = Field(ge=0, le=MAX_SIZE**2)
    rules: Text = "chinese"


class PageGame(NewGame):
    """A game with no variations."""

    black: Stones
    white: Stones
    moves: list[tuple[Letter, Vertex]] = Field(max_length=MOST_MOVES)
    to_play: Letter

    @classmethod
    def of(cls, game: Game) -> Self:
        def vertices(colour: Colour) -> list[str]:
            return [to_vertex(point, game.size) for side, point in game.setup if side == colour]

        return cls.model_validate(
            {
                "size": game.size,
                "komi": game.komi,
                "handicap": game.handicap,
                "rules": game.rules,
                "black": vertices(Colour.BLACK),
                "white": vertices(Colour.WHITE),
                "moves": [(side.letter, to_vertex(point, game.size)) for side, point in game.moves],
                "to_play": game.to_play.letter,
            }
        )

    def replay(self) -> Game:
        """Raises AlphaGoError at an illegal move. A record may repeat a position."""
        game = Game(self.size, self.komi, rules=self.rules)
        game.set_up(self.black, self.white, handicap=self.handicap)
        for letter, vertex in self.moves:
            game.play(vertex, Colour.parse(letter), superko=False)
        game.to_play = Colour.parse(self.to_play)
        return game


class Question(Settings):
    """It is about a `game`, or about the end of a `line` of SGF nodes, with values as written."""

    game: PageGame | None = None
    line: list[dict[Name, list[Value]]] = Field([], max_length=2 * MOST_MOVES)

    @model_validator(mode="after")
    def _has_a_position(self) -> Self:
        if not (self.game or self.line):
            raise ValueError("it needs a game or a line")
        return self

    def record(self) -> Record:
        """Raises AlphaGoError if the line is no legal game."""
        root = node = Node()
        for properties in self.line:
            node = node.add(properties)
        return read_game(GameText(to_sgf(self.game.replay()) if self.game else write_tree(root)))

    def replay(self) -> Game:
        return self.game.replay() if self.game else self.record().game()


class BoardQuestion(Question):
    play: Vertex | None = None


class CountQuestion(Question):
    turned: Stones = Field(default_factory=list)
    """The stones that were clicked, in order, to turn their groups dead or alive."""


class MoveQuestion(Question):
    strength: Text = "full"
    level: int | None = Field(None, ge=min(LEVELS), le=max(LEVELS))


class AnalysisQuestion(Question):
    visits: int = Field(MOST_VISITS, ge=1, le=MOST_VISITS)
    path: Stones = Field(default_factory=list)
    """Moves down the search's tree, to the node that is to be told of."""


class SaveQuestion(Question):
    black: Text = ""
    white: Text = ""
    result: Text = ""
