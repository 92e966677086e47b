"""A practice set's cells, as the book shows them."""

import json
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from regfund_helpers.checks import kinds
from regfund_helpers.checks.checker import read_entries

from ...authoring import handouts


def without_a_kernel(notebook: NotebookNode, check_file: Path) -> Iterator[NotebookNode]:
    """A set's cells, with hints and a solution to unfold in the place of each check."""
    entries = read_entries(json.loads(check_file.read_text(encoding="utf-8")))
    answers = {handouts.answer_id(name): entry for name, entry in entries.items()}
    for cell in notebook.cells:
        checks = cell.cell_type == "code" and cell.source.startswith(("check(", "check."))
        if not checks and cell.id not in handouts.ABOUT_CHECKING:
            yield cell
        if entry := answers.get(cell.id):
            hints = handouts.folded_hints(kinds.load(entry.versions[0]).hints)
            solution = handouts.folded("Solution", entry.solution)
            yield nbformat.v4.new_markdown_cell(f"{hints}\n\n{solution}")
