"""`search,ray=ADDRESS`: the search player, with its leaves evaluated on a cluster."""

from collections.abc import Callable

from alphago.core import Tree
from alphago.networks.weights import read_weights
from alphago.players.search import Options, SearchPlayer
from alphago.players.sources import Part, find_source
from alphago.search.remote import Master
from alphago.search.searcher import Searcher


class DistributedPlayer(SearchPlayer):
    def __init__(self, source: str | None, options: Options) -> None:
        super().__init__(source, options)
        self._masters: dict[int, Master] = {}

    def master(self, size: int) -> Master:
        if size not in self._masters:
            options = self.options
            self._masters[size] = Master(
                options.ray, self._searcher(size), options.actors, options.batch
            )
        return self._masters[size]

    def prepare(self, size: int) -> None:
        self.master(size)

    def descend(self, tree: Tree, visits: int, keep_going: Callable[[], bool]) -> None:
        assert self._rooted
        game, _ = self._rooted
        self.master(game.size).search(game, tree, visits, keep_going)

    def close(self) -> None:
        super().close()
        while self._masters:
            self._masters.popitem()[1].close()

    def _searcher(self, size: int) -> Searcher:
        source, options = find_source(self._source, size), self.options
        constants = self.ingredients(size).constants
        is_used: dict[Part, bool] = {
            "priors": options.priors == "network",
            "value": constants.mix < 1,
        }
        files = dict.fromkeys(source.path(part) for part in is_used if is_used[part])
        rollout = read_weights(source.path("rollout")) if constants.mix > 0 else None
        networks = tuple(map(read_weights, files))
        return Searcher(size, options.device, options.precision, constants, networks, rollout)
