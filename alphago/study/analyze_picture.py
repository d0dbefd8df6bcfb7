"""A review's leads and win rates as a picture."""

import io
from contextlib import suppress
from functools import cache

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager, ttfFontProperty
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from alphago.go.vertex import Colour
from alphago.records.record import Record
from alphago.study.analyze import MOST_MISTAKES, Review

INK, FAINT = "#24231f", "#8a857a"
USUAL_FONT = "DejaVu Sans"


def draw_review(review: Review, record: Record) -> bytes:
    """A PNG of the lead, with a stone on each of the largest mistakes, above Black's win rate."""
    figure = Figure(figsize=(9, 5.4), dpi=130, layout="constrained")
    above, below = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    leads = [each.lead for each in review.standings]
    _draw_curve(above, leads, even=0)
    for mistake in review.mistakes[:MOST_MISTAKES]:
        face, ink = (INK, "white") if mistake.colour is Colour.BLACK else ("white", INK)
        place = (mistake.number, leads[mistake.number])
        above.scatter(*place, s=230, facecolor=face, edgecolor=INK, zorder=4, clip_on=False)
        above.text(
            *place, str(mistake.number), color=ink, size=7, ha="center", va="center", zorder=5
        )
    above.set(ylabel="Lead in points", ylim=(min(*leads, -4) - 1, max(*leads, 4) + 1))
    above.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    above.yaxis.set_major_formatter(
        FuncFormatter(lambda lead, _: f"{'BW'[int(lead < 0)]}+{abs(lead):g}" if lead else "0")
    )
    title, families = title_of(record)
    above.set_title(title, loc="left", parse_math=False, family=families)

    wins = [each.win for each in review.standings]
    _draw_curve(below, wins, even=0.5, label="Search")
    for label, colour, series in (
        ("Value network", "#3a6fd8", [each.value for each in review.standings]),
        ("Rollouts", "#d2691e", [each.rollout for each in review.standings]),
    ):
        known = {number: rate for number, rate in enumerate(series) if rate is not None}
        if known and series != wins:  # Or it would lie hidden under the search's curve.
            below.plot(list(known), list(known.values()), color=colour, linewidth=1, label=label)
    below.set(xlim=(0, max(len(leads) - 1, 1)), ylim=(-0.03, 1.03))
    below.set(xlabel="Move", ylabel="Black's win rate")
    below.xaxis.set_major_locator(MaxNLocator(integer=True))
    below.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower right", ncols=3, frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _draw_curve(axes: Axes, series: list[float], even: float, label: str | None = None) -> None:
    axes.axhline(even, color=FAINT, linewidth=0.7)
    axes.fill_between(range(len(series)), series, even, color=INK, alpha=0.07, linewidth=0)
    axes.plot(series, color=INK, linewidth=2, label=label, zorder=3)
    axes.spines[["top", "right"]].set_visible(False)


def title_of(record: Record) -> tuple[str, list[str]]:
    """The players and the result, and the fonts for them. What no font can draw is left out."""
    families = [USUAL_FONT]

    def drawable(text: str, otherwise: str) -> str:
        needed = [_family_with(character) for character in text]
        families.extend(name for name in dict.fromkeys(needed) if name and name not in families)
        return text if text and all(needed) else otherwise

    black, white = drawable(record.black[:30], "Black"), drawable(record.white[:30], "White")
    won = {"B": "Black won", "W": "White won", "draw": "Draw", None: ""}[record.winner]
    return f"● {black}   ○ {white}   {drawable(record.result[:20], won)}", families


@cache
def _family_with(character: str) -> str | None:
    """Matplotlib's own list of fonts is as old as its cache, so the system is asked afresh."""
    for path in [fontManager.findfont(USUAL_FONT), *_installed()]:
        with suppress(RuntimeError, OSError, NotImplementedError):
            font = FT2Font(path)
            if font.get_char_index(ord(character)) and "last" not in font.family_name.lower():
                fontManager.addfont(path)
                return str(ttfFontProperty(font).name)
    return None


@cache
def _installed() -> list[str]:
    return sorted(findSystemFonts())
