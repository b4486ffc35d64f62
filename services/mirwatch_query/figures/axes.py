"""Scales from values to pixels, with round ticks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from mirwatch_query.figures import svg


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float  # the pixel of `low`
    end: float
    logarithmic: bool = False

    def __call__(self, value: float) -> float:
        low, high, at = map(math.log if self.logarithmic else float, (self.low, self.high, value))
        return self.start + (self.end - self.start) * (at - low) / (high - low)

    def ticks(self, pixels: float, *, least_step: float = 0) -> list[float]:
        """Round values that lie at least so many pixels apart."""
        most = max(abs(self.end - self.start) / pixels, 1)
        if self.logarithmic:
            decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            roomy = math.log10(self.high / self.low) * 3 <= most
            every = (m * 10.0**power for power in decades for m in ((1, 2, 5) if roomy else (1,)))
            return [value for value in every if self.low <= value <= self.high]
        rough = max((self.high - self.low) / most, least_step)
        power = 10 ** math.floor(math.log10(rough))
        step = next(m * power for m in (1, 2, 5, 10) if m * power >= rough)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [n * step for n in steps]


def tick_label(value: float) -> str:
    return f"{value:,g}".replace("-", "−")


def grid(x: Scale, y: Scale, *, least_step: float = 0) -> Iterator[Markup]:
    """Level rules, each with its value on the left."""
    for value in y.ticks(32, least_step=least_step):
        yield svg.element("line", x1=x.start, x2=x.end, y1=y(value), y2=y(value), class_="rule")
        yield svg.text(tick_label(value), x.start - 6, y(value), "end", class_="axis")


def caption(y_name: str) -> Markup:
    return svg.text(y_name, 0, 8, "start", class_="axis")


def frame(x: Scale, y: Scale, x_name: str, y_name: str) -> Iterator[Markup]:
    """The grid, and both axes with their names. They need 44 pixels below the plot."""
    yield from grid(x, y)
    for value in x.ticks(56):
        yield svg.text(tick_label(value), x(value), y.start + 14, class_="axis")
    yield svg.text(x_name, (x.start + x.end) / 2, y.start + 34, class_="axis")
    yield caption(y_name)
