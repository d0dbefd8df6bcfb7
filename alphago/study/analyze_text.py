"""Reviews in words, and many of them in a table."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from alphago.go.scoring import result_of
from alphago.go.vertex import Colour
from alphago.records.record import Record
from alphago.study.analyze import PHASES, SMALLEST_MISTAKE, Review, Standing, Verdict


def describe_review(review: Review, record: Record) -> list[str]:
    """The summary, and then a sentence for each mistake."""
    return [*summarise(review, record), *map(describe_mistake, review.mistakes)]


def summarise(review: Review, record: Record) -> list[str]:
    """The terms, each player's losses, and the count."""
    komi, rules, assumed = review.terms
    lines = [f"{rules.in_sgf} rules, komi {komi:g}.", *assumed]
    sides = [review.colour] if review.colour else list(Colour)
    lines += [_describe_player(review, side) for side in sides if review.summary(side)["moves"]]
    if not review.mistakes:
        least = SMALLEST_MISTAKE if review.threshold is None else review.threshold
        lines.append(f"No move was found to lose {least:g} points or more.")
    if count := review.count:
        kind = "An estimate of the last position" if count.is_estimate else "The count"
        recorded = f" The record has {record.result}." if record.result else ""
        lines.append(f"{kind} is {result_of(count.lead)}.{recorded}")
    return lines


def describe_mistake(verdict: Verdict) -> str:
    rate = f" and {verdict.loss:.0%} of win rate" if verdict.loss >= 0.005 else ""
    return (
        f"Move {verdict.number}, {verdict.colour.name.title()} {verdict.move}, loses "
        f"{verdict.points:.1f} points{rate}. The search prefers {' '.join(verdict.best_line)}."
    )


def describe_standing(standing: Standing) -> str:
    leader = "Black" if standing.lead >= 0 else "White"
    return f"{leader} leads by {abs(standing.lead):.1f}. Black's win rate is {standing.win:.1%}."


def _describe_player(review: Review, colour: Colour) -> str:
    summary = review.summary(colour)
    phases = ", ".join(
        f"{name} {summary[name]:.1f}" for name in PHASES if summary[name] is not None
    )
    return (
        f"{colour.name.title()} loses {summary['mean_loss']:.1f} points a move ({phases}), and "
        f"plays the search's first choice in {summary['agreement']:.0%} of {summary['moves']}."
    )


def table_of(reviews: Sequence[tuple[str, Record, Review]]) -> Table:
    """A row for each player of each game, with the points lost on a move."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in "Game", "Player", "Result":
        table.add_column(heading, overflow="fold")
    for heading in "Loss", "Open", "Mid", "End", "Agree", "Worst":
        table.add_column(heading, justify="right", no_wrap=True)
    for name, record, review in reviews:
        players = {Colour.BLACK: record.black, Colour.WHITE: record.white}
        for place, side in enumerate([review.colour] if review.colour else Colour):
            summary = review.summary(side)
            worst = next((each for each in review.mistakes if each.colour is side), None)
            losses = (summary[key] for key in ("mean_loss", *PHASES))
            cells = ["" if place else name, f"{side.letter} {players[side][:30]}"]
            cells.append("" if place else record.result[:12])
            cells += ["" if loss is None else f"{loss:.1f}" for loss in losses]
            cells.append(f"{summary['agreement']:.0%}" if summary["moves"] else "")
            cells.append(f"{worst.points:.0f} at {worst.number}" if worst else "")
            table.add_row(*map(Text, cells))
    return table
