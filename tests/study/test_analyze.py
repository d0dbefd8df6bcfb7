import zipfile
from dataclasses import replace

import pytest
from daydreamer import Daydreamer
from diagrams import CASES
from rich.console import Console
from sgfmill import sgf

from alphago import AlphaGoError, Colour, load_player
from alphago.records.sgf import read_games
from alphago.study.analyze_file import Wishes, review_all, review_file
from alphago.study.analyze_picture import draw_review, title_of
from alphago.study.analyze_text import describe_review, table_of

GAME = r"""(;SZ[5]KM[0.5]CA[ISO-8859-1]PB[Zoë $\\x{$]XY[kept]C[Club night]
    ;B[cc];W[aa]C[My idea \[sic\]]
    (;B[cb]TR[aa];W[ee]TE[1])
    (;B[ab]C[Or this?];W[bb]))"""
POINTS_LOST = [0, 12, 0, 4]


class Critic(Daydreamer):
    def analyze(self, game):
        return self.think(game, visits=1)

    def weigh(self, game, point, visits=None):
        analysis, lost = self.analyze(game), POINTS_LOST[len(game.moves) % 4]
        best = analysis.candidates[0]
        worse = {"score_lead": best.score_lead - lost, "win_rate": best.win_rate - lost / 40}
        return analysis, replace(best, **worse)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "game.sgf"
    path.write_bytes(GAME.encode("latin-1"))
    return path


def main_line(path):
    return sgf.Sgf_game.from_bytes(path.read_bytes()).get_main_sequence()


def test_mistakes_are_the_points_lost_against_the_best_move_of_the_same_search(path):
    done = review_file(path, Critic())
    found = done.review.as_json()
    assert (found["leads"], found["win_rates"]) == ([2, -2, 2, -2, 2], [0.6, 0.4, 0.6, 0.4, 0.6])
    assert found["mistakes"][0] == {
        "number": 2,
        "colour": "W",
        "move": "A5",
        "loss": 0.3,
        "points": 12,
        "best_line": ("C4", "B3", "D3"),
    }
    assert [each["number"] for each in found["mistakes"]] == [2, 4]
    assert [found["players"][side]["mean_loss"] for side in "BW"] == [0, 8]
    assert done.picture.read_bytes().startswith(b"\x89PNG")


def test_the_picture_names_no_curve_that_the_searchs_own_would_hide(path):
    review, record = review_file(path, Critic()).review, next(iter(read_games(path.read_bytes())))

    def drawn(value_of):
        standings = tuple(replace(each, value=value_of(each.win)) for each in review.standings)
        return draw_review(replace(review, standings=standings), record)

    assert drawn(lambda win: win) == drawn(lambda win: None) != drawn(lambda win: win / 2)


def test_the_user_chooses_the_side_the_threshold_and_the_terms(path):
    review = review_file(path, Critic(), wishes=Wishes(3, "aga", Colour.WHITE, 5)).review
    assert [each.number for each in review.mistakes] == [2]
    assert replace(review, colour=Colour.BLACK).mistakes == []
    assert review.terms == (3, "aga", ())


def test_a_stone_thrown_away_is_the_worst_move(tmp_path):
    player = load_player("search,visits=100")
    worst = review_file(CASES / "thrown-away.sgf", player, tmp_path / "a.sgf").review.mistakes[0]
    assert (worst.number, worst.move) == (5, "A19")


def test_a_game_that_was_played_out_ends_with_its_count(tmp_path):
    done = review_file(CASES / "territory.sgf", Critic(), tmp_path / "a.sgf")
    assert done.review.as_json()["leads"][-1] == 4.5
    assert "The count is B+4.5." in describe_review(done.review, done.record)


def test_an_archive_is_reviewed_into_a_folder_with_one_table(tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "club.zip", "w") as games:
        games.writestr("../a.sgf", "(;SZ[5]PB[[red\\]Mira];B[aa])")
        games.writestr("b/a.sgf", (CASES / "edited-midway.sgf").read_text())
        games.writestr("c.sgf", "(;SZ[5];B[zz])")
    *done, skipped = review_all([archive], Critic(), None, Wishes())
    assert [each.sgf.relative_to(tmp_path).as_posix() for each in done] == [
        "club.reviewed/a.reviewed.sgf",
        "club.reviewed/a-2.reviewed.sgf",
    ]
    assert "off the 5×5 board" in skipped.message
    with (console := Console(width=100)).capture() as shown:
        console.print(table_of([each[:3] for each in done]))
    assert "B [red]Mira" in shown.get()


@pytest.mark.filterwarnings("error")
def test_a_name_is_drawn_in_a_font_that_has_it_or_not_at_all(path):
    path.write_text("(;SZ[5]PB[竹林 さくら 바다]PW[\U00010fe0];B[aa])", "utf-8")
    title, families = title_of(review_file(path, Critic()).record)
    assert ("竹林" in title) == (len(families) > 1)
    assert "○ White" in title


def test_the_review_keeps_what_the_user_wrote_and_adds_better_lines(path):
    root, first, second, third, fourth = main_line(review_file(path, Critic()).sgf)
    assert path.read_bytes() == GAME.encode("latin-1")
    assert (root.get("PB"), root.get_raw("XY")) == ("Zoë $\\x{$", b"kept")
    assert root.get("C").startswith("Club night\n\nalphago: Chinese rules, komi 0.5.")
    assert "Move 2, White A5, loses 12.0 points and 30% of win rate." in root.get("C")
    assert second.get("C").startswith("My idea [sic]\n\nalphago: Black leads by 2.0.")
    assert second[1].get("C") == "Or this?"
    assert third.has_property("TR")
    assert (second.get("BM"), fourth.has_property("BM")) == (2, False)
    assert [first[1].get_raw("W"), first[1][0].get_raw("B")] == [b"cb", b"bc"]


def test_a_second_review_replaces_the_first(path):
    once = review_file(path, Critic()).sgf
    assert review_file(once, Critic()).sgf.read_bytes() == once.read_bytes()
    lenient = Wishes(threshold=50)
    again = review_file(once, Critic(), wishes=lenient).sgf
    assert again.read_bytes() == review_file(path, Critic(), wishes=lenient).sgf.read_bytes()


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
