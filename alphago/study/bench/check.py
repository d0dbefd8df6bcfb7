"""`alphago bench --check`: each path on a device, against torch in fp32 on the CPU."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch

from alphago.core import longest_game
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.networks.backends import open_evaluator
from alphago.networks.devices import gpus_for, resolve_device
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.heads import Arrays
from alphago.networks.sources import find_source
from alphago.networks.torch_backend import batch_sizes
from alphago.networks.weights import Weights, read_weights
from alphago.run.config import Config, DeviceOptions, NetworkConfig
from alphago.run.stages import PolicyConfig
from alphago.search.games_in_step import play_in_step, policy_games, table_of
from alphago.search.mcts import run_search
from alphago.search.searcher import Searcher
from alphago.selfplay.search import Champion, play_games
from alphago.selfplay.starts import Starter
from alphago.study.bench.stepping import policy_trainer
from alphago.study.bench.table import aligned
from alphago.train.optimizers import learning_rate, make_optimizers
from alphago.train.task import Share, Task, as_tensors
from alphago.workers.launch import open_pool

SIZE, KOMI = 9, 7.5
REFERENCE = DeviceOptions(device="cpu", precision="fp32")
STEPS = 8
"""Enough for a step to have been captured, and replayed."""


@dataclass(frozen=True)
class Check:
    path: str
    rate: float
    unit: str
    difference: float
    limit: float
    measure: str

    @property
    def passed(self) -> bool:
        return bool(self.difference <= self.limit)


@dataclass(frozen=True)
class Checks:
    device: str
    arithmetic: str
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def as_json(self) -> dict[str, Any]:
        """A difference that is not a number is null."""
        rows = [asdict(check) | {"passed": check.passed} for check in self.checks]
        rows = [
            row if np.isfinite(row["difference"]) else row | {"difference": None} for row in rows
        ]
        return asdict(self) | {"checks": rows, "passed": self.passed}

    def __str__(self) -> str:
        table = [["Path", "Rate", "Difference", "Limit", "", "Of"]]
        table += [
            [
                c.path,
                f"{c.rate:,.0f} {c.unit}",
                f"{c.difference:.4f}",
                f"{c.limit:g}",
                "ok" if c.passed else "MISMATCH",
                c.measure,
            ]
            for c in self.checks
        ]
        return "\n".join(
            [f"Device     {self.device}", f"Networks   {self.arithmetic}", "", *aligned(table)]
        )


def run_checks(source: str | None, device: str) -> Checks:
    """Raises AlphaGoError if torch cannot use a device that was named."""
    trial = _Trial(source, Config(size=SIZE, method="zero").model_copy(update={"device": device}))
    paths = trial.evaluation, trial.search, trial.policy_games, trial.search_games, trial.training
    return Checks(resolve_device(device), trial.tried.path, [c for path in paths for c in path()])


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def _difference(tried: Evaluation, reference: Evaluation) -> float:
    """The largest error in a move's probability, a value or an owner, or in a lead of 50 points."""

    def probabilities(answer: Evaluation) -> np.ndarray[Any, Any]:
        moves = torch.tensor(answer.logits).softmax(1).numpy()
        return np.column_stack(
            [moves, answer.values / 2, answer.leads / 50, np.tanh(answer.ownership) / 2]
        )

    return float(np.abs(probabilities(tried) - probabilities(reference)).max())


def _search_games(champion: Champion) -> GameTable:
    return play_games(champion, range(8))


@dataclass
class _Trial:
    source: str | None
    config: Config

    @cached_property
    def weights(self) -> Weights:
        return read_weights(find_source(self.source, SIZE).path("priors"))

    @cached_property
    def tried(self) -> Evaluator:
        return open_evaluator(self.weights, SIZE, self.config)

    @cached_property
    def reference(self) -> Evaluator:
        return open_evaluator(self.weights, SIZE, REFERENCE)

    @cached_property
    def games(self) -> GameTable:
        return table_of(self._play(self.reference, 16))

    def _play(self, network: Evaluator, count: int) -> list[Any]:
        turns = np.zeros((count, longest_game(SIZE)), np.int8)
        games = policy_games(SIZE, KOMI, turns, [np.random.default_rng(n) for n in range(count)])
        play_in_step(games, [network], count)
        return games

    def evaluation(self) -> Iterator[Check]:
        """Each size of batch, padded, and with new positions until long after it is captured."""
        positions, largest = Positions(self.games), self.config.gpu_batch
        random = np.random.default_rng(0)
        planes, komi = positions.draw(random.integers(len(positions), size=largest), random).inputs
        wanted, worst = self.reference(planes, komi), []
        for rows in np.repeat(batch_sizes(largest), 12):
            chosen = random.permutation(largest)[: max(rows - 1, 1)]
            answer, seconds = _timed(partial(self.tried, planes[chosen], komi[chosen]))
            worst.append(
                _difference(answer, Evaluation(**{n: x[chosen] for n, x in vars(wanted).items()}))
            )
        yield Check(
            "Evaluation",
            len(chosen) / seconds,
            "positions/s",
            float(np.max(worst)),
            0.05,
            "any probability",
        )

    def search(self) -> Iterator[Check]:
        searcher, gaps, seconds = Searcher.in_run(self.config, self.weights), [], 0.0
        for ply in (4, 12, 20, 28):
            ours, theirs = (searcher.new_tree(self.games.game(0, ply), 0) for _ in range(2))
            seconds += _timed(partial(run_search, ours, self.tried, 400, batch=8))[1]
            run_search(theirs, self.reference, 400, batch=8)
            gaps.append(abs(ours.report().q - theirs.report().q) / 2)
        yield Check(
            "Search",
            1600 / seconds,
            "visits/s",
            float(np.mean(gaps)),
            0.05,
            "the win rate, on average",
        )

    def policy_games(self) -> Iterator[Check]:
        played, seconds = _timed(partial(self._play, self.tried, 64))
        positions = Positions(table_of(played[:16]))
        sample = positions.draw(np.arange(len(positions)))
        logits = torch.tensor(
            evaluate_positions(self.reference, sample.positions, 8).logits[:, :-1]
        )
        wanted = logits.softmax(1).numpy()[np.arange(len(positions)), sample.moves()]
        drawn = [
            played[g].chances()[p] for g, p in zip(positions.games, positions.plies, strict=True)
        ]
        rate, gap = len(table_of(played).actions) / seconds, float(abs(np.mean(drawn - wanted)))
        yield Check("Policy self-play", rate, "moves/s", gap, 0.03, "the mean chance of a move")

    def search_games(self) -> Iterator[Check]:
        """In the processes that a job would use. Where Q has no weight, the target is P."""
        zero = self.config.zero.model_copy(update={"visits": 8, "gumbel_scale": 1e-6, "resign": -1})
        config = self.config.model_copy(update={"zero": zero})
        with open_pool(max(len(gpus_for(config.device)), 1), None, config.device) as pool:
            champion = Champion(
                config,
                Searcher.in_run(config, self.weights),
                0,
                pool.share(Starter(SIZE, KOMI, zero)),
            )
            tasks = [champion] * max(pool.gpus, 1)
            list(pool.map(_search_games, tasks))
            results, seconds = _timed(
                lambda: [games for _, games in pool.map(_search_games, tasks)]
            )
        positions = Positions(games := GameTable.join(results))
        sample = positions.draw(positions.spread(256))
        wanted = torch.tensor(
            evaluate_positions(self.reference, sample.positions, 8).logits
        ).softmax(1)
        gap = np.abs(sample.policies() - wanted.numpy()).sum(1).mean() / 2
        yield Check(
            "Search self-play",
            len(games.actions) / seconds,
            "moves/s",
            float(gap),
            0.25,
            "the policy, against that of eight symmetries",
        )

    def training(self) -> Iterator[Check]:
        shape = NetworkConfig(blocks=2, channels=32)
        for optimizer in ("muon", "sgd"):
            settings = PolicyConfig(
                steps=STEPS, batch=64, schedule="halving", halve_every=5, optimizer=optimizer
            )
            with policy_trainer(self.games, shape, settings, "cpu") as plain:
                batches = [plain.task.draw(step, Share()) for step in range(STEPS)]
                before, wanted = _flat(plain.task), _trained_plainly(plain.task, settings, batches)
            with policy_trainer(self.games, shape, settings, self.config.device) as trainer:
                for arrays in batches:
                    _, seconds = _timed(partial(trainer.step, arrays))
                seconds += _timed(trainer.read_figures)[1]
                gap = (_flat(trainer.task) - wanted).norm() / (wanted - before).norm()
            yield Check(
                f"Training by {optimizer}",
                64 / seconds,
                "positions/s",
                float(gap),
                0.5 if optimizer == "muon" else 0.1,
                f"the way that the weights go in {STEPS} steps",
            )


def _flat(task: Task) -> torch.Tensor:
    return torch.cat([parameter.detach().cpu().flatten() for parameter in task.parameters()])


def _trained_plainly(task: Task, settings: PolicyConfig, batches: list[Arrays]) -> torch.Tensor:
    """The textbook's loop, with torch's own layers."""
    optimizers = make_optimizers(task.model, settings)
    task.model.trains_in_core = False
    for step, arrays in enumerate(batches):
        task.zero_grad()
        task(as_tensors(arrays))["loss"].backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate(settings, step, 0)
            optimizer.step()
    return _flat(task)
