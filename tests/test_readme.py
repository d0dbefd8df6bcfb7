import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def first_example(page):
    return re.search(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_python_example_plays_a_move_and_prints_the_board_and_an_analysis(capsys):
    names = {}
    exec(first_example("README.md"), names)
    printed = capsys.readouterr().out
    assert len(names["game"].moves) == 2
    assert str(names["game"]) in printed
    assert re.search(r"\d+ visits, win rate", printed)


def test_every_function_that_the_page_on_the_paper_names_is_there():
    places = re.findall(r"`(\w+)` in `([\w/.]+)`", (ROOT / "docs/paper.md").read_text("utf-8"))
    assert len(places) > 25
    for name, path in places:
        source = (ROOT / "alphago" / path).read_text("utf-8")
        assert re.search(rf"\b{name}\b", source), f"{name} in {path}"


def test_every_link_in_the_manual_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "data/README.md"]:
        for target, anchor in re.findall(
            r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name}: {target}#{anchor}"
