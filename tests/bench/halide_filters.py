"""The filters of the folder `filters`, written again in Halide."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import halide as hl

Picture = Callable[[Any, Any], Any]


@dataclass
class Definition:
    """Collects the passes of one filter. A schedule by hand keeps each of them in a sliding window."""

    x: Any = field(default_factory=hl.Var)
    y: Any = field(default_factory=hl.Var)
    passes: list[Any] = field(default_factory=list)

    def add(self, *values: Any) -> list[Picture]:
        """Defines a pass that has a channel for each value."""
        function = hl.Func()
        function[self.x, self.y] = values
        self.passes.append(function)

        def channel(index: int) -> Picture:
            return lambda x, y: function[x, y][index] if len(values) > 1 else function[x, y]

        return [channel(index) for index in range(len(values))]

    def across(self, picture: Picture, radius: int) -> list[Any]:
        return [picture(self.x + d, self.y) for d in range(-radius, radius + 1)]

    def down(self, picture: Picture, radius: int) -> list[Any]:
        return [picture(self.x, self.y + d) for d in range(-radius, radius + 1)]


def soften(d: Definition, colour: list[Picture]) -> list[Any]:
    def binomial(values: list[Any]) -> Any:
        return sum(weight / 16 * value for weight, value in zip((1, 4, 6, 4, 1), values, strict=True))

    columns = d.add(*(binomial(d.down(channel, 2)) for channel in colour))
    return [binomial(d.across(channel, 2)) for channel in columns]


def blobs(d: Definition, grey: list[Picture]) -> list[Any]:
    [narrow], [wide] = (d.add(sum(d.across(grey[0], radius))) for radius in (1, 4))
    return [0.5 + sum(d.down(narrow, 1)) * hl.f32(4 / 9) - sum(d.down(wide, 4)) * hl.f32(4 / 81)]


def opening(d: Definition, grey: list[Picture]) -> list[Any]:
    [least_across] = d.add(hl.min(*d.across(grey[0], 1)))
    [least] = d.add(hl.min(*d.down(least_across, 1)))
    [most_across] = d.add(hl.max(*d.across(least, 1)))
    return [hl.max(*d.down(most_across, 1))]


def surface(d: Definition, colour: list[Picture]) -> list[Any]:
    colour = d.add(*(channel(d.x, d.y) for channel in colour))
    weights, neighbours = [], []
    for j in range(-2, 3):
        for i in range(-2, 3):
            neighbours.append([channel(d.x + i, d.y + j) for channel in colour])
            gaps = [there - channel(d.x, d.y) for there, channel in zip(neighbours[-1], colour, strict=True)]
            weights.append(hl.exp(-15 * sum(gap * gap for gap in gaps) - hl.f32(0.2 * (i * i + j * j))))
    return [
        sum(w * each[c] for w, each in zip(weights, neighbours, strict=True)) / sum(weights) for c in range(3)
    ]


def relax(d: Definition, grey: list[Picture]) -> list[Any]:
    def step_of(last: Picture) -> Any:
        return hl.f32(0.2) * (sum(d.across(last, 1)[::2] + d.down(last, 1)[::2]) + grey[0](d.x, d.y))

    last = grey[0]
    for _ in range(3):
        [last] = d.add(step_of(last))
    return [step_of(last)]


def glow(d: Definition, grey: list[Picture]) -> list[Any]:
    block = sum(grey[0](2 * d.x + i, 2 * d.y + j) for j in (0, 1) for i in (0, 1))
    [bright] = d.add(hl.max(0.25 * block - 0.5, 0))
    [across] = d.add(sum(d.across(bright, 3)))
    [down] = d.add(sum(d.down(across, 3)))
    return [grey[0](d.x, d.y) + down(d.x // 2, d.y // 2) * hl.f32(1 / 49)]


def outline(d: Definition, grey: list[Picture]) -> list[Any]:
    (left, here, right), (above, _, below) = d.across(grey[0], 1), d.down(grey[0], 1)
    across, down = hl.abs(right - left), hl.abs(below - above)
    smooth = 0.5 * here + 0.25 * hl.select(across < down, left + right, above + below)
    return [hl.select(across + down > hl.f32(0.2), 0.25 * here, smooth)]


def expose(d: Definition, colour: list[Picture]) -> list[Any]:
    lights = [hl.pow(channel(d.x, d.y) + hl.f32(0.01), hl.f32(2.4)) for channel in colour]
    return [hl.pow(1 - hl.exp(-3 * light), hl.f32(1 / 2.4)) for light in lights]


# Each filter, and the channels of its input.
FILTERS = [
    (soften, 3),
    (blobs, 1),
    (opening, 1),
    (surface, 3),
    (relax, 1),
    (glow, 1),
    (outline, 1),
    (expose, 3),
]
