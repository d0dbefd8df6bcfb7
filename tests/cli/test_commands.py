import json
import subprocess
import sys

import pytest


def alphago(*arguments):
    command = [sys.executable, "-m", "alphago", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("architecture", ["residual", "paper"])
def test_the_pipeline_runs_every_stage_and_a_tournament(tiny_inputs, tmp_path, architecture):
    config, games = tiny_inputs
    run = tmp_path / "my run"
    setting = f"network.architecture={architecture}"
    done = alphago(
        "pipeline",
        run,
        "--config",
        config,
        "--sgf",
        games,
        "--set",
        setting,
        "--json",
        "--workers",
        1,
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert list(result["stages"]) == ["data", "policy", "rollout", "reinforce", "selfplay", "value"]
    assert {player["name"] for player in result["tournament"]["players"]} >= {
        "search",
        "policy",
        "value",
        "random",
    }
    assert not any(player["forfeits"] for player in result["tournament"]["players"])

    again = alphago("pipeline", run, "--workers", 1)
    assert again.stderr.count("done already") == 5
    assert "top-1" in again.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "policy", "{}"], "alphago data build"),
        (["pipeline", "{}", "--config", "9x9"], "--sgf"),
        (["pipeline", "{}", "--config", "demo", "--set", "value.stesp=1"], "value.steps"),
        (["pipeline", "{}", "--config", "demo", "--set", "value.start=nowhere"], "nowhere"),
        (["selfplay", "value", "{}"], "alphago train policy"),
        (["evaluate", "random"], "--sgf"),
    ],
)
def test_a_mistake_is_one_message_and_starts_no_work(tmp_path, arguments, message):
    done = alphago(*(argument.format(tmp_path / "run") for argument in arguments))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr
    assert not (tmp_path / "run").exists()


def test_help_loads_nothing_heavy():
    script = (
        "import sys, alphago.cli as c; c.build_app(); print({'torch', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
