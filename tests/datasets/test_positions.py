from dataclasses import replace

import numpy as np

from alphago.datasets.build import read_table
from alphago.datasets.positions import Positions
from alphago.networks.patterns import uniform_rollout
from alphago.run.stages import DataConfig

SETTLED = "AB[ca:di][ab:bb][ad:bd][af:bf][ah:bh]AW[ea:gi][hb:ib][hd:id][hf:if][hh:ih]"
"""Black lives on the left four columns, and White on the other five."""


def everything_in(tmp_path, sgf):
    (tmp_path / "game.sgf").write_text(sgf)
    positions = Positions(read_table([tmp_path / "game.sgf"], 9, DataConfig()))
    return positions.draw(np.arange(len(positions)))


def test_the_side_to_move_is_read_from_the_record_and_passes_are_left_out(tmp_path):
    sample = everything_in(
        tmp_path, "(;SZ[9]HA[2]KM[0.5]RE[W+R]AB[cc][gg];W[ee];W[ef];B[];W[aa];B[ba])"
    )
    assert [position.to_play for position in sample.positions] == [-1, -1, -1, 1]
    assert sample.moves().tolist() == [40, 49, 0, 1]
    assert sample.results().tolist() == [1, 1, 1, -1]
    assert sample.inputs[1].tolist() == [2.5, 2.5, 2.5, -2.5]


def test_an_unknown_result_or_komi_is_no_value_label(tmp_path):
    sample = everything_in(tmp_path, "(;SZ[9]KM[7]RE[?];B[ee];W[cc])(;SZ[9]RE[B+R];B[dd];W[cc])")
    assert np.isnan(sample.results()).tolist() == [True] * 4


def test_the_next_moves_turn_with_the_board_and_stop_at_the_games_end(tmp_path):
    sample = everything_in(tmp_path, "(;SZ[9]AB[ee];W[aa];B[ba];W[];B[ca])(;SZ[9];B[dd];W[cc])")
    assert sample.next_moves(2).tolist() == [[1, 81], [81, 2], [81, 81], [20, 81], [81, 81]]
    for symmetry in range(8):
        turned = replace(sample, symmetries=sample.symmetries + symmetry)
        assert turned.next_moves(1)[0, 0] == turned.moves()[1]


def test_an_expert_games_owners_are_estimated_from_its_end_for_the_side_to_move(tmp_path):
    sample = everything_in(tmp_path, f"(;SZ[9]{SETTLED};B[ia];W[aa];B[ii])")
    blacks_view = np.tile([1] * 4 + [-1] * 5, 9)  # The stones that were played are dead.
    assert np.allclose(sample.ownership(), [blacks_view, -blacks_view, blacks_view], atol=0.03)


def test_a_judge_is_asked_once_about_each_game_until_another_takes_its_place(tmp_path):
    sample = everything_in(tmp_path, "(;SZ[9];B[aa];W[bb];B[cc])(;SZ[9];B[dd];W[cc])")
    asked = []

    def owners_by(name, logit):
        def judge(planes, komi):
            asked.append(len(planes))
            return np.full((len(planes), 81), logit, np.float32)

        sample.source.judge_by(judge, name)
        return replace(sample).ownership()[:, 0]

    for_the_last_mover = np.array([1, -1, 1, -1, 1])
    assert np.allclose(owners_by("first", 1), np.tanh(1) * for_the_last_mover, atol=0.01)
    assert np.allclose(owners_by("first", 1), np.tanh(1) * for_the_last_mover, atol=0.01)
    assert asked == [2]
    assert np.allclose(owners_by("second", -2), np.tanh(-2) * for_the_last_mover, atol=0.01)


def test_rollouts_judge_a_settled_position_for_the_side_to_move(tmp_path):
    sample = everything_in(tmp_path, f"(;SZ[9]KM[7.5]{SETTLED};B[ia];W[aa])")
    assert sample.rolled_out(uniform_rollout(), 5).tolist() == [-1, 1]
