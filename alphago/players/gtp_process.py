"""Another program that speaks GTP, as a child process that cannot outlive this one."""

import os
import re
import selectors
import signal
import threading
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import IO, cast

from alphago.errors import AlphaGoError

LONGEST_REPLY = 1 << 20
STDERR_BYTES = 2000
SECONDS_TO_QUIT = 1.0

# The guard leads the engine's process group, and waits on a pipe that only we hold. However we
# end, SIGKILL included, the pipe closes and the guard kills the engine and all that it started.
_GUARD = ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]
# Some programs print a banner or a log among their replies.
_REPLY = re.compile(rb"^([=?])\d*(?=\s)(.*?)\n\n", re.MULTILINE | re.DOTALL)


class EngineError(AlphaGoError):
    """The program ended, or broke the protocol."""


class CommandRefused(EngineError):
    """The program answered a command with `?`."""


class GtpProcess:
    """A running engine. `ask` waits without limit; `close`, from any thread, ends the wait."""

    def __init__(self, command: list[str], stderr_bytes: int = STDERR_BYTES) -> None:
        self._stderr_bytes = stderr_bytes
        self._guard = Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        try:
            self._engine = Popen(
                command, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, process_group=self._guard.pid
            )
        except OSError as error:
            self._guard.communicate()
            raise EngineError(f"cannot start {command[0]}: {error.strerror}") from None
        self._stdin = cast(IO[bytes], self._engine.stdin)
        self._stdout = cast(IO[bytes], self._engine.stdout)
        self._unread = self._stderr = b""
        self._asking = threading.Lock()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def stderr(self) -> str:
        """The end of what the program has written to standard error."""
        return self._stderr.decode(errors="replace").strip()

    def ask(self, command: str) -> str:
        """Send a command and return the reply's text. Raises CommandRefused or EngineError."""
        with self._asking:
            try:
                self._stdin.write(f"{command}\n".encode())
            except (OSError, ValueError):
                raise self._ended(command) from None
            while not (reply := _REPLY.search(self._unread)):
                if len(self._unread) > LONGEST_REPLY:
                    raise EngineError(f"its answer to '{command}' is not GTP, and has no end")
                if not (chunk := self._read()):
                    raise self._ended(command)
                self._unread += chunk.replace(b"\r", b"")
            self._unread = self._unread[reply.end() :]
        text = reply[2].decode(errors="replace").strip()
        if reply[1] == b"?":
            raise CommandRefused(f"it refused '{command}': {text[:200]!r}")
        return text

    def close(self) -> None:
        """Ask the program to quit, unless it is busy, and then kill whatever is left."""
        if self._guard.returncode is not None:
            return
        if not self._asking.locked():
            with suppress(OSError, TimeoutExpired):
                os.set_blocking(self._stdin.fileno(), False)
                self._stdin.write(b"quit\n")
                self._stdin.close()
                self._engine.wait(SECONDS_TO_QUIT)
        with suppress(OSError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._engine.kill()
        self._engine.wait()
        self._guard.communicate()
        self._listener.join(SECONDS_TO_QUIT)
        with self._asking:
            self._stdin.close()
            self._stdout.close()

    def _read(self) -> bytes:
        """More output, or none once the program has ended, even if a child holds its pipe open."""
        with selectors.PollSelector() as selector:
            selector.register(self._stdout, selectors.EVENT_READ)
            while True:
                ended = self._engine.poll() is not None
                if selector.select(0 if ended else 0.2):
                    return self._stdout.read(1 << 16)
                if ended:
                    return b""

    def _listen(self) -> None:
        with cast(IO[bytes], self._engine.stderr) as stderr:
            while chunk := stderr.read(1 << 16):
                self._stderr = (self._stderr + chunk)[-self._stderr_bytes :]

    def _ended(self, command: str) -> EngineError:
        try:
            status = self._engine.wait(SECONDS_TO_QUIT)
        except TimeoutExpired:
            return EngineError(f"it closed its input or output at '{command}'")
        self._listener.join(SECONDS_TO_QUIT)
        how = f"exited with status {status}" if status >= 0 else f"died of signal {-status}"
        return EngineError(f"it {how} at '{command}'")
