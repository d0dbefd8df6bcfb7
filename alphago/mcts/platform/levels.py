"""Seeded levels. A cell is (x, y), from the bottom left."""

from dataclasses import dataclass
from random import Random

HEIGHT = 15
LENGTH = 80
Cell = tuple[int, int]


@dataclass(frozen=True)
class Level:
    solid: frozenset[Cell]
    coins: frozenset[Cell]
    power_ups: frozenset[Cell]
    enemies: tuple[Cell, ...]
    flag: int = LENGTH - 4
    """The column to reach."""


def make_level(seed: int) -> Level:
    """Stretches of ground, with a gap, a step or a wall before each, and things on them."""
    random, x, ground = Random(seed), 0, 2
    solid, coins, power_ups, enemies = set[Cell](), set[Cell](), set[Cell](), list[Cell]()
    while x < LENGTH:
        length = random.randint(6, 10)
        solid |= {(x + i, y) for i in range(length) for y in range(ground)}
        if 0 < x < LENGTH - 8:
            enemies += [
                (x + i, ground) for i in random.sample(range(2, length), random.randint(1, 2))
            ]
            if random.random() < 0.4:
                solid |= {(x + i, ground + 2) for i in (3, 4)}
            high = ground + random.choice((0, 3, 3))
            coins |= {(x + i, high) for i in range(2, 5)}
            if not power_ups and x > LENGTH / 5:
                power_ups.add((x + 5, ground + 1))
        x += length
        obstacle = random.choice(("gap", "gap", "step", "wall")) if x < LENGTH - 10 else None
        if obstacle == "gap":
            x += random.randint(2, 4)
        elif obstacle == "step":
            ground = random.choice([g for g in range(2, 6) if 0 < abs(g - ground) <= 2])
        elif obstacle == "wall":
            solid |= {(x, ground + y) for y in range(random.randint(2, 3))}
    return Level(frozenset(solid), frozenset(coins), frozenset(power_ups), tuple(enemies))
