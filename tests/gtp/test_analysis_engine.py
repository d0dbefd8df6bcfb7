import json
from threading import Event

import pytest

from alphago import load_player
from alphago.gtp.analysis_engine import AnalysisEngine

QUERY = {
    "id": "a",
    "rules": "japanese",
    "komi": -20,
    "boardXSize": 5,
    "boardYSize": 5,
    "moves": [["B", "C3"], ["W", "A1"]],
    "maxVisits": 60,
}
ENDLESS = QUERY | {"id": "long", "maxVisits": 10**7, "reportDuringSearchEvery": 0.01}


def answers(*queries, heard=lambda answer: None):
    """A query may be a function, which is called in its turn."""
    found = []

    def lines():
        for query in queries:
            yield (query() and b"") if callable(query) else json.dumps(query).encode()

    def write(line):
        found.append(json.loads(line))
        heard(found[-1])

    AnalysisEngine(load_player("uct"), write).serve(lines())
    return found


def test_each_turn_gets_a_result_from_blacks_side_unless_another_is_asked_for():
    first, second = answers(QUERY | {"analyzeTurns": [0, 1], "includeOwnership": True})
    assert [each["turnNumber"] for each in (first, second)] == [0, 1]
    assert second["rootInfo"]["currentPlayer"] == "W"
    assert min(each["rootInfo"]["scoreLead"] for each in (first, second)) > 5
    assert second["ownership"][12] > 0
    settings = {"reportAnalysisWinratesAs": "SIDETOMOVE"}
    (own,) = answers(QUERY | {"analyzeTurns": [1], "overrideSettings": settings})
    assert own["rootInfo"]["scoreLead"] < -5


def test_the_policy_marks_illegal_points_and_allowed_moves_have_their_ownership():
    allowed = [{"player": "B", "moves": ["B2", "D4"], "untilDepth": 1}]
    (result,) = answers(
        QUERY | {"includePolicy": True, "includeMovesOwnership": True, "allowMoves": allowed}
    )
    assert (len(result["policy"]), result["policy"][12]) == (26, -1)
    assert {info["move"]: len(info["ownership"]) for info in result["moveInfos"]} == {
        "B2": 25,
        "D4": 25,
    }


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("moves", [["B", "C3"], ["W", "C3"]]),
        ("moves", "C3"),
        ("rules", "draughts"),
        ("boardYSize", 7),
        ("boardXSize", 25),
        ("analyzeTurns", [3]),
        ("initialStones", [["G", "A1"]]),
        ("avoidMoves", [{"player": "B", "moves": ["Z9"], "untilDepth": 1}]),
    ],
)
def test_a_bad_query_is_refused_by_its_field_and_the_next_is_answered(field, value):
    junk, refusal, result = answers([], QUERY | {field: value}, QUERY)
    assert "error" in junk
    assert (refusal["id"], refusal["field"]) == ("a", field)
    assert result["rootInfo"]["visits"] == 60


def test_an_endless_search_gives_way_to_another_and_ends_when_it_is_told():
    begun, answered = Event(), Event()
    found = answers(
        ENDLESS,
        begun.wait,
        QUERY,
        answered.wait,
        {"id": "stop", "action": "terminate", "terminateId": "long"},
        heard=lambda answer: (answered if answer["id"] == "a" else begun).set(),
    )
    assert [each["id"] for each in found if not each.get("isDuringSearch")] == ["a", "stop", "long"]
