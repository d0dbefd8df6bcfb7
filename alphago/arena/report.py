"""One HTML page that needs nothing else: no script, no font, no request."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from alphago.arena.folder import Result
from alphago.arena.standings import REPORT, Standing, Standings, repeats_among
from alphago.arena.table import duration, remarks
from alphago.run.files import write_bytes


@dataclass(frozen=True)
class Axis:
    """A range of values, widened to round ticks."""

    ticks: list[int]

    @classmethod
    def over(cls, values: Iterable[float], most_steps: int = 6) -> "Axis":
        low, *_, high = sorted([*values] * 2)
        rough = max((high - low) / most_steps, 1)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(low / step)
        return cls([step * i for i in range(first, max(math.ceil(high / step), first + 1) + 1)])

    def at(self, value: float, start: float = 0, end: float = 100) -> float:
        """Where a value lies when the axis runs from `start` to `end`."""
        part = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(start + part * (end - start), 2)


@dataclass(frozen=True)
class Chart:
    """Elo against training, for each series of checkpoints that is counted in one unit."""

    unit: str
    x: Axis
    y: Axis
    series: dict[str, list[tuple[int, Standing]]]


def write_report(standings: Standings) -> None:
    """Write the page into the tournament's folder."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"duration": duration, "elo": _elo}
    template = files("alphago.arena").joinpath("report.html.jinja").read_text(encoding="utf-8")
    players = standings.players
    page = environment.from_string(template).render(
        standings=standings,
        remarks=remarks(standings),
        scale=Axis.over((bound for p in players for bound in (p.low, p.high)), most_steps=5),
        charts=_charts(players),
        matches=_matches(standings),
        forfeits=[result for result in standings.results if result.forfeit],
        repeats=repeats_among(standings.results),
    )
    write_bytes(standings.folder / REPORT, page.encode())


def _elo(value: float) -> str:
    return str(round(value)).replace("-", "−")


def _charts(players: Sequence[Standing]) -> list[Chart]:
    units: dict[str, dict[str, list[tuple[int, Standing]]]] = defaultdict(lambda: defaultdict(list))
    for player in players:
        if checkpoint := player.checkpoint:
            units[checkpoint.unit][checkpoint.series].append((checkpoint.number, player))
    charts = []
    for unit, series in units.items():
        points = [point for line in series.values() for point in line]
        x = Axis.over([0, *(number for number, _ in points)], most_steps=10)
        y = Axis.over(bound for _, player in points for bound in (player.low, player.high))
        lines = {name: sorted(series[name], key=lambda point: point[0]) for name in sorted(series)}
        charts.append(Chart(unit, x, y, lines))
    return charts


def _matches(standings: Standings) -> dict[tuple[int, int], list[Result]]:
    """Each pair's games, by the places of the better player and the worse."""
    place = {player.name: i for i, player in enumerate(standings.players)}
    matches = defaultdict(list)
    for result in sorted(standings.results, key=lambda r: (r.opening, place[r.black])):
        better, worse = sorted((place[result.black], place[result.white]))
        matches[better, worse].append(result)
    return dict(sorted(matches.items()))
