"""What the page and the server tell each other. The page keeps the game, and sends it each time."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alphago.go import scoring
from alphago.go.drawing import star_points
from alphago.go.game import Game, Move
from alphago.go.vertex import MAX_SIZE, PASS, Colour, to_vertex
from alphago.run.settings import Settings
from alphago.search.analysis import Analysis

MOST_MOVES = 2000
MOST_VISITS = 100_000
SHOWN_CANDIDATES = 12

Letter = Literal["B", "W"]
Vertex = Annotated[str, Field(max_length=4)]
Stones = Annotated[list[Vertex], Field(max_length=MAX_SIZE**2)]
Text = Annotated[str, Field(max_length=1000)]


class NewGame(Settings):
    size: int
    komi: float
    handicap: int = Field(ge=0, le=MAX_SIZE**2)


class PageGame(NewGame):
    """A game up to the position that the page shows."""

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
                "black": vertices(Colour.BLACK),
                "white": vertices(Colour.WHITE),
                "moves": [(side.letter, to_vertex(point, game.size)) for side, point in game.moves],
                "to_play": game.to_play.letter,
            }
        )

    def replay(self) -> Game:
        """Raises AlphaGoError at an illegal move. A record may repeat a position."""
        game = Game(self.size, self.komi)
        game.set_up(self.black, self.white, handicap=self.handicap)
        for letter, vertex in self.moves:
            game.play(vertex, Colour.parse(letter), superko=False)
        game.to_play = Colour.parse(self.to_play)
        return game


class Question(Settings):
    game: PageGame


class BoardQuestion(Question):
    play: Vertex | None = None


class MoveQuestion(Question):
    strength: Text = "full"


class AnalysisQuestion(Question):
    visits: int = Field(MOST_VISITS, ge=1, le=MOST_VISITS)


class SaveQuestion(Question):
    black: Text = ""
    white: Text = ""
    result: Text = ""


def describe_board(game: Game) -> dict[str, Any]:
    stones = game.stones()

    def captured(colour: Colour) -> int:
        played: list[Move] = game.setup + game.moves
        placed = sum(side == colour and point != PASS for side, point in played)
        return placed - int((stones == colour).sum())

    return {
        "stones": stones.ravel().tolist(),
        "stars": star_points(game.size),
        "captures": {colour.letter: captured(colour.opponent) for colour in Colour},
        "is_over": game.is_over,
    }


def describe_count(game: Game) -> dict[str, Any]:
    count = scoring.count(game)
    return {
        "owners": count.owners.ravel().tolist(),
        "dead": count.stones(scoring.Status.DEAD),
        "area": {colour.letter: int((count.owners == colour).sum()) for colour in Colour},
        "result": scoring.result_of(count.lead),
    }


def describe_analysis(analysis: Analysis) -> dict[str, Any]:
    return vars(analysis) | {
        "candidates": [vars(each) for each in analysis.candidates[:SHOWN_CANDIDATES]],
        "priors": describe_plane(analysis.priors),
    }


def describe_plane(plane: NDArray[np.float32]) -> list[float]:
    return [round(value, 3) for value in plane.ravel().tolist()]
