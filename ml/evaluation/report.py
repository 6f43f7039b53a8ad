"""A measurement, ready to print."""

from dataclasses import dataclass, field


@dataclass
class Report:
    title: str
    columns: list[str]
    rows: list[list[str | float]] = field(default_factory=list)
    places: int = 3
