"""A run: a folder with its configuration, and a folder within it for each stage."""

import os
import shlex
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ConfigDict, with_config

from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.run.budget import Training
from alphago.run.config import Config
from alphago.run.config_files import (
    as_given,
    find_config,
    has_moved,
    overlay,
    read_assignments,
    read_toml,
)
from alphago.run.files import (
    LOCK,
    check_version,
    exclusively,
    expanded,
    is_held,
    mark_origin,
    read_as,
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


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class StageRecord:
    """What `stage.json` holds."""

    settings: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, str | None] = field(default_factory=dict)
    summary: dict[str, Any] | None = None
    stamp: str | None = None
    used: list[dict[str, float]] = field(default_factory=list)
    """Each rate and batch that it has trained with, from which step."""
    weights: str = ""
    """A digest of those that it finished with."""


@dataclass
class Run:
    """An open run. Nothing is written for a new one until a stage begins."""

    path: Path
    config: Config
    overrides: dict[str, Any] = field(default_factory=dict)
    """All that `--set` has changed so far, which outlasts a repeated `--config`."""
    is_changed: bool = False
    """Whether `config` has yet to be kept."""

    @classmethod
    def open(
        cls, path: Path | str, config: str | None = None, settings: Sequence[str] = ()
    ) -> "Run":
        """Open or plan a run, as `RUN --config CONFIG --set SETTING...` does.

        Raises AlphaGoError for a bad setting, or one that would spoil finished work.
        """
        path, changes = expanded(path), as_given(read_assignments(settings))
        if path.is_file():
            raise AlphaGoError(f"{path} is a file, and a run is a folder")
        exists = (path / CONFIG).exists()
        if not (exists or config) and any(path.glob(f"*/{_RECORD}")):
            raise AlphaGoError(
                f"{path / CONFIG} is missing. Name the run's configuration with --config"
            )
        overrides = _read_overrides(path)
        if not config:
            source = path if exists else Path(changes.get("base") or find_config(DEFAULT_CONFIG))
            values = _read_config(source / CONFIG if source.is_dir() else source)
        else:
            values = as_given(_read_config(_preset_for(path, config, overrides))) | overlay(
                overrides, {}
            )
        new = parse(Config, overlay(values, changes), "--set")
        run = cls(path, new, overlay(overrides, changes), exists and bool(config or changes))
        if not exists and new.base:
            run._borrow_stages()
        run._refuse_spoiling()
        if run.is_changed:
            run._keep_what_was_used()
            if not any(map(run.is_running, STAGES)):  # Or else not before it is let to work.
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
        self.is_changed = False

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

    def is_running(self, stage: str) -> bool:
        folder = self.folder(stage)
        return any(map(is_held, [folder / LOCK, *folder.glob(".driver-*.lock")]))

    def borrowed(self, stage: str) -> dict[str, Any] | None:
        """The summary of a stage that is the base's, which this run must not write to."""
        if not (self.config.base and self.folder(stage).is_symlink()):
            return None
        if not (summary := self.summary(stage)):
            raise AlphaGoError(
                f"{self.folder(stage)} leads to a stage of {self.config.base} that is gone. "
                "Delete the link, and this run makes its own"
            )
        return summary

    @contextmanager
    def working_on(self, stage: str) -> Iterator[Path]:
        """Hold the stage's folder against other processes."""
        if not (self.path / CONFIG).exists():
            self.save()
        with exclusively(self.folder(stage)):
            yield self.folder(stage)

    def begin(self, stage: str, inputs: Sequence[str] = (), step: int = 0) -> None:
        """Note that new work starts in a stage, at which step, and which stages it draws on."""
        mark_origin(self.folder(stage))
        record, group = self.record(stage), self.training_of(stage)
        # A stage that goes on reads the datasets afresh, but still descends from the old weights.
        old = {n: at for n, at in record.inputs.items() if STAGES[n].makes_weights}
        stamps = {name: self.record(name).stamp for name in inputs}
        used = [each for each in record.used if each["step"] < step]
        used += [{"step": step, "rate": group.rate, "batch": group.batch}] if group else []
        self._write(stage, replace(record, inputs=stamps | old, used=used))

    def finish(self, stage: str, summary: dict[str, Any], weights: str = "") -> None:
        """Note a stage's result. If it is a new one, the stages made from the old are stale."""
        record = self.record(stage)
        if record.summary != summary or record.weights != weights:
            is_same = bool(weights) and weights == record.weights
            stamp = record.stamp if is_same else uuid.uuid4().hex
            self._write(stage, replace(record, summary=summary, stamp=stamp, weights=weights))

    def summary(self, stage: str) -> dict[str, Any] | None:
        """What the stage reported when it last finished."""
        return self.record(stage).summary

    def training_of(self, stage: str) -> Training | None:
        group = getattr(self.config, STAGES[stage].word, None)
        return group if STAGES[stage].makes_weights and isinstance(group, Training) else None

    def is_done(self, stage: str) -> bool:
        """Whether a stage that trains has finished, and has no budget left."""
        summary, group = self.summary(stage), self.training_of(stage)
        return bool(summary and group and group.spent(summary["steps"], summary["seconds"]) >= 1)

    def stale_inputs(self, stage: str) -> list[str]:
        """The stages that have changed, or grown stale, since this one drew on them."""
        return [
            name
            for name, stamp in self.record(stage).inputs.items()
            if self.record(name).stamp != stamp
            or (list(STAGES).index(name) < list(STAGES).index(stage) and self.stale_inputs(name))
        ]

    def record(self, stage: str) -> StageRecord:
        path = self.folder(stage) / _RECORD
        return read_as(StageRecord, path, VERSION) if path.exists() else StageRecord()

    def _write(self, stage: str, record: StageRecord) -> None:
        if self.is_changed or not (self.path / CONFIG).exists():
            self.save()
        content = vars(replace(record, settings=shaping(stage, self.config)))
        write_json(self.folder(stage) / _RECORD, content, VERSION)

    def _refuse_spoiling(self) -> None:
        now = flatten(self.config.model_dump())
        other_pass = "reinforce" if self.config.reinforce.baseline == "value" else SECOND_PASS
        for stage in (stage for stage in STAGES if stage != other_pass):
            for key, then in self.record(stage).settings.items():
                if now.get(key, then) != then and not (
                    is_free(key) or has_moved(key, then, now[key])
                ):
                    raise AlphaGoError(
                        f"{key} cannot change from {then!r} to {now[key]!r}, because "
                        f"{self.folder(stage)} was made with it. Use a new run, or delete that "
                        "folder to make it again."
                    )

    def _keep_what_was_used(self) -> None:
        """A finished stage would never use a new rate or batch, so the run does not record one."""
        try:
            stored = _read_config(self.path / CONFIG)
        except AlphaGoError:  # `--config` is about to mend it.
            return
        now = flatten(self.config.model_dump())
        is_second_pass = self.config.reinforce.baseline == "value"
        done = [
            s for s in STAGES if s in dict(self.config) and self.is_done(s) and not is_second_pass
        ]
        for key in (f"{stage}.{name}" for stage in done for name in ("rate", "batch", "baseline")):
            if key in stored and stored[key] != now[key]:
                say(
                    f"warning: {key} stays {stored[key]}, because that stage is finished. To go on "
                    f"with {now[key]}, raise its steps or minutes in the same command."
                )
                self.overrides[key] = now[key] = stored[key]
        self.config = parse(Config, now, "--set")

    def _borrow_stages(self) -> None:
        """Link each finished stage of the base that this run would make in just the same way."""
        if not (Path(self.config.base) / CONFIG).exists():
            raise AlphaGoError(f"base: {self.config.base} is not a run")
        base, linked = Run.open(self.config.base), set[str]()
        for name, stage in STAGES.items():
            record, groups = base.record(name), ("size", *stage.shaped_by)
            ours, theirs = (run.config.model_dump(include={*groups}) for run in (self, base))
            is_finished = base.is_done(name) if stage.makes_weights else record.summary
            if stage.in_pipeline and is_finished and ours == theirs and linked >= {*record.inputs}:
                linked.add(name)
        self.save()
        for name in linked:
            target = os.path.relpath(base.folder(name).resolve(), self.path.resolve())
            self.folder(name).symlink_to(target, target_is_directory=True)


def _read_config(file: Path) -> dict[str, Any]:
    values = read_toml(file)
    check_version(file, values.pop("version", VERSION), VERSION)
    parse(Config, values := overlay({}, values), str(file))
    return values


def _read_overrides(run: Path) -> dict[str, Any]:
    path = run / _OVERRIDES
    return read_as(dict[str, str | float | int | bool], path, VERSION) if path.exists() else {}


def _preset_for(run: Path, name: str, overrides: dict[str, Any]) -> Path:
    """A run that an earlier release began from a preset keeps the preset as it was then."""
    file = find_config(name)
    if (earlier := file.parent / "earlier" / file.name).exists() and (run / CONFIG).exists():
        then = _read_config(earlier) | overlay(overrides, {})
        with suppress(AlphaGoError):
            if parse(Config, then, "") == parse(Config, _read_config(run / CONFIG), ""):
                return earlier
    return file
