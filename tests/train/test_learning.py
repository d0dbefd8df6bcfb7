"""Each stage's loss teaches what it should."""

import math
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from devices import on

from alphago.core import Position, encode
from alphago.datasets.epochs import Shuffled
from alphago.datasets.positions import Positions
from alphago.datasets.table import Split
from alphago.networks.backends import open_evaluator
from alphago.networks.heads import Lookahead, Ownership, Policy, Value, tanh_loss
from alphago.networks.network import build_network
from alphago.networks.planes import sensible
from alphago.networks.weights import Description, read_weights
from alphago.pipeline.stages import describe
from alphago.run.budget import Training
from alphago.run.folder import Run
from alphago.run.stages import WEIGHTS, ReinforceConfig, RolloutConfig
from alphago.train import policy, reinforce, rollout, value, zero
from alphago.train.advantages import learned
from alphago.train.inputs import read_splits
from alphago.train.loop import Trainer
from alphago.train.opponents import OpponentPool, learners_colour, pool_at
from alphago.train.optimizers import learning_rate, make_optimizers, orthogonalised
from alphago.train.processes import Process
from alphago.train.task import Share
from alphago.workers.pool import Pool

ARCHITECTURES = pytest.mark.parametrize("architecture", ["residual", "paper"])


def network(architecture, **heads):
    torch.manual_seed(0)
    return build_network(Description(architecture, 5, 2, 16, **heads))


def overfit(task, folder, rate, steps=80):
    """The figures on one batch, before and after training on nothing else."""
    settings = Training(steps=steps, rate=rate, batch=16)
    trainer = Trainer(task, settings, folder, Process(torch.device("cpu"), Share()))
    arrays = task.draw(0, Share())
    before = task(task.on_device(arrays))
    for _ in range(steps):
        trainer.step(arrays)
    return before, task(task.on_device(arrays))


def changed(folder, **groups):
    """The run with other settings, which a finished run would refuse."""
    config = Run.open(folder).config
    groups = {name: getattr(config, name).model_copy(update=keys) for name, keys in groups.items()}
    return Run(folder, config.model_copy(update=groups))


@ARCHITECTURES
def test_the_policy_overfits_one_batch(trained, tmp_path, architecture):
    task = policy.learner(changed(trained, network={"architecture": architecture}))
    before, after = overfit(task, tmp_path, 0.01)
    assert before["top1"] < 0.5 < 0.9 < after["top1"]


@pytest.mark.parametrize("extra", ["lookahead", "ownership", "value", "score"])
def test_the_policy_learns_how_the_game_went_on_only_if_that_has_weight(trained, tmp_path, extra):
    def loss_after(weight):
        weights = {"lookahead": 0, "ownership": 0, "value": 0, "score": 0, extra: weight}
        task = policy.learner(changed(trained, policy=weights))
        return overfit(task, tmp_path, 0.01, steps=40)[1][extra]

    assert loss_after(5) < 0.7 * loss_after(1e-12)


def test_owners_are_not_estimated_for_a_loss_without_weight(trained):
    task = policy.learner(changed(trained, policy={"ownership": 0, "score": 0}))
    arrays = task.draw(0, Share())
    assert "owners" not in arrays
    assert task(task.on_device(arrays))["loss"].isfinite()


@pytest.mark.parametrize("weight", [0, 2])
@pytest.mark.parametrize("stage", ["policy", "value"])
def test_ownership_that_is_not_taught_is_zero(trained, tmp_path, stage, weight):
    run = changed(trained, **{stage: {"ownership": weight}})
    task = policy.learner(run) if stage == "policy" else value.learner(run, run.weights("policy"))
    overfit(task, tmp_path, 0.01, steps=5)
    batch = task.on_device(task.draw(0, Share()))
    assert task.model(batch["planes"], batch["komi"])["ownership"].any() == bool(weight)


def test_the_loss_is_the_weighted_sum_of_the_heads(trained):
    task = policy.learner(changed(trained, policy={"lookahead": 3, "ownership": 5, "value": 7}))
    x = task(task.on_device(task.draw(0, Share())))
    total = (
        x["policy"] + 3 * x["lookahead"] + 5 * x["ownership"] + 7 * x["value"] + 0.1 * x["score"]
    )
    assert x["loss"].item() == pytest.approx(total.item())


LN = math.log
LOGITS = [[LN(1), LN(2), LN(4), LN(1)]]  # The third point is illegal, and the fourth is a pass.
ALLOWED = [[True, True, False]]
HALF = math.atanh(0.5)  # A chance of 3 in 4.


@pytest.mark.parametrize(
    ("head", "output", "targets", "loss"),
    [
        (Policy(), LOGITS, {"pi": [[0, 1.0, 0, 0]], "allowed": ALLOWED}, LN(2)),
        (Policy(), LOGITS, {"pi": [[0.5, 0.5, 0, 0]], "allowed": ALLOWED}, 1.5 * LN(2)),
        (Value(), [HALF, HALF, 9], {"z": [1, -1, math.nan]}, LN(16 / 3) / 3),
        (zero.ValueOfSearches(), [HALF, HALF, 9], {"z": [1, -1, math.nan]}, LN(16 / 3) / 2),
        (value.SquaredError(), [HALF, HALF, 9], {"z": [1, -1, math.nan]}, (0.25 + 2.25) / 3),
        (Ownership(), [[HALF, 0]], {"owners": [[1.0, -1]]}, LN(8 / 3) / 2),
        (value.Drift(None), LOGITS, {"teacher": [[0.0] * 4], "legal": ALLOWED}, LN(32 / 27) / 3),
        (Lookahead(), [[[[0.0] * 2] * 2]], {"next_moves": [[0, 3, 4]]}, 2 * LN(4) / 3),
    ],
)
def test_each_loss_has_its_number(head, output, targets, loss):
    batch = {name: torch.tensor(target) for name, target in targets.items()}
    assert head.loss({head.output: torch.tensor(output)}, batch).item() == pytest.approx(
        loss, abs=1e-6
    )


def test_an_unknown_result_teaches_nothing():
    guesses = torch.zeros(3, requires_grad=True)
    tanh_loss(guesses, torch.tensor([1, torch.nan, -1])).backward()
    assert guesses.grad.sign().tolist() == [-1, 0, 1]


def test_a_rare_patterns_step_follows_the_size_of_its_gradient():
    model = rollout.PatternWeights(5, np.arange(2))
    (adam,) = make_optimizers(model, RolloutConfig(batch=256))
    for step in range(300):
        model.rollout.grad = torch.tensor([1, 0.01]) / 256 * (step == 200)
        adam.step()
    played, passed_over = model.rollout.abs().tolist()
    assert played > 20 * passed_over > 0


def test_expert_positions_join_the_values_batch_with_their_own_labels(trained):
    run = Run.open(trained)
    task = value.learner(run, run.weights("policy"))
    arrays, experts = task.draw(0, Share()), task.sources[1].draw(0)
    batch = run.config.value.batch
    assert {len(array) for array in arrays.values()} == {batch + batch // 4}
    assert np.array_equal(arrays["z"][batch:], experts.results(), equal_nan=True)
    assert np.array_equal(arrays["owners"][batch:], experts.ownership())


def test_the_pattern_policies_overfit_one_batch(trained, tmp_path):
    run = Run.open(trained, None)
    splits = read_splits(run, "data")
    keys = rollout.census(
        splits[Split.TRAIN], run.config.rollout.model_copy(update={"census": 10**4})
    )
    task = rollout.PatternImitation(rollout.PatternWeights(5, keys), splits, 16, 0)
    before, after = overfit(task, tmp_path, 0.2, steps=40)
    assert after["loss"] < before["loss"] / 3
    assert after["tree_top1"] >= after["top1"] > 0.7


@ARCHITECTURES
def test_the_value_overfits_one_batch(trained, tmp_path, architecture):
    task = value.learner(changed(trained, network={"architecture": architecture}), None)
    before, after = overfit(task, tmp_path, 0.005)
    assert before["error"] > 0.5 > 0.1 > after["error"]


def reinforcing(trained, folder, *settings):
    run = Run.open(trained, None, settings)
    learner = build_network(**vars(read_weights(run.weights("policy"))))
    return reinforce.Reinforce(
        run, learner, OpponentPool(run.config, folder, Pool(), learner.weights())
    )


def copy_without_reinforce(trained, folder):
    return shutil.copytree(trained, folder / "run", ignore=shutil.ignore_patterns("reinforce"))


def test_reinforce_overfits_one_batch(trained, tmp_path):
    before, after = overfit(reinforcing(trained, tmp_path), tmp_path, 0.005, steps=60)
    assert after["loss"] < before["loss"] - 1


@pytest.mark.parametrize("z", [1, -1])
@pytest.mark.parametrize("colour", [1, -1])
def test_reinforce_makes_a_winners_move_likelier_and_a_losers_less_so(colour, z):
    position, learner = Position(5), network("residual", has_policy=True)
    position.to_play = colour
    planes, komi = encode([position], np.zeros(1, np.uint8))
    arrays = {"planes": planes.view(np.int64), "komi": komi, "allowed": sensible(planes)}
    batch = {
        name: torch.tensor(x) for name, x in (arrays | {"move": [7], "advantage": [z]}).items()
    }

    def probability():
        return learner(batch["planes"], batch["komi"])["policy"][0, :-1].softmax(0)[7].item()

    before = probability()
    reinforce.policy_gradient(learner(batch["planes"], batch["komi"]), batch)["loss"].backward()
    torch.optim.SGD(learner.parameters(), 0.01).step()
    assert np.sign(probability() - before) == z


def test_reinforce_learns_from_the_learners_moves_with_the_learners_result(trained, tmp_path):
    task = reinforcing(trained, tmp_path)
    games, weights, advantages, _ = task.opponents.play_pool(task.model.weights(), 0, Share())
    sample = Positions(games).draw(np.arange(len(weights)))
    assert np.array_equal(sample.colours(), np.repeat([1, -1, 1, -1], games.kept))
    own_results = games.result * learners_colour(games.key)
    assert np.array_equal(sample.results(), np.repeat(own_results, games.kept))
    assert weights.min() == 1
    assert ((sample.results() - advantages) * sample.results()).sum() > 0


def test_reinforce_sees_each_position_as_the_policy_did_that_moved(trained, tmp_path):
    task = reinforcing(copy_without_reinforce(trained, tmp_path), tmp_path, "reinforce.thin=false")
    task.model.sharpen(0.0001)  # It always takes its likeliest move.
    batch = task.draw(0, Share())
    logits = open_evaluator(task.model.weights(), 5, on("cpu"))(
        batch["planes"], batch["komi"]
    ).logits
    likeliest = np.where(batch["allowed"], logits[:, :-1], -np.inf).argmax(1)
    assert (likeliest == batch["move"]).mean() > 0.95


@pytest.mark.parametrize("baseline", ["none", "value"])
def test_the_advantage_is_the_learners_result_less_the_baseline(trained, tmp_path, baseline):
    settings = f"reinforce.baseline={baseline}", "reinforce.thin=false", "reinforce.playouts=0"
    task = reinforcing(copy_without_reinforce(trained, tmp_path), tmp_path / "pool", *settings)
    games = task.opponents.play_pool(task.model.weights(), 0, Share()).games
    z = np.repeat(games.result * learners_colour(games.key), games.kept)
    arrays = task.draw(0, Share())
    value = open_evaluator(read_weights(trained / "value" / WEIGHTS), 5, on("cpu"))
    v = value(arrays["planes"], arrays["komi"]).values if baseline == "value" else 0
    assert arrays["advantage"] == pytest.approx(z - v)


def test_a_td_advantage_is_the_discounted_sum_of_the_later_errors():
    game = SimpleNamespace(
        values=lambda: np.array([9, 0.5, 9, 0.0, 9, -0.5]),
        leads=lambda: np.array([9, 0.0, 9, 5 * math.sinh(1), 9, 0.0]),
        position=lambda: SimpleNamespace(score=lambda: -5 * math.sinh(2), size=5),
    )
    settings = ReinforceConfig(td_lambda=0.5, score_utility=0.25)
    # White's utilities are 0.5, 0.25, -0.5 and, at the end, 1.5.
    assert learned(game, -1, settings).tolist() == pytest.approx([0, -0.125, 0, 0.25, 0, 2])


def test_a_learned_baseline_is_taught_beside_the_policy(trained, tmp_path):
    shutil.copytree(trained, tmp_path / "run", ignore=shutil.ignore_patterns("reinforce"))
    task = reinforcing(
        tmp_path / "run", tmp_path / "pool", "reinforce.baseline=learned", "reinforce.critic=100"
    )
    before, after = overfit(task, tmp_path, 0.005)
    assert all(after[head] < before[head] for head in ("value", "score", "ownership"))


def test_a_policy_that_was_only_sharpened_is_said_to_gain_nothing(trained, tmp_path):
    shutil.copytree(trained, tmp_path / "run", ignore=shutil.ignore_patterns("reinforce"))
    task = reinforcing(tmp_path / "run", tmp_path / "pool", "reinforce.batch=100")
    task.model.sharpen(0.1)
    test = task.measure(Split.TEST)
    assert test["wins"] == pytest.approx(0.5, abs=0.08)
    assert "no gain" in describe({"steps": 0, "test": test})


def test_the_pool_grows_and_then_thins_out():
    assert list(pool_at(1499, 500)) == [0, 500, 1000]
    assert list(pool_at(100_000, 10)) == list(range(0, 100_000, 5120))


def test_a_relabelled_komi_gives_the_result_of_that_count(trained):
    positions = read_splits(Run.open(trained), "selfplay")[Split.TRAIN]
    plain, varied = (Shuffled(positions, 64, 0, spread).draw(0) for spread in (0, 30))
    assert np.array_equal(replace(plain, komi_change=np.zeros(64)).results(), plain.results())
    gain, change = varied.results() - plain.results(), varied.inputs[1] - plain.inputs[1]
    assert gain.any()
    assert (gain * change)[gain != 0].min() > 0


def test_an_epoch_has_every_position_once_and_uses_all_symmetries(trained):
    positions = read_splits(Run.open(trained), "data")[Split.TRAIN]
    samples = [Shuffled(positions, 50, 0).draw(step) for step in range(len(positions) // 50 + 1)]
    drawn = np.concatenate([sample.indices for sample in samples])[: len(positions)]
    assert sorted(drawn) == list(range(len(positions)))
    assert set(samples[0].symmetries) == set(range(8))
    planes, _ = samples[0].inputs
    assert sensible(planes)[np.arange(50), samples[0].moves()].all()


def test_the_papers_rate_halves():
    paper = Training(steps=340, rate=0.003, schedule="halving", halve_every=80)
    assert [learning_rate(paper, step, step / 340) for step in (0, 79, 80, 160)] == [
        0.003,
        0.003,
        0.0015,
        0.00075,
    ]


def test_muons_update_is_nearly_orthogonal():
    torch.manual_seed(0)
    values = torch.linalg.svdvals(
        orthogonalised(torch.randn(1, 16, 144) * torch.rand(16, 1).add(0.1))
    )
    assert 0.6 < values.min() < values.max() < 1.25


def test_a_step_hardly_moves_hidden_units_whose_inputs_are_large_and_all_positive():
    model = network("residual", has_policy=True)
    optimizers = make_optimizers(model, Training())
    pooled = 5 + torch.randn(32, model.hidden.in_features)
    before = model.hidden(pooled)
    (before.sum() + sum(0 * p.sum() for p in model.parameters())).backward()
    for optimizer in optimizers:
        optimizer.param_groups[0]["lr"] = 0.01
        optimizer.step()
    assert 0 < (before - model.hidden(pooled)).mean() < 0.03
