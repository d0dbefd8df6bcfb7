"""The paper's stages in order, from expert games to the value network."""

from collections.abc import Sequence
from pathlib import Path

from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.networks.devices import resolve_device
from alphago.networks.weights import read_description
from alphago.pipeline.stages import Summary, describe, run_stage
from alphago.run.budget import Training
from alphago.run.folder import Run
from alphago.run.stages import SECOND_PASS, STAGES


def run_stages(
    run: Run, sources: Sequence[Path] = (), workers: int | None = None, ray: str | None = None
) -> dict[str, Summary]:
    """Run whatever is left of each stage, and return every stage's summary."""
    if run.config.reinforce.baseline == "value":
        raise AlphaGoError(
            "the second pass is not part of the pipeline. Run it afterwards with: "
            + run.command(SECOND_PASS)
        )
    _check_ahead(run)
    names, summaries = [name for name, stage in STAGES.items() if stage.in_pipeline], {}
    for number, name in enumerate(names, 1):
        summaries[name] = run_stage(run, name, sources=sources, workers=workers, ray=ray)
        say(f"[{number}/{len(names)}] {name}: {describe(summaries[name])}")
    return summaries


def _check_ahead(run: Run) -> None:
    """Refuse now what a later stage would refuse after hours."""
    config = run.config
    resolve_device(config.device)
    for name, group in config:
        if isinstance(group, Training) and group.start_path and not run.is_done(name):
            read_description(group.start_path)
