"""From records on disk to their reviews beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from alphago.console import progress, say
from alphago.errors import AlphaGoError
from alphago.go.vertex import Colour
from alphago.players.player import Player
from alphago.players.thinker import as_thinker
from alphago.records.record import Record
from alphago.records.refusals import Refusal, Skipped, printable
from alphago.records.sgf import read_game
from alphago.records.sources import Found, files_under, games_in
from alphago.records.tree import Node, read_tree, write_tree
from alphago.run.files import write_bytes
from alphago.study.analyze import USUAL_VISITS, Review, Reviewer
from alphago.study.analyze_picture import draw_review
from alphago.study.analyze_sgf import annotate

SUFFIX = ".reviewed.sgf"


@dataclass(frozen=True)
class Wishes:
    """What the user wants otherwise than the record, or the defaults, have it."""

    komi: float | None = None
    rules: str | None = None
    colour: Colour | None = None
    threshold: float | None = None


class Reviewed(NamedTuple):
    name: str
    record: Record
    review: Review
    sgf: Path
    picture: Path

    def as_json(self) -> dict[str, Any]:
        return self.review.as_json() | {"sgf": str(self.sgf), "picture": str(self.picture)}


def review_file(
    path: Path, player: Player, out: Path | None = None, wishes: Wishes | None = None
) -> Reviewed:
    """Review the file's first game. Writes `out`, by default NAME.reviewed.sgf, and a PNG by it."""
    if not path.is_file():
        raise AlphaGoError(f"there is no file {path}")
    sgf = out or path.with_suffix(SUFFIX)
    if sgf.suffix.lower() != ".sgf" or sgf.is_dir():
        raise AlphaGoError(f"the review goes in a file whose name ends in .sgf, not in {sgf}")
    if any(each.exists() and each.samefile(path) for each in (sgf, sgf.with_suffix(".png"))):
        raise AlphaGoError(f"the review would overwrite {path}: choose another --out")
    first, *others = games_in(path, whole=True)
    if others:
        say(f"The first of {1 + len(others)} games is reviewed. For all, name the file's folder.")
    rest = b"".join(each.game.whole + b"\n" for each in others if isinstance(each, Found))
    done = _review(first, player, sgf, wishes or Wishes(), rest)
    if isinstance(done, Skipped):
        raise Refusal(done.reason, f"{printable(done.name)}: {done.message}")
    return done


def review_all(
    paths: Sequence[Path], player: Player, out: Path | None, wishes: Wishes
) -> Iterator[Reviewed | Skipped]:
    """Review every game into one folder, by default NAME.reviewed beside the first path."""
    files = [
        file
        for path in paths
        for file in files_under(path)
        if file == path or not file.name.endswith(SUFFIX)
    ]
    first = paths[0].resolve()
    folder = out or first.with_name(f"{first.stem}.reviewed")
    if folder.is_file():
        raise AlphaGoError(f"the reviews of several games go in a folder, and {folder} is a file")
    taken = {file.name.lower() for file in files}
    for found in (each for file in files for each in games_in(file, whole=True)):
        stem = re.sub(r"\.\w+(?=#\d+$|$)", "", PurePosixPath(found.name).name)
        stem = re.sub(r"[^\w-]+", "-", stem)[:50].strip("-") or "game"
        names = (f"{stem}{f'-{n}' if n > 1 else ''}{SUFFIX}" for n in range(1, len(taken) + 2))
        taken.add((name := next(each for each in names if each.lower() not in taken)).lower())
        yield _review(found, player, folder / name, wishes)


def _review(
    found: Found | Skipped, player: Player, sgf: Path, wishes: Wishes, rest: bytes = b""
) -> Reviewed | Skipped:
    if isinstance(found, Skipped):
        return found
    try:
        record = read_game(found.game)
        root = _tree_of(found)
    except Refusal as refusal:
        return refusal.of(found.name)
    thinker, terms = as_thinker(player), record.terms(wishes.komi, wishes.rules)
    name = printable(sgf.name.removesuffix(SUFFIX))
    sgf.parent.mkdir(parents=True, exist_ok=True)
    reviewer = Reviewer(record, thinker, terms, None if any(thinker.budget) else USUAL_VISITS)
    with progress(f"Reviewing {name}", reviewer.positions) as bar:
        for number in range(reviewer.positions):
            reviewer.step()
            bar.update(number + 1)
    review = replace(reviewer.finish(), colour=wishes.colour, threshold=wishes.threshold)
    annotate(root, record, review)
    write_bytes(sgf, write_tree(root) + rest)
    write_bytes(sgf.with_suffix(".png"), draw_review(review, record))
    return Reviewed(name, record, review, sgf, sgf.with_suffix(".png"))


def _tree_of(found: Found) -> Node:
    try:
        return read_tree(found.game.whole)
    except Refusal as refusal:
        say(f"{printable(found.name)}: {refusal}. The review holds only the main line.")
        return read_tree(found.game.text)
