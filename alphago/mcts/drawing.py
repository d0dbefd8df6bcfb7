"""A page that steps through the first simulations of a search."""

from math import isfinite
from pathlib import Path
from typing import Any

from jinja2 import Environment

from alphago.mcts.selection import Selection
from alphago.mcts.state import Returns
from alphago.mcts.tree import CHANCE, Node

MOST_SIMULATIONS = 40


class Recorder:
    """Give it to a search as `watch`. It notes the tree before each backup."""

    def __init__(self) -> None:
        self._simulations: list[dict[str, Any]] = []
        self._numbers: dict[Node, int] = {}

    def __call__(self, path: list[Node], returns: Returns, selection: Selection) -> None:
        if len(self._simulations) <= MOST_SIMULATIONS:
            self._simulations.append(
                {
                    "tree": self._describe(path[0], 0, path, selection),
                    "path": [self._numbers.get(node) for node in path],
                    "returns": [float(each) for each in returns],
                }
            )

    def _describe(
        self, node: Node, visits: int, path: list[Node], selection: Any
    ) -> dict[str, Any]:
        has_u = hasattr(selection, "u") and node.player != CHANCE
        u = selection.u(node, visits) if has_u else None
        below = sum(child.n for child in node.children)
        shown = [child for child in node.children if child.n or child in path]
        return {
            "id": self._numbers.setdefault(node, len(self._numbers)),
            "action": "root" if node is path[0] else str(node.action)[:12],
            "player": node.player,
            "n": node.n,
            "q": node.q,
            "u": u if u is None or isfinite(u) else "∞",
            "untried": len(node.children) - len(shown),
            "children": [self._describe(child, below, path, selection) for child in shown],
        }

    def page(self, title: str, state: object) -> str:
        template = Path(__file__).with_name("drawing.html.jinja").read_text("utf-8")
        page = Environment(autoescape=True).from_string(template)
        return page.render(title=title, state=str(state), simulations=self._simulations)
