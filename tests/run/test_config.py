from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphago import AlphaGoError
from alphago.run.config import Config
from alphago.run.folder import Run
from alphago.run.settings import keys_of


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("demo", 9),
        ("9x9", 9),
        ("19x19", 19),
        ("paper", 19),
        ("zero-9x9", 9),
        ("9x9-gpu", 9),
        ("19x19-gpu", 19),
        ("zero-19x19-gpu", 19),
    ],
)
def test_the_shipped_configurations_open(tmp_path, name, size):
    assert Run.open(tmp_path / "run", name).config.size == size


@pytest.mark.parametrize(
    ("config", "setting", "message"),
    [
        ("demo", "policy.stepz=5", "Did you mean policy.steps"),
        ("demo", "channels=64", "Did you mean network.channels"),
        ("demo", "size=25", "size cannot be '25'"),
        ("demo", "komi=nan", "komi cannot be"),
        ("demo", "policy.steps=0", "needs a budget"),
        ("demo", "zero.judge=a.safetensors", "a judge needs expert_results"),
        ("demo", "policy.steps=-5", "policy.steps cannot be"),
        ("demo", "device=tpu", "device cannot be"),
        ("demo", "network.architecture=resnet", "'paper' or MODULE:CLASS"),
        ("demo", "policy.steps", "KEY=VALUE"),
        ("dem", "size=9", "Did you mean demo"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, config, setting, message):
    with pytest.raises(AlphaGoError, match=message):
        Run.open(tmp_path / "run", config, [setting])
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "囲碁 設定.toml").write_bytes(
        "size = 13 # é\r\n[policy]\r\nsteps = 7\r\n".encode(encoding)
    )
    run = Run.open("~/my run", "~/囲碁 設定.toml")
    assert (run.path, run.config.size, run.config.policy.steps) == (tmp_path / "my run", 13, 7)


@pytest.mark.parametrize(("text", "message"), [("", "no settings"), ("size =\xa09", r"\\xa09")])
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    with pytest.raises(AlphaGoError, match=message):
        Run.open(tmp_path / "run", str(tmp_path / "mine.toml"))


def test_a_budget_in_one_unit_replaces_the_other(tmp_path):
    policy = Run.open(tmp_path, "demo", ["policy.minutes=90"]).config.policy
    assert (policy.steps, policy.minutes) == (0, 90)
    policy = Run.open(tmp_path, "demo", ["policy.minutes=90", "policy.steps=5"]).config.policy
    assert (policy.steps, policy.minutes) == (5, 90)


def test_the_run_keeps_its_settings_even_when_the_config_is_named_again(tmp_path):
    Run.open(tmp_path, "demo", ["policy.minutes=3", "seed=4"]).save()
    assert Run.open(tmp_path).config == Run.open(tmp_path, "demo").config
    assert (Run.open(tmp_path).config.seed, Run.open(tmp_path).config.policy.steps) == (4, 0)


def test_a_setting_that_would_spoil_finished_work_is_refused(run_folder):
    with pytest.raises(AlphaGoError, match=r"network\.channels cannot change.*new run, or delete"):
        Run.open(run_folder, None, ["network.channels=32"])
    assert Run.open(run_folder).config.network.channels == 16


def test_a_released_key_is_another_name_for_todays(tmp_path):
    (tmp_path / "mine.toml").write_text("search.doubt = 3")
    Run.open(tmp_path / "run", str(tmp_path / "mine.toml"), ["zero.horizon=0.5"]).save()
    config = Run.open(tmp_path / "run", "demo", ["search.lcb=1", "search.doubt=4"]).config
    assert (config.search.lcb, config.zero.td_lambda) == (4, 0.5)
    assert Run.open(tmp_path / "run", None, ["search.lcb=1"]).config.search.lcb == 1


def test_a_run_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / "config.toml").write_text("version = 99")
    with pytest.raises(AlphaGoError, match=r"config\.toml has format version 99"):
        Run.open(tmp_path)


@given(st.sampled_from(list(keys_of(Config))) | st.text(), st.text() | st.floats().map(str))
def test_any_setting_is_taken_or_refused_in_words(tmp_path_factory, key, value):
    with suppress(AlphaGoError):
        assert isinstance(
            Run.open(tmp_path_factory.getbasetemp() / "none", "demo", [f"{key}={value}"]).config,
            Config,
        )
