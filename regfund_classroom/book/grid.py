"""The positions of an explorer's controls that the book has frames for.

A slider, a choice or a button keeps them all. A point to drag is held to a grid, as fine as there
is time to draw. Each position has a *place*: its step along each of the control's axes.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.text import Text

from regfund_helpers.explorers.controls import Button, Points, Slider
from regfund_helpers.explorers.engine import Explorer

Place = tuple[int, ...]
Arrangement = list[list[float]]

MOST_FRAMES = 50_000
# A grid may cost this many drawings of an artist, or about 12 seconds. The cost is counted and not
# timed, so that every machine builds the same book.
MOST_DRAWINGS = 90_000
FINEST, COARSEST = 50, 6  # Steps across a panel.
MOST_TOGETHER = 2  # Of more points than this, only one can be away from where a button put it.
ROUND_STEPS = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


@dataclass
class Row:
    """A slider, a choice or a button, and those of its positions that are kept."""

    control: Slider | Button
    kept: list[int]

    def __len__(self) -> int:
        return len(self.kept)

    def positions(self) -> dict[Place, int]:
        return {(step,): position for step, position in enumerate(self.kept)}

    def lengths(self) -> list[int]:
        return [len(self.kept)]

    def describe(self) -> dict[str, Any]:
        if isinstance(self.control, Button):
            return {"count": len(self.kept)}
        texts = [self.control.texts[position] for position in self.kept]
        return {"texts": texts, "start": self.kept.index(self.control.start)}

    def halve(self) -> None:
        if isinstance(self.control, Button):
            self.kept = self.kept[: len(self.kept) // 2]
        else:
            self.kept = sorted({*self.kept[::2], self.kept[-1], self.control.start})


class Grid:
    """Points to drag. Each has its own lines, which pass through wherever a button can put it."""

    def __init__(self, control: Points, steps: int) -> None:
        self.control = control
        self.one_at_a_time = len(control.start) > MOST_TOGETHER
        limits = control.ax.get_xlim(), control.ax.get_ylim()
        start_first = np.array(control.positions()[::-1])
        self.lines = [
            [lines_through(start_first[:, point, axis], limits[axis], steps) for axis in (0, 1)]
            for point in range(len(control.start))
        ]

    def __len__(self) -> int:
        crossings = [len(across) * len(up) for across, up in self.lines]
        if self.one_at_a_time:
            return sum(crossings) * len(self.control.positions())
        return math.prod(crossings)

    def positions(self) -> dict[Place, Arrangement]:
        return {
            tuple(itertools.chain(*steps)): self._arrangement(steps) for steps in self._reachable()
        }

    def lengths(self) -> list[int]:
        return [len(lines) for point in self.lines for lines in point]

    def describe(self) -> dict[str, Any]:
        presets = [
            [text, self._arrangement(self._nearest(points))]
            for text, points in self.control.describe()["presets"]
        ]
        return {"lines": self.lines, "oneAtATime": self.one_at_a_time, "presets": presets}

    def _reachable(self) -> Iterator[Sequence[Place]]:
        crossings = [list(np.ndindex(len(across), len(up))) for across, up in self.lines]
        if not self.one_at_a_time:
            yield from itertools.product(*crossings)
            return
        for home in map(self._nearest, self.control.positions()):
            for point, places in enumerate(crossings):
                yield from ([*home[:point], place, *home[point + 1 :]] for place in places)

    def _nearest(self, points: Arrangement) -> list[Place]:
        return [
            (_nearest_step(across, x), _nearest_step(up, y))
            for (across, up), (x, y) in zip(self.lines, points, strict=True)
        ]

    def _arrangement(self, steps: Sequence[Place]) -> Arrangement:
        return [[across[i], up[j]] for (across, up), (i, j) in zip(self.lines, steps, strict=True)]


def lines_through(marks: Iterable[float], limits: Sequence[float], steps: int) -> list[float]:
    """All the `marks`, and up to `steps` round steps from the first that lie within `limits`."""
    low, high = sorted(limits)
    least = (high - low) / steps
    power = 10.0 ** math.floor(math.log10(least))
    step = next(digits * power for digits in ROUND_STEPS if digits * power >= least * (1 - 1e-9))
    lines: list[float] = []
    for mark in marks:
        if all(abs(mark - line) > 1e-6 * step for line in lines):
            lines.append(float(mark))
    anchor = lines[0]
    first, last = math.ceil((low - anchor) / step - 1e-9), math.floor((high - anchor) / step + 1e-9)
    regular = [float(anchor + k * step) for k in range(first, last + 1)]
    clear = [line for line in regular if min(abs(line - mark) for mark in lines) >= step / 2]
    return sorted([*lines, *clear])


def keep(explorer: Explorer) -> list[Row | Grid]:
    """What the book keeps of each control, in their order."""
    controls = explorer.controls
    rows = {c.name: Row(c, c.positions()) for c in controls if not isinstance(c, Points)}

    def with_steps(steps: int) -> list[Row | Grid]:
        return [Grid(c, steps) if isinstance(c, Points) else rows[c.name] for c in controls]

    # None of the course's own figures comes near this limit.
    while _count(with_steps(COARSEST)) > MOST_FRAMES:
        longest = max((r for r in rows.values() if r.control.kind != "choice"), key=len, default=())
        if not isinstance(longest, Row) or len(longest) <= COARSEST:
            break
        longest.halve()
    drawings = sum(2 if isinstance(artist, Text) else 1 for artist in explorer.moving)
    affordable = min(MOST_FRAMES, MOST_DRAWINGS // max(drawings, 1))
    finest_first = map(with_steps, range(FINEST, COARSEST, -1))
    return next((kept for kept in finest_first if _count(kept) <= affordable), with_steps(COARSEST))


def describe(explorer: Explorer, kept: list[Row | Grid]) -> dict[str, Any]:
    """The explorer's description, with only the positions that are kept."""
    description = explorer.describe()
    for control, each in zip(description["controls"], kept, strict=True):
        control.update(each.describe())
    rows = {each.control.name: each for each in kept if isinstance(each, Row)}
    for handle in description["handles"]:
        for slider in handle["sliders"]:
            slider["values"] = [slider["values"][at] for at in rows[slider["name"]].kept]
    return description


def poses(kept: list[Row | Grid]) -> dict[Place, dict[str, Any]]:
    """Every way to set the controls, by its place along all of their axes."""
    found: dict[Place, dict[str, Any]] = {(): {}}
    for each in kept:
        positions = each.positions()
        found = {
            (*before, *place): pose | {each.control.name: position}
            for before, pose in found.items()
            for place, position in positions.items()
        }
    return found


def widest_tile(kept: list[Row | Grid]) -> list[int]:
    """The steps along each axis that one file may span. It should need only one background."""
    return [1 if each.control.redraws else length for each in kept for length in each.lengths()]


def _count(kept: list[Row | Grid]) -> int:
    return math.prod(map(len, kept))


def _nearest_step(lines: list[float], value: float) -> int:
    return int(np.argmin(np.abs(np.array(lines) - value)))
