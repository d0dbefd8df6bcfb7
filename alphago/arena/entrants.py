"""Who takes part: players' specs, and the checkpoints of a stage."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from alphago.errors import AlphaGoError
from alphago.networks.sources import Part, best_weights, files_of, find_source
from alphago.networks.weights import read_description
from alphago.players.load import options_of
from alphago.players.player import Player
from alphago.players.spec import Spec, parse_spec
from alphago.run.files import expanded
from alphago.run.folder import Run
from alphago.run.stages import STAGES, WEIGHTS

_PARTS: dict[str, tuple[Part, ...]] = {
    "search": ("priors", "value", "rollout"),
    "policy": ("policy",),
    "value": ("value",),
    "rollout": ("rollout",),
}
"""The weights that each kind of player reads."""


@dataclass(frozen=True)
class Checkpoint:
    """A player's place on a curve of strength."""

    series: str
    unit: str
    """Either "step" or "generation"."""
    number: int


@dataclass(frozen=True)
class Entrant:
    """A player as a tournament knows it."""

    spec: Spec
    checkpoint: Checkpoint | None = None
    player: Player | None = None
    """One that the caller made, and will close. It can play only in this process."""

    @classmethod
    def of(cls, player: "str | Player | Entrant") -> "Entrant":
        if isinstance(player, Player):
            kind = type(player).__name__
            return cls(Spec(player.name or kind, "python", f"object:{kind}"), player=player)
        return cls(parse_spec(player)) if isinstance(player, str) else player

    @property
    def name(self) -> str:
        return self.spec.name

    def files(self) -> dict[str, bytes]:
        """The weights that the spec names, such that a folder of them is an equivalent source."""
        return files_of(self.spec.source) if self.spec.source and self.spec.kind in _PARTS else {}

    def weights(self, size: int) -> str | None:
        """A digest of what it takes from its source, which other stages' training leaves alone."""
        if self.spec.kind not in _PARTS:
            return None
        source, digest = find_source(self.spec.source, size), hashlib.sha256()
        for part in _PARTS[self.spec.kind]:
            if part in source.parts:
                digest.update(part.encode() + source.parts[part].read_bytes())
        if self.spec.kind == "search":
            constants = source.constants.model_dump_json(exclude_defaults=True)
            digest.update(
                constants.replace('"lcb"', '"doubt"').encode()
            )  # As stored digests have it.
        return digest.hexdigest()[:16]

    def threads(self) -> int:
        """How many threads it keeps busy. Another program is taken to use one."""
        return getattr(options_of(self.spec), "threads", None) or 1

    def device(self) -> str:
        """Where its networks are to run. One that has none is on the CPU."""
        return getattr(options_of(self.spec), "device", "cpu")

    def seconds(self) -> float:
        """The time for a move that its spec asks for, or 0."""
        return getattr(options_of(self.spec), "seconds", None) or 0.0

    def depends_on_time(self) -> bool:
        """Whether a busy machine would weaken it. Another program may have a time of its own."""
        keys = options_of(self.spec).model_dump()
        by_default = "seconds" in keys and not (keys.get("visits") or keys.get("level"))
        return self.spec.kind == "gtp" or by_default or bool(self.seconds())


def enter(players: Iterable[str | Player | Entrant]) -> list[Entrant]:
    """Check the specs. A spec given twice is two players, and the second is `NAME #2`."""
    entrants: dict[str, Entrant] = {}
    copies: Counter[str] = Counter()
    for player in players:
        entrant = Entrant.of(player)
        options_of(entrant.spec)
        if entrant.name in entrants and entrants[entrant.name].spec == entrant.spec:
            copies[entrant.name] += 1
            name = f"{entrant.name} #{copies[entrant.name] + 1}"
            entrant = Entrant(replace(entrant.spec, name=name), player=entrant.player)
        if entrant.name in entrants:
            raise AlphaGoError(f"two different players are named {entrant.name}")
        entrants[entrant.name] = entrant
    if len(entrants) < 2:
        raise AlphaGoError("a tournament needs at least two players")
    return list(entrants.values())


def players_of(run: Run) -> list[str]:
    """A spec for each player that the run has the weights for."""
    parts, path = best_weights(run.path), run.path
    specs = []
    if "priors" in parts and ("value" in parts or "rollout" in parts):
        specs.append(f"search=search:{path},visits={run.config.tournament.visits}")
    for name, stage in reversed(STAGES.items()):
        if stage.is_contestant and (path / name / WEIGHTS).exists():
            specs.append(f"{name}=policy:{path / name}")
    specs += [f"{kind}={kind}:{path}" for kind in ("value", "rollout") if kind in parts]
    return [*specs, "random"]


def checkpoints_of(player: str, every: int = 1) -> list[Entrant]:
    """Every n-th checkpoint, and the last, of the stage's folder that is `player`'s source.

    Each plays with the spec's kind and keys, under the name `NAME@STEP`.
    """
    spec = parse_spec(player)
    if spec.source is None or spec.kind not in _PARTS:
        raise AlphaGoError(f"{player} has no checkpoints: name a stage, as in policy:RUN/policy")
    stage = expanded(Path(spec.source))
    found = _numbered(stage, "checkpoints/step-*.safetensors")
    unit = "step" if found else "generation"
    if not (found := found or _numbered(stage, "*/weights.safetensors")):
        raise AlphaGoError(f"{stage} holds no checkpoints: name a stage, such as RUN/policy")
    return [
        Entrant(
            replace(spec, name=f"{spec.name}@{number}", source=str(path)),
            Checkpoint(spec.name, unit, number),
        )
        for number, path in [*found[:-1][every - 1 :: every], found[-1]]
    ]


def terms_of(checkpoint: Entrant) -> tuple[int, float]:
    """The size and the komi of the run that it lies in, or else the board that it learned on."""
    source = find_source(checkpoint.spec.source)
    if source.run:
        return source.run.config.size, source.run.config.komi
    return read_description(Path(source.name)).size, 7.5


def _numbered(stage: Path, pattern: str) -> list[tuple[int, Path]]:
    numbered = re.compile(re.escape(pattern).replace(r"\*", r"(\d+)"))
    return sorted(
        (int(found[1]), path)
        for path in stage.glob(pattern)
        if (found := numbered.fullmatch(path.relative_to(stage).as_posix()))
    )
