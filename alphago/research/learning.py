"""Positions as a torch Dataset, and networks as torch modules."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import Dataset

from alphago.datasets import positions
from alphago.datasets.build import read_table
from alphago.datasets.shards import read_dataset
from alphago.datasets.table import GameTable, Split
from alphago.errors import AlphaGoError, suggestion
from alphago.go.symmetry import SYMMETRIES
from alphago.networks.heads import Arrays
from alphago.networks.plain import PlainNetwork
from alphago.networks.planes import unpacked
from alphago.networks.sources import find_source
from alphago.records.sources import read_records
from alphago.run.files import expanded
from alphago.run.folder import CONFIG, Run
from alphago.run.stages import DataConfig

AnyPath = str | PathLike[str]


class Positions(Dataset[dict[str, Tensor]]):
    """The positions of SGF paths, of a run, or of one stage's folder of games.

    An item has `planes` and `komi`, which a network takes, the `move` that was played, and targets
    under the names of its outputs. `value` is NaN where the game's result or komi is unknown.

    `size` picks among SGF games, and is by default the first one's. `split` is "train",
    "validation" or "test", and by default all. `augment` turns each item by a random symmetry.
    """

    def __init__(
        self,
        source: AnyPath | Sequence[AnyPath],
        *,
        size: int | None = None,
        split: str | None = None,
        augment: bool = False,
    ) -> None:
        paths = [source] if isinstance(source, str | PathLike) else source
        table, sides = (
            _table([expanded(Path(path)) for path in paths], size),
            {s.name.lower(): s for s in Split},
        )
        if split and split not in sides:
            raise AlphaGoError(f"{split!r} is no side of the split. {suggestion(split, sides)}")
        self._positions = positions.Positions(table.of(sides[split]) if split else table)
        self.size, self._augments = table.size, augment

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: int) -> dict[str, Tensor]:
        return self.__getitems__([index])[0]

    def __getitems__(self, indices: list[int]) -> list[dict[str, Tensor]]:
        """A DataLoader asks for a whole batch at once."""
        turns = torch.randint(
            SYMMETRIES if self._augments else 1, (len(indices),), dtype=torch.uint8
        )
        sample = positions.Sample(self._positions, np.array(indices), turns.numpy())
        arrays: Arrays = {
            "planes": unpacked(sample.inputs[0]),
            "komi": sample.inputs[1],
            "move": sample.moves(),
            "policy": sample.policies(),
            "value": sample.values(),
            "score": sample.leads(),
            "ownership": sample.ownership(),
        }
        return [
            {name: torch.tensor(x[row]) for name, x in arrays.items()}
            for row in range(len(indices))
        ]


def _table(paths: list[Path], size: int | None) -> GameTable:
    if len(paths) == 1 and (paths[0] / CONFIG).exists():
        run = Run.open(paths[0])
        return read_dataset(run.require("search" if run.config.method == "zero" else "data"))
    if len(paths) == 1 and any(paths[0].glob("*.h5")):
        return read_dataset(paths[0])
    size = size or next((record.size for record in read_records(paths)), 19)
    return read_table(paths, size, DataConfig())


def load_network(source: AnyPath | None = None, size: int = 19) -> nn.Module:
    """The networks that `search:SOURCE` plays with, or the shipped ones nearest to `size`.

    It maps planes [N, 49, size, size], and if given the komi [N] in the mover's favour, to a dict:
    `policy` (logits, with pass last), `value` (from -1 to 1), `score` and `ownership`.
    """
    return PlainNetwork(find_source(None if source is None else str(source), size)).eval()
