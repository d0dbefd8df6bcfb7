"""A whole game tree, with every property that it came with, to change and write again.

Values stay as they are written in SGF, with their escapes. Nothing here recurses, since a record
may be nested as deep as it is long.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sgfmill import sgf_grammar

from alphago.go.vertex import PASS
from alphago.records.refusals import MAX_PARTS, Reason, Refusal, quoted
from alphago.records.syntax import VALUE, with_brackets_escaped

NAME = r"[A-Za-z][A-Za-z0-9_]{0,63}"
_TOKEN = re.compile(rf"[\s\u200b\ufeff]*+(?:([();])|({NAME})|({VALUE.decode()})|(.))", re.DOTALL)


@dataclass(eq=False)
class Node:
    properties: dict[str, list[str]] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)

    @property
    def is_move(self) -> bool:
        return "B" in self.properties or "W" in self.properties

    @property
    def comment(self) -> str:
        values = (sgf_grammar.text_value(each.encode()) for each in self.properties.get("C", []))
        return b"\n".join(values).decode()

    @comment.setter
    def comment(self, text: str) -> None:
        self.properties["C"] = [sgf_grammar.escape_text(text.encode()).decode()]
        if not text:
            del self.properties["C"]

    def add(self, properties: dict[str, list[str]]) -> "Node":
        """A new last child."""
        self.children.append(Node(properties))
        return self.children[-1]

    def main_line(self) -> list["Node"]:
        line = [self]
        while line[-1].children:
            line.append(line[-1].children[0])
        return line

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


def letters_of(point: int, size: int) -> str:
    return "" if point == PASS else "".join(chr(ord("a") + i) for i in divmod(point, size)[::-1])


def read_tree(text: bytes) -> Node:
    """Read the `whole` of a `GameText`, with one move in a node at the most. Raises Refusal."""
    if text.count(b";") + text.count(b"[") > MAX_PARTS:
        message = f"the game is too long: the limit is {MAX_PARTS:,} nodes and values"
        raise Refusal(Reason.LIMIT, message)
    try:
        return _parse(text.decode(errors="replace"))
    except Refusal:
        return _parse(with_brackets_escaped(text).decode(errors="replace"))


def _parse(text: str) -> Node:
    node = above = Node()
    forks: list[Node] = []
    name = ""
    for token in _TOKEN.finditer(text):
        mark, word, value, _ = token.groups()
        if word:
            name = _standard(word)
        elif value and name:
            if node is above or (name in ("B", "W") and node.is_move):
                node = node.add({})
            node.properties.setdefault(name, []).append(value[1:-1])
        elif mark == ";":
            node, name = node.add({}), ""
        elif mark == "(":
            forks.append(node)
        elif mark and forks:
            node = forks.pop()
        else:
            message = f"a variation is malformed: unexpected {quoted(text[token.start() :][:99])}"
            raise Refusal(Reason.MALFORMED, message)
    return above.children[0]


def _standard(name: str) -> str:
    """FF[3] spells `AB` as `AddBlack`, and some programs write `b` for `B`."""
    if not name.isalpha():
        return name
    return "".join(filter(str.isupper, name)) or (name.upper() if len(name) <= 2 else name)


def write_tree(root: Node) -> bytes:
    """As SGF in UTF-8, a node on a line."""
    root.properties["CA"] = ["UTF-8"]
    parts: list[str] = []
    waiting: list[Node | str] = [")\n", root, "("]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            parts.append(item)
            continue
        values = (f"{name}[{']['.join(each)}]" for name, each in item.properties.items() if each)
        parts.append(f";{''.join(values)}\n")
        for child in reversed(item.children):
            waiting += [")", child, "("] if len(item.children) > 1 else [child]
    return "".join(parts).encode(errors="replace")
