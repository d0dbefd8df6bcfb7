"""Writing a review into a copy of the user's record, which keeps all that it held."""

from dataclasses import dataclass, field

from sgfmill import sgf_grammar

from alphago.console import say
from alphago.go.vertex import PASS, Colour, to_point
from alphago.records.encoding import to_utf8
from alphago.records.record import Record
from alphago.records.writing import to_sgf
from alphago.study.analyze import Review, Verdict

SIGNATURE = b"alphago: "
"""Begins each line of ours in a comment, so that a second review can replace the first."""
VERY_BAD = 0.2

_JUDGEMENTS = ("BM", "DO", "IT", "TE")


@dataclass
class _Node:
    properties: dict[str, list[bytes]]
    children: list["_Node"] = field(default_factory=list)

    @property
    def is_move(self) -> bool:
        return "B" in self.properties or "W" in self.properties

    def remark(self, *lines: str) -> None:
        """Put these lines after the user's own comment."""
        old = b"\n".join(map(sgf_grammar.text_value, self.properties.get("C", [])))
        kept = b"\n".join(line for line in old.split(b"\n") if not line.startswith(SIGNATURE))
        ours = b"\n".join(SIGNATURE + line.encode() for line in lines)
        paragraphs = filter(None, (kept.rstrip(b"\n"), ours))
        self.properties["C"] = [sgf_grammar.escape_text(b"\n\n".join(paragraphs))]


def reviewed_sgf(original: bytes, record: Record, review: Review) -> bytes:
    """The file in UTF-8, with the review in its first game. `record` is that game as read."""
    try:
        root, *others = _parse(to_utf8(original)[0])
        steps = _moves_with_parents(root)
    except ValueError:
        steps = None
    if steps is None or len(steps) != len(review.verdicts):
        say("The record is not standard SGF, so the review holds only its main line.")
        plain = to_sgf(record.game(), black=record.black, white=record.white, result=record.result)
        root, *others = _parse(plain)
        steps = _moves_with_parents(root)

    mistakes = review.mistakes
    root.remark(*describe_mistakes(review))
    for (parent, node), verdict in zip(steps, review.verdicts, strict=True):
        win_rate = review.rates[verdict.number].win
        node.properties["SBKV"] = [b"%.2f" % (100 * win_rate)]  # Sabaki draws its graph from these.
        remarks = [f"Black's win rate is {win_rate:.1%}."]
        if verdict in mistakes:
            remarks.append(_describe(verdict))
            _mark_mistake(parent, node, verdict, record.size)
        node.remark(*remarks)
    return b"".join(map(_serialise, [root, *others]))


def describe_mistakes(review: Review) -> list[str]:
    """A sentence for each of the largest mistakes."""
    return [*map(_describe, review.mistakes)] or ["No large mistake was found."]


def _describe(verdict: Verdict) -> str:
    return (
        f"Move {verdict.number}, {verdict.colour.name.title()} {verdict.move}, gives up "
        f"{verdict.loss:.0%}. Better is {' '.join(verdict.best_line)}."
    )


def _mark_mistake(parent: _Node | None, node: _Node, verdict: Verdict, size: int) -> None:
    if node.properties.keys().isdisjoint(_JUDGEMENTS):
        node.properties["BM"] = [b"2" if verdict.loss >= VERY_BAD else b"1"]
    if parent is None:
        return
    colour: Colour = verdict.colour
    for depth, vertex in enumerate(verdict.best_line):
        point = to_point(vertex, size)
        value = b"" if point == PASS else bytes(ord("a") + i for i in divmod(point, size)[::-1])
        known = (each for each in parent.children if each.properties.get(colour.letter) == [value])
        if not (child := next(known, None)):
            parent.children.append(child := _Node({colour.letter: [value]}))
        if depth == 0:
            child.remark(f"The search prefers this to {verdict.move}.")
        parent, colour = child, colour.opponent


def _moves_with_parents(root: _Node) -> list[tuple[_Node | None, _Node]]:
    line = [root]
    while line[-1].children:
        line.append(line[-1].children[0])
    return [step for step in zip([None, *line], line, strict=False) if step[1].is_move]


def _parse(text: bytes) -> list[_Node]:
    roots = []
    for tree in sgf_grammar.parse_sgf_collection(text):
        roots.append(root := _Node(tree.sequence[0]))
        sgf_grammar.make_tree(
            tree,
            root,
            lambda parent, properties: _Node(properties),
            lambda parent, child: parent.children.append(child),
        )
    return roots


def _serialise(root: _Node) -> bytes:
    root.properties["CA"] = [b"UTF-8"]
    tree = sgf_grammar.make_coarse_game_tree(root, lambda n: n.children, lambda n: n.properties)
    return bytes(sgf_grammar.serialise_game_tree(tree))
