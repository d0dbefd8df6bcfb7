"""Writing a review into the user's game tree, which keeps all that it held.

Beside the comments, three properties of our own let the web board, and a second review, read it.
"""

from alphago.go.vertex import Colour, to_point
from alphago.records.record import Record
from alphago.records.tree import Node, letters_of
from alphago.study.analyze import Review, Standing, Verdict
from alphago.study.analyze_text import describe_mistake, describe_review, describe_standing

SIGNATURE = "alphago: "
"""Begins each line of ours in a comment."""
STANDING = "AGS"
"""Black's win rate and lead."""
MISTAKE = "AGM"
"""The points lost, and then the vertices of the better line."""
ADDED = "AGA"
"""What a review added here: `BM`, or the `node` itself."""
VERY_BAD = 10

_JUDGEMENTS = ("BM", "DO", "IT", "TE")


def standing_properties(standing: Standing) -> dict[str, list[str]]:
    """Sabaki draws its graph from SBKV."""
    own = f"{standing.win:.4f} {standing.lead:.2f}"
    return {STANDING: [own], "SBKV": [f"{100 * standing.win:.2f}"]}


def mistake_properties(verdict: Verdict) -> dict[str, list[str]]:
    return {MISTAKE: [" ".join([f"{verdict.points:.2f}", *verdict.best_line])]}


def annotate(root: Node, record: Record, review: Review) -> None:
    """Put the review in place of any earlier one. `record` is the tree's main line."""
    _forget_review(root)
    line, mistakes = root.main_line(), review.mistakes
    steps = [step for step in zip([None, *line], line, strict=False) if step[1].is_move]
    root.properties |= standing_properties(review.standings[0])
    _remark(root, *describe_review(review, record))
    for (parent, node), verdict in zip(steps, review.verdicts, strict=True):
        standing = review.standings[verdict.number]
        node.properties |= standing_properties(standing)
        is_new = verdict in mistakes and node is not root
        _remark(node, describe_standing(standing), *[describe_mistake(verdict)] * is_new)
        if verdict in mistakes:
            _mark_mistake(parent, node, verdict, record.size)


def _remark(node: Node, *lines: str) -> None:
    ours = "\n".join(SIGNATURE + line for line in lines)
    node.comment = "\n\n".join(filter(None, (node.comment, ours)))


def _forget_review(root: Node) -> None:
    """A line of ours stays if the user has since written in it, or played on from it."""
    for node in reversed([*root.walk()]):
        lines = node.comment.split("\n")
        if len(kept := [line for line in lines if not line.startswith(SIGNATURE)]) < len(lines):
            node.comment = "\n".join(kept).rstrip("\n")
        node.children[1:] = [child for child in node.children[1:] if not _is_ours(child)]
        node.properties.pop(MISTAKE, None)
        if node.properties.get(ADDED) == ["BM"]:
            del node.properties[ADDED]
            node.properties.pop("BM", None)


def _is_ours(node: Node) -> bool:
    return all(
        each.properties.get(ADDED) == ["node"] and len(each.properties) == 2 for each in node.walk()
    )


def _mark_mistake(parent: Node | None, node: Node, verdict: Verdict, size: int) -> None:
    node.properties |= mistake_properties(verdict)
    if node.properties.keys().isdisjoint(_JUDGEMENTS):
        node.properties |= {"BM": ["2" if verdict.points >= VERY_BAD else "1"], ADDED: ["BM"]}
    if parent is None or not node.properties.keys().isdisjoint(("AB", "AW", "AE")):
        return
    colour: Colour = verdict.colour
    for depth, vertex in enumerate(verdict.best_line):
        value = [letters_of(to_point(vertex, size), size)]
        known = (each for each in parent.children if each.properties.get(colour.letter) == value)
        child: Node = next(known, None) or parent.add({colour.letter: value, ADDED: ["node"]})
        if depth == 0:
            _remark(child, f"The search prefers this to {verdict.move}.")
        parent, colour = child, colour.opponent
