"""Running one stage by its name, and saying what came of it."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from alphago.console import say
from alphago.datasets.build import build_dataset
from alphago.errors import AlphaGoError
from alphago.run.folder import Run
from alphago.run.stages import SECOND_PASS, STAGES
from alphago.selfplay.search import follow
from alphago.workers.launch import open_pool

Summary = dict[str, Any]


def run_stage(
    run: Run,
    name: str,
    *,
    sources: Sequence[Path] = (),
    games: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
) -> Summary:
    """Make a stage, or go on with it. It takes the options that it has a use for."""
    stage = STAGES[name]
    if stage.verb == "data":
        with open_pool(workers) as pool:
            return build_dataset(run, sources, pool)
    is_second_pass = name == "reinforce" and run.config.reinforce.baseline == "value"
    if not is_second_pass and (borrowed := run.borrowed(name)):
        say(f"{name}: that of {run.config.base} is used. For another, delete {run.folder(name)}")
        return borrowed
    module = import_module(f"alphago.{stage.verb}.{stage.word}")  # Self-play does without torch.
    if stage.verb == "selfplay":
        summary: Summary = module.play(run, games, workers, ray)
    else:
        from alphago.networks.threads import torch_on_threads

        with torch_on_threads(None if ray else workers):
            summary = module.train(run, workers, ray) if stage.plays_games else module.train(run)
    report_if_stale(run, SECOND_PASS if is_second_pass else name)
    return summary


def follow_stage(run: Run, name: str, **options: Any) -> Summary:
    """Be one half of the Zero loop, beside a process that is the other."""
    if name == "zero":
        from alphago.networks.threads import torch_on_threads
        from alphago.pipeline.zero import follow_games

        with torch_on_threads(options["workers"]):
            return follow_games(run)
    if name != "search":
        raise AlphaGoError("--follow is for `train zero` and `selfplay search`")
    with open_pool(options["workers"], options["ray"], run.config.device) as pool:
        return follow(pool, run, options["games"])


def report_if_stale(run: Run, stage: str) -> None:
    if changed := run.stale_inputs(stage):
        say(
            f"warning: {stage} is stale, because it was made from an older {' and '.join(changed)}"
            f". To make it afresh, delete {run.folder(stage)} and run: {run.command(stage)}"
        )


def describe(summary: Summary) -> str:
    """A stage's result in one line."""
    if "steps" not in summary:
        counts = (name for name in ("games", "positions") if name in summary)
        return ", ".join(f"{summary[name]:,} {name}" for name in counts)
    effort = f"{summary['steps']:,} steps in {summary.get('seconds', 0) / 60:.1f} min"
    test = summary.get("test", {})
    if "generations" in summary:
        return f"{summary['generations']} generations from {summary['games']:,} games ({effort})"
    if "wins" in test:
        found = f"wins {test['wins']:.1%} of {test['games']:,} games against its start"
        found += ", both greedy" if "gains" in test else ", both sampling"
        found += "" if test.get("gains", True) else ": no gain that chance would not explain"
    elif not test.get("positions"):
        return effort
    elif "error" in test:
        found = f"squared error {test['error']:.3f} on {test['positions']:,} test positions"
        if "rollout_error" in test:
            found += (
                f"; on {test['compared_positions']:,} of them {test['compared_error']:.3f}, "
                f"against {test['rollout_error']:.3f} for 100 rollouts"
            )
    else:
        tree = f" (tree policy {test['tree_top1']:.1%})" if "tree_top1" in test else ""
        found = f"top-1 {test['top1']:.1%}{tree} on {test['positions']:,} test positions"
    return f"{found} ({effort})"
