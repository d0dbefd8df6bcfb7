"""The rules, a frame at a time. Lengths are in cells, and a place is that of a figure's feet."""

from copy import copy
from dataclasses import replace
from math import floor

from alphago.mcts.platform.levels import Cell, Level

ACTIONS = {
    "right": (1, False),
    "right+jump": (1, True),
    "wait": (0, False),
    "jump": (0, True),
    "left": (-1, False),
    "left+jump": (-1, True),
}
"""Which way to run, and whether to jump."""
FRAMES = 600
WINDOW = 19
"""The columns that a controller sees. It sees all 15 rows."""
SPEED, GRIP, GRAVITY, JUMP, BOUNCE, ENEMY_SPEED = 0.4, 0.4, 0.12, 1.02, 0.6, 0.1
HALF_WIDTH, TALL = 0.3, 0.9
SAFE_FRAMES = 20


class World:
    """An enemy dies when it is landed on. Otherwise it takes the power-up, or else the life."""

    def __init__(self, level: Level) -> None:
        self.level, self.coins, self.power_ups = level, level.coins, level.power_ups
        self.enemies = [(x + 0.5, y, -ENEMY_SPEED) for x, y in level.enemies]
        self.x, self.y, self.dx, self.dy = 1.5, 2.0, 0.0, 0.0
        self.frame = self.collected = self.kills = self.damage = self.safe_until = 0
        self.stands, self.is_powered, self.is_dead = True, False, False

    @property
    def has_won(self) -> bool:
        return self.x >= self.level.flag and not self.is_dead

    @property
    def is_over(self) -> bool:
        return self.is_dead or self.x >= self.level.flag or self.frame >= FRAMES

    def seen(self) -> "World":
        """A copy that holds only what is in the window around the runner."""
        columns = range(floor(self.x) - WINDOW // 2, floor(self.x) + WINDOW // 2 + 1)

        def visible(cells: frozenset[Cell]) -> frozenset[Cell]:
            return frozenset(cell for cell in cells if cell[0] in columns)

        seen = copy(self)
        seen.coins, seen.power_ups = visible(self.coins), visible(self.power_ups)
        seen.enemies = [enemy for enemy in self.enemies if floor(enemy[0]) in columns]
        seen.level = replace(
            self.level,
            solid=visible(self.level.solid),
            coins=seen.coins,
            power_ups=seen.power_ups,
            enemies=(),
        )
        return seen

    def step(self, action: str) -> None:
        """Nothing that a shallow copy shares is changed in place."""
        self.frame += 1
        self._move(*ACTIONS[action])
        if (cell := (floor(self.x), floor(self.y + TALL / 2))) in self.coins:
            self.coins, self.collected = self.coins - {cell}, self.collected + 1
        if cell in self.power_ups:
            self.power_ups, self.is_powered = self.power_ups - {cell}, True
        self._meet_enemies()
        self.is_dead |= self.y < 0.5

    def _move(self, direction: int, jumps: bool) -> None:
        self.dx += GRIP * (direction * SPEED - self.dx)
        self.dy = max((JUMP if jumps and self.stands else self.dy) - GRAVITY, -0.9)
        x, solid = self.x + self.dx, self.level.solid
        front = floor(x + (HALF_WIDTH if self.dx > 0 else -HALF_WIDTH))
        if x < 0.5 or (front, floor(self.y)) in solid or (front, floor(self.y + TALL)) in solid:
            x, self.dx = self.x, 0.0
        y = self.y + self.dy
        row, self.stands = floor(y + TALL if self.dy > 0 else y), False
        if (floor(x - HALF_WIDTH), row) in solid or (floor(x + HALF_WIDTH), row) in solid:
            self.stands = self.dy < 0
            y, self.dy = row + 1 if self.stands else self.y, 0.0
        self.x, self.y = x, y

    def _meet_enemies(self) -> None:
        """They turn at walls and edges."""
        solid, left = self.level.solid, []
        for x, y, dx in self.enemies:
            ahead = floor(x + 5 * dx)
            dx = -dx if (ahead, y) in solid or (ahead, y - 1) not in solid else dx
            if abs(x + dx - self.x) < 0.7 and abs(y - self.y) < TALL:
                if self.dy < 0:
                    self.kills, self.dy = self.kills + 1, BOUNCE
                    continue
                if self.frame >= self.safe_until:
                    self.is_dead, self.is_powered = not self.is_powered, False
                    self.damage, self.safe_until = self.damage + 1, self.frame + SAFE_FRAMES
            left.append((x + dx, y, dx))
        self.enemies = left
