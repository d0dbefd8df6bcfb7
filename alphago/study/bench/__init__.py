"""`alphago bench`: the speed of this machine, beside its peers where they are given."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from alphago.console import say
from alphago.networks.devices import processor_name
from alphago.study.bench import learning, playing
from alphago.study.bench.peers import KataGo, Pachi
from alphago.study.bench.signature import signature
from alphago.study.bench.table import Bench, Measurement, Rounds

SIZES = (9, 19)


def run_bench(
    source: str | None = None,
    *,
    pachi: str | None = None,
    katago: str | None = None,
    sources: Sequence[Path] = (),
    rounds: int = 3,
    seconds: float = 1.0,
) -> Bench:
    """Measure everything. The arguments are the options of `alphago bench`."""
    timing = Rounds(rounds, seconds)
    rows: list[Measurement] = []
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
    rows += learning.on_real_games(source, sources)
    order = [row.measure for row in rows]
    rows.sort(key=lambda row: order.index(row.measure))
    return Bench(processor_name(), workload.policy.path, signature(), rows)
