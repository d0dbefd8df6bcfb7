from dataclasses import replace

import pytest
from daydreamer import Daydreamer
from sgfmill import sgf

from alphago import AlphaGoError, load_player
from alphago.records.sgf import read_games
from alphago.study.analyze_file import review_file

GAME = r"""(;SZ[5]KM[0.5]CA[ISO-8859-1]PB[Zoë $\\x{$]XY[kept]C[Club night]
    ;B[cc];W[aa]C[My idea \[sic\]]
    (;B[cb]TR[aa];W[ee]TE[1])
    (;B[ab]C[Or this?];W[bb]))"""
BLACKS_RATES = [0.5, 0.4, 0.7, 0.7, 0.8]


class Critic(Daydreamer):
    def analyze(self, game):
        rate = BLACKS_RATES[min(len(game.moves), 4)]
        return replace(self.think(game, visits=1), win_rate=rate if game.to_play > 0 else 1 - rate)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "game.sgf"
    path.write_bytes(GAME.encode("latin-1"))
    return path


def main_line(path):
    return sgf.Sgf_game.from_bytes(path.read_bytes()).get_main_sequence()


def test_mistakes_are_losses_by_moves_that_the_search_would_not_have_played(path):
    review, _, picture = review_file(path, Critic())
    assert review.as_json() == {
        "win_rates": BLACKS_RATES,
        "mistakes": [
            {
                "number": 2,
                "colour": "W",
                "move": "A5",
                "loss": 0.3,
                "best_line": ("C4", "B3", "D3"),
            },
            {
                "number": 4,
                "colour": "W",
                "move": "E1",
                "loss": 0.1,
                "best_line": ("B3", "D3", "C2"),
            },
        ],
    }
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_the_review_keeps_what_the_user_wrote_and_adds_better_lines(path):
    root, first, second, third, fourth = main_line(review_file(path, Critic()).sgf)
    assert path.read_bytes() == GAME.encode("latin-1")
    assert (root.get("PB"), root.get_raw("XY")) == ("Zoë $\\x{$", b"kept")
    assert root.get("C").startswith("Club night\n\nalphago: Move 2, White A5, gives up 30%.")
    assert second.get("C").startswith("My idea [sic]\n\nalphago: Black's win rate is 70.0%.")
    assert second[1].get("C") == "Or this?"
    assert third.has_property("TR")
    assert (second.get("BM"), fourth.has_property("BM")) == (2, False)
    assert [first[1].get_raw("W"), first[1][0].get_raw("B")] == [b"cb", b"bc"]


def test_a_second_review_replaces_the_first(path):
    once = review_file(path, Critic()).sgf
    assert review_file(once, Critic()).sgf.read_bytes() == once.read_bytes()


@pytest.mark.parametrize(
    "text", ["(;SZ[5])", "(;SZ[5]B[aa];B[bb])", "(SZ[5];b[aa];w[bb])", "(;SZ[5];W[aa])(;B[bb])"]
)
def test_the_moves_of_an_unusual_record_survive(path, text):
    path.write_text(text)
    reviewed = read_games(review_file(path, Critic()).sgf.read_bytes())
    assert [each.moves for each in reviewed] == [each.moves for each in read_games(text.encode())]


def test_the_input_is_never_overwritten(path):
    (link := path.with_name("link.sgf")).symlink_to(path)
    for out in (path, link):
        with pytest.raises(AlphaGoError, match="would overwrite"):
            review_file(path, Critic(), out)


def test_only_a_player_that_searches_can_review(path):
    with pytest.raises(AlphaGoError, match="does not search"):
        review_file(path, load_player("random"))
