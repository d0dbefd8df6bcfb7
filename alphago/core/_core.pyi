"""Points are `row * size + column` from the top left, and -1 is a pass. Black is 1 and White -1.

Bad arguments raise ValueError, or TypeError where the type is wrong.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

class Position:
    """A board with the history that the rules and the features need."""

    komi: float
    """All that White is given: komi and any compensation for a handicap."""
    by_territory: bool
    """Whether each stone that is played costs a point, in `score` and in what networks see."""
    to_play: int
    def __init__(self, size: int, komi: float = 0.0) -> None: ...
    def copy(self) -> Position: ...
    @property
    def size(self) -> int: ...
    @property
    def moves(self) -> int: ...
    @property
    def passes(self) -> int:
        """The number of passes in a row that were just played."""
    @property
    def is_over(self) -> bool:
        """Whether two passes or the cap of 3 × points + 20 moves ended the game."""
    @property
    def hash(self) -> int:
        """A hash of the stones alone."""
    @property
    def last_captured(self) -> int:
        """The number of stones that the last move took."""
    def stones(self) -> NDArray[np.int8]:
        """[size, size]: the colour on each point, or 0."""
    def owners(self) -> NDArray[np.int8]:
        """[size, size]: who has each point by area, with every stone alive."""
    def score(self) -> float:
        """Black's lead, with every stone alive."""
    def objection(self, point: int, colour: int) -> str | None:
        """Why the move is illegal, or None."""
    def sensible_moves(self) -> NDArray[np.int16]:
        """The legal points that fill no eye of the side to move."""
    def random_move(self, seed: int) -> int:
        """A uniformly drawn sensible move, or a pass where there is none."""
    def play(self, point: int, colour: int, superko: bool = True) -> None: ...
    def place(self, point: int, colour: int) -> None:
        """Add a set-up stone, which must leave every chain a liberty."""
    def replay(self, moves: NDArray[np.int16], setup: int = 0) -> None:
        """Play [N, 2] rows of a colour and a point, the first `setup` of them as set-up stones.

        Repeated positions are allowed. After a ValueError, `moves` counts the legal moves.
        """

def longest_game(size: int) -> int:
    """The number of moves at which a game is cut off."""

def ownership_by_playouts(position: Position, playouts: int, seed: int) -> NDArray[np.float32]:
    """[size, size]: the mean owner at the end of playouts that need no weights."""

def read_life_and_death(
    position: Position, ownership: NDArray[np.float32], nodes: int
) -> NDArray[np.float32]:
    """`ownership`, corrected by Benson's algorithm and by so many nodes of exact reading."""

def count_position(
    position: Position, ownership: NDArray[np.float32]
) -> tuple[NDArray[np.int8], NDArray[np.int8], NDArray[np.int8], NDArray[np.int8]]:
    """The `status`, `owners`, `sealed` and `territory` of `counting/count.hpp`."""

def replay(
    size: int,
    actions: NDArray[np.int16],
    starts: NDArray[np.int64],
    setup: NDArray[np.int32],
    plies: NDArray[np.int32],
    komi: NDArray[np.float32],
) -> list[Position]:
    """The positions after `plies` moves of stored games. The next stored move's side is to play."""

def encode(
    positions: Sequence[Position], symmetries: NDArray[np.uint8]
) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    """Planes [N, size, size], in which bit k is plane k, and komi [N] for the side to move."""

def futile_ladder_moves(position: Position) -> list[int]:
    """The moves that run on in a long lost ladder, or go on chasing in one that fails."""

def pattern_keys(positions: Sequence[Position]) -> NDArray[np.uint64]:
    """[N, points, families]: each sensible move's features, as canonical keys. 0 is none."""

class PatternPolicy:
    """A linear softmax over pattern features, with one weight for each canonical key."""

    def __init__(self, keys: NDArray[np.uint64], weights: NDArray[np.float32]) -> None: ...
    def indices(self, positions: Sequence[Position]) -> NDArray[np.int32]:
        """[N, points, families]: len(keys) for no feature, and -1 where no move is sensible."""
    def logits(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        """[N, points], with -inf where no move is sensible."""

class RolloutPolicy:
    """A pattern policy, compiled for rollouts. With no keys it is uniform."""

    def __init__(self, policy: PatternPolicy) -> None: ...

def play_out(
    policy: RolloutPolicy, positions: Sequence[Position], count: int, seed: int
) -> NDArray[np.float32]:
    """[N, count]: Black's lead after komi at the end of each rollout."""

def draw_after(
    policy: RolloutPolicy, position: Position, moves: NDArray[np.int16], count: int, seed: int
) -> NDArray[np.int32]:
    """[points + 1]: how often a rollout that has just played `moves` draws each next move."""

def has_kernels() -> bool: ...
def allow_avx512(is_allowed: bool, /) -> bool: ...

class ResidualNetwork:
    """The residual network on int16 Winograd convolutions, from folded weights."""

    def __init__(self, size: int, tensors: Mapping[str, NDArray[np.float32]]) -> None: ...
    def evaluate(
        self, planes: NDArray[np.uint64], komi: NDArray[np.float32]
    ) -> dict[str, NDArray[np.float32]]:
        """The fields of an `Evaluation`."""

def winograd_taps(size: int) -> NDArray[np.float32]:
    """[products, 9]: takes a 3×3 filter into the Winograd domain that serves this board."""

def layer_forward(
    features: NDArray[np.float32],
    filters: NDArray[np.float32],
    bias: NDArray[np.float32],
    shortcut: NDArray[np.float32] | None,
    out: NDArray[np.float32],
) -> None:
    """Fill `out` with ReLU(filters * features + bias + shortcut). See `kernels/layer.hpp`."""

def layer_backward(
    features: NDArray[np.float32],
    turned_filters: NDArray[np.float32],
    out_gradient: NDArray[np.float32],
    in_gradient: NDArray[np.float32] | None,
    accumulates: bool,
    offset: NDArray[np.float32],
    bias_gradient: NDArray[np.float32],
    in_bf16: bool,
) -> NDArray[np.float32]:
    """Fill `in_gradient` and `bias_gradient`, and return the gradient of the turned filters."""

class Puct:
    """A rule of selection, as is `Ucb1`. `search/selection.hpp` has their equations."""

    def __init__(self, c_puct: float, fpu: float) -> None: ...

class Ucb1:
    def __init__(self, c: float, rave: float) -> None: ...

Selection = Puct | Ucb1
"""Only for annotations."""

class SearchSettings:
    """The constants of a search. `search/settings.hpp` says what each means."""

    def __init__(
        self,
        selection: Selection,
        *,
        mix: float,
        n_vl: int,
        n_thr: int,
        beta: float,
        replies: float,
        lcb: float,
        score_utility: float,
        ladders: bool,
        network_priors: bool,
        max_bytes: int,
    ) -> None: ...

class MoveReport:
    move: int
    visits: int
    prior: float
    q: float
    error: float
    lead: float | None
    value: float | None
    rollout: float | None
    line: list[int]

class RootReport:
    """Results run from -1 to 1, for the side to move. `moves` has the move to play first."""

    visits: int
    q: float
    value: float | None
    rollout: float | None
    lead: float | None
    moves: list[MoveReport]

class Tree:
    """A search tree. `plan` and `advance` raise while a batch holds any of its leaves."""

    def __init__(
        self,
        position: Position,
        settings: SearchSettings,
        tree_policy: PatternPolicy | None = None,
        rollout_policy: RolloutPolicy | None = None,
        seed: int = 0,
    ) -> None: ...
    def plan(
        self, visits: int, noise: float = 0.0, gumbel_moves: int = 0, gumbel_scale: float = 1.0
    ) -> None:
        """Allow this many more descents, with Dirichlet noise or a Gumbel search at the root."""
    def advance(self, point: int) -> None:
        """Play a move at the root, and keep its subtree."""
    def bar(self, points: Sequence[int]) -> None:
        """Search an expanded root without these moves, until the next `bar` or `advance`.

        Their results are set aside, not lost. Pass stays if nothing else would.
        """
    def avoid(self, colour: int, points: Sequence[int], depth: int) -> None:
        """Keep a side from these moves in the first `depth`. Call it before the first visit."""
    def position(self) -> Position: ...
    @property
    def remaining(self) -> int:
        """The descents that are left of the plan."""
    @property
    def bytes(self) -> int: ...
    def report(self, line_length: int = 0, path: Sequence[int] = ()) -> RootReport:
        """Of the root, or of the node that the points of `path` lead to."""
    def best_move(self) -> int:
        """The move to play, by visits and `lcb`, or the Gumbel search's choice."""
    def priors(self) -> NDArray[np.float32]:
        """[points + 1], with pass last."""
    def policy_target(self) -> NDArray[np.float32]:
        """[points + 1]: the shares of the visits, or the Gumbel search's improved policy."""

class Batch:
    """Leaves that wait for an answer. One thread owns a batch, and many may share a tree."""

    def __init__(self, remote_rollouts: bool = False) -> None: ...
    def gather(self, trees: Sequence[Tree], leaves: int, visits: int = ...) -> int:
        """Simulate in each tree until `leaves` of its leaves wait, or `visits` are made.

        Returns the number of visits. A tree gives fewer when its plan ends or descents collide.
        """
    def planes(self) -> NDArray[np.uint64]:
        """[N, size, size] for the leaves that need the network, each under a random symmetry."""
    def komi(self) -> NDArray[np.float32]: ...
    def lines(self) -> list[NDArray[np.int16]]:
        """With `remote_rollouts`: the actions from the root to each leaf that needs a rollout."""
    def answer(
        self,
        logits: NDArray[np.float32],
        values: NDArray[np.float32],
        leads: NDArray[np.float32],
        rollouts: NDArray[np.float32] | None = None,
        rollout_leads: NDArray[np.float32] | None = None,
    ) -> None:
        """Back up the network's outputs, and Black's result and lead for each line."""
    def abandon(self) -> None:
        """Give the leaves back unanswered."""
    def __len__(self) -> int: ...

class SelfPlayGame:
    """A game that `InStep` plays. It depends on its seed and its networks alone."""

    def position(self) -> Position: ...
    def actions(self) -> NDArray[np.int16]:
        """The moves since its start, packed as a dataset has them."""

class PolicyGame(SelfPlayGame):
    """`turns`, [longest_game], names the network that each move is drawn from. -1 is uniform."""

    def __init__(
        self, start: Position, turns: NDArray[np.int8], seed: int, is_greedy: bool = False
    ) -> None: ...
    def values(self) -> NDArray[np.float32]:
        """Before each move, its network's value for the mover. NaN for a uniform move."""
    def leads(self) -> NDArray[np.float32]: ...
    def symmetries(self) -> NDArray[np.uint8]:
        """That under which each move's network saw the board."""
    def chances(self) -> NDArray[np.float32]:
        """The probability that each move had."""

class Plan:
    """The arguments of `Tree.plan`."""

    def __init__(
        self, visits: int, noise: float = 0.0, gumbel_moves: int = 0, gumbel_scale: float = 1.0
    ) -> None: ...

class SearchRecipe:
    def __init__(
        self,
        full: Plan,
        brief: Plan,
        *,
        full_share: float,
        opening_moves: int,
        resign: float,
        play_on: float,
        focus: int,
    ) -> None: ...

class SearchGame(SelfPlayGame):
    """Network 0 against itself, with a tree like `model`. See `games/search_game.hpp`."""

    def __init__(self, start: Position, model: Tree, recipe: SearchRecipe, seed: int) -> None: ...
    def plies(self) -> NDArray[np.int32]: ...
    def targets(self) -> NDArray[np.float32]: ...
    def root_values(self) -> NDArray[np.float32]: ...
    @property
    def would_resign(self) -> int: ...

class InStep:
    """Plays games without the GIL, `slots` at a time. One that ends gives its slot to the next."""

    def __init__(self, games: Sequence[SelfPlayGame], slots: int) -> None: ...
    def add(self, game: SelfPlayGame) -> None: ...
    def ended(self) -> list[int]:
        """The places, in the order given, of the games that ended since the last call."""
    def gather(self) -> int:
        """Fill a batch for the network that most games wait for, and return it. -1 is the end."""
    def inputs(self) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
        """The batch's planes and komi."""
    def answer(
        self, logits: NDArray[np.float32], values: NDArray[np.float32], leads: NDArray[np.float32]
    ) -> None: ...
