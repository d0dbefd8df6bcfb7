"""How a pipeline ends: a short tournament between the run's players, and what to try next."""

import shlex

from alphago.arena.entrants import players_of
from alphago.arena.standings import Standings
from alphago.arena.tournament import run_tournament
from alphago.imports import NAMED
from alphago.run.folder import Run


def closing_tournament(
    run: Run, workers: int | None = None, ray: str | None = None
) -> Standings | None:
    """Play it, unless the configuration asks for no games."""
    config = run.config
    if not config.tournament.games:
        return None
    return run_tournament(
        players_of(run),
        size=config.size,
        komi=config.komi,
        games=config.tournament.games,
        under=run.path / "tournaments",
        workers=workers,
        ray=ray,
    )


def what_to_try(run: Run) -> str:
    """A few commands that make use of the run."""
    search, size = shlex.quote(f"search:{run.path}"), run.config.size
    rivals = " ".join(
        shlex.quote(spec) for spec in (f"search:{run.path},visits=200", "uct,visits=3000")
    )
    ideas = {
        "play it in a browser": f"alphago play {search}",
        "use it in a Go client": f"alphago gtp {search}",
        "match it against others": f"alphago tournament {rivals} --size {size} --games 20",
        "see the training curves": f"tensorboard --logdir {shlex.quote(str(run.path))}",
    }
    if NAMED.fullmatch(own := run.config.network.architecture):
        ideas |= {
            idea: f"{line} --allow {own}"
            for idea, line in ideas.items()
            if line.startswith("alphago")
        }
    if run.config.data.sample:
        ideas["fetch real games"] = "alphago data download --size 9"
        ideas["and train on them"] = (
            "alphago pipeline runs/9x9 --config 9x9 --sgf data/downloads/strong-9x9.zip"
        )
    return "\n".join(["What to try next:", *(f"  {idea:25}{line}" for idea, line in ideas.items())])
