"""The experiments that a tournament decides."""

import math

import numpy as np

from alphago.arena.entrants import checkpoints_of
from alphago.arena.standings import REPORT, Standing, Standings
from alphago.datasets.positions import Positions
from alphago.datasets.table import Split
from alphago.players.load import create_player
from alphago.players.sampling import Sampler
from alphago.study.experiments.finding import Finding, Point, Scale
from alphago.study.experiments.subject import LackingError, Subject
from alphago.workers.pool import cores

PAPER_ELO = {"rvp": 2890, "rp": 2416, "vp": 2177, "rv": 2077, "v": 1655, "p": 1517, "r": 1457}
VISITS = (16, 32, 64, 128, 256, 512, 1024)
MORE_GAMES = 5
"""Where games are cheap or players few, a pair plays so many times the usual number."""
MOST_POSITIONS = 10_000
ELO = Scale("Elo above the average")


def variants(subject: Subject) -> Finding:
    for part in ("policy", "value", "rollout"):
        subject.weights(part)
    mixed = subject.source.constants.mix if 0 < subject.source.constants.mix < 1 else 0.5
    searches = {"rvp": mixed, "rp": 1, "vp": 0, "rv": mixed, "v": 0, "r": 1}
    players = [
        subject.player(
            name,
            "search",
            seconds=subject.seconds,
            mix=mix,
            priors="network" if "p" in name else "tree",
        )
        for name, mix in searches.items()
    ]
    standings = subject.tournament([*players, subject.player("p", "policy")], subject.games)
    rival, tally = min(standings["rvp"].against.items(), key=lambda pair: pair[1].share)
    average = sum(PAPER_ELO.values()) / len(PAPER_ELO)
    return Finding(
        "variants",
        "Rollouts, values and priors",
        method="r is rollouts, v the value network and p the policy network, which alone does not "
        f"search. {_played(standings)}, at {subject.seconds:g} s a move on one thread.",
        paper=f"The order is {', '.join(PAPER_ELO)}. rvp wins at least 95% against each other one.",
        ours=f"The order is {', '.join(player.name for player in standings.players)}. rvp does "
        f"worst against {rival}, and scores {tally.share:.0%} of {tally.games} games.",
        x=Scale("Variant"),
        y=ELO,
        curves={
            "Ours": [_rated(name, standings[name]) for name in PAPER_ELO],
            "The paper": [Point(name, elo - average) for name, elo in PAPER_ELO.items()],
        },
        report=standings.folder / REPORT,
    )


def agreement(subject: Subject) -> Finding:
    if len(list(subject.run.folder("policy").glob("checkpoints/step-*"))) < 2:
        raise LackingError("it needs a run with two checkpoints of the supervised policy")
    positions = Positions(subject.dataset("data").of(Split.TEST), subject.run.config.komi)
    if not len(indices := positions.spread(MOST_POSITIONS)):
        raise LackingError("it needs games in the test split")
    players = checkpoints_of(f"step=policy:{subject.run.folder('policy')}")
    standings = subject.tournament(players, MORE_GAMES * subject.games)
    samples = list(positions.in_batches(indices))
    points = []
    for entrant in players:
        with create_player(entrant.spec) as player:
            assert isinstance(player, Sampler)
            hits = sum((player.logits(s.positions).argmax(1) == s.moves()).sum() for s in samples)
        points.append(_rated(float(hits / len(indices)), standings[entrant.name]))
    first, last = points[0], points[-1]
    return Finding(
        "agreement",
        "Strength against agreement with the experts",
        method=f"The supervised checkpoints take their best moves. {_played(standings)}. "
        f"Agreement is top-1 on {len(indices):,} test positions.",
        paper="Small gains in agreement bring large gains in strength.",
        ours=f"From the first checkpoint to the last, agreement goes from {first.x:.1%} to "
        f"{last.x:.1%}, and strength changes by {last.y - first.y:+z.0f} Elo.",
        x=Scale("Agreement", ".1%"),
        y=ELO,
        curves={"Checkpoints": points},
        report=standings.folder / REPORT,
    )


def visits(subject: Subject) -> Finding:
    _require_a_search(subject)
    players = [subject.player(str(count), "search", visits=count) for count in VISITS]
    standings = subject.tournament(players, subject.games)
    return _scaling("visits", standings, "", "It varies the threads, and not the visits.")


def threads(subject: Subject) -> Finding:
    _require_a_search(subject)
    counts = [2**i for i in range(min(subject.workers or cores(), cores()).bit_length())]
    if len(counts) < 2:
        raise LackingError("it needs two cores")
    players = [subject.player(str(n), "search", seconds=subject.seconds, threads=n) for n in counts]
    times = max(MORE_GAMES // math.comb(len(counts), 2), 1)
    standings = subject.tournament(players, times * subject.games)
    paper = "More threads are stronger. Many machines win 77% of their games against one."
    return _scaling("threads", standings, f", at {subject.seconds:g} s a move", paper)


def _require_a_search(subject: Subject) -> None:
    subject.weights("priors")
    subject.weights("rollout" if "rollout" in subject.source.parts else "value")


def _scaling(what: str, standings: Standings, pace: str, paper: str) -> Finding:
    """Each player is named by its number of `what`."""
    players = sorted(standings.players, key=lambda player: int(player.name))
    counts = [int(player.name) for player in players]
    slope = np.polyfit(np.log2(counts), [player.elo for player in players], 1)[0]
    return Finding(
        what,
        f"Strength against {what}",
        method=f"{_played(standings)}{pace}.",
        paper=paper,
        ours=f"Doubling the {what} is worth {slope:z.0f} Elo, from {counts[0]} to {counts[-1]:,}.",
        x=Scale(what.capitalize(), is_doubling=True),
        y=ELO,
        curves={"Search": [_rated(int(player.name), player) for player in players]},
        report=standings.folder / REPORT,
    )


def _rated(x: float | str, player: Standing) -> Point:
    return Point(x, player.elo, player.low, player.high)


def _played(standings: Standings) -> str:
    return f"A round robin of {len(standings.results):,} games"
