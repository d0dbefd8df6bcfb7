"""A review's win rates as a picture."""

import io
import warnings

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from alphago.go.vertex import Colour
from alphago.study.analyze import Review

INK, FAINT = "#24231f", "#8a857a"


def draw_review(review: Review, title: str) -> bytes:
    """A PNG of Black's win rate by move, with a stone on each of the largest mistakes."""
    figure = Figure(figsize=(9, 3.8), dpi=130, layout="constrained")
    axes = figure.subplots()
    numbers, wins = range(len(review.rates)), [rates.win for rates in review.rates]
    axes.axhline(0.5, color=FAINT, linewidth=0.7)
    axes.fill_between(numbers, wins, 0.5, color=INK, alpha=0.07, linewidth=0)
    axes.plot(numbers, wins, color=INK, linewidth=2, label="Search", zorder=3)
    for label, colour, series in (
        ("Value network", "#3a6fd8", [rates.value for rates in review.rates]),
        ("Rollouts", "#d2691e", [rates.rollout for rates in review.rates]),
    ):
        if known := {number: rate for number, rate in enumerate(series) if rate is not None}:
            axes.plot(list(known), list(known.values()), color=colour, linewidth=1, label=label)
    for mistake in review.mistakes:
        face, ink = (INK, "white") if mistake.colour is Colour.BLACK else ("white", INK)
        place = (mistake.number, wins[mistake.number])
        axes.scatter(*place, s=230, facecolor=face, edgecolor=INK, zorder=4, clip_on=False)
        axes.text(
            *place, str(mistake.number), color=ink, size=7, ha="center", va="center", zorder=5
        )

    axes.set(xlim=(0, max(len(wins) - 1, 1)), ylim=(-0.03, 1.03))
    axes.set(xlabel="Move", ylabel="Black's win rate")
    axes.set_title(title, loc="left", weight="bold", parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower right", ncols=3, frameon=False)
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The font may lack the letters of a name.
        figure.savefig(picture, format="png")
    return picture.getvalue()
