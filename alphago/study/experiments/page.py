"""The findings as plots, and as one page that holds them all and loads nothing."""

import base64
import io
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from alphago.run.files import write_bytes
from alphago.study.experiments.finding import Finding, Point

PAGE = "index.html"
COLOURS = ("#1f7a6d", "#c2562f", "#4a63b8")


def write_page(
    folder: Path, heading: str, findings: Sequence[Finding], left_out: Mapping[str, str]
) -> None:
    """Write the page, with the plots that `write_plot` left in the folder."""
    pictures = {f.name: base64.b64encode(_plot(folder, f).read_bytes()).decode() for f in findings}
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        folder=folder, heading=heading, findings=findings, pictures=pictures, left_out=left_out
    )
    write_bytes(folder / PAGE, page.encode())


def write_plot(folder: Path, finding: Finding) -> None:
    """Curves whose labels agree up to a comma share a colour, and the first is dashed."""
    figure = Figure(figsize=(7, 3.8), dpi=130, layout="constrained")
    axes = figure.subplots()
    families = [label.partition(",")[0] for label in finding.curves]
    for i, (label, points) in enumerate(finding.curves.items()):
        colour = COLOURS[list(dict.fromkeys(families)).index(families[i])]
        _draw_curve(axes, label, points, colour, "--" if families[i] in families[i + 1 :] else "-")
    xs = [point.x for points in finding.curves.values() for point in points]
    if finding.x.is_doubling:
        axes.set_xscale("log", base=2)
        axes.set_xticks([float(x) for x in xs])
        axes.xaxis.set_minor_locator(NullLocator())
    if not isinstance(xs[0], str):
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: finding.x.write(x)))
    axes.set(xlabel=finding.x.label, ylabel=finding.y.label)
    axes.grid(axis="y", color="#e7e2d6")
    axes.spines[["top", "right"]].set_visible(False)
    if len(families) > 1:
        figure.legend(loc="outside upper right", ncols=len(set(families)), frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_bytes(_plot(folder, finding), picture.getvalue())


def _plot(folder: Path, finding: Finding) -> Path:
    return folder / f"{finding.name}.png"


def _draw_curve(axes: Axes, label: str, points: list[Point], colour: str, line: str) -> None:
    xs, ys = [point.x for point in points], [point.y for point in points]
    line = "" if isinstance(xs[0], str) else line
    axes.plot(xs, ys, "o" + line, color=colour, markersize=5, label=label)
    for point in points:
        if point.low is not None and point.high is not None:
            axes.plot([point.x] * 2, [point.low, point.high], color=colour, alpha=0.35, linewidth=3)
