import pytest
from engines import scripted

from alphago import Game, load_player
from alphago.datasets.table import Split
from alphago.records.writing import to_sgf
from alphago.run.folder import Run
from alphago.study.evaluate import evaluate


@pytest.mark.parametrize("kind", ["policy", "rollout", "value"])
def test_a_player_agrees_with_its_own_game(trained, tmp_path, kind):
    player, game = load_player(f"{kind}:{trained}"), Game(5)
    while not game.is_over:
        game.play(player.choose(game).move)
    (tmp_path / "own.sgf").write_bytes(to_sgf(game))
    agreement = evaluate(f"{kind}:{trained}", [tmp_path / "own.sgf"])
    assert (agreement.top1, agreement.top5, agreement.value_error) == (1, 1, None)
    assert evaluate("random", [tmp_path / "own.sgf"]).top1 < 0.7


def test_another_program_has_a_skill_if_it_shows_its_networks_view(tmp_path):
    (game := tmp_path / "game.sgf").write_text("(;SZ[5]KM[0.5]RE[W+5.5];B[aa];W[bb];B[cc])")
    whole = evaluate(scripted(tmp_path, "raw"), [game]).skill[0]
    assert (whole.value, whole.score_error) == (0.75, 2)
    assert evaluate(scripted(tmp_path, "plain"), [game]).skill == []


def test_the_test_split_is_the_runs_own(trained, tiny_inputs):
    agreement = evaluate(f"policy:{trained}", [tiny_inputs[1]], split=Split.TEST)
    assert agreement.positions == Run.open(trained).summary("policy")["test"]["positions"]
    assert agreement.top1 < agreement.top5 < 1
    assert 0 < agreement.value_error < 4


def test_a_search_is_measured_by_its_analysis(trained, tiny_inputs):
    agreement = evaluate(f"search:{trained},visits=20", [tiny_inputs[1]], most=30)
    assert agreement.positions == agreement.value_positions == 30
    assert agreement.top1 < agreement.top5
