"""A page's pictures as files, and its explorers as frames to play."""

import base64
import html
from pathlib import Path

from nbformat import NotebookNode

from .recordings import Recording, record_chapter


def place_figures(notebook: NotebookNode, path: Path, source: Path, out: Path) -> int:
    """Turn each picture among the outputs into HTML. Returns the count of explorers.

    The frames of an earlier edition in `out` are used again where nothing has changed them.
    """
    folder = source / "extra/figures"
    folder.mkdir(parents=True, exist_ok=True)
    is_chapter = path.parent.name == "notebooks"
    explorers = record_chapter(notebook, path, folder, out / "figures") if is_chapter else {}
    for number, cell in enumerate(notebook.cells):
        for k, output in enumerate(cell.get("outputs", [])):
            if "image/png" in output.get("data", {}):
                stem = folder / f"{path.stem}-{number}-{k}"
                live = explorers.get(number) if output is cell.outputs[-1] else None
                output.data, output.metadata = {"text/html": _figure(output, stem, live)}, {}
    return len(explorers)


def _figure(output: NotebookNode, stem: Path, explorer: Recording | None) -> str:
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
    address = f"../figures/{explorer['folder']}/all.frames"
    return f'<div class="regfund-explorer" data-frames="{address}">{image}</div>'
