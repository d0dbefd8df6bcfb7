import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_records import FORMS

from alphago.records.sgf import read_game, read_games
from alphago.records.syntax import cut_games
from alphago.records.tree import Node, read_tree, write_tree

EXPECTED = json.loads((FORMS / "expected.json").read_text("utf-8"))


def shape(root):
    return [(node.properties, len(node.children)) for node in root.walk()]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "games" in EXPECTED[name]])
def test_a_form_is_the_same_game_and_the_same_tree_after_writing(name):
    for game in cut_games((FORMS / name).read_bytes(), whole=True):
        root = read_tree(game.whole)
        written = write_tree(root)
        assert shape(read_tree(written)) == shape(root)
        facts = [each.as_json() | {"notes": ()} for each in (read_game(game), *read_games(written))]
        assert facts[0] == facts[1]


def test_unknown_properties_and_variations_are_kept_as_they_were_written():
    text = rb"(;CA[UTF-8]OGS_ID[7]LB[aa:a\:b][bb:2](;B[aa]C[x\]y])(;B[bb];W[cc]KGSDE[]))"
    assert write_tree(read_tree(text)).replace(b"\n", b"") == text


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("\n]\\[;()")))
def test_any_comment_survives(text):
    root = Node()
    root.comment = text
    assert read_tree(write_tree(root)).comment == text


def test_a_tree_may_fork_at_each_of_five_thousand_moves():
    root = read_tree(b"(;" + b"(;B[])(;W[]" * 5000 + b")" * 5001)
    assert len(shape(read_tree(write_tree(root)))) == 10_001
