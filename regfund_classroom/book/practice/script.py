"""A practice set as the browser's Python gets it."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode

from regfund_helpers.checks import kinds, stored
from regfund_helpers.checks.checker import read_entries
from regfund_helpers.checks.kinds import Question
from regfund_helpers.checks.outcomes import Sink
from regfund_helpers.checks.plain import encode

from ... import cells, markup, notebooks
from ...authoring import handouts
from ...digests import digest
from .kernel import Cell, Script


@dataclass(frozen=True)
class Exercise:
    question: Question
    solution: str
    """Markdown."""

    @property
    def solution_code(self) -> str:
        return "\n\n".join(markup.python_blocks(self.solution))

    @property
    def edition(self) -> str:
        """Changes when an old verdict may no longer hold, and not when only the words do."""
        question = self.question
        return digest([question.key(), question.ballot(), question.probe().forbid])[:12]


class PracticeSet:
    def __init__(self, path: Path) -> None:
        self.name, self.folder, self.notebook = path.stem, path.parent, notebooks.read(path)
        check_file = path.with_suffix(".checks.json").read_text(encoding="utf-8")
        self.exercises = {
            handouts.answer_id(name): Exercise(kinds.load(entry.versions[0]), entry.solution)
            for name, entry in read_entries(json.loads(check_file)).items()
        }
        """By the id of the cell that holds the answer."""

    @property
    def title(self) -> str:
        return markup.headings(self.notebook.cells[0].source)[0].text

    @property
    def autograded(self) -> list[Question]:
        return [each.question for each in self.exercises.values() if not each.question.by_hand]

    @cached_property
    def script(self) -> str:
        """A `Script`, in JSON. This runs the set, with all the packages that it wants."""
        namespace, made = cells.new_namespace(), []
        for cell in self.notebook.cells:
            if cell.cell_type != "code" or is_about_checking(cell):
                continue
            with contextlib.chdir(self.folder), contextlib.redirect_stdout(Sink()):
                results = tuple(_results(cell.source, namespace))
            if exercise := self.exercises.get(cell.id):
                made.append(Cell(exercise.question.name, cell.source))
            else:
                made.append(Cell("", cell.source, results))
        questions = {
            each.question.name: replace(each.question, hints=()).dump()
            for each in self.exercises.values()
        }
        return json.dumps(stored.dump(Script(tuple(made), questions)))

    @property
    def script_file(self) -> str:
        """Named by its content, so that no cache gives a page another edition's."""
        return f"{self.name}-{digest(self.script)[:12]}.json"


def is_about_checking(cell: NotebookNode) -> bool:
    """The page's buttons take the place of these cells."""
    if cell.id in handouts.ABOUT_CHECKING:
        return True
    return cell.cell_type == "code" and cell.source.startswith(("check(", "check."))


def _results(source: str, namespace: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for statement in cells.statements(source, "<cell>"):
        statement.run(namespace)
        names = sorted(cells.bound(statement.node) & namespace.keys())
        plain = {name: encode(namespace[name]) for name in names if _is_plain(namespace[name])}
        yield {name: value for name, value in plain.items() if not _is_too_big(value)}


def _is_plain(value: Any) -> bool:
    """Whether it is the same thing again once it has been stored. A pandas column is not."""
    if isinstance(value, list | tuple | dict):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return isinstance(value, np.ndarray | np.generic | int | float | str)


def _is_too_big(plain: Any) -> bool:
    return isinstance(plain, dict) and "other" in plain
