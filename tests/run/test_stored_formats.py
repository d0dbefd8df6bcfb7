"""What users stored with a release must open in every later one. Never change these samples."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from alphago import Game, load_player
from alphago.datasets.shards import read_dataset
from alphago.go.game import position_of
from alphago.pipeline.stages import run_stage
from alphago.run.folder import Run
from alphago.run.generations import Generations

SAMPLES = sorted(Path(__file__).parent.glob("version-*"))


@pytest.fixture(params=SAMPLES, ids=lambda path: path.name)
def stored(request, tmp_path):
    """A copy of a stored run, and what the release that wrote it read in it."""
    copy = shutil.copytree(request.param, tmp_path / "run")
    return copy, json.loads((copy / "expected.json").read_text())


def test_datasets_open_whole(stored):
    folder, expected = stored
    for stage, sums in expected["datasets"].items():
        arrays = read_dataset(folder / stage).arrays()
        found = {name: np.abs(x.astype(float)).sum() for name, x in arrays.items()}
        named = {name.replace("doubters", "would_resign"): total for name, total in sums.items()}
        assert {name: found[name] for name in named} == pytest.approx(named)


def test_weights_give_the_same_answers(stored):
    folder, expected = stored
    game = Game(5, komi=2.5)
    game.play("C3")
    for spec, logits in expected["logits"].items():
        answer = load_player(spec.format(folder)).logits([position_of(game)])[0, :10]
        assert answer == pytest.approx(logits, abs=1e-3)


def test_the_run_goes_on_from_where_it_was(stored, capsys):
    run = Run.open(stored[0], None, ["policy.steps=13"])
    assert not run.stale_inputs("value")
    assert run_stage(run, "policy")["steps"] == 13
    assert "from step 12" in capsys.readouterr().err
    assert run_stage(run, "selfplay", games=31, workers=1) == {"games": 31}
    assert Generations(run).all()[-1].number == 1
