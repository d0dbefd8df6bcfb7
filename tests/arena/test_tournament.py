import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from engines import scripted
from sgfmill import sgf

from alphago import AlphaGoError
from alphago.arena import tournament
from alphago.arena.conditions import Conditions
from alphago.arena.entrants import enter
from alphago.arena.tournament import fair_workers, run_tournament
from alphago.networks.devices import STAND_IN
from alphago.records.sources import read_file
from alphago.workers.launch import open_pool

TWO = ["a=random", "b=alphabeta,depth=1"]


@pytest.fixture
def play(tmp_path):
    def play(players=TWO, **options):
        usual = {"size": 5, "games": 4, "out": tmp_path / "out", "workers": 1}
        return run_tournament(players, **usual | options)

    return play


def lines(standings):
    return (standings.folder / "games.jsonl").read_text().splitlines()


def game_of(standings, result):
    return read_file(standings.folder / result.sgf)[0].game()


def test_a_round_robin_plays_each_opening_with_both_colours(play):
    standings = play([*TWO, "c=random"], size=9)
    assert len({result.fixture for result in standings.results}) == 12
    starts = Counter(tuple(game_of(standings, r).moves[:4]) for r in standings.results)
    assert list(starts.values()) == [6, 6]
    assert Counter(result.black for result in standings.results) == {"a": 4, "b": 4, "c": 4}
    assert standings.repeats == 0


def test_a_gauntlet_plays_only_the_first_against_the_rest(play):
    standings = play([*TWO, "c=random"], gauntlet=True, games=3)
    assert {player.name: player.games for player in standings.players} == {"a": 6, "b": 3, "c": 3}


def test_the_stronger_player_comes_first_and_the_anchor_is_pinned(play):
    standings = play(["random", "alphabeta"], size=7, games=20, anchor=("random", 100))
    assert [player.name for player in standings.players] == ["alphabeta", "random"]
    assert standings["alphabeta"].low > standings["random"].elo == 100


def test_komi_and_handicap_reach_the_games(play):
    standings = play(size=9, games=1, komi=0.5, handicap=3)
    game = game_of(standings, standings.results[0])
    assert (game.komi, game.handicap, game.moves[0].colour) == (0.5, 3, -1)


def test_draws_and_repeats_are_counted(play, tmp_path):
    passer = scripted(tmp_path)
    standings = play([passer, passer], komi=0, opening_moves=0)
    assert (standings["engine"].draws, standings["engine #2"].wins) == (4, 0)
    assert standings.repeats == 3


def test_the_games_are_the_same_on_two_workers(play, tmp_path):
    one, two = play(), play(workers=2, out=tmp_path / "two")
    assert {r.fixture: r.digest for r in one.results} == {r.fixture: r.digest for r in two.results}


def test_more_games_and_more_players_play_only_what_is_missing(play):
    before = lines(play(games=3))
    assert lines(play(TWO[::-1], games=3)) == before
    after = lines(play(["c=random", *TWO], games=4))
    assert (after[:3], len(after)) == (before, 12)


def test_a_line_torn_by_a_kill_is_played_again(play):
    whole = play()
    path = whole.folder / "games.jsonl"
    path.write_bytes(path.read_bytes()[:-20])
    again = play()
    assert [r.digest for r in again.results] == [r.digest for r in whole.results]
    assert len([json.loads(line) for line in lines(again)]) == 4


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"komi": 6.5}, "komi 7.5, not 6.5"),
        ({"size": 7}, "size 5, not 7"),
        ({"clock": "60+3x5"}, r"clock none, not 60\+3x5"),
        ({"opening_moves": 0}, "opening moves 2, not 0"),
        ({"players": ["a=random", "b=alphabeta"]}, "b has played .* as alphabeta,depth=1"),
    ],
)
def test_changed_conditions_are_refused(play, change, complaint):
    before = lines(play())
    with pytest.raises(AlphaGoError, match=complaint):
        play(**change)
    assert lines(play()) == before


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"players": ["random"]}, "at least two"),
        ({"players": ["a=random", "a=alphabeta"]}, "two different players are named a"),
        ({"players": ["random", "gtp:no-such-engine"]}, "cannot start"),
        ({"players": [*TWO, "random"], "sprt": (0, 50)}, "takes two players"),
        ({"sprt": (50, 0)}, "must rise"),
        ({"anchor": ("aa", 0)}, "Did you mean a"),
        ({"games": 0}, "at least one game"),
        ({"size": 20}, "size cannot be 20"),
        ({"handicap": 2}, "not possible"),
        ({"clock": "5m"}, "not a clock"),
    ],
)
def test_a_mistake_is_refused_before_the_first_game(play, tmp_path, mistake, complaint):
    with pytest.raises(AlphaGoError, match=complaint):
        play(**mistake)
    assert not (tmp_path / "out").exists()


def test_an_engine_that_dies_at_once_is_refused_and_can_be_mended(play, tmp_path):
    with pytest.raises(AlphaGoError, match=r"(?s)engine cannot start.*no weights found"):
        play([*TWO, scripted(tmp_path, "stillborn")])
    assert len(play([*TWO, scripted(tmp_path, "resign")]).results) == 12


def test_an_engine_is_started_afresh_after_a_forfeit(play, tmp_path):
    standings = play([scripted(tmp_path, "crash-once"), "random"])
    assert [bool(result.forfeit) for result in standings.results] == [True, False, False, False]
    assert (standings["engine"].forfeits, standings["random"].forfeits) == (1, 0)
    for name in standings.results[0].sgf, "report.html":
        assert "last words" in (standings.folder / name).read_text()


@pytest.mark.parametrize(("order", "result"), [(1, "stronger"), (-1, "not stronger")])
def test_a_sequential_test_stops_early_and_stays_stopped(play, order, result):
    options = {"players": ["alphabeta", "random"][::order], "size": 7, "games": 400}
    standings = play(**options, sprt=(0, 100))
    assert standings.sprt.result == result
    assert len(standings.results) == standings.sprt.games < 100
    assert len(play(**options, sprt=(0, 100)).results) == standings.sprt.games


def test_workers_are_held_to_the_cores_only_when_time_decides(monkeypatch):
    monkeypatch.setattr(tournament, "cores", lambda: 4)
    untimed, timed = Conditions(size=9), Conditions(size=9, clock={"main": 60})
    assert fair_workers(enter(TWO), untimed, 16, None) == 16
    assert fair_workers(enter(TWO), timed, 16, None) == 4
    assert fair_workers(enter(["random", "gtp:engine"]), untimed, 16, None) == 4
    assert fair_workers(enter(["random", "uct,visits=9,threads=2"]), untimed, 16, None) == 8
    assert fair_workers(enter(["random", "uct,seconds=1,threads=2"]), untimed, 16, None) == 2
    assert fair_workers(enter(["random", "uct,threads=3"]), untimed, None, None) == 1
    with pytest.raises(AlphaGoError, match="on 5 threads"):
        fair_workers(enter(["random", "uct,threads=5"]), untimed, 1, None)


def test_a_record_has_the_win_rates_of_the_player_that_searches(play):
    standings = play(["uct,visits=50", "random"], games=1)
    record = sgf.Sgf_game.from_bytes((standings.folder / standings.results[0].sgf).read_bytes())
    commented = [node for node in record.get_main_sequence()[1:] if node.has_property("C")]
    assert {node.get_move()[0] for node in commented} == {"b"}
    assert re.fullmatch(r"Black's win rate: \d+\.\d%", commented[0].get("C"))


def test_names_stay_text_in_the_page_the_records_and_the_file_names(play):
    name = '../<script>alert(1)</script>];B[aa] \\ "碁" {{ 7 * 7 }}'
    standings = play([f"{name}=random", "random"], games=1)
    page = (standings.folder / "report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page
    (path,) = (standings.folder / "games").iterdir()
    assert f'href="./games/{path.name}"' in page
    root = sgf.Sgf_game.from_bytes(path.read_bytes()).get_root()
    assert (root.get("PB"), root.get("RE")) == (name, standings.results[0].result)


def test_without_a_folder_the_same_tournament_finds_its_own(play, tmp_path):
    first, again, other = (play(out=None, under=tmp_path, seed=seed) for seed in (0, 0, 1))
    assert first.folder == again.folder != other.folder


def test_a_tournament_of_version_1_opens_and_continues(play, tmp_path):
    shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "out")
    before = (tmp_path / "out/games.jsonl").read_text().splitlines()
    standings = play(games=4, clock="60+3x5")
    assert (lines(standings)[:6], len(standings.results)) == (before, 8)
    assert (standings["engine"].games, standings["engine"].forfeits) == (4, 4)
    assert all(game_of(standings, result).size == 5 for result in standings.results)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("tournament.json", '{"version": 2}', "format version 2"),
        ("tournament.json", '{"version": 1}', "tournament.json is damaged"),
        ("games.jsonl", '{"black": "a"}\n', "line 1 of .* is damaged"),
    ],
)
def test_a_newer_or_damaged_folder_is_refused(play, name, content, complaint):
    (play().folder / name).write_text(content)
    with pytest.raises(AlphaGoError, match=complaint):
        play()


def test_games_on_a_gpu_share_its_process_and_each_has_players_of_its_own(tmp_path, monkeypatch):
    def pool_on_a_gpu(workers, ray, device, tasks_a_core):
        asked.append((device, tasks_a_core))
        return open_pool(workers, ray, STAND_IN, tasks_a_core)

    asked, players = [], ["search,visits=8,mix=0", "policy,temperature=1"]
    alone = run_tournament(players, size=5, games=8, out=tmp_path / "a", workers=1)
    monkeypatch.setattr("alphago.arena.tournament.open_pool", pool_on_a_gpu)
    together = run_tournament(players, size=5, games=8, out=tmp_path / "b", workers=1)
    assert asked == [("auto", 8)]
    assert {(r.fixture, r.digest) for r in alone.results} == {
        (r.fixture, r.digest) for r in together.results
    }
