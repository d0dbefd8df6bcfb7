"""The routes of the web board."""

import json
from collections.abc import AsyncIterator, Sequence
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from alphago.errors import AlphaGoError, suggestion
from alphago.go.game import Game
from alphago.go.vertex import to_point
from alphago.players.levels import LEVELS
from alphago.players.player import Player
from alphago.players.thinker import Report, Thinker, as_thinker
from alphago.records.sgf import read_games
from alphago.records.writing import to_sgf
from alphago.run.settings import Settings
from alphago.search.analysis import Analysis
from alphago.study.analyze import USUAL_VISITS, Reviewer
from alphago.study.analyze_sgf import mistake_properties, standing_properties
from alphago.study.analyze_text import summarise
from alphago.web import answers, messages
from alphago.web.guard import Guard
from alphago.web.turns import Message, Tell, Turns, Work

LARGEST_UPLOAD = 1_000_000
LONGEST_ANALYSIS = 15.0
STRENGTHS = {"beginner": 1, "casual": 4, "club": 8, "strong": 10, "full": None}
"""Other names for some levels."""

Q = TypeVar("Q", bound=Settings)


def create_app(player: Player, turns: Turns, host: str = "127.0.0.1") -> Starlette:
    """The page and its routes, for a server that listens on `host`."""
    opponent = Opponent(player, turns)
    questions = {
        "new": new_game,
        "board": board,
        "count": count,
        "open": open_file,
        "load": load,
        "save": save,
        "move": opponent.move,
        "analysis": opponent.analysis,
        "review": opponent.review,
    }
    return Starlette(
        routes=[
            Route("/api/player", opponent.describe),
            *(Route(f"/api/{name}", ask, methods=["POST"]) for name, ask in questions.items()),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
        ],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers=dict.fromkeys(
            (AlphaGoError, ValidationError, HTTPException, ClientDisconnect), _refuse
        ),
    )


async def new_game(request: Request) -> Response:
    asked = await _read(request, messages.NewGame)
    game = Game(asked.size, asked.komi, asked.handicap, asked.rules)
    return JSONResponse(messages.PageGame.of(game).model_dump())


async def board(request: Request) -> Response:
    asked = await _read(request, messages.BoardQuestion)
    game = asked.replay()
    if asked.play is not None:
        game.play(asked.play)
    return JSONResponse(answers.describe_board(game))


async def count(request: Request) -> Response:
    asked = await _read(request, messages.CountQuestion)
    return JSONResponse(
        await run_in_threadpool(answers.describe_count, asked.replay(), asked.turned)
    )


async def open_file(request: Request) -> Response:
    return JSONResponse(await run_in_threadpool(answers.describe_file, await _body(request)))


async def load(request: Request) -> Response:
    record = (await run_in_threadpool(read_games, await _body(request)))[0]
    game = messages.PageGame.of(record.game()).model_dump()
    names = {"B": record.black[:100], "W": record.white[:100]}
    return JSONResponse({"game": game, "names": names, "result": record.result[:100]})


async def save(request: Request) -> Response:
    asked = await _read(request, messages.SaveQuestion)
    sgf = to_sgf(asked.replay(), black=asked.black, white=asked.white, result=asked.result)
    return Response(sgf, media_type="application/x-go-sgf")


class Opponent:
    """The routes that need the player. They answer with one JSON object a line, as it thinks."""

    def __init__(self, player: Player, turns: Turns) -> None:
        self._player, self._turns = player, turns

    async def describe(self, request: Request) -> Response:
        strengths = list(STRENGTHS) if isinstance(self._player, Thinker) else []
        return JSONResponse(
            {
                "name": self._player.name,
                "strengths": strengths,
                "levels": len(LEVELS) if strengths else 0,
            }
        )

    async def move(self, request: Request) -> Response:
        asked = await _read(request, messages.MoveQuestion)
        player, game = self._player, asked.replay()
        if asked.strength not in STRENGTHS:
            raise AlphaGoError(f"unknown strength. {suggestion(asked.strength, STRENGTHS)}")

        def work(stop: Event, tell: Tell) -> None:
            if isinstance(player, Thinker):
                level, report = (
                    asked.level or STRENGTHS[asked.strength],
                    _reporter(player, game, tell),
                )
                tell({"move": player.choose(game, level=level, stop=stop, report=report).move})
            else:
                tell({"move": player.choose(game).move})

        return _lines(self._turns.take(work))

    async def analysis(self, request: Request) -> Response:
        asked = await _read(request, messages.AnalysisQuestion)
        thinker, game = as_thinker(self._player), asked.replay()
        path = [to_point(vertex, game.size) for vertex in asked.path]

        def work(stop: Event, tell: Tell) -> None:
            report = _reporter(thinker, game, tell, path)
            thinker.think(
                game, visits=asked.visits, seconds=LONGEST_ANALYSIS, stop=stop, report=report
            )

        return _lines(self._turns.take(work, gives_way=True))

    async def review(self, request: Request) -> Response:
        """Each position takes a turn of its own, so that other tabs need not wait for the end."""
        record = (await _read(request, messages.Question)).record()
        reviewer = Reviewer(record, as_thinker(self._player), record.terms(), USUAL_VISITS)

        def step(number: int, stop: Event, tell: Tell) -> None:
            tell({"number": number, "properties": standing_properties(reviewer.step())})

        def finish(stop: Event, tell: Tell) -> None:
            review = reviewer.finish()
            tell(
                {
                    "number": len(review.verdicts),
                    "properties": standing_properties(review.standings[-1]),
                }
            )
            mistakes = {each.number: mistake_properties(each) for each in review.mistakes}
            tell({"mistakes": mistakes, "summary": summarise(review, record)})

        async def told() -> AsyncIterator[Message]:
            steps: list[Work] = [partial(step, number) for number in range(reviewer.positions)]
            for work in [*steps, finish]:
                async for message in self._turns.take(work):
                    yield message
                    if "error" in message:
                        return

        return _lines(told())


def _reporter(thinker: Thinker, game: Game, tell: Tell, path: Sequence[int] = ()) -> Report:
    """Tell the ownership now, and return what tells each state of the search."""
    tell({"ownership": answers.describe_plane(thinker.ownership(game))})

    def report(analysis: Analysis) -> None:
        shown = thinker.below(game, path) if path else analysis
        tell({"analysis": answers.describe_analysis(shown, thinker.c_puct(game.size))})

    return report


def _lines(told: AsyncIterator[Message]) -> Response:
    lines = (json.dumps(message) + "\n" async for message in told)
    return StreamingResponse(lines, media_type="application/x-ndjson")


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_UPLOAD:
            raise HTTPException(413, f"it is larger than {LARGEST_UPLOAD / 1e6:g} MB")
    return bytes(body)


async def _read(request: Request, model: type[Q]) -> Q:
    return model.model_validate_json(await _body(request))


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the request"
        return JSONResponse({"error": f"{where}: {first['msg']}"}, 400)
    return JSONResponse({"error": str(error)}, 400)
