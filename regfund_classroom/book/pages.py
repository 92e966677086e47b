"""Turn the course's notebooks into the notebooks that Sphinx renders."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import nbformat

from .. import notebooks, passages
from ..authoring import giveaways
from ..errors import Problem
from ..files import write_atomically
from .figures import place_figures
from .practice.offer import Offer
from .practice.page import page_cells
from .practice.script import PracticeSet

DOWNLOADS = """<p class="download"><a href="../downloads/{}" download>Download this notebook</a>,
which runs by itself, or <a href="../index.html#get-the-course">get the whole course</a>.</p>"""


def write_page(path: Path, source: Path, out: Path, offers: Mapping[str, Offer]) -> int:
    """Write the page for the notebook at `path` into `source`. Returns its count of explorers.

    `offers` has an entry for each practice set in the book.
    """
    practice = bool(offers)
    notebook, name = notebooks.read(path), f"{path.parent.name}/{path.name}"
    try:
        giveaways.reword(notebook, partial(passages.for_the_book, practice=practice))
    except Problem as problem:
        raise Problem(f"{name}: {problem}") from None
    write_atomically(source / "extra/downloads" / name, giveaways.alone(path, practice))

    if path.parent.name == "exercises":
        notebook.cells = page_cells(notebook, PracticeSet(path), offers[path.stem])
    live = place_figures(notebook, path, source, out)

    title, _, rest = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{DOWNLOADS.format(name)}\n\n{rest}"
    write_atomically(source / name, nbformat.writes(nbformat.from_dict(notebook)))
    return live
