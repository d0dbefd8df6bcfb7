from dataclasses import replace

from PIL import Image

from alphago.mcts.platform.animation import save_animation
from alphago.mcts.platform.controller import decide, run_level
from alphago.mcts.platform.levels import Level, make_level
from alphago.mcts.platform.world import World

FLAT = Level(frozenset((x, y) for x in range(30) for y in (0, 1)), frozenset(), frozenset(), (), 25)


def run_right(level):
    world = World(level)
    while not world.is_over:
        world.step("right")
    return world


def test_a_runner_collects_coins_and_reaches_the_flag_unless_it_falls():
    world = run_right(replace(FLAT, coins=frozenset({(5, 2), (6, 5)})))
    assert (world.has_won, world.collected) == (True, 1)
    assert run_right(replace(FLAT, solid=frozenset(c for c in FLAT.solid if c[0] < 9))).is_dead


def test_an_enemy_takes_the_power_up_or_else_the_life():
    guarded = replace(FLAT, enemies=((15, 2),))
    assert run_right(guarded).is_dead
    world = run_right(replace(guarded, power_ups=frozenset({(4, 2)})))
    assert (world.has_won, world.damage, world.is_powered) == (True, 1, False)


def test_an_enemy_that_is_landed_on_dies():
    world = World(replace(FLAT, enemies=((5, 2),)))
    world.x, world.y, world.stands = 5.0, 4.0, False
    for _ in range(6):
        world.step("wait")
    assert (world.kills, world.is_dead, world.enemies) == (1, False, [])


def test_the_controller_sees_nineteen_columns():
    world = World(make_level(0))
    world.x = 30.5
    assert {x for x, _ in world.seen().level.solid} <= {*range(21, 40)}
    assert 0 < len(world.seen().enemies) < len(world.enemies)


def test_the_controller_finishes_a_level_and_the_run_is_animated(tmp_path):
    frames = [*run_level(0, lambda plan, seed: decide(plan, seed, 1000, simulations=25).action)]
    assert frames[-1].world.has_won
    save_animation(frames[:5], tmp_path / "run.gif")
    assert Image.open(tmp_path / "run.gif").n_frames == 5
