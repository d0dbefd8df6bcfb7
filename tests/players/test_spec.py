import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphago import AlphaGoError, load_player
from alphago.players.spec import KINDS, Spec, parse_spec


@pytest.mark.parametrize(
    ("text", "name", "kind", "source", "keys"),
    [
        ("search", None, "search", None, {}),
        ("uct,visits=9, rave=true", None, "uct", None, {"visits": "9", "rave": "true"}),
        ("new=search:runs/a,visits=800", "new", "search", "runs/a", {"visits": "800"}),
        ("policy=random", "policy", "random", None, {}),
        ("Go: 1, λ=0=value", "Go: 1, λ=0", "value", None, {}),
        ("policy:my runs/lr=0.1", None, "policy", "my runs/lr=0.1", {}),
        ("policy:runs/kind=random", None, "policy", "runs/kind=random", {}),
        ("policy:runs/a,b,seed=1", None, "policy", "runs/a,b", {"seed": "1"}),
        ("policy:runs/lr=1,decay=2/,seed=1", None, "policy", "runs/lr=1,decay=2/", {"seed": "1"}),
        ("search,ray=ray://head:10001", None, "search", None, {"ray": "ray://head:10001"}),
        (
            "p=gtp:pachi -t 2 threads=1,pondering=0",
            "p",
            "gtp",
            "pachi -t 2 threads=1,pondering=0",
            {},
        ),
        ("gtp:engine --as=random", None, "gtp", "engine --as=random", {}),
    ],
)
def test_a_spec_is_read(text, name, kind, source, keys):
    assert parse_spec(text) == Spec(name or text, kind, source, keys)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "names no kind"),
        ("a=serch,visits=1", "Did you mean search?"),
        ("runs/a", "Did you mean search:runs/a?"),
        ("=random", "name before = is empty"),
        ("random,seed", "'seed' is not KEY=VALUE"),
        ("random,seed=1,seed=2", "seed is given twice"),
        ("random,sed=1", "Did you mean seed?"),
        ("alphabeta:depth=2", "takes no source"),
        ("alphabeta,depth=0", "depth cannot be '0'"),
        ("policy:,seed=1", "must follow the :"),
        ("gtp", "needs a command"),
        ("gtp:engine 'unclosed", "No closing quotation"),
        ("gtp:no-such-engine", "cannot start 'no-such-engine'"),
        ("a\x1b[2J=random", "cannot be printed"),
    ],
)
def test_a_mistake_is_named(text, complaint):
    with pytest.raises(AlphaGoError) as error:
        load_player(text)
    assert complaint in str(error.value)


@given(
    st.lists(st.sampled_from([*KINDS, *"=:,/ ", "seed=1", "a"]) | st.text(max_size=2)).map("".join)
)
def test_any_text_is_refused_or_reads_back_from_its_plain_form(text):
    try:
        spec = parse_spec(text)
    except AlphaGoError:
        return
    assert replace(parse_spec(str(spec)), name=spec.name) == spec


def test_the_baselines_load_no_torch():
    code = "import alphago, sys; alphago.load_player('alphabeta'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
