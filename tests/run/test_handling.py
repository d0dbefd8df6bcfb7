"""What people do to a run with their own hands."""

import errno
import json
import random
import shutil

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.summary.writer.record_writer import RecordWriter
from users import report
from zero_runs import tiny_run

from alphago import AlphaGoError, Game, load_player
from alphago.datasets.build import build_dataset
from alphago.networks.weights import read_description
from alphago.pipeline.closing import closing_tournament
from alphago.pipeline.stages import run_stage
from alphago.pipeline.supervised import run_stages
from alphago.pipeline.zero import run_loop
from alphago.run.config_files import shipped
from alphago.run.files import exclusively
from alphago.run.folder import Run
from alphago.study.status import status_of


def go_on(folder, stage, *settings):
    return run_stage(Run.open(folder, None, settings), stage, workers=1)


def trained_weights(folder):
    return {path.parent.name: path.read_bytes() for path in folder.glob("*/weights.safetensors")}


@pytest.fixture(scope="module")
def other(tiny_inputs, tmp_path_factory):
    """A run of the same settings but for its seed."""
    run = Run.open(tmp_path_factory.mktemp("other") / "run", str(tiny_inputs[0]), ["seed=1"])
    run_stages(run, [tiny_inputs[1]], workers=1)
    return run.path


@pytest.fixture(scope="module")
def zero(tmp_path_factory):
    run = tiny_run(tmp_path_factory.mktemp("zero") / "run", "zero.match_games=0")
    run_loop(run, workers=1)
    return run.path


@pytest.fixture
def zero_folder(zero, tmp_path):
    return shutil.copytree(zero, tmp_path / "zero")


@pytest.mark.parametrize("harm", ["delete", "empty", "swap in", "swap within"])
def test_no_harm_to_one_file_ends_in_a_traceback_or_loses_weights(trained, other, tmp_path, harm):
    names = sorted(p.relative_to(trained) for p in trained.rglob("*") if p.is_file())
    names = [name for name in names if name.parent.name not in ("logs", "checkpoints")]
    before, chance = trained_weights(trained), random.Random(harm)
    for number, name in enumerate(names):
        path = (folder := shutil.copytree(trained, tmp_path / str(number))) / name
        if harm == "delete":
            path.unlink()
        elif harm == "empty":
            path.write_bytes(b"")
        elif harm == "swap within":
            shutil.copy(
                trained / chance.choice([n for n in names if n.suffix == name.suffix]), path
            )
        elif (other / name).exists():
            shutil.copy(other / name, path)
        harmed = trained_weights(folder)
        try:
            run_stages(Run.open(folder), workers=1)
            expected = before
        except AlphaGoError as error:
            expected = harmed
            assert str(folder) in str(error), name  # noqa: PT017
        assert trained_weights(folder) in (expected, before), name


@pytest.mark.parametrize("stage", ["policy", "rollout", "reinforce", "value"])
def test_without_its_states_a_stage_goes_on_from_its_weights(run_folder, stage, capsys):
    for state in run_folder.glob(f"{stage}/state*"):
        state.unlink()
    steps = read_description(run_folder / stage / "weights.safetensors").step
    go_on(run_folder, stage, f"{stage}.steps={steps + 1}")
    said = capsys.readouterr().err
    assert "goes on from them" in said
    assert f"from step {steps}" in said


@pytest.mark.parametrize(
    "name", ["policy/state.safetensors", "data/games-00000.h5", "selfplay/ledger.json"]
)
def test_a_file_from_another_run_is_named_with_what_to_do(run_folder, other, name):
    shutil.copy(other / name, run_folder / name)
    with pytest.raises(AlphaGoError, match=f"{name} was made in another run.*Take it out"):
        run_stages(Run.open(run_folder, None, ["policy.steps=13"]), workers=1)


def test_a_damaged_generation_leaves_the_best_alone(zero_folder):
    before = trained_weights(zero_folder)
    (zero_folder / "zero/0002/weights.safetensors").write_bytes(before["zero"][:-8] + bytes(8))
    with pytest.raises(AlphaGoError, match=r"delete .*0002"):
        run_loop(Run.open(zero_folder), workers=1)
    assert trained_weights(zero_folder) == before


@pytest.mark.parametrize(("gone", "parent"), [("0002", 1), ("learner/state*", 2)])
def test_the_learner_goes_on_from_the_last_generation_that_is_there(
    zero_folder, gone, parent, capsys
):
    for path in zero_folder.glob(f"zero/{gone}"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    step = read_description(zero_folder / f"zero/{parent:04}/weights.safetensors").step
    run_loop(Run.open(zero_folder, None, ["zero.generations=3"]), workers=1)
    said = capsys.readouterr().err
    assert f"goes on from generation {parent}" in said
    assert f"generation {parent + 1}: training on cpu, from step {step}\n" in said


def test_the_record_has_only_rates_that_were_used(run_folder, capsys):
    go_on(run_folder, "policy", "policy.rate=0.5")
    assert "policy.rate stays 0.004" in capsys.readouterr().err
    assert Run.open(run_folder).config.policy.rate == 0.004
    go_on(run_folder, "policy", "policy.rate=0.001", "policy.steps=13")
    used = Run.open(run_folder).record("policy").used
    assert [(each["step"], each["rate"]) for each in used] == [(0, 0.004), (12, 0.001)]


def test_a_driver_that_is_refused_changes_nothing(run_folder):
    before = [path.read_bytes() for path in sorted(run_folder.glob("*.*"))]
    with exclusively(run_folder / "policy"), pytest.raises(AlphaGoError, match="already working"):
        run_stages(Run.open(run_folder, None, ["policy.steps=99"]), workers=1)
    assert [path.read_bytes() for path in sorted(run_folder.glob("*.*"))] == before


def test_a_relative_start_is_found_from_another_folder(run_folder, trained, monkeypatch):
    shutil.rmtree(run_folder / "policy")
    monkeypatch.chdir(trained)
    go_on(run_folder, "policy", "policy.start=policy/weights.safetensors", "policy.steps=1")
    monkeypatch.chdir(run_folder.parent)
    assert go_on(run_folder, "policy", "policy.steps=2")["steps"] == 2


def test_a_run_that_was_moved_has_played_its_tournament(run_folder, capsys):
    closing_tournament(Run.open(run_folder, None, ["tournament.games=1"]), workers=1)
    closing_tournament(Run.open(run_folder.rename(run_folder.with_name("moved"))), workers=1)
    assert "needs no more games" in capsys.readouterr().err


def test_a_disk_that_fills_under_the_log_is_one_error(run_folder, monkeypatch):
    def fill_up(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(RecordWriter, "write", fill_up)
        with pytest.raises(OSError, match="No space"):
            go_on(run_folder, "policy", "policy.steps=14")
    assert go_on(run_folder, "policy")["steps"] == 14


def test_checkpoints_are_rated_on_their_runs_board(trained, tmp_path):
    options = "--games", 1, "--workers", 1, "--out", tmp_path / "games"
    found = report("tournament", "--checkpoints", f"policy:{trained / 'policy'}", *options)
    assert (found["conditions"]["size"], found["conditions"]["komi"]) == (5, 2.5)


def test_one_lost_rollout_is_no_reason_to_resign():
    players = (load_player(f"search,visits=1,mix=1,seed={seed}") for seed in range(6))
    assert "resign" not in {player.choose(Game(9)).move for player in players}


def test_a_name_in_a_report_is_no_formula(run_folder, tiny_inputs, monkeypatch):
    monkeypatch.chdir(run_folder.parent)
    (path := type(run_folder)("=1+1.sgf")).write_text("no game")
    for _ in range(2):
        path.touch()
        build_dataset(Run.open(run_folder), [path, tiny_inputs[1]])
    assert (run_folder / "data/skipped.tsv").read_text().count("\n./=1+1.sgf\t") == 1


def test_a_run_uses_the_stages_of_its_base_that_it_would_make_alike(run_folder, tmp_path):
    before = {path: path.read_bytes() for path in run_folder.rglob("*.*") if path.is_file()}
    run = Run.open(tmp_path / "trial", None, [f"base={run_folder}", "selfplay.games=20"])
    assert run_stages(run, workers=1)["selfplay"] == {"games": 20}
    states = [status.state for status in status_of(run.path)[1].values()]
    assert states == ["borrowed"] * 4 + ["done"] * 2
    assert all(path.read_bytes() == content for path, content in before.items())
    assert report("status", run_folder, run.path)["differing"] == {"selfplay.games": [30, 20]}


def test_the_status_of_a_stage_at_work_has_its_time_left(run_folder):
    Run.open(run_folder, None, ["policy.steps=80"])
    progress = {"version": 1, "steps": 20, "seconds": 10, "figures": {"top1": 0.25}}
    (run_folder / "policy/progress.json").write_text(json.dumps(progress))
    assert status_of(run_folder)[1]["policy"].state == "stopped"
    with exclusively(run_folder / "policy"):
        found = status_of(run_folder)[1]["policy"]
    assert [*vars(found).values()] == ["running", 0.25, 30, "top-1 25.0% in training"]


def test_tensorboard_gets_the_settings_the_throughput_and_like_losses(trained):
    log = EventAccumulator(str(trained / "policy/logs")).Reload()
    assert b"policy.rate" in log.PluginTagToContent("hparams")["_hparams_/session_start_info"]
    assert log.Scalars("throughput/samples_a_second")[-1].value > 0
    last = {tag: log.Scalars(tag)[-1].value for tag in log.Tags()["scalars"]}
    weights = {"policy": 1, "lookahead": 1, "ownership": 2, "value": 0.3, "score": 0.1}
    for side in "train", "validation":
        parts = sum(weight * last[f"{side}/{name}"] for name, weight in weights.items())
        assert last[f"{side}/loss"] == pytest.approx(parts, rel=1e-4)


def test_a_run_keeps_the_preset_that_it_began_with(tmp_path):
    (begun := Run.open(tmp_path, str(shipped("configs") / "earlier/9x9.toml"))).save()
    assert Run.open(tmp_path, "9x9").config == begun.config != Run.open("new", "9x9").config
