"""`alphago bench`: the speed of this machine, beside its peers where they are given."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from alphago.console import hushed, say
from alphago.networks.devices import processor_name, resolve_device
from alphago.networks.starting import starting_weights
from alphago.run.config import Config, NetworkConfig
from alphago.study.bench import feeding, growing, learning, playing, stepping
from alphago.study.bench.peers import KataGo, Pachi
from alphago.study.bench.signature import signature
from alphago.study.bench.table import Bench, Measurement, Rounds
from alphago.workers.pool import cores

SIZES = (9, 19)


def run_bench(
    source: str | None = None,
    *,
    pachi: str | None = None,
    katago: str | None = None,
    sources: Sequence[Path] = (),
    device: str = "auto",
    rounds: int = 3,
    seconds: float = 1.0,
) -> Bench:
    """Measure everything. The arguments are the options of `alphago bench`."""
    timing = Rounds(rounds, seconds)
    rows: list[Measurement] = []
    workloads, device = [], resolve_device(device)
    with ExitStack() as stack:
        playouts = stack.enter_context(closing(Pachi(pachi))) if pachi else None
        evaluations = stack.enter_context(closing(KataGo(katago))) if katago else None
        for size in SIZES:
            say(f"Timing {size}×{size}")
            workload = playing.Workload(source, size)
            rows += [
                playing.rollout_visits(workload, timing, playouts),
                playing.network_evaluations(workload, timing, evaluations),
                playing.two_threads(workload, timing),
                playing.policy_selfplay(workload, timing),
                playing.encoding(workload, timing),
                learning.waiting_for_data(workload, timing),
            ]
            workloads.append(workload)
    rows += learning.on_real_games(source, sources)
    rows += at_scale(workloads, timing, device)
    order = [row.measure for row in rows]
    rows.sort(key=lambda row: order.index(row.measure))
    return Bench(processor_name(), workload.policy.path, signature(), rows)


def at_scale(workloads: list[playing.Workload], timing: Rounds, device: str) -> list[Measurement]:
    """Training, the feeding of a GPU, and the Zero loop."""
    smallest, largest = workloads[0], workloads[-1]
    rows = stepping.training_step(largest.games, timing)
    say("Timing self-play on a stand-in for a GPU")
    with hushed():
        rows += feeding.batch_fill(smallest, timing)
    rows += [feeding.leaves_fed(workload, timing) for workload in workloads]
    if device != "cpu":
        say(f"Timing {device}")
        large = Config(size=largest.size, network=NetworkConfig(blocks=10, channels=128))
        weights = starting_weights(large, None, has_value=True)
        rows += stepping.training_step(largest.games, timing, device)
        rows.append(feeding.leaves_fed(largest, timing, device, cores(), weights))
    say("Timing the Zero loop")
    rows += growing.busy_share(timing)
    return rows + growing.cost_of_a_generation(timing) + growing.cost_of_a_start(timing)
