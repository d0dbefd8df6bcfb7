"""What an experiment gives back: some curves, and what they say beside the paper."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Point:
    """`low` and `high` bound the 95% interval of `y`, where one is known."""

    x: float | str
    y: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Scale:
    """An axis. `form` is the format of its numbers."""

    label: str
    form: str = ",.0f"
    is_doubling: bool = False

    def write(self, value: float | str) -> str:
        return value if isinstance(value, str) else format(value, "z" + self.form).replace("-", "−")


@dataclass(frozen=True)
class Finding:
    name: str
    title: str
    method: str
    paper: str
    """What the paper found."""
    ours: str
    """The same figure from this measurement."""
    x: Scale
    y: Scale
    curves: dict[str, list[Point]]
    report: Path | None = None
    """The report of the tournament behind it."""
