"""A line chart as SVG, drawn on the server so that it prints and needs no script."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from app.web.templates import ENVIRONMENT

_WIDTH, _HEIGHT = 720, 280
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 24, 36, 48
_MOST_LABELS = 16


@dataclass(frozen=True)
class LineChart:
    labels: Sequence[str]
    series: Mapping[str, Sequence[float | None]]
    x_title: str
    y_title: str

    def svg(self) -> Markup:
        values = [v for line in self.series.values() for v in line if v is not None] or [0.0]
        step = next(s for s in (1, 2, 5, 10, 20, 50, 1e9) if (max(values) - min(values)) / s <= 5)
        low = math.floor(min(values) / step) * step
        high = max(math.ceil(max(values) / step) * step, low + step)

        def x(index: int) -> float:
            return round(_LEFT + (_WIDTH - _LEFT - _RIGHT) * (index + 0.5) / len(self.labels), 1)

        def y(value: float) -> float:
            return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * (high - value) / (high - low), 1)

        every = max(1, math.ceil(len(self.labels) / _MOST_LABELS))
        return Markup(
            ENVIRONMENT.get_template("chart.svg").render(
                chart=self,
                width=_WIDTH,
                height=_HEIGHT,
                left=_LEFT,
                right=_WIDTH - _RIGHT,
                ticks=[(y(value), value) for value in range(int(low), int(high) + 1, int(step))],
                labels=[(x(i), label) for i, label in enumerate(self.labels) if i % every == 0],
                lines={
                    name: [(x(i), y(v)) for i, v in enumerate(line) if v is not None]
                    for name, line in self.series.items()
                },
            )
        )
