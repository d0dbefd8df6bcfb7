"""Games that begin where the network misjudged earlier ones."""

import shutil
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from zero_runs import tiny_run

from alphago.datasets.actions import pack
from alphago.datasets.table import GameTable
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.selfplay.search import champion_of, play, play_games
from alphago.selfplay.surprises import is_replay, surprises
from alphago.train.zero import train


class Optimist(Evaluator):
    """To it every stone is alive, and no empty point is anybody's."""

    def __call__(self, planes, komi):
        own, other = ((planes.reshape(len(planes), -1) >> bit) & 1 for bit in (0, 1))
        nothing = np.zeros(len(planes))
        return Evaluation(nothing, nothing, 9.0 * own - 9.0 * other, nothing)


def games_where(*dead):
    """Black plays along the top edge and White along the bottom. So many black stones then die."""
    actions = np.concatenate([pack(c, [p]) for i in range(4) for c, p in ((1, i), (-1, 20 + i))])
    owners = np.tile(np.repeat([1, -1], [10, 15]), (len(dead), 1)).astype(np.int8)
    for row, count in zip(owners, dead, strict=True):
        row[:count] = -1
    each = np.ones(len(dead), np.int32)
    columns = np.tile(actions, len(dead)), 8 * each, 0 * each, 7.5 * each, -each, each, 0 * each
    plies = np.tile(np.array([1, 3, 5], np.int32), len(dead))
    return GameTable(5, *columns, owners=owners, kept=3 * each, plies=plies)


def test_each_of_the_worst_judged_games_gives_its_worst_position():
    found = surprises(games_where(1, 0, 3, 0, 2, 1), Optimist())
    assert found.games.tolist() == [2, 4]
    assert found.plies.tolist() == [5, 3]


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.75])
def test_the_replays_are_that_share_of_any_stretch_of_games(share):
    assert is_replay(range(1003, 1043), share).sum() == pytest.approx(40 * share, abs=1)


def test_the_end_of_a_game_holds_no_surprise():
    table = replace(games_where(2), plies=np.array([17, 18, 19], np.int32))
    assert surprises(table, Optimist()) is None


@pytest.fixture
def after_a_generation(tmp_path):
    run = tiny_run(tmp_path, "zero.games=12", "zero.surprise_starts=0.5")
    play(run, workers=1)
    train(run)
    return run


def test_that_share_of_the_next_games_goes_on_from_them(after_a_generation):
    champion = champion_of(after_a_generation)
    found = champion.surprises
    pairs = zip(found.starts[found.games], found.plies, strict=True)
    beginnings = {found.table.actions[first : first + ply].tobytes() for first, ply in pairs}
    assert len(beginnings) == 2
    assert not is_replay(found.table.key, 0.5).any()

    games = play_games(champion, range(12, 36))
    first_searched = games.plies[np.cumsum(games.kept) - games.kept]
    pairs = zip(games.starts, first_searched, strict=True)
    begun = [games.actions[first : first + ply].tobytes() for first, ply in pairs]
    assert set(begun[::2]) == beginnings
    assert set(begun[1::2]) == {b""}


def test_a_batch_of_games_looks_for_them_once(after_a_generation):
    with mock.patch("alphago.selfplay.search.surprises", wraps=surprises) as looked:
        play(after_a_generation, workers=1)
    assert looked.call_count == 1


def test_a_run_whose_games_were_deleted_plays_on_without_them(after_a_generation):
    shutil.rmtree(after_a_generation.folder("search"))
    assert champion_of(after_a_generation).surprises is None
