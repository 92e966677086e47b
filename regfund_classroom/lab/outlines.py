"""Tell from a file's contents which edition it came from, and whether a student has changed it."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from ..digests import digest
from ..files import write_if_changed

Outline = tuple[str, ...]
"""A short digest of each cell of a notebook, or of each paragraph of a page."""

RECORD = ".regfund-course.json"
FORMAT = 1
# What `start` handed out before it kept a record. Later editions are never added to this file.
UNRECORDED = Path(__file__).with_name("unrecorded.json")


def outline(text: str, suffix: str) -> Outline:
    """It stays the same when a notebook is run and saved. A damaged one has an empty outline."""
    if suffix != ".ipynb":
        return tuple(map(_short_digest, text.split("\n\n")))
    try:
        cells = [_written_in(cell) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        return ()
    # Running the last cell adds an empty one.
    return tuple(_short_digest(cell) for cell in cells if cell["source"] or cell["attachments"])


def comes_from(copy: Outline, edition: Outline, others: list[Outline]) -> bool:
    """Whether a copy, changed or not, is at least as near to this edition as to any other."""
    shares_a_part = not set(copy).isdisjoint(edition)
    distance = _distance(copy, edition)
    return shares_a_part and all(distance <= _distance(copy, other) for other in others)


class Record:
    """All that was ever handed out to one folder. Without it, less is renewed; nothing is lost."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / RECORD
        self.outlines: dict[str, list[Outline]] = {}
        self.check_data: dict[str, str] = {}
        """The digest of the data that each name was given to."""
        self._take_in(UNRECORDED)
        self._take_in(self._path)

    def add(self, name: str, edition: Outline) -> None:
        known = self.outlines.setdefault(name, [])
        if edition and edition not in known:
            known.append(edition)

    def save(self) -> None:
        outlines = {name: list(map(" ".join, known)) for name, known in self.outlines.items()}
        data = {"format": FORMAT, "outlines": outlines, "check_data": self.check_data}
        write_if_changed(self._path, json.dumps(data, indent=1) + "\n")

    def _take_in(self, path: Path) -> None:
        try:
            data = json.loads(path.read_bytes())
            self.check_data |= data["check_data"]
            for name, known in data["outlines"].items():
                for edition in known:
                    self.add(name, tuple(edition.split()))
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return


def _written_in(cell: dict[str, Any]) -> dict[str, Any]:
    """What a person puts into a cell. The rest is Jupyter's."""
    metadata = cell.get("metadata", {})
    return {
        "kind": cell["cell_type"],
        "source": "".join(cell["source"]).rstrip(),
        "attachments": sorted(cell.get("attachments") or {}),
        "tags": sorted(metadata.get("tags", [])),
        "slide": metadata.get("slideshow", {}).get("slide_type", ""),
    }


def _short_digest(part: object) -> str:
    return digest(part)[:8]


def _distance(one: Outline, other: Outline) -> int:
    first, second = Counter(one), Counter(other)
    return (first - second).total() + (second - first).total()
