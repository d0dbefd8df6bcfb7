"""The queries of KataGo's analysis protocol. Fields that are not named here are ignored."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from alphago.errors import AlphaGoError
from alphago.go.game import Game
from alphago.go.vertex import MAX_SIZE, MIN_SIZE, Colour, to_point
from alphago.gtp.handicap import implied_handicap
from alphago.gtp.katago import read_rules
from alphago.records.refusals import MAX_MOVES
from alphago.search.analysis import Avoid
from alphago.search.mcts import UNLIMITED

Stones = Annotated[list[tuple[str, str]], Field(max_length=MAX_MOVES)]


class BadField(AlphaGoError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def reading(field: str) -> Iterator[None]:
    try:
        yield
    except AlphaGoError as error:
        raise BadField(field, str(error)) from None


class _Fields(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False)


class Restriction(_Fields):
    player: str
    moves: list[str]
    until_depth: int = Field(ge=1)


class Overrides(_Fields):
    report_analysis_winrates_as: Literal["BLACK", "WHITE", "SIDETOMOVE"] = "BLACK"
    max_time: float | None = Field(None, gt=0)
    max_visits: int | None = Field(None, ge=1)


class Action(_Fields):
    id: str
    action: Literal["terminate", "terminate_all", "query_version", "clear_cache"]
    terminate_id: str | None = None
    turn_numbers: list[int] | None = None


class Query(_Fields):
    id: str
    moves: Stones
    rules: str | dict[str, Any]
    board_x_size: int = Field(ge=MIN_SIZE, le=MAX_SIZE)
    board_y_size: int
    komi: float | None = Field(None, ge=-400, le=400)
    white_handicap_bonus: Literal["0", 0, "N", "N-1"] | None = None
    initial_stones: Stones = []
    initial_player: str | None = None
    analyze_turns: list[int] | None = Field(None, max_length=MAX_MOVES)
    max_visits: int | None = Field(None, ge=1)
    priority: int = 0
    priorities: list[int] | None = None
    avoid_moves: list[Restriction] = []
    allow_moves: list[Restriction] = []
    include_ownership: bool = False
    include_moves_ownership: bool = False
    include_policy: bool = False
    report_during_search_every: float | None = Field(None, gt=0)
    override_settings: Overrides = Overrides()

    @property
    def visits(self) -> int | None:
        visits = self.max_visits or self.override_settings.max_visits
        return visits and min(visits, UNLIMITED)

    def turns(self) -> list[tuple[int, int]]:
        """Each turn that is asked about, with its priority. Raises BadField, as all these do."""
        turns = [len(self.moves)] if self.analyze_turns is None else self.analyze_turns
        if not all(0 <= turn <= len(self.moves) for turn in turns):
            raise BadField("analyzeTurns", f"the turns run from 0 to {len(self.moves)}")
        priorities = self.priorities or [self.priority] * len(turns)
        if len(priorities) != len(turns):
            raise BadField("priorities", "there must be one for each of analyzeTurns")
        return list(zip(turns, priorities, strict=True))

    def game(self, turn: int) -> Game:
        size = self.board_x_size
        if self.board_y_size != size:
            raise BadField("boardYSize", "the board must be square")
        with reading("rules"):
            rules = read_rules(self.rules)
            if self.white_handicap_bonus is not None and not rules.by_territory:
                rules = read_rules({"whiteHandicapBonus": self.white_handicap_bonus})
        game = Game(size, rules.usual_komi if self.komi is None else self.komi, rules=rules)
        with reading("initialStones"):
            stones = {to_point(at, size): Colour.parse(side) for side, at in self.initial_stones}
            game.set_up(*([p for p in stones if stones[p] is side] for side in Colour))
        with reading("initialPlayer"):
            usual = "W" if implied_handicap(game) else "B"
            game.to_play = Colour.parse(self.initial_player or usual)
        with reading("moves"):
            for side, vertex in self.moves[:turn]:
                game.play(vertex, Colour.parse(side), superko=False)
            if turn < len(self.moves):
                game.to_play = Colour.parse(self.moves[turn][0])
        game.handicap = implied_handicap(game)
        return game

    def avoided(self) -> list[Avoid]:
        size, avoided = self.board_x_size, []
        for field, given in ("avoidMoves", self.avoid_moves), ("allowMoves", self.allow_moves):
            with reading(field):
                for each in given:
                    side, depth = Colour.parse(each.player), min(each.until_depth, MAX_MOVES)
                    points = frozenset(to_point(vertex, size) for vertex in each.moves)
                    allowed = Avoid.all_but(side, points, depth, size)
                    avoided.append(Avoid(side, points, depth) if field == "avoidMoves" else allowed)
        return avoided
