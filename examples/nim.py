"""A game of your own, through the searches that suit it. Or: alphago mcts nim:Nim human uct"""

from typing import NamedTuple

from alphago import mcts


class Nim(NamedTuple):
    """Take one, two or three matches. Whoever takes the last wins."""

    matches: int = 10
    player: int = 0

    def current_player(self) -> int:
        return self.player

    def legal_actions(self) -> list[int]:
        return [1, 2, 3][: self.matches]

    def child(self, action: int) -> "Nim":
        return Nim(self.matches - action, 1 - self.player)

    def is_terminal(self) -> bool:
        return self.matches == 0

    def returns(self) -> list[int]:
        return [self.is_terminal() * (-1 if player == self.player else 1) for player in (0, 1)]


if __name__ == "__main__":
    for search in mcts.minimax, mcts.alphabeta, mcts.uct, mcts.puct, mcts.best_of_n, mcts.paranoid:
        print(f"{search.__name__} takes {search(Nim()).action}")
