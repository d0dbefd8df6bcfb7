"""A stage goes on from where it stopped, whatever stopped it."""

import errno
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from zero_runs import flat

from alphago import AlphaGoError
from alphago.networks.weights import read_description, read_weights
from alphago.pipeline.stages import run_stage
from alphago.run.files import exclusively
from alphago.run.folder import Run

# Runs the command line, and is killed just before it renames the nth file that it has written.
KILLED_MIDWAY = """
import itertools, os, signal, sys
from alphago.cli import main
from alphago.train import loop
loop.SECONDS_BETWEEN_SAVES = 0
writes, fatal, fsync = itertools.count(1), int(sys.argv.pop(1)), os.fsync
os.fsync = lambda file: signal.raise_signal(9) if next(writes) == fatal else fsync(file)
main()
"""


@pytest.mark.parametrize(
    ("stage", "fatal"), [("policy", 13), ("rollout", 7), ("reinforce", 9), ("value", 8)]
)
def test_a_killed_stage_ends_with_the_same_weights(trained, run_folder, stage, fatal, capsys):
    shutil.rmtree(run_folder / stage)
    command = [
        sys.executable,
        "-c",
        KILLED_MIDWAY,
        str(fatal),
        "train",
        stage,
        run_folder,
        "--workers=1",
    ]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL

    run_stage(Run.open(run_folder), stage, workers=1)
    assert ", from step" in capsys.readouterr().err
    resumed, whole = (
        read_weights(run / stage / "weights.safetensors") for run in (run_folder, trained)
    )
    assert (flat(resumed) == flat(whole)).all()
    assert not list(run_folder.rglob("*.tmp"))


def test_a_finished_stage_says_so_and_a_raised_budget_continues_it(run_folder, capsys):
    assert run_stage(Run.open(run_folder), "policy")["steps"] == 12
    assert "done already" in capsys.readouterr().err
    assert run_stage(Run.open(run_folder, None, ["policy.steps=30"]), "policy")["steps"] == 30
    assert "from step 12" in capsys.readouterr().err
    assert len(list(run_folder.glob("policy/checkpoints/*"))) == 3
    assert list(run_folder.glob("policy/logs/events.out.tfevents.*"))

    run_stage(Run.open(run_folder), "value")
    assert (
        "value is stale, because it was made from an older selfplay and policy"
        in capsys.readouterr().err
    )


def test_a_budget_in_minutes_ends(run_folder):
    shutil.rmtree(run_folder / "rollout")
    summary = run_stage(Run.open(run_folder, None, ["rollout.minutes=0.002"]), "rollout")
    assert summary["seconds"] >= 0.12


def test_a_missing_stage_is_named_with_its_command(run_folder):
    for stage in "policy", "reinforce":
        shutil.rmtree(run_folder / stage)
    with pytest.raises(AlphaGoError, match=f"alphago train policy {run_folder}"):
        run_stage(Run.open(run_folder), "reinforce", workers=1)


@pytest.mark.parametrize("stage", ["policy", "rollout", "reinforce", "value"])
def test_a_stage_starts_from_any_weights_file(trained, run_folder, stage):
    shutil.rmtree(run_folder / stage)
    start = trained / stage / "weights.safetensors"
    run = Run.open(
        run_folder, None, [f"{stage}.start={start}", f"{stage}.steps=1", f"{stage}.rate=1e-6"]
    )
    run_stage(run, stage, workers=1)
    assert flat(read_weights(run.weights(stage))) == pytest.approx(
        flat(read_weights(start)), abs=1e-5
    )


def test_the_second_pass_has_a_folder_of_its_own(run_folder):
    first = (run_folder / "reinforce/weights.safetensors").read_bytes()
    run_stage(
        Run.open(run_folder, None, ["reinforce.baseline=value", "reinforce.steps=2"]),
        "reinforce",
        workers=1,
    )
    assert read_description(run_folder / "reinforce-baseline/weights.safetensors").step == 2
    assert (run_folder / "reinforce/weights.safetensors").read_bytes() == first
    assert Run.open(run_folder).config.reinforce.baseline == "none"


def test_a_second_trainer_is_refused(run_folder):
    with exclusively(run_folder / "policy"), pytest.raises(AlphaGoError, match="already working"):
        run_stage(Run.open(run_folder, None, ["policy.steps=13"]), "policy")


@pytest.mark.parametrize(("has_finished", "step"), [(False, 8), (True, 12)])
def test_a_truncated_state_gives_way_to_the_one_before_or_to_finished_weights(
    run_folder, capsys, has_finished, step
):
    if not has_finished:
        (run_folder / "policy/stage.json").unlink()
    state = run_folder / "policy/state.safetensors"
    state.write_bytes(state.read_bytes()[:5000])
    assert run_stage(Run.open(run_folder, None, ["policy.steps=13"]), "policy")["steps"] == 13
    assert f"from step {step}" in capsys.readouterr().err


def test_a_truncated_shard_is_named(run_folder):
    shard = next(run_folder.glob("data/*.h5"))
    shard.write_bytes(shard.read_bytes()[:2000])
    with pytest.raises(AlphaGoError, match=f"{shard.name} is damaged"):
        run_stage(Run.open(run_folder, None, ["policy.steps=13"]), "policy")


def test_nan_stops_training_and_leaves_the_last_good_state(run_folder):
    with pytest.raises(AlphaGoError, match="NaN"):
        run_stage(Run.open(run_folder, None, ["policy.steps=300", "policy.rate=1e30"]), "policy")
    assert read_weights(run_folder / "policy/weights.safetensors").description.step == 12
    assert (
        run_stage(Run.open(run_folder, None, ["policy.steps=14", "policy.rate=0.001"]), "policy")[
            "steps"
        ]
        == 14
    )


def test_a_full_disk_is_named_and_leaves_the_last_good_state(run_folder, monkeypatch):
    run, write = Run.open(run_folder, None, ["policy.steps=14"]), Path.write_bytes

    def fill_up(path, content):
        if "state" in path.name:
            write(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_bytes", fill_up)
        with pytest.raises(OSError, match=r"No space left.*state\.safetensors"):
            run_stage(run, "policy")
    assert (
        run_stage(run, "policy")["steps"]
        == json.loads((run_folder / "policy/stage.json").read_text())["summary"]["steps"]
        == 14
    )
