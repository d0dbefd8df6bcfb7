"""The one place that builds a search: for a player, for self-play, or for another machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field

from alphago.core import PatternPolicy, Position, Puct, RolloutPolicy, SearchSettings, Tree
from alphago.go.game import Game, position_of
from alphago.networks.backends import open_evaluator
from alphago.networks.cache import Cached
from alphago.networks.evaluator import Evaluator, Paired
from alphago.networks.patterns import Patterns
from alphago.networks.sources import Part, Source
from alphago.networks.weights import Weights, read_weights
from alphago.run.config import Config, DeviceOptions, SearchConfig
from alphago.run.settings import Settings

if TYPE_CHECKING:
    from alphago.core import Selection


class TreeMemory(Settings):
    memory: float = Field(1024, gt=0, le=2**24)
    """The most megabytes that the tree may take."""


class SearchOptions(TreeMemory, DeviceOptions, SearchConfig):
    """All that shapes a search but its weights and its budget."""

    priors: Literal["network", "tree"] = "network"
    cache: float = Field(64, ge=0, le=2**24)
    """The megabytes of the cache of evaluations."""

    def parts(self) -> list[Part]:
        """The weights that this variant reads."""
        is_used: dict[Part, bool] = {
            "priors": self.priors == "network",
            "value": self.mix < 1,
            "rollout": self.mix > 0 or self.priors == "tree",
        }
        return [part for part in is_used if is_used[part]]


def options_for(source: Source, keys: Mapping[str, Any]) -> SearchOptions:
    """Checked keys, over the source's constants. Raises AlphaGoError if it lacks a part."""
    given = {key: value for key, value in keys.items() if key in SearchOptions.model_fields}
    if ("rollout" in source.parts) != ("value" in source.parts):
        given.setdefault("mix", float("rollout" in source.parts))
    options = SearchOptions().model_copy(update=source.constants.model_dump() | given)
    for part in options.parts():
        source.path(part)
    return options


def new_tree(
    position: Position,
    options: SearchOptions,
    tree_policy: PatternPolicy | None = None,
    rollout_policy: RolloutPolicy | None = None,
    seed: int = 0,
    selection: "Selection | None" = None,
) -> Tree:
    """A tree that selects by PUCT, unless another rule is given."""
    settings = SearchSettings(
        selection or Puct(options.c_puct, options.fpu),
        **options.model_dump(include=set(SearchConfig.model_fields) - {"c_puct", "fpu", "resign"}),
        network_priors=options.priors == "network",
        max_bytes=int(options.memory * 2**20),
    )
    return Tree(position, settings, tree_policy, rollout_policy, seed)


@dataclass(frozen=True)
class Searcher:
    """A search as one value. Its networks open where they are first used, on that machine."""

    size: int
    options: SearchOptions
    weights: dict[Part, Weights]
    """Two parts that one file plays have the same object."""

    @classmethod
    def of(cls, source: Source, size: int, keys: Mapping[str, Any]) -> Self:
        """The search that a spec names."""
        options = options_for(source, keys)
        paths = {part: source.path(part) for part in options.parts()}
        read = {path: read_weights(path) for path in set(paths.values())}
        return cls(size, options, {part: read[path] for part, path in paths.items()})

    @classmethod
    def in_run(cls, config: Config, player: Source | Weights) -> Self:
        """That of self-play: with no cache, and with rollouts only for want of values."""
        keys = config.model_dump(include=set(DeviceOptions.model_fields)) | {"cache": 0, "mix": 0}
        if isinstance(player, Source):
            has_only_rollouts = "rollout" in player.parts and "value" not in player.parts
            return cls.of(player, config.size, keys | {"mix": int(has_only_rollouts)})
        options = SearchOptions().model_copy(update=config.search.model_dump() | keys)
        return cls(config.size, options, dict.fromkeys(options.parts(), player))

    @cached_property
    def evaluator(self) -> Evaluator | None:
        networks = {id(w): w for part, w in self.weights.items() if part != "rollout"}
        opened = [open_evaluator(weights, self.size, self.options) for weights in networks.values()]
        evaluator = Paired(*opened) if len(opened) == 2 else next(iter(opened), None)
        return (
            Cached(evaluator, self.options.cache) if evaluator and self.options.cache else evaluator
        )

    @cached_property
    def policies(self) -> tuple[PatternPolicy | None, RolloutPolicy | None]:
        """The tree policy and the rollout policy, where the variant uses them."""
        if "rollout" not in self.weights:
            return None, None
        patterns = Patterns(self.weights["rollout"])
        return patterns.tree, patterns.fast_rollout if self.options.mix > 0 else None

    def new_tree(self, game: Game, seed: int) -> Tree:
        return new_tree(position_of(game), self.options, *self.policies, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.size, self.options, self.weights)
