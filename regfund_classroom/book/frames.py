"""Render an explorer's frames ahead of time, on a grid that is coarse enough to download."""

import base64
import gzip
import itertools
import json
import math
import re
from pathlib import Path
from typing import Any

from regfund_helpers.explorers.controls import Button, Slider
from regfund_helpers.explorers.engine import Explorer

from ..notebooks import shrink

MOST_FRAMES = 800
MOST_BYTES = 600_000
MOST_PRESSES = 6
STRIDES = (2, 5, 10, 20, 50, 100)  # These keep round values round.
COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
PRESETS_ONLY = "Here the buttons move the points. To drag them yourself, run the notebook."


def write_frames(explorer: Explorer, folder: Path) -> dict[str, Any]:
    """Write the frames, as gzipped JSON, and the backgrounds. Returns the description."""
    stem = folder / "all"
    budget = MOST_FRAMES
    while True:
        stored, backgrounds = _render(explorer, _coarse_grid(explorer, budget), stem.name)
        packed = gzip.compress(json.dumps(stored).encode(), compresslevel=6, mtime=0)
        if len(packed) <= MOST_BYTES or budget < 20:
            break
        budget = int(0.95 * min(budget, len(stored["frames"])) * MOST_BYTES / len(packed))
    stem.with_suffix(".frames").write_bytes(packed)
    for png, name in backgrounds.items():
        stem.with_name(name).write_bytes(base64.b64decode(shrink(png)))
    return stored["description"]


def _coarse_grid(explorer: Explorer, budget: int) -> dict[str, list[Any]]:
    """The positions to keep of each control. The slider with the most is thinned first."""
    grid: dict[str, list[Any]] = {
        control.name: control.positions()[: MOST_PRESSES if isinstance(control, Button) else None]
        for control in explorer.controls
    }
    sliders = [c for c in explorer.controls if isinstance(c, Slider) and c.kind == "slider"]
    strides = {slider.name: iter(STRIDES) for slider in sliders}
    while sliders and math.prod(map(len, grid.values())) > budget:
        slider = max(sliders, key=lambda slider: len(grid[slider.name]))
        stride, last = next(strides[slider.name], None), len(slider.values) - 1
        if stride is None:
            break
        grid[slider.name] = sorted({*range(0, last, stride), last, slider.start})
    return grid


def _render(
    explorer: Explorer, grid: dict[str, list[Any]], name: str
) -> tuple[dict[str, Any], dict[str, str]]:
    frames, backgrounds = {}, dict[str, str]()
    for places in itertools.product(*(range(len(kept)) for kept in grid.values())):
        frame = explorer.frame({n: grid[n][k] for n, k in zip(grid, places, strict=True)})
        file = backgrounds.setdefault(frame.background, f"{name}-{len(backgrounds)}.png")
        frames[",".join(map(str, places))] = [file, _compact(frame.svg), frame.sentence]
    return {"description": _describe(explorer, grid), "frames": frames}, backgrounds


def _describe(explorer: Explorer, grid: dict[str, list[Any]]) -> dict[str, Any]:
    """The explorer's description, with each position replaced by its place in the grid."""
    description = explorer.describe()
    for control in description["controls"]:
        kept = grid[control["name"]]
        control["start"] = kept.index(control["start"])
        if control["kind"] == "points":
            control["presets"] = [[text, kept.index(at)] for text, at in control["presets"]]
            del control["area"]
            description["note"] = PRESETS_ONLY
        elif control["kind"] == "button":
            control["count"] = len(kept)
        else:
            control["texts"] = [control["texts"][position] for position in kept]
    for slider in (slider for handle in description["handles"] for slider in handle["sliders"]):
        slider["values"] = [slider["values"][position] for position in grid[slider["name"]]]
    return description


def _compact(svg: str) -> str:
    """A tenth of a point is finer than any screen, and halves the download."""
    svg = COORDINATES.sub(lambda found: re.sub(r"(\.\d)\d+", r"\1", found[0]), svg)
    return " ".join(svg.split())
