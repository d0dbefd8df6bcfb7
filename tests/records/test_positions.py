import numpy as np

from alphago.records.build import read_table
from alphago.records.positions import Positions
from alphago.run.config import DataConfig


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
    assert sample.encode()[1].tolist() == [2.5, 2.5, 2.5, -2.5]


def test_an_unknown_result_or_komi_is_no_value_label(tmp_path):
    sample = everything_in(tmp_path, "(;SZ[9]KM[7]RE[?];B[ee];W[cc])(;SZ[9]RE[B+R];B[dd];W[cc])")
    assert np.isnan(sample.results()).tolist() == [True] * 4
