"""The generations of a Zero run: RUN/zero/0000, 0001 and so on, with a copy of the best."""

import os
import sys
from dataclasses import asdict, dataclass, field, replace
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, with_config
from safetensors import SafetensorError
from safetensors.numpy import load

from alphago.errors import DamagedFile
from alphago.run.budget import share_spent
from alphago.run.files import expanded, read_as, write_bytes, write_json
from alphago.run.folder import Run
from alphago.run.stages import WEIGHTS
from alphago.run.zero_config import ZeroConfig

VERSION = 2
_RECORD = "generation.json"


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Generation:
    """One network of the line. `games`, `steps` and `seconds` count from the start of the run."""

    number: int = 0
    best: int = 0
    """The generation that plays from here on: this one, unless it has not passed the gate."""
    games: int = 0
    steps: int = 0
    seconds: float = 0.0
    figures: dict[str, float] = field(default_factory=dict)
    """Of its training, and of the search games that were new to it."""
    match: list[tuple[int, int, float]] = field(default_factory=list)
    """Its games against earlier generations: Black's number, White's, and Black's score."""
    elo: float | None = None
    """As it stood after that match, above generation 0."""
    core_seconds: float = 0.0
    """The processor time of `pipeline` and its local workers, where they take turns."""
    digest: str = ""
    """Of its weights file."""

    def spent(self, settings: ZeroConfig) -> float:
        """The share of the loop's budget that is gone."""
        of_cores = self.core_seconds / 3600 / settings.core_hours if settings.core_hours else 0
        return max(
            share_spent(self.number, settings.generations, self.seconds, settings.minutes), of_cores
        )

    def summary(self) -> dict[str, Any]:
        """What the stage `zero` reports when this is its latest generation."""
        counts: dict[str, Any] = {
            "generations": self.number,
            "best": self.best,
            "games": self.games,
        }
        counts |= {"core_hours": self.core_seconds / 3600}
        return counts | {"steps": self.steps, "seconds": self.seconds, "train": self.figures}


def resumed_from(run: Run) -> Path | None:
    """The folder that `zero.resume` names, unless nothing has been kept there yet."""
    folder = expanded(run.config.zero.resume)
    return folder if run.config.zero.resume and (folder / _RECORD).exists() else None


def generation_zero(run: Run) -> Generation:
    """It has spent nothing, unless the run resumes another's count."""
    if not (folder := resumed_from(run)):
        return Generation()
    old = read_as(Generation, folder / _RECORD, VERSION)
    return Generation(steps=old.steps, seconds=old.seconds, core_seconds=old.core_seconds)


class Generations:
    """A run's generations on disk. One exists from the moment that its record does."""

    def __init__(self, run: Run) -> None:
        self.folder = run.folder("zero")

    def all(self) -> list[Generation]:
        """Oldest first."""
        return self.recent(sys.maxsize)

    def recent(self, count: int) -> list[Generation]:
        """The last so many, oldest first. No other record is read."""
        names = os.listdir(self.folder) if self.folder.exists() else []  # noqa: PTH208
        numbers = sorted((int(name) for name in names if name.isdecimal()), reverse=True)
        found = (generation for number in numbers if (generation := self.get(number)))
        return list(islice(found, count))[::-1]

    def latest(self) -> Generation | None:
        return next(iter(self.recent(1)), None)

    def get(self, number: int) -> Generation | None:
        path = self.weights(number).with_name(_RECORD)
        if not path.exists():
            return None
        found = read_as(Generation, path, VERSION, self._remedy(number))
        if found.number != number:
            raise DamagedFile(f"{path} is another generation's. {self._remedy(number)}")
        return found

    def weights(self, number: int) -> Path:
        return self.folder / f"{number:04}" / WEIGHTS

    def keep(self, generation: Generation) -> Generation:
        """Add or revise the newest one, whose weights are written, and publish its `best`."""
        own, digest = self._whole_weights(generation)
        is_best = generation.best == generation.number
        best = None if is_best else self.get(generation.best) or Generation(generation.best)
        write_bytes(self.folder / WEIGHTS, self._whole_weights(best)[0] if best else own)
        self.record(generation := replace(generation, digest=digest))
        return generation

    def _whole_weights(self, generation: Generation) -> tuple[bytes, str]:
        path = self.weights(generation.number)
        try:
            load(content := path.read_bytes())
        except (FileNotFoundError, SafetensorError):
            content = b""
        digest = blake2b(content, digest_size=8).hexdigest()
        if not content or generation.digest not in ("", digest):
            raise DamagedFile(
                f"{path} is missing, damaged or replaced. {self._remedy(generation.number)}"
            )
        return content, digest

    def _remedy(self, number: int) -> str:
        return f"Put it back, or delete {self.weights(number).parent} to do without that generation"

    def record(self, generation: Generation) -> None:
        write_json(self.weights(generation.number).with_name(_RECORD), asdict(generation), VERSION)
