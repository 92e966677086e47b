"""Turn the course's notebooks into the notebooks that Sphinx renders."""

import shutil
from pathlib import Path

import nbformat

from .. import markup, notebooks
from ..files import write_atomically
from .figures import place_figures
from .practice.page import without_a_kernel


def write_page(path: Path, source: Path, out: Path, practice: bool) -> int:
    """Write the page for the notebook at `path` into `source`. Returns its count of explorers."""
    notebook, folder = notebooks.read(path), path.parent.name
    downloads = source / "extra/downloads" / folder
    downloads.mkdir(parents=True, exist_ok=True)
    files = [file for file in (path, path.with_suffix(".checks.json")) if file.exists()]
    for file in files:
        shutil.copyfile(file, downloads / file.name)

    if folder == "exercises":
        notebook.cells = list(without_a_kernel(notebook, path.with_suffix(".checks.json")))
    live = place_figures(notebook, path, source, out)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and not practice:
            cell.source = markup.without_links_to("exercises", cell.source)

    links = " and ".join(
        f'<a href="../downloads/{folder}/{file.name}" download>{text}</a>'
        for file, text in zip(files, ("this notebook", "its checks"), strict=False)
    )
    title, _, rest = notebook.cells[0].source.partition("\n")
    note = f'<p class="download">Download {links}, to run with the course installed.</p>'
    notebook.cells[0].source = f"{title}\n\n{note}\n\n{rest}"
    write_atomically(source / folder / path.name, nbformat.writes(nbformat.from_dict(notebook)))
    return live
