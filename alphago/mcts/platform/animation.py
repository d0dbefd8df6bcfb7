"""A run as an animated GIF, with the paths that were searched in each frame."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from alphago.mcts.platform.controller import SECONDS, Frame
from alphago.mcts.platform.levels import HEIGHT
from alphago.mcts.platform.world import WINDOW

CELL = 22
MOST_TRAILS = 40
SKY, EARTH, GRASS, TRAIL = "#dcecf5", "#8a6a4a", "#5d9c59", "#7fa6d6"
GOLD, RED, TEAL, INK = "#f2b705", "#c8402f", "#0f7468", "#24231f"


def save_animation(frames: Sequence[Frame], path: Path) -> None:
    first, *rest = map(draw_frame, frames)
    durations = [1000 * SECONDS] * len(rest) + [1500]
    first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def draw_frame(frame: Frame) -> Image.Image:
    """The runner is a Go stone with legs, which turns teal with the power-up."""
    world, picture = frame.world, Image.new("P", (WINDOW * CELL, HEIGHT * CELL), SKY)
    pen = ImageDraw.Draw(picture)

    def at(x: float, y: float) -> tuple[int, int]:
        return round(x * CELL) - round((world.x - WINDOW / 2) * CELL), round((HEIGHT - y) * CELL)

    def box(x: float, y: float, width: float, height: float) -> list[tuple[int, int]]:
        return [at(x - width / 2, y + height), at(x + width / 2, y)]

    for x, y in world.level.solid:
        pen.rectangle(box(x + 0.5, y, 1, 1), EARTH)
        if (x, y + 1) not in world.level.solid:
            pen.rectangle(box(x + 0.5, y + 0.8, 1, 0.2), GRASS)
    for trail in frame.trails[:: len(frame.trails) // MOST_TRAILS + 1]:
        pen.line([at(x, y + 0.5) for x, y in trail], TRAIL)
    flag = world.level.flag
    foot = 1 + max(y for x, y in world.level.solid if x == flag)
    pen.line([at(flag, foot), at(flag, foot + 5)], INK, 2)
    pen.polygon([at(flag, foot + 5), at(flag + 1.5, foot + 4.5), at(flag, foot + 4)], TEAL)
    for x, y in world.coins:
        pen.ellipse(box(x + 0.5, y + 0.2, 0.45, 0.6), GOLD, EARTH)
    for x, y in world.power_ups:
        pen.regular_polygon((at(x + 0.5, y + 0.5), CELL // 2), 4, 45, TEAL, INK)
    for place, y, dx in world.enemies:
        pen.polygon([at(place - 0.5, y), at(place, y + 0.9), at(place + 0.5, y)], RED)
        pen.ellipse(box(place + dx, y + 0.25, 0.2, 0.2), "white")
    for side in -1, 1:
        stride = side * (0.1 + 0.15 * (world.frame % 4 < 2))
        pen.line([at(world.x, world.y + 0.4), at(world.x + stride, world.y)], INK, 2)
    pen.ellipse(box(world.x, world.y + 0.22, 0.75, 0.75), TEAL if world.is_powered else INK)
    pen.ellipse(box(world.x + 0.15, world.y + 0.58, 0.18, 0.18), "white")
    pen.fontmode = "1"
    tally = f"frame {world.frame}   coins {world.collected}   stomped {world.kills}"
    pen.text((8, 6), f"{tally}   {len(frame.trails)} rollouts", INK, font_size=13)
    return picture
