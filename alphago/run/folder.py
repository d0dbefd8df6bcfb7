"""A run: a folder with its configuration, and a folder within it for each stage."""

import shlex
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from alphago.errors import AlphaGoError
from alphago.run.config import Config
from alphago.run.config_files import find_config, overlay, read_assignments, read_toml
from alphago.run.files import (
    check_version,
    exclusively,
    expanded,
    read_json,
    write_bytes,
    write_json,
)
from alphago.run.settings import flatten, parse
from alphago.run.stages import SECOND_PASS, STAGES, WEIGHTS, is_free, shaping

VERSION = 1
CONFIG = "config.toml"
DEFAULT_CONFIG = "9x9"
_OVERRIDES = "overrides.json"
_RECORD = "stage.json"


@dataclass(frozen=True)
class Run:
    """An open run. Nothing is written for a new one until a stage begins."""

    path: Path
    config: Config
    overrides: dict[str, Any] = field(default_factory=dict)
    """All that `--set` has changed so far, which outlasts a repeated `--config`."""

    @classmethod
    def open(
        cls, path: Path | str, config: str | None = None, settings: Sequence[str] = ()
    ) -> "Run":
        """Open or plan a run, as `RUN --config CONFIG --set SETTING...` does.

        Raises AlphaGoError for a bad setting, or one that would spoil finished work.
        """
        path = expanded(path)
        if path.is_file():
            raise AlphaGoError(f"{path} is a file, and a run is a folder")
        exists = (path / CONFIG).exists()
        file = path / CONFIG if exists and not config else find_config(config or DEFAULT_CONFIG)
        values = read_toml(file)
        check_version(file, values.pop("version", VERSION), VERSION)
        overrides = read_json(path / _OVERRIDES, VERSION) if (path / _OVERRIDES).exists() else {}
        values = overlay({}, values)
        parse(Config, values, str(file))
        changes = read_assignments(settings)
        values = overlay(values | overlay(overrides, {}) if config else values, changes)
        run = cls(path, parse(Config, values, "--set"), overlay(overrides, changes))
        run._refuse_spoiling()
        if exists and (config or changes):
            run.save()
        return run

    def save(self) -> None:
        """Keep the configuration, so that later commands need only the folder."""
        values, overrides = self.config.model_dump(), self.overrides
        if self.config.reinforce.baseline == "value":  # The second pass is asked for each time.
            if (self.path / CONFIG).exists():
                return
            values["reinforce"]["baseline"] = "none"
            overrides = {k: v for k, v in overrides.items() if k != "reinforce.baseline"}
        write_bytes(self.path / CONFIG, tomli_w.dumps({"version": VERSION} | values).encode())
        write_json(self.path / _OVERRIDES, overrides, VERSION)

    def folder(self, stage: str) -> Path:
        return self.path / stage

    def command(self, stage: str) -> str:
        """The command line that makes a stage."""
        row = STAGES[stage]
        return f"alphago {row.verb} {row.word} {shlex.quote(str(self.path))}{row.options}"

    def require(self, stage: str) -> Path:
        """The folder of an earlier stage. Raises AlphaGoError, with its command, if it is empty."""
        folder = self.folder(stage)
        if not any(folder.glob(WEIGHTS if STAGES[stage].makes_weights else "[!.]*.h5")):
            raise AlphaGoError(
                f"{self.path} has no {stage} stage yet. Make it with: {self.command(stage)}"
            )
        return folder

    def weights(self, stage: str) -> Path:
        """The weights of an earlier stage. Raises as `require` does."""
        return self.require(stage) / WEIGHTS

    @contextmanager
    def working_on(self, stage: str) -> Iterator[Path]:
        """Hold the stage's folder against other processes."""
        if not (self.path / CONFIG).exists():
            self.save()
        with exclusively(self.folder(stage)):
            yield self.folder(stage)

    def begin(self, stage: str, inputs: Sequence[str] = ()) -> None:
        """Note that new work starts in a stage, and which other stages it draws on."""
        record = self._record(stage)
        # A stage that goes on reads the datasets afresh, but still descends from the old weights.
        old = {n: at for n, at in record.get("inputs", {}).items() if STAGES[n].makes_weights}
        stamps = {name: self._record(name).get("stamp") for name in inputs}
        self._write(stage, record | {"inputs": stamps | old})

    def finish(self, stage: str, summary: dict[str, Any]) -> None:
        """Note a stage's result. If it is a new one, the stages made from the old are stale."""
        record = self._record(stage)
        if record.get("summary") != summary:
            self._write(stage, record | {"summary": summary, "stamp": uuid.uuid4().hex})

    def summary(self, stage: str) -> dict[str, Any] | None:
        """What the stage reported when it last finished."""
        return self._record(stage).get("summary")

    def stale_inputs(self, stage: str) -> list[str]:
        """The stages that have changed, or grown stale, since this one drew on them."""
        return [
            name
            for name, stamp in self._record(stage).get("inputs", {}).items()
            if self._record(name).get("stamp") != stamp
            or (list(STAGES).index(name) < list(STAGES).index(stage) and self.stale_inputs(name))
        ]

    def _record(self, stage: str) -> dict[str, Any]:
        path = self.folder(stage) / _RECORD
        return read_json(path, VERSION) if path.exists() else {}

    def _write(self, stage: str, record: dict[str, Any]) -> None:
        if not (self.path / CONFIG).exists():
            self.save()
        settings = {"settings": shaping(stage, self.config)}
        write_json(self.folder(stage) / _RECORD, record | settings, VERSION)

    def _refuse_spoiling(self) -> None:
        now = flatten(self.config.model_dump())
        other_pass = "reinforce" if self.config.reinforce.baseline == "value" else SECOND_PASS
        for stage in (stage for stage in STAGES if stage != other_pass):
            for key, then in self._record(stage).get("settings", {}).items():
                if now.get(key, then) != then and not is_free(key):
                    raise AlphaGoError(
                        f"{key} cannot change from {then!r} to {now[key]!r}, because "
                        f"{self.folder(stage)} was made with it. Use a new run, or delete that "
                        "folder to make it again."
                    )
