"""KataGo's analysis protocol: a JSON query on a line, and a result on a line for each turn.

One thread reads, so that a query can be ended or overtaken while another thread searches.
"""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from threading import Condition, Event, Thread
from typing import Any

from pydantic import ValidationError

from alphago import __version__
from alphago.errors import AlphaGoError
from alphago.go.game import Game
from alphago.go.vertex import Colour
from alphago.gtp.katago import at_least, judgement
from alphago.gtp.queries import Action, BadField, Query
from alphago.players.thinker import Thinker
from alphago.search.analysis import Analysis

Message = dict[str, Any]

USUAL_VISITS = 400
PONDERING = 100_000
"""A search of so many visits gives way to any other, and begins again afterwards."""


@dataclass(eq=False)
class _Turn:
    query: Query
    number: int
    priority: int
    stop: Event = field(default_factory=Event)
    is_terminated: bool = False

    @property
    def ponders(self) -> bool:
        return (self.query.visits or 0) >= PONDERING

    def header(self, *, is_during_search: bool = False) -> Message:
        return {"id": self.query.id, "turnNumber": self.number, "isDuringSearch": is_during_search}


class AnalysisEngine:
    """`visits` and `seconds` bound a search whose query names no visits."""

    def __init__(
        self,
        thinker: Thinker,
        write_line: Callable[[str], None],
        visits: int | None = USUAL_VISITS,
        seconds: float | None = None,
    ) -> None:
        self._thinker, self._write_line, self._budget = thinker, write_line, (visits, seconds)
        self._changed = Condition()
        self._waiting: list[_Turn] = []
        self._current: _Turn | None = None
        self._is_reading = True

    def serve(self, lines: Iterable[bytes]) -> None:
        """Answer until the lines have ended, and the queue with them."""
        Thread(target=self._read, args=(lines,), name="queries", daemon=True).start()
        while turn := self._next():
            try:
                result = self._search(turn)
            except AlphaGoError as error:
                result = {"error": str(error), "field": "boardXSize", "id": turn.query.id}
            with self._changed:
                self._current = None
                if turn.stop.is_set() and not turn.is_terminated:
                    turn.stop.clear()
                    self._waiting.append(turn)
                else:
                    self._write(result)

    def _next(self) -> _Turn | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._is_reading)
            turn = max(self._waiting, key=lambda t: (not t.ponders, t.priority), default=None)
            if turn:
                self._waiting.remove(turn)
            self._current = turn
            return turn

    def _write(self, message: Message) -> None:
        with self._changed:
            self._write_line(json.dumps(message))

    def _read(self, lines: Iterable[bytes]) -> None:
        try:
            for line in filter(bytes.strip, lines):
                with self._changed:
                    self._take(line)
                    self._changed.notify()
        finally:
            with self._changed:
                self._is_reading = False
                self._changed.notify()

    def _take(self, line: bytes) -> None:
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            self._write({"error": "the line is not a JSON object"})
            return
        named = {"id": fields["id"]} if isinstance(fields.get("id"), str) else {}
        try:
            if "action" in fields:
                self._act(Action.model_validate(fields), fields)
            else:
                self._queue(Query.model_validate(fields))
        except ValidationError as error:
            first = error.errors()[0]
            self._write({"error": first["msg"], "field": first["loc"][0]} | named)
        except BadField as error:
            self._write({"error": str(error), "field": error.field} | named)

    def _queue(self, query: Query) -> None:
        query.game(len(query.moves)), query.avoided()
        turns = [_Turn(query, number, priority) for number, priority in query.turns()]
        self._waiting += turns
        if self._current and self._current.ponders and not all(turn.ponders for turn in turns):
            self._current.stop.set()

    def _act(self, action: Action, fields: Message) -> None:
        if action.action == "terminate" and action.terminate_id is None:
            raise BadField("terminateId", "it must name the query to end")
        self._write(fields | ({"version": __version__} if action.action == "query_version" else {}))
        for turn in [*self._waiting, *filter(None, [self._current])]:
            is_named = action.action == "terminate" and turn.query.id == action.terminate_id
            is_spared = action.turn_numbers is not None and turn.number not in action.turn_numbers
            if (is_named or action.action == "terminate_all") and not is_spared:
                turn.is_terminated = True
                turn.stop.set()
                if turn is not self._current:
                    self._waiting.remove(turn)
                    self._write(turn.header() | {"noResults": True})

    def _search(self, turn: _Turn) -> Message:
        query, game = turn.query, turn.query.game(turn.number)
        visits, seconds = (query.visits, None) if query.visits else self._budget
        every = query.report_during_search_every

        def report(analysis: Analysis) -> None:
            if analysis.candidates:
                self._write(turn.header(is_during_search=True) | self._found(query, game, analysis))

        with self._thinker.avoiding(query.avoided()):
            analysis = self._thinker.think(
                game,
                visits=visits,
                seconds=query.override_settings.max_time or seconds,
                stop=turn.stop,
                report=report if every else None,
                interval=every or math.inf,
            )
        return turn.header() | self._found(query, game, analysis)

    def _found(self, query: Query, game: Game, analysis: Analysis) -> Message:
        sides = {"BLACK": Colour.BLACK, "WHITE": Colour.WHITE, "SIDETOMOVE": game.to_play}
        viewer = sides[query.override_settings.report_analysis_winrates_as]
        side, ownership = viewer * game.to_play, self._thinker.ownership(game)

        def owners(move: str | None) -> Message:
            after = game.copy()
            if move:
                after.play(move, superko=False)
            plane = self._thinker.ownership(after) if move else ownership
            return {"ownership": [round(viewer * each, 4) for each in plane.ravel().tolist()]}

        found: Message = {
            "rootInfo": judgement(analysis, ownership, side)
            | {"currentPlayer": game.to_play.letter},
            "moveInfos": [
                {"move": each.move, "order": order, "prior": each.prior, "pv": each.line}
                | judgement(each, ownership, side)
                | (owners(each.move) if query.include_moves_ownership else {})
                for order, each in enumerate(at_least(1, analysis))
            ],
        }
        if query.include_policy:
            priors = analysis.priors.ravel().tolist()
            found["policy"] = [p if game.is_legal(point) else -1 for point, p in enumerate(priors)]
            found["policy"].append(max(1 - sum(priors), 0))
        return found | (owners(None) if query.include_ownership else {})
