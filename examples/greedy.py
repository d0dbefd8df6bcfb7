"""A player of your own. It also plays as python:greedy:Greedy, wherever a PLAYER goes."""

from alphago import Choice, Game, Player, load_player, planes, tournament

SENSIBLE, CAPTURES, LIBERTIES = 46, slice(20, 28), slice(36, 44)


class Greedy(Player):
    """Captures as much as it can, and otherwise keeps many liberties."""

    def __init__(self, greed: float = 5) -> None:
        self.greed = greed

    def choose(self, game: Game, clock: object = None) -> Choice:
        seen = planes(game)
        worth = 1 + self.greed * seen[CAPTURES].argmax(0) + seen[LIBERTIES].argmax(0)
        row, column = divmod(int((worth * seen[SENSIBLE]).argmax()), game.size)
        vertex = f"{'ABCDEFGHJKLMNOPQRST'[column]}{game.size - row}"
        return Choice(vertex if seen[SENSIBLE].any() else "pass")


if __name__ == "__main__":
    print(tournament([Greedy(), load_player("rollout"), "random"], size=9, games=10))
