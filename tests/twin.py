"""A slow, plain twin of the core: rules, ladders, planes and patterns, by their definitions.

A board is a dict from (row, column) to 1 for Black, -1 for White or 0. Nothing is incremental.
"""

import numpy as np

from alphago.networks.patterns import Family

SIDES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
CORNERS = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
DIAMOND = [*SIDES, *CORNERS, (-2, 0), (0, 2), (2, 0), (0, -2)]


def around(board, place, offsets=SIDES):
    return [p for p in ((place[0] + r, place[1] + c) for r, c in offsets) if p in board]


def region(board, place):
    """The connected points of one colour, or the connected empty ones."""
    found, frontier = {place}, [place]
    while frontier:
        for p in around(board, frontier.pop()):
            if board[p] == board[place] and p not in found:
                found.add(p)
                frontier.append(p)
    return found


def border(board, place):
    inside = region(board, place)
    return {p for member in inside for p in around(board, member)} - inside


def liberties(board, stone):
    return {p for p in border(board, stone) if board[p] == 0}


def after(board, place, colour, before=None):
    """The board after a move, or None if it is illegal. A ko would bring back `before`."""
    if board[place]:
        return None
    board = board | {place: colour}
    for p in around(board, place):
        if board[p] == -colour and not liberties(board, p):
            board = board | dict.fromkeys(region(board, p), 0)
    return board if liberties(board, place) and board != before else None


def rescues(board, prey):
    hunters = [p for p in border(board, prey) if board[p] == -board[prey]]
    captures = [liberties(board, p) for p in hunters if len(liberties(board, p)) == 1]
    return liberties(board, prey).union(*captures)


def ladder_captures(board, prey, move, before, depth=0):
    hunted = after(board, move, -board[prey], before)
    if not hunted or len(liberties(hunted, prey)) > 1 or depth > 60:
        return False
    return not any(ladder_escapes(hunted, prey, m, board, depth) for m in rescues(hunted, prey))


def ladder_escapes(board, prey, move, before, depth=0):
    fled = after(board, move, board[prey], before)
    left = liberties(fled, prey) if fled else set()
    if len(left) != 2:
        return len(left) > 2
    return not any(ladder_captures(fled, prey, m, board, depth + 1) for m in left)


def turned(offset, symmetry):
    row, column = offset
    row, column = -row if symmetry & 2 else row, -column if symmetry & 1 else column
    return (column, row) if symmetry & 4 else (row, column)


class Twin:
    def __init__(self, size):
        self.size, self.colour, self.moves, self.captured = size, 1, [], set()
        self.board = {(row, column): 0 for row in range(size) for column in range(size)}
        self.history = [self.board]

    def play(self, point):
        place = divmod(point, self.size) if point >= 0 else None
        board = after(self.board, place, self.colour) if place else self.board
        self.captured = {p for p in board if self.board[p] and not board[p]}
        self.board, self.colour = board, -self.colour
        self.history.append(board)
        self.moves.append(place)

    def is_legal(self, place):
        board = after(self.board, place, self.colour)
        return board is not None and board not in self.history

    def is_eye(self, place):
        board, corners = self.board, around(self.board, place, CORNERS)
        safe = all(
            board[p] == self.colour and len(liberties(board, p)) > 1 for p in around(board, place)
        )
        hostile = sum(board[p] == -self.colour for p in corners)
        return safe and hostile < (2 if len(corners) == 4 else 1)

    def is_sensible(self, place):
        return self.is_legal(place) and not self.is_eye(place)

    def area_difference(self):
        board = self.board
        return sum(board[p] or sum({board[q] for q in border(board, p)}) for p in board)

    def planes(self):
        """[size, size, 49]"""
        planes = np.zeros((self.size, self.size, 49), bool)
        for place in self.board:
            planes[place][self._planes_at(place) + [3] + [48] * (self.colour == 1)] = True
        return planes

    def _planes_at(self, place):
        board, colour = self.board, self.colour
        if board[place]:
            age = self.moves[::-1].index(place)
            free = len(liberties(board, place))
            return [0 if board[place] == colour else 1, 4 + min(age, 7), 11 + min(free, 8)]
        if not self.is_legal(place):
            return [2]
        played = after(board, place, colour)
        taken, free = sum(board[p] and not played[p] for p in board), len(liberties(played, place))
        found = [2, 20 + min(taken, 7), 35 + min(free, 8)] + [46] * (not self.is_eye(place))
        if free == 1:
            found.append(27 + min(len(region(played, place)), 8))
        for p in around(board, place):
            hunted = board[p] == -colour and len(liberties(board, p)) == 2
            if hunted and ladder_captures(board, p, place, None):
                found.append(44)
        for p in self._own_stones_in_atari_near(place):
            if place in rescues(board, p) and ladder_escapes(board, p, place, None):
                found.append(45)
        return found

    def _own_stones_in_atari_near(self, place):
        board, near = self.board, set(around(self.board, place))
        near = near.union(*(border(board, p) for p in near if board[p] == -self.colour))
        return [p for p in near if board[p] == self.colour and len(liberties(board, p)) == 1]

    def features(self, place):
        """For each family that the move has, what tells it apart, under any symmetry."""
        board, colour = self.board, self.colour
        last, before = [None, None, *self.moves][:-3:-1]
        found = {
            Family.SHAPE: self._pattern(place, DIAMOND[:8]),
            Family.DIAMOND: self._pattern(place, DIAMOND),
        }
        played = after(board, place, colour)
        if len(liberties(played, place)) == 1:
            found[Family.SELF_ATARI] = ()
        if 3 <= len(self.captured) <= 6 and place in self.captured:
            shape = [(r - place[0], c - place[1]) for r, c in self.captured]
            shape = [offset for offset in shape if max(map(abs, offset)) <= 3]
            found[Family.NAKADE] = min(tuple(sorted(turned(o, s) for o in shape)) for s in range(8))
        for family, move in (Family.DISTANCE, last), (Family.DISTANCE_AFTER, before):
            if move:
                found[family] = min(abs(move[0] - place[0]) + abs(move[1] - place[1]), 17)
        if last and found[Family.DISTANCE] <= 2:
            found[Family.ANY_RESPONSE] = ()
            found[Family.RESPONSE] = self._pattern(last, [*DIAMOND, (0, 0)], marked=place)
            if place in around(board, last, DIAMOND[:8]):
                found[Family.NEIGHBOUR] = found[Family.DISTANCE]
        for p in around(board, last) if last else []:
            in_atari = board[p] == colour and len(liberties(board, p)) == 1
            if in_atari and place in rescues(board, p) and len(liberties(played, p)) > 1:
                found[Family.SAVE_ATARI] = ()
        return found

    def _pattern(self, centre, offsets, marked=None):
        def cell(offset):
            p = centre[0] + offset[0], centre[1] + offset[1]
            if p not in self.board:
                return "edge"
            if not self.board[p]:
                return "move" if p == marked else "empty"
            return f"{self.board[p] * self.colour} {min(len(liberties(self.board, p)), 3)}"

        cells = {offset: cell(offset) for offset in offsets}
        return min(tuple(cells[turned(offset, s)] for offset in offsets) for s in range(8))
