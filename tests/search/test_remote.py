import numpy as np
from clusters import needs_ray, sealed, two_nodes
from diagrams import diagram
from zero_runs import tiny_run

from alphago import Colour, Game, load_player
from alphago.networks.weights import Description, Weights, write_weights
from alphago.run.stages import WEIGHTS
from alphago.train.zero import begin

NO_PATTERNS = {"keys": np.empty(0, np.uint64)} | dict.fromkeys(("rollout", "tree"), np.empty(0))


@needs_ray
@sealed
def test_actors_evaluate_the_leaves_and_losing_them_loses_no_game(tmp_path):
    run = tiny_run(tmp_path)
    begin(run)
    write_weights(run.folder("rollout") / WEIGHTS, Weights(Description("patterns", 5), NO_PATTERNS))
    won_by_black = """
        . X . X .
        X X X X X
        . X . X .
        X X X X X
        . . . . .
    """
    with (
        two_nodes() as (cluster, node),
        load_player(f"search:{tmp_path},ray={cluster.address},mix=0.9,visits=300") as player,
    ):
        for colour in (Colour.BLACK, Colour.WHITE):
            analysis = player.analyze(diagram(won_by_black, to_play=colour, komi=0.5))
            assert colour * (2 * analysis.rollout_rate - 1) > 0.6
        master = player.masters[5]
        assert master.remote_leaves > 20

        def lose_a_node_midway(analysis):
            if analysis.visits > 200 and node.any_processes_alive():
                cluster.remove_node(node, allow_graceful=False)

        analysis = player.think(Game(5), visits=2000, report=lose_a_node_midway, interval=0)
        assert analysis.visits == 2000
        assert not node.any_processes_alive()

        game, before = Game(5), master.remote_leaves
        for _ in range(4):
            game.play(player.think(game, visits=100).candidates[0].move)
        assert master.remote_leaves > before
