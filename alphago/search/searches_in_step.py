"""Many searches on one thread, so that the network gets their leaves in one batch."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from typing import TypeVar

from alphago.core import Batch, Tree
from alphago.networks.evaluator import Evaluator

T = TypeVar("T")

Searching = Generator[tuple[Tree, Evaluator | None], None, T]
"""A game that yields each tree that it has planned a search in, and goes on when that is done."""


def run_in_step(games: Sequence[Searching[T]]) -> list[T]:
    """Run the games to their ends, and return what each returned.

    A tree gives one leaf to each batch, so a game does not depend on the others beside it.
    """
    results: dict[int, T] = {}
    searches: dict[Evaluator | None, dict[int, Tree]] = defaultdict(dict)

    def resume(index: int) -> None:
        try:
            tree, evaluator = next(games[index])
            searches[evaluator][index] = tree
        except StopIteration as end:
            results[index] = end.value

    for index in range(len(games)):
        resume(index)
    batch = Batch()
    while len(results) < len(games):
        for evaluator, trees in list(searches.items()):
            batch.gather(list(trees.values()), 1)
            if evaluator and len(batch):
                evaluation = evaluator(batch.planes(), batch.komi())
                batch.answer(evaluation.logits, evaluation.values, evaluation.leads)
            for index in [index for index, tree in trees.items() if not tree.remaining]:
                del trees[index]
                resume(index)
    return [results[index] for index in range(len(games))]
