"""The paper's evidence, redrawn from a run or from the shipped networks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from alphago.console import say
from alphago.errors import AlphaGoError, suggestion
from alphago.networks.sources import shipped_set
from alphago.players.load import load_player
from alphago.run.files import expanded
from alphago.run.folder import CONFIG, Run
from alphago.study.experiments import foresight, matches, overfitting, peer
from alphago.study.experiments.finding import Finding
from alphago.study.experiments.page import PAGE, write_page, write_plot
from alphago.study.experiments.subject import LackingError, Subject

EXPERIMENTS: dict[str, Callable[[Subject], Finding]] = {
    "variants": matches.variants,
    "selfplay": foresight.in_selfplay,
    "experts": foresight.in_expert_games,
    "agreement": matches.agreement,
    "overfitting": overfitting.overfitting,
    "visits": matches.visits,
    "threads": matches.threads,
    "pachi": peer.against_pachi,
}


@dataclass(frozen=True)
class Evidence:
    findings: list[Finding]
    left_out: dict[str, str]
    """Why each of the other experiments could not be made."""
    page: Path

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        keys = ("title", "method", "paper", "ours", "curves")
        findings = {f.name: {key: asdict(f)[key] for key in keys} for f in self.findings}
        return {"findings": findings, "left_out": self.left_out, "page": str(self.page)}

    def __str__(self) -> str:
        parts = [f"{f.title}\n  The paper  {f.paper}\n  Here       {f.ours}" for f in self.findings]
        return "\n\n".join([*parts, f"The plots are in {self.page}"])


def run_experiments(
    run: Run | None = None,
    *,
    size: int | None = None,
    only: Sequence[str] = (),
    out: Path | None = None,
    games: int = 20,
    seconds: float = 0.1,
    steps: int = 1500,
    workers: int | None = None,
    pachi: str | None = None,
) -> Evidence:
    """Make the experiments that the run allows, going on from where they stopped, and draw them.

    The arguments are the options of `alphago experiments`. Raises AlphaGoError if none can be
    made, or if one that `only` names cannot.
    """
    _check(run, size, only, seconds)
    if pachi:  # Its match comes last, so a wrong command would be found an hour later.
        load_player(f"gtp:{pachi}").close()
    size = run.config.size if run else size or 9
    out = expanded(out or (run.path if run else Path()) / "experiments")
    studied = run or Run.open(shipped_set(size))
    subject = Subject(studied, not run, size, out, games, seconds, steps, workers, pachi)
    heading = f"{run.path if run else 'The shipped networks'}, on {size}×{size}"
    findings, left_out = [], {}
    for name in (name for name in EXPERIMENTS if name in only or not only):
        say(f"experiment: {name}")
        try:
            findings.append(EXPERIMENTS[name](subject))
            write_plot(out, findings[-1])
        except LackingError as error:
            if only:
                raise AlphaGoError(f"the experiment {name} cannot be made: {error}") from None
            say(f"Left out: {error}.")
            left_out[name] = str(error)
        if findings:
            write_page(out, heading, findings, left_out)
    if not findings:
        raise AlphaGoError(f"{subject.run.path} has no networks to experiment on yet")
    return Evidence(findings, left_out, out / PAGE)


def _check(run: Run | None, size: int | None, only: Sequence[str], seconds: float) -> None:
    for name in only:
        if name not in EXPERIMENTS:
            advice = suggestion(name, list(EXPERIMENTS))
            raise AlphaGoError(f"{name!r} is not an experiment. {advice}")
    if not 0 < seconds < math.inf:
        raise AlphaGoError(f"a move must take a positive number of seconds, not {seconds:g}")
    if run and not (run.path / CONFIG).exists():
        raise AlphaGoError(f"there is no run {run.path}")
    if run and size not in (None, run.config.size):
        raise AlphaGoError(f"{run.path} has the size {run.config.size}, not {size}")
