import importlib.util
import os
import shutil
import sys

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

if other_core := os.environ.get("ALPHAGO_TEST_CORE"):  # The build that sanitize.sh made.
    spec = importlib.util.spec_from_file_location("alphago.core._core", other_core)
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])


CHROMIUM = shutil.which("chromium")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="session")
def tiny_inputs(tmp_path_factory):
    """The paths of a tiny configuration, and of games for it."""
    from tiny_runs import TINY, random_games

    folder = tmp_path_factory.mktemp("inputs")
    (folder / "tiny.toml").write_text(TINY)
    (folder / "games.sgf").write_bytes(random_games(40))
    return folder / "tiny.toml", folder / "games.sgf"


@pytest.fixture(scope="session")
def trained(tiny_inputs, tmp_path_factory):
    """The folder of a tiny run that has been through every stage. Tests must not change it."""
    from alphago.pipeline.supervised import run_stages
    from alphago.run.folder import Run

    config, games = tiny_inputs
    run = Run.open(tmp_path_factory.mktemp("trained") / "run", str(config))
    run_stages(run, [games], workers=1)
    return run.path


@pytest.fixture
def run_folder(trained, tmp_path):
    """A copy of the tiny run, to change at will."""
    return shutil.copytree(trained, tmp_path / "run")
