"""What KataGo's GTP extensions and its analysis protocol have in common: rules, and results."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphago.errors import AlphaGoError
from alphago.go.rules import Rules
from alphago.go.vertex import to_vertex
from alphago.search.analysis import Analysis, Candidate

_BONUSES = {"N": Rules.CHINESE, "N-1": Rules.AGA, "0": Rules.TROMP_TAYLOR}


def read_rules(rules: str | dict[str, Any]) -> Rules:
    """A name, or an object of which only the scoring and the handicap's bonus are heeded."""
    if isinstance(rules, str) and not rules.lstrip().startswith("{"):
        return Rules.parse(rules)
    try:
        fields = json.loads(rules) if isinstance(rules, str) else rules
        area = _BONUSES[str(fields.get("whiteHandicapBonus", "0")).upper()]
        if str(fields.get("tax")).upper() == "ALL":
            raise AlphaGoError("unsupported rules: groups are not taxed")
        return {"AREA": area, "TERRITORY": Rules.JAPANESE}[
            str(fields.get("scoring", "AREA")).upper()
        ]
    except (ValueError, KeyError, RecursionError):
        raise AlphaGoError("the rules cannot be read") from None


def describe_rules(rules: Rules) -> dict[str, Any]:
    return {
        "ko": "POSITIONAL",
        "scoring": "TERRITORY" if rules.by_territory else "AREA",
        "tax": "SEKI" if rules.by_territory else "NONE",
        "suicide": False,
        "hasButton": False,
        "whiteHandicapBonus": ("0", "N-1", "N")[rules.compensation(2)],
        "friendlyPassOk": False,
    }


def at_least(count: int, analysis: Analysis) -> list[Candidate]:
    """The candidates, and then as many of the likeliest unvisited points as it takes."""
    found, size = list(analysis.candidates), len(analysis.priors)
    visited = {each.move for each in found}
    for point in np.argsort(-analysis.priors.ravel(), kind="stable").tolist():
        move, prior = to_vertex(point, size), float(analysis.priors.flat[point])
        if len(found) >= count or not prior:
            break
        if move not in visited:
            found.append(
                Candidate(move, 0, prior, analysis.win_rate, 0, (move,), analysis.score_lead)
            )
    return found


def judgement(
    of: Analysis | Candidate, ownership: NDArray[np.float32], side: int = 1
) -> dict[str, float]:
    """For the side to move, or with a `side` of -1 for the other.

    The deviation of the score is what it would be if each point were won or lost on its own.
    """
    lead = round(side * (of.score_lead or 0.0), 3)
    rates = {"winrate": of.win_rate} | ({"lcb": of.lcb} if isinstance(of, Candidate) else {})
    return {
        "visits": of.visits,
        **{name: round(0.5 + side * (rate - 0.5), 6) for name, rate in rates.items()},
        "utility": round(side * (2 * of.win_rate - 1), 6),
        **dict.fromkeys(("scoreLead", "scoreMean", "scoreSelfplay"), lead),
        "scoreStdev": round(float((1 - ownership**2).sum()) ** 0.5, 3),
    }
