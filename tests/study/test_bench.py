import json
import shlex
import sys

import pytest
from devices import needs_cuda
from users import command, report

from alphago.networks.backends import CoreEvaluator
from alphago.study.bench import check, growing, run_bench
from alphago.study.bench.check import Check, Checks, run_checks
from alphago.study.bench.signature import signature
from alphago.study.bench.table import Rounds
from alphago.train.step import Step

# A peer that claims 500 playouts a second, and 1 visit.
PEER = """
import sys
for line in sys.stdin:
    print("genmove in 1s (500 games/s, 500 games/s/thread)", file=sys.stderr, flush=True)
    print("= rootInfo visits 1\\n", flush=True)
"""


def test_the_search_keeps_its_signature():
    assert signature() == "42b7b6d7b5a6"


def test_rounds_alternate_and_give_the_spread_of_their_ratios():
    calls = []

    def timing(name, rates):
        return lambda number: calls.append(name) or rates[number]

    row = Rounds(3, 1).compare("", 9, "", timing("a", [2, 9, 8]), "", timing("b", [1, 3, 2]))
    assert calls == list("ababab")
    assert (row.ours, row.theirs, row.ratio, row.low, row.high) == (8, 2, 3, 2, 4)


def test_every_row_is_measured(trained, tiny_inputs, monkeypatch):
    monkeypatch.setattr("alphago.study.bench.SIZES", (5,))
    monkeypatch.setattr(growing, "GENERATIONS", (2, 20))
    peer = shlex.join([sys.executable, "-c", PEER])
    bench = run_bench(
        str(trained), pachi=peer, katago=peer, sources=[tiny_inputs[1]], rounds=1, seconds=0.01
    )
    rows = json.loads(json.dumps(bench.as_json()))["rows"]
    assert len(rows) == 19
    assert rows[0]["theirs"] == 500
    assert all(row["measure"] in str(bench) for row in rows)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_every_path_agrees_with_the_reference(device):
    result = report("bench", "--check", "--device", device)
    assert [each["passed"] for each in result["checks"]] == [True] * 6


def test_a_device_that_computes_wrongly_fails_every_check(monkeypatch):
    evaluate, step = CoreEvaluator.__call__, Step.__call__
    monkeypatch.setattr(
        CoreEvaluator,
        "__call__",
        lambda self, planes, komi: evaluate(self, planes[:, ::-1].copy(), -komi),
    )
    monkeypatch.setattr(Step, "__call__", lambda self, arrays, rate: step(self, arrays, 2 * rate))
    assert [each.passed for each in run_checks(None, "cpu").checks] == [False] * 6
    monkeypatch.setattr(
        check, "run_checks", lambda *_: Checks("cpu", "", [Check("", 1, "", 2, 1, "")])
    )
    with pytest.raises(AssertionError, match="does not agree"):
        command("bench", "--check")
