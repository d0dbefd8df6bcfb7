"""Serving the web board with uvicorn."""

import socket
from contextlib import closing

import uvicorn

from alphago.errors import AlphaGoError
from alphago.players.player import Player
from alphago.web.app import create_app
from alphago.web.guard import EVERY_ADDRESS
from alphago.web.turns import Turns


class BoardServer(uvicorn.Server):
    """Listens from the moment that it is made. Port 0 takes any free port."""

    def __init__(self, player: Player, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as error:
            reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
            raise AlphaGoError(
                f"cannot listen on {host}, port {port}: {reason}. Try another --port or --host"
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or a step waits 40 ms.
        name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        self.url = f"http://{name}:{self._socket.getsockname()[1]}/"
        self._turns = Turns()
        app = create_app(player, self._turns, host)
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=1
            )
        )

    def serve_until_stopped(self) -> None:
        """Answer requests until Ctrl-C, or until `should_exit` is set."""
        with closing(self._turns), self._socket:
            self.run([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._turns.stop()  # Or uvicorn would wait for the searches to end.
        await super().shutdown(sockets)
