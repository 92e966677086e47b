"""A page's pictures as files, and its explorers as frames to play."""

import base64
import contextlib
import html
from pathlib import Path

from nbformat import NotebookNode

from regfund_helpers.checks.outcomes import Sink
from regfund_helpers.explorers.engine import Explorer

from .. import cells
from . import frames


def place_figures(notebook: NotebookNode, path: Path, source: Path) -> int:
    """Turn each picture among the outputs into HTML. Returns the count of explorers."""
    folder = source / "extra/figures"
    folder.mkdir(parents=True, exist_ok=True)
    explorers = _explorers(notebook) if path.parent.name == "notebooks" else {}
    for number, cell in enumerate(notebook.cells):
        for k, output in enumerate(cell.get("outputs", [])):
            if "image/png" in output.get("data", {}):
                stem = folder / f"{path.stem}-{number}-{k}"
                live = explorers.get(number) if output is cell.outputs[-1] else None
                output.data, output.metadata = {"text/html": _figure(output, stem, live)}, {}
    return len(explorers)


def _explorers(notebook: NotebookNode) -> dict[int, Explorer]:
    """Run a chapter, and keep each explorer that ends a cell, by the cell's index."""
    namespace, found = cells.new_namespace(), {}
    with contextlib.redirect_stdout(Sink()):
        for number, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                values = [each.run(namespace) for each in cells.statements(cell.source, "<cell>")]
                if values and isinstance(values[-1], Explorer):
                    found[number] = values[-1]
    return found


def _figure(output: NotebookNode, stem: Path, explorer: Explorer | None) -> str:
    png = base64.b64decode(output.data["image/png"])
    stem.with_suffix(".png").write_bytes(png)
    # A PNG's size is in its header. Stating it keeps the page still while pictures load.
    width, height = (int.from_bytes(png[at : at + 4]) // 2 for at in (16, 20))
    image = (
        f'<img src="../figures/{stem.name}.png" alt="{html.escape(output.data["text/plain"])}" '
        f'width="{width}" height="{height}" loading="lazy">'
    )
    if explorer is None:
        return image
    frames.record(explorer, stem)
    return (
        f'<div class="regfund-explorer" data-frames="../figures/{stem.name}.frames">{image}</div>'
    )
