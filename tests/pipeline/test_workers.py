import pytest
import torch
from zero_runs import tiny_run

from alphago.pipeline.stages import follow_stage, run_stage
from alphago.pipeline.zero import run_loop
from alphago.run.folder import Run


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def count_threads(*_):
    return {"threads": torch.get_num_threads()}


@pytest.mark.parametrize("stage", ["policy", "rollout", "reinforce", "value", "zero"])
@pytest.mark.parametrize(("workers", "threads"), [(None, 3), (1, 1), (2, 2), (100, 3)])
def test_a_stage_trains_on_no_more_threads_than_it_has_workers(
    run_folder, three_threads, monkeypatch, stage, workers, threads
):
    monkeypatch.setattr(f"alphago.train.{stage}.train", count_threads)
    assert run_stage(Run.open(run_folder), stage, workers=workers) == {"threads": threads}
    assert torch.get_num_threads() == 3


def test_so_does_a_zero_trainer_that_follows(run_folder, three_threads, monkeypatch):
    monkeypatch.setattr("alphago.pipeline.zero.follow_games", count_threads)
    assert follow_stage(Run.open(run_folder), "zero", workers=1) == {"threads": 1}


def test_so_does_the_zero_loop(tmp_path, three_threads, monkeypatch):
    monkeypatch.setattr("alphago.pipeline.zero._make_generations", count_threads)
    assert run_loop(tiny_run(tmp_path), workers=1) == {"threads": 1}
    assert torch.get_num_threads() == 3
