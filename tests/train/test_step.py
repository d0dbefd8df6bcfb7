"""What a GPU needs of a step, shown on the CPU."""

import pytest
import torch

from alphago.run.folder import Run
from alphago.study.bench.stepping import Operations
from alphago.train import policy, value
from alphago.train.loop import Trainer
from alphago.train.processes import Process
from alphago.train.task import Share


@pytest.mark.parametrize("optimizer", ["muon", "adam", "sgd"])
@pytest.mark.parametrize("stage", ["policy", "value"])
def test_a_step_waits_for_nothing_and_could_be_replayed(trained, tmp_path, stage, optimizer):
    run = Run.open(trained)
    task = policy.learner(run) if stage == "policy" else value.learner(run, run.weights("policy"))
    task.model.trains_in_core = False
    settings = run.config.policy.model_copy(update={"optimizer": optimizer})
    trainer, steps = Trainer(task, settings, tmp_path, Process(torch.device("cpu"), Share())), []
    for step in range(3):
        arrays = task.draw(step, Share())
        with Operations() as seen:
            trainer.step(arrays)
        steps.append(seen)
    assert [seen.waits for seen in steps] == [0, 0, 0]
    # A graph keeps its plain numbers. Only the rate may change, and that is set outside it.
    changed = [a for a, b in zip(steps[1].calls, steps[2].calls, strict=True) if a != b]
    assert [operation.name() for operation, _ in changed] == ["aten::fill_.Scalar"]


def test_the_count_of_waits_sees_them():
    with Operations() as seen:
        numbers = torch.ones(3)
        numbers[numbers > 0].sum().item()
    assert seen.waits == 2
