"""The paper's stages in order, from expert games to the value network."""

from collections.abc import Callable, Sequence
from pathlib import Path

from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.networks.devices import resolve_device
from alphago.networks.weights import read_description
from alphago.pipeline.stages import Summary, build_data, describe, selfplay, train
from alphago.run.folder import Run


def run_stages(
    run: Run, sources: Sequence[Path] = (), workers: int | None = None, ray: str | None = None
) -> dict[str, Summary]:
    """Run whatever is left of each stage, and return every stage's summary."""
    if run.config.reinforce.baseline == "value":
        raise AlphaGoError(
            "the second pass is not part of the pipeline. Run it afterwards with: "
            + run.command("reinforce-baseline")
        )
    _check_ahead(run)
    stages: dict[str, Callable[[], Summary]] = {
        "data": lambda: build_data(run, sources, workers),
        "policy": lambda: train(run, "policy"),
        "rollout": lambda: train(run, "rollout"),
        "reinforce": lambda: train(run, "reinforce", workers, ray),
        "selfplay": lambda: selfplay(run, "value", None, workers, ray),
        "value": lambda: train(run, "value"),
    }
    summaries = {}
    for number, (name, run_stage) in enumerate(stages.items(), 1):
        summaries[name] = run_stage()
        say(f"[{number}/{len(stages)}] {name}: {describe(name, summaries[name])}")
    return summaries


def _check_ahead(run: Run) -> None:
    """Refuse now what a later stage would refuse after hours."""
    config = run.config
    resolve_device(config.device)
    for stage in config.policy, config.rollout, config.reinforce, config.value:
        if stage.start_path:
            read_description(stage.start_path)
