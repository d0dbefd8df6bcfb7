"""From a record on disk to its review beside it."""

from pathlib import Path
from typing import NamedTuple

from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.players.player import Player
from alphago.players.thinker import as_thinker
from alphago.records.sources import read_file
from alphago.run.files import write_bytes
from alphago.study.analyze import Review, review_game
from alphago.study.analyze_picture import draw_review
from alphago.study.analyze_sgf import reviewed_sgf


class ReviewFiles(NamedTuple):
    review: Review
    sgf: Path
    picture: Path


def review_file(path: Path, player: Player, out: Path | None = None) -> ReviewFiles:
    """Review the file's first game. Writes `out`, by default NAME.reviewed.sgf, and a PNG by it."""
    if not path.is_file():
        raise AlphaGoError(f"there is no file {path}")
    record, *others = read_file(path)
    sgf = out or path.with_suffix(".reviewed.sgf")
    if sgf.suffix.lower() != ".sgf" or sgf.is_dir():
        raise AlphaGoError(f"the review goes in a file whose name ends in .sgf, not in {sgf}")
    picture = sgf.with_suffix(".png")
    if any(target.exists() and target.samefile(path) for target in (sgf, picture)):
        raise AlphaGoError(f"the review would overwrite {path}: choose another --out")
    sgf.parent.mkdir(parents=True, exist_ok=True)
    if others:
        say(f"{path} holds {1 + len(others)} games, and the first is reviewed.")
    if record.komi is None:
        say(f"{path} gives no komi, so {record.game(0).komi:g} is assumed.")

    review = review_game(record, as_thinker(player))
    title = f"● {record.black[:30] or 'Black'}   ○ {record.white[:30] or 'White'}"
    write_bytes(sgf, reviewed_sgf(path.read_bytes(), record, review))
    write_bytes(picture, draw_review(review, f"{title}   {record.result[:20]}"))
    return ReviewFiles(review, sgf, picture)
