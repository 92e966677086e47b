"""Render an explorer's frames ahead of time, into files that a page loads as they are wanted.

Each file holds a *tile*: the frames whose places lie in one small box. It is a script that carries
gzipped JSON, because a page that was opened from a disk may load scripts but may not fetch.
"""

import base64
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from regfund_helpers.explorers.engine import Explorer

from ..notebooks import shrink
from . import grid
from .grid import Place

TILE_BYTES = 80_000
TILE_FRAMES = 500  # More would be slow to unpack, however well they compress.
SAMPLE = 12
COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
BEYOND_A_TENTH = re.compile(r"(?<=\.\d)\d+")
UNSEEN = re.compile(r'<!--.*?-->|(?<=<g) id="[^"]*"')

Poses = dict[Place, dict[str, Any]]


def write_frames(explorer: Explorer, folder: Path) -> dict[str, Any]:
    """Write the tiles and the backgrounds. Returns all that a page needs to lay out and play."""
    kept = grid.keep(explorer)
    poses = grid.poses(kept)
    sides = tile_sides(list(poses), grid.widest_tile(kept), _frames_per_tile(explorer, poses))
    backgrounds: dict[str, str] = {}
    longest = ""
    for tile, members in _tiles(poses, sides).items():
        frames = {}
        for place, pose in members.items():
            frame = explorer.frame(pose)
            frames[_name(place)] = {
                "background": backgrounds.setdefault(frame.background, f"{len(backgrounds)}.png"),
                "svg": compact(frame.svg),
                "sentence": frame.sentence,
            }
            longest = max(longest, frame.sentence, key=len)
        script = f'document.currentScript.packed = "{_packed(frames)}";\n'
        (folder / f"{_name(tile)}.js").write_bytes(script.encode())
    for png, name in backgrounds.items():
        (folder / name).write_bytes(base64.b64decode(shrink(png)))
    sentences = {"opening": explorer.read({}).sentence, "longest": longest}
    return grid.describe(explorer, kept) | sentences | {"tileSides": sides}


def tile_sides(places: list[Place], widest: list[int], most: int) -> list[int]:
    """A box that never holds more than `most` places. Its longest side is halved until it fits."""
    steps, sides = np.array(places, dtype=int), np.array(widest, dtype=int)
    while len(places) > most and _fullest(steps // sides) > most:
        longest = sides.argmax()
        sides[longest] = (sides[longest] + 1) // 2
    return sides.tolist()


def compact(svg: str) -> str:
    """A tenth of a point is finer than any screen, and halves the download."""
    svg = COORDINATES.sub(lambda found: BEYOND_A_TENTH.sub("", found[0]), svg)
    return " ".join(UNSEEN.sub("", svg).split()).replace("> <", "><")


def _fullest(tiles: np.ndarray) -> int:
    return int(np.unique(tiles, axis=0, return_counts=True)[1].max())


def _frames_per_tile(explorer: Explorer, poses: Poses) -> int:
    every = list(poses.values())
    sample = [compact(explorer.frame(pose).svg) for pose in every[:: len(every) // SAMPLE + 1]]
    return int(np.clip(TILE_BYTES * len(sample) / len(_packed(sample)), 1, TILE_FRAMES))


def _tiles(poses: Poses, sides: list[int]) -> dict[Place, Poses]:
    tiles: dict[Place, Poses] = defaultdict(dict)
    for place, pose in poses.items():
        tile = tuple(step // side for step, side in zip(place, sides, strict=True))
        tiles[tile][place] = pose
    return tiles


def _packed(content: Any) -> str:
    text = json.dumps(content, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def _name(place: Iterable[int]) -> str:
    return "at" + "-".join(map(str, place))
