"""A page's pictures as files, and its explorers as frames to play."""

import base64
import html
import json
import re
from pathlib import Path

from nbformat import NotebookNode

from regfund_helpers.explorers import front

from ..digests import digest_of_bytes
from .recordings import NAME_LENGTH, Recording, record_chapter


def figures_script() -> str:
    """All that plays the frames, as a classic script: a page on a disk cannot load modules."""
    joined = front.script(Path(__file__).parent / "static/figures.js")
    without_exports = re.sub(r"^export ", "", joined, flags=re.MULTILINE)
    return f'"use strict";\n{{\n{without_exports}}}\n'


def place_figures(notebook: NotebookNode, path: Path, source: Path, out: Path) -> int:
    """Turn each picture among the outputs into HTML. Returns the count of explorers.

    The frames of an earlier edition in `out` are used again where nothing has changed them.
    """
    folder = source / "extra/figures"
    folder.mkdir(parents=True, exist_ok=True)
    is_chapter = path.parent.name == "notebooks"
    explorers = record_chapter(notebook, path, folder, out / "figures") if is_chapter else {}
    for number, cell in enumerate(notebook.cells):
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                live = explorers.get(number) if output is cell.outputs[-1] else None
                figure = _figure(output, folder / path.stem, live)
                output.data, output.metadata = {"text/html": figure}, {}
    return len(explorers)


def _figure(output: NotebookNode, page: Path, explorer: Recording | None) -> str:
    png = base64.b64decode(output.data["image/png"])
    stem = page.with_name(f"{page.name}-{digest_of_bytes(png)[:NAME_LENGTH]}")
    stem.with_suffix(".png").write_bytes(png)
    # A PNG's size is in its header. Stating it keeps the page still while pictures load.
    width, height = (int.from_bytes(png[at : at + 4]) // 2 for at in (16, 20))
    image = (
        f'<img src="../figures/{stem.name}.png" alt="{html.escape(output.data["text/plain"])}" '
        f'width="{width}" height="{height}" loading="lazy">'
    )
    if explorer is None:
        return image
    description = html.escape(json.dumps(explorer["description"], separators=(",", ":")))
    return (
        f'<div class="regfund-explorer" data-frames="../figures/{explorer["folder"]}" '
        f'data-description="{description}">{image}</div>'
    )
