import shutil

import pytest

from alphago import AlphaGoError, Game, load_player
from alphago.networks.sources import files_of, find_source


@pytest.mark.parametrize(
    "spec",
    [
        "policy:{}",
        "policy:{}/reinforce,temperature=1,symmetries=8",
        "policy:{}/policy/checkpoints/step-00000004.safetensors,precision=fp32",
        "value:{}",
        "rollout:{},temperature=1",
        "search:{},visits=12,resign=-1",
        "search:{},visits=12,resign=-1,threads=2,priors=tree,mix=0",
        "uct,visits=30,rave=1,resign=-1",
    ],
)
def test_every_kind_plays_a_whole_legal_game(trained, spec):
    game = Game(6, handicap=0)
    with load_player(spec.format(trained)) as player:
        while not game.is_over:
            game.play(player.choose(game).move)
    assert len(game.moves) >= 2
    assert game.moves[0].point >= 0


@pytest.mark.parametrize(
    ("keys", "network", "value", "rollouts"),
    [
        ("mix=0.5", True, True, True),
        ("mix=0", True, True, False),
        ("mix=1", True, False, True),
        ("priors=tree,mix=0", True, True, False),
        ("priors=tree,mix=1", False, False, True),
    ],
)
def test_a_variant_computes_only_what_it_uses(trained, keys, network, value, rollouts):
    player = load_player(f"search:{trained},visits=30,{keys}")
    analysis = player.analyze(Game(5))
    assert analysis.visits == 30
    assert (player.searcher(5).evaluator is not None) == network
    assert (analysis.value_rate is not None, analysis.rollout_rate is not None) == (value, rollouts)


@pytest.mark.parametrize("komi", [-80.5, 80.5])
@pytest.mark.parametrize("moves", [["E5"], ["E5", "C3"]])
def test_a_set_that_searches_without_rollouts_still_reports_them(komi, moves):
    game, reports = Game(9, komi=komi), []
    for move in moves:
        game.play(move)
    shown = load_player("search").think(game, visits=20, report=reports.append)
    bare = load_player("search,mix=0").think(game, visits=20)
    assert shown.candidates == bare.candidates
    assert bare.rollout_rate is None
    assert shown.rollout_rate == reports[-1].rollout_rate
    assert shown.rollout_rate == pytest.approx(float(game.to_play * komi < 0), abs=0.2)


def test_the_search_keeps_its_subtree_until_the_game_is_changed(trained):
    player, game = load_player(f"search:{trained},visits=100"), Game(5)
    best = player.analyze(game).candidates[0]
    game.play(best.move)
    assert player.analyze(game).visits == best.visits + 100
    game.komi = 0.5
    assert player.analyze(game).visits == 100


def test_a_seed_gives_the_same_analysis(trained):
    one, same, other = (
        load_player(f"search:{trained},visits=60,seed={seed}").analyze(Game(5)).candidates
        for seed in (1, 1, 2)
    )
    assert one == same != other


def test_one_pass_serves_the_search_and_a_stage_overrides_its_run(trained):
    parts = find_source(str(trained)).parts
    assert (
        parts["priors"]
        == parts["value"]
        != parts["policy"]
        == trained / "policy/weights.safetensors"
    )
    parts = find_source(str(trained / "reinforce")).parts
    assert (parts["priors"].parent.name, parts["value"].parent.name) == ("reinforce", "value")


def test_a_source_travels_as_files(trained, tmp_path):
    for name, content in files_of(str(trained / "reinforce")).items():
        (tmp_path / name).write_bytes(content)
    here, there = (
        load_player(f"search:{source},visits=40").analyze(Game(5))
        for source in (trained / "reinforce", tmp_path)
    )
    assert here.candidates == there.candidates


def test_without_rollout_weights_the_search_uses_values_alone(run_folder):
    shutil.rmtree(run_folder / "rollout")
    assert load_player(f"search:{run_folder},visits=5").analyze(Game(5)).rollout_rate is None
    with pytest.raises(AlphaGoError, match="alphago train rollout"):
        load_player(f"search:{run_folder},mix=0.5")


@pytest.mark.parametrize("source", ["nowhere", "~nobody-at-all/run"])
def test_a_source_that_is_not_there_is_named(source):
    with pytest.raises(AlphaGoError, match="there is no run"):
        load_player(f"policy:{source}")
