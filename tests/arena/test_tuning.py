import json
import math

import numpy as np
import pytest

from alphago.arena.tuning import GAMES_EACH, Range, fit_keys, tune
from alphago.errors import AlphaGoError
from alphago.players.spec import parse_spec

UCT = "uct,visits=5"


def tuned(out, keys=("c=0.1:2",), games=60, player=UCT):
    return tune(player, keys, against=None, size=3, komi=0.5, games=games, out=out, workers=1)


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_a_peak_through_the_noise_of_short_matches(seed):
    random = np.random.default_rng(seed)

    def elo(keys):
        return -150 * math.log(float(keys["a"]) / 3) ** 2 - 1500 * (float(keys["b"]) - 0.2) ** 2

    def scores(_, candidates):
        chances = [1 / (1 + 10 ** (-(elo(keys) + 300) / 400)) for keys in candidates]
        return random.binomial(GAMES_EACH, chances).tolist()

    assert elo({"a": 1, "b": 0.5}) < -300
    assert elo(fit_keys([Range("a", 0.1, 10), Range("b", 0, 1)], 50, scores, seed)) > -40


def test_a_range_knows_whole_numbers_and_ratios():
    search = parse_spec("search")
    assert Range.parse("n_thr=0:7", search).at(0.4) == "3"
    assert Range.parse("fpu=0:1", search).at(0.4) == "0.4"
    assert Range.parse("c_puct=0.1:10", search).at(0.5) == "1"
    assert Range.parse("fpu=0.12345:0.98765", search).at(1) == "0.98765"


def test_a_second_run_plays_nothing_and_a_longer_one_goes_on(tmp_path):
    first = tuned(tmp_path)
    assert first.match["tuned"].games == 12
    assert str(first.spec) == f"uct,c={first.keys['c']},visits=5"
    played = (tmp_path / "0001/games.jsonl").read_bytes()
    assert tuned(tmp_path).keys == first.keys
    tuned(tmp_path, games=120)
    assert (tmp_path / "0001/games.jsonl").read_bytes() == played
    second = json.loads((tmp_path / "0002/tournament.json").read_text())
    assert len({player["spec"] for player in second["players"]}) > 8


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"keys": []}, "name each key"),
        ({"keys": ["c=0:1", "c=1:2"]}, "name each key"),
        ({"keys": ["c=2:1"]}, "KEY=LOW:HIGH"),
        ({"keys": ["c=0:1e999"]}, "KEY=LOW:HIGH"),
        ({"keys": ["visitz=1:9"]}, "visits"),
        ({"keys": ["c=-1:1"]}, "c"),
        ({"keys": ["rave=0:1"]}, "not a number"),
        ({"player": "gtp:gnugo"}, "no keys"),
        ({"games": 59}, "at least 60"),
    ],
)
def test_mistakes_are_refused_before_any_game(tmp_path, changes, complaint):
    with pytest.raises(AlphaGoError, match=complaint):
        tuned(tmp_path / "out", **changes)
    assert not (tmp_path / "out").exists()
