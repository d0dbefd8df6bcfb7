"""The C++ core: all that runs for each move or each simulation. `_core.pyi` documents it."""

from alphago.core._core import (
    Batch,
    PatternPolicy,
    Position,
    ResidualNetwork,
    RolloutPolicy,
    SearchSettings,
    Tree,
    count_position,
    draw_after,
    encode,
    pattern_keys,
    play_out,
    processor_has_avx2,
    replay,
)

__all__ = [
    "Batch",
    "PatternPolicy",
    "Position",
    "ResidualNetwork",
    "RolloutPolicy",
    "SearchSettings",
    "Tree",
    "count_position",
    "draw_after",
    "encode",
    "pattern_keys",
    "play_out",
    "processor_has_avx2",
    "replay",
]
