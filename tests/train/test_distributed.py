import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
from clusters import sealed
from zero_runs import flat, tiny_run

from alphago.datasets.shards import write_shard
from alphago.networks.starting import first_generation
from alphago.networks.weights import read_weights, write_weights
from alphago.selfplay.search import champion_of, play_games
from alphago.train.policy import train

TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]


@sealed
def test_two_processes_train_the_same_weights_as_one_with_the_joint_batch(tmp_path):
    start = tmp_path / "start.safetensors"
    budget = "policy.steps=12", "policy.minutes=0", "policy.batch=32", "policy.checkpoints=1"
    descent = "policy.optimizer=sgd", "policy.schedule=halving", "policy.rate=0.005"
    one = tiny_run(tmp_path / "one", *budget, *descent, f"policy.start={start}", "device=cpu")
    write_weights(start, first_generation(one))
    one.save()
    games = play_games(champion_of(one), range(4))
    as_records = replace(games, kept=None, plies=None, targets=None, values=None)
    write_shard(one.folder("data") / "games.h5", as_records)
    two = shutil.copytree(one.path, tmp_path / "two")

    train(one)
    command = [*TORCHRUN, "--master-addr=127.0.0.1", "-m", "alphago", "train", "policy", two]
    subprocess.run(command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, check=True)

    paths = start, one.weights("policy"), two / "policy/weights.safetensors"
    before, alone, together = (flat(read_weights(path)) for path in paths)
    difference = np.linalg.norm(together - alone) / np.linalg.norm(alone - before)
    # Of the distance travelled. Rounding can tip a ReLU, and some processors train in bf16.
    assert difference < 0.05
