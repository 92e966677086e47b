"""A chapter's explorers as folders of frames: drawn anew, or taken from the book's last edition.

A folder is named after its contents, so no cache can mix two editions. Beside the folders,
a listing for each chapter says what they were drawn from.
"""

import contextlib
import functools
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypedDict

from nbformat import NotebookNode
from threadpoolctl import threadpool_limits

import regfund_helpers
from regfund_helpers.checks.outcomes import Sink
from regfund_helpers.explorers.engine import Explorer

from .. import cells
from ..digests import digest, digest_of_bytes
from ..files import write_atomically
from . import frames, grid

LIBRARIES = ("matplotlib", "numpy", "pandas", "pillow", "scikit-learn", "scipy", "statsmodels")
NAME_LENGTH = 12


class Recording(TypedDict):
    folder: str
    description: dict[str, Any]


# For the inputs of each code cell, the recording of the explorer that ends it, if one does.
Listing = dict[str, Recording | None]


def record_chapter(
    notebook: NotebookNode, path: Path, figures: Path, earlier: Path
) -> dict[int, Recording]:
    """Put the frames in `figures`, from `earlier` where possible. The keys are cells' indices."""
    inputs = _inputs(notebook, path)
    name = f"{path.stem}.json"
    known = _whole_recordings(earlier / name)
    listing = {key: known[key] for key in inputs.values() if key in known}
    for recording in filter(None, listing.values()):
        folder = recording["folder"]
        shutil.copytree(earlier / folder, figures / folder, dirs_exist_ok=True)
    if len(listing) < len(inputs):
        for number, value in last_values(notebook):
            if inputs[number] not in listing:
                is_live = isinstance(value, Explorer)
                listing[inputs[number]] = record(value, figures, path.stem) if is_live else None
    write_atomically(figures / name, json.dumps(listing))
    return {number: found for number, key in inputs.items() if (found := listing[key])}


def last_values(notebook: NotebookNode) -> Iterator[tuple[int, Any]]:
    """Run a chapter, and give each code cell's index and last value before the next cell runs."""
    namespace = cells.new_namespace()
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            # Every core has a chapter of its own, so more threads would only wait for each other.
            with contextlib.redirect_stdout(Sink()), threadpool_limits(1):
                values = [each.run(namespace) for each in cells.statements(cell.source, "<cell>")]
            yield number, values[-1] if values else None


def record(explorer: Explorer, figures: Path, chapter: str) -> Recording:
    with tempfile.TemporaryDirectory() as private:
        scratch = Path(private, "frames")  # Copies keep their mode, and a server must read them.
        scratch.mkdir()
        description = frames.write_frames(explorer, scratch)
        folder = f"{chapter}-{_stamp(scratch)}"
        shutil.copytree(scratch, figures / folder, dirs_exist_ok=True)
    return Recording(folder=folder, description=description)


def _stamp(folder: Path) -> str:
    return _contents(_files_in(folder))[:NAME_LENGTH]


def _whole_recordings(file: Path) -> Listing:
    """The listing in `file`, less the recordings whose files are lost or damaged."""
    try:
        listing: Listing = json.loads(file.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
    return {
        key: recording
        for key, recording in listing.items()
        if not recording or recording["folder"].endswith(_stamp(file.parent / recording["folder"]))
    }


def _inputs(notebook: NotebookNode, path: Path) -> dict[int, str]:
    """For each code cell, a digest of the code so far, the data beside it, and what draws it."""
    data = [
        file
        for file in _files_in(path.parent)
        if file.suffix != ".ipynb" and ".ipynb_checkpoints" not in file.parts
    ]
    so_far, inputs = digest([_drawing_code(), _contents(data)]), {}
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            so_far = inputs[number] = digest([so_far, cell.source])
    return inputs


@functools.cache
def _drawing_code() -> str:
    helpers = Path(regfund_helpers.__file__).parent
    ours = [
        file
        for file in _files_in(helpers)
        if file.suffix not in (".js", ".md") and not file.is_relative_to(helpers / "checks")
    ]
    recorders = [Path(__file__), Path(frames.__file__), Path(grid.__file__)]
    return digest([_contents([*ours, *recorders]), [version(name) for name in LIBRARIES]])


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc")


def _contents(files: Iterable[Path]) -> str:
    return digest([[file.name, digest_of_bytes(file.read_bytes())] for file in files])
