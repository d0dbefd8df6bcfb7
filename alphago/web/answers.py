"""What the server tells the page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphago.errors import AlphaGoError
from alphago.go.drawing import star_points
from alphago.go.game import Game, position_of, prisoners
from alphago.go.scoring import Count, Status, count_by, result_of
from alphago.go.vertex import PASS, Colour, to_point
from alphago.players.counting import informed_count
from alphago.records.refusals import Refusal
from alphago.records.sgf import read_game
from alphago.records.syntax import GameText, cut_games
from alphago.records.tree import read_tree
from alphago.search.analysis import Analysis

SHOWN_CANDIDATES = 12

Answer = dict[str, Any]


def describe_file(data: bytes) -> Answer:
    """Its good games as trees, and what is wrong with the others. Raises if none is good."""
    games, faults, found = [], [], list(cut_games(data, whole=True))
    for number, game in enumerate(found, 1):
        try:
            if isinstance(game, Refusal):
                raise game
            games.append(_describe_game(game))
        except Refusal as refusal:
            faults.append(f"game {number}: {refusal}" if len(found) > 1 else str(refusal))
    if not games:
        raise AlphaGoError(faults[0])
    return {"games": games, "faults": faults}


def _describe_game(game: GameText) -> Answer:
    """Each node names its parent, which comes before it."""
    notes = list(read_game(game).terms().assumed)
    try:
        root = read_tree(game.whole)
    except Refusal as refusal:
        root = read_tree(game.text)
        notes.insert(0, f"Only the main line was read: {refusal}.")
    places = {node: place for place, node in enumerate(root.walk())}
    parents = {child: places[node] for node in places for child in node.children}
    return {"nodes": [[parents.get(node, -1), node.properties] for node in places], "notes": notes}


def describe_board(game: Game) -> Answer:
    return {
        "stones": game.stones().ravel().tolist(),
        "stars": star_points(game.size),
        "captures": {colour.letter: count for colour, count in prisoners(game).items()},
        "is_over": game.is_over,
        "to_play": game.to_play.letter,
        "komi": game.komi + game.rules.compensation(game.handicap),
        "rules": game.rules.in_sgf,
    }


def describe_count(game: Game, turned: Sequence[str]) -> Answer:
    """`sums` has the parts of each side's points, unless the result is an estimate."""
    count = informed_count(game)
    for vertex in turned:
        count = _turn(game, count, to_point(vertex, game.size))
    is_alive = (count.status != Status.NO_STONE) & (count.status != Status.DEAD)
    owners = count.owners
    territory = count.territory if game.rules.by_territory else owners * ~is_alive

    def parts(side: Colour) -> dict[str, float]:
        points: dict[str, float] = {"territory": int((territory == side).sum())}
        if game.rules.by_territory:
            points["prisoners"] = count.prisoners[side]
        else:
            points["stones"] = int((is_alive & (owners == side)).sum())
        komi = game.komi if game.rules.by_territory else position_of(game).komi
        return points | ({"komi": komi} if side is Colour.WHITE else {})

    return {
        "owners": owners.ravel().tolist(),
        "territory": describe_plane(count.ownership if count.is_rough else territory.astype("f4")),
        "dead": [] if count.is_rough else count.stones(Status.DEAD),
        "area": {colour.letter: int((owners == colour).sum()) for colour in Colour},
        "sums": None if count.is_estimate else {side.letter: parts(side) for side in Colour},
        "result": result_of(count.lead),
        "is_estimate": count.is_estimate,
        "is_rough": count.is_rough,
    }


def _turn(game: Game, count: Count, point: int) -> Count:
    """A group is the stones of one colour that share a territory, their own or the opponent's."""
    from scipy.ndimage import label  # Slow to load, and seldom needed.

    stones = game.stones()
    if point == PASS or not (side := stones.flat[point]) or count.is_rough:
        return count
    is_dead = count.status == Status.DEAD
    is_inside = (count.owners == count.owners.flat[point]) & ((stones != -side) | is_dead)
    regions, _ = label(is_inside | ((stones == side) & (is_dead == is_dead.flat[point])))
    group, ownership = regions == regions.flat[point], count.ownership.copy()
    ownership[group] = side if is_dead.flat[point] else -side
    finished = game.copy()  # The user's word on life and death leaves nothing to estimate.
    for _ in range(0 if count.is_estimate else 2):
        finished.play("pass")
    return count_by(finished, ownership)


def describe_analysis(analysis: Analysis, c_puct: float | None) -> Answer:
    """Each candidate gains `u`, as PUCT would now work it out."""
    weight = None if c_puct is None else c_puct * analysis.visits**0.5
    return vars(analysis) | {
        "candidates": [
            vars(each) | {"u": weight and weight * each.prior / (1 + each.visits)}
            for each in analysis.candidates[:SHOWN_CANDIDATES]
        ],
        "priors": describe_plane(analysis.priors),
    }


def describe_plane(plane: NDArray[np.float32]) -> list[float]:
    return [round(value, 3) for value in plane.ravel().tolist()]
