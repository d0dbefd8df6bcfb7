"""The paper's claim that a policy network alone beats a program that searches."""

from alphago.arena.entrants import Entrant
from alphago.arena.ratings import Z95
from alphago.arena.standings import REPORT, Tally
from alphago.players.spec import Spec, parse_spec
from alphago.run.stages import WEIGHTS
from alphago.study.experiments.finding import Finding, Point, Scale
from alphago.study.experiments.subject import LackingError, Subject

POLICIES = {"supervised": "policy", "reinforced": "reinforce", "Zero": "zero"}
"""The stage of each."""
PAPERS_SHARE = 0.85


def against_pachi(subject: Subject) -> Finding:
    if not subject.pachi:
        raise LackingError("it needs --pachi COMMAND")
    subject.weights("policy")
    files = {name: subject.run.folder(stage) / WEIGHTS for name, stage in POLICIES.items()}
    ours = [Entrant(Spec(n, "policy", str(file), {})) for n, file in files.items() if file.exists()]
    pachi = Entrant(parse_spec(f"Pachi=gtp:{subject.pachi}"))
    standings = subject.tournament([pachi, *ours], subject.games, gauntlet=True)
    tallies = {each.name: standings[each.name].against[pachi.name] for each in ours}
    won = ", ".join(f"{name} {tally.wins} of {tally.games}" for name, tally in tallies.items())
    theirs = standings[pachi.name]
    return Finding(
        "pachi",
        "Policy networks without search, against Pachi",
        method=f"Each takes its best move. Pachi thought for {theirs.seconds_per_move:.2f} s a "
        f"move, and forfeited {theirs.forfeits} games.",
        paper=f"The reinforced policy wins {PAPERS_SHARE:.0%} of its games.",
        ours=f"Games won: {won}.",
        x=Scale("Policy"),
        y=Scale("Share of the games won", ".0%"),
        curves={
            "Ours": [share_won(name, tally) for name, tally in tallies.items()],
            "The paper": [Point("reinforced", PAPERS_SHARE)],
        },
        report=standings.folder / REPORT,
    )


def share_won(name: str, tally: Tally) -> Point:
    """With Wilson's interval, which holds for a clean sweep too."""
    share, prior = tally.share, Z95**2 / tally.games
    middle, margin = share + prior / 2, (prior * share * (1 - share) + prior**2 / 4) ** 0.5
    low, high = (middle - margin) / (1 + prior), (middle + margin) / (1 + prior)
    return Point(name, share, min(low, share), max(high, share))
