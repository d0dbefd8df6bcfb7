"""One conversation with a client: read a request, run its command, write the reply."""

import inspect
import traceback
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import BinaryIO

from alphago import __version__
from alphago.errors import AlphaGoError
from alphago.go.rules import Rules
from alphago.gtp.commands import COMMANDS, Context, Stream
from alphago.gtp.engine import Engine
from alphago.gtp.inbox import Inbox
from alphago.gtp.log import log
from alphago.gtp.protocol import SYNTAX_ERROR, Request, format_reply, parse_request
from alphago.players.player import Player


def serve(
    load: Callable[[], Player],
    source: Iterable[bytes],
    sink: BinaryIO,
    *,
    version: str = __version__,
    name: str = "alphago",
    ponder: bool = False,
    rules: Rules | None = None,
) -> None:
    """Answer the lines of `source` on `sink`, until `quit` or the end of either.

    `load` makes the player, on another thread. If it raises, the conversation ends with its error.
    """
    inbox = Inbox(source)
    with closing(Engine(load, rules)) as engine:
        engine.loading.add_done_callback(lambda done: inbox.close() if done.exception() else None)
        session = Session(Context(engine, version, inbox.waiting, name), sink)
        try:
            while (line := inbox.take()) is not None:
                if (request := parse_request(line)) and not session.answer(request):
                    break
                if ponder:
                    engine.ponder(inbox.waiting)
        except BrokenPipeError:
            pass  # The client has gone, which is as good as `quit`.


class Session:
    """Frames the replies. Whatever a command does, the client gets exactly one."""

    def __init__(self, context: Context, sink: BinaryIO) -> None:
        self._context, self._sink = context, sink

    def answer(self, request: Request) -> bool:
        """Reply to the request, and say whether the client has more to ask."""
        try:
            reply = self._run(request)
        except Exception as error:
            self._write(format_reply(request.id, _reason(error), failed=True))
            return True
        if callable(reply):
            self._stream(request.id, reply)
        else:
            self._write(format_reply(request.id, reply or ""))
        return request.name != "quit"

    def _run(self, request: Request) -> str | Stream | None:
        if not (command := COMMANDS.get(request.name)):
            raise AlphaGoError("unknown command")
        try:
            inspect.signature(command).bind(self._context, *request.arguments)
        except TypeError:
            raise AlphaGoError(SYNTAX_ERROR) from None
        return command(self._context, *request.arguments)

    def _stream(self, number: str, stream: Stream) -> None:
        self._write(f"={number}\n")
        try:
            stream(lambda line: self._write(f"{line}\n" if line else ""))
        except BrokenPipeError:
            raise
        except Exception as error:
            log(_reason(error))
        self._write("\n")

    def _write(self, text: str) -> None:
        self._sink.write(text.encode(errors="replace"))
        self._sink.flush()


def _reason(error: Exception) -> str:
    """What to tell the client. A fault of ours is logged in full, and the game goes on."""
    if isinstance(error, AlphaGoError):
        return str(error)
    log("".join(traceback.format_exception(error)))
    return "internal error"
