from pathlib import Path

import pytest

from alphago.networks.starting import first_generation
from alphago.networks.weights import read_weights
from alphago.run.folder import Run
from alphago.run.generations import generation_zero
from alphago.run.stages import shaping

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("size", ["9x9", "19x19"])
def test_a_new_machine_goes_on_from_the_kept_weights_and_hours(tmp_path, size):
    run = Run.open(tmp_path, f"long-{size}")
    kept = read_weights(ROOT / "training" / size / "weights.safetensors").tensors["stem.bias"]
    assert (first_generation(run).tensors["stem.bias"][: len(kept)] == kept).all()
    assert generation_zero(run).core_seconds > 0
    assert Run.open(tmp_path, f"set-{size}").config.size == run.config.size


def test_the_second_part_can_go_on_in_the_run_of_the_first(tmp_path):
    first, second = (Run.open(tmp_path, f"long-19x19{part}").config for part in ("", "-selfplay"))
    assert shaping("zero", first) == shaping("zero", second)
    assert first.zero.core_hours < second.zero.core_hours


def test_the_shipped_sets_take_at_most_20_megabytes():
    assert 0 < sum(path.stat().st_size for path in ROOT.glob("data/*x*/*/*")) <= 20_000_000
