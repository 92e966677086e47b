"""The `check` of a notebook."""

import copy
import json
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from . import kinds, stored
from .kinds import Question
from .plain import decode
from .showing import Note, Receipt, mend_first, plain_note, progress_note, verdict_note
from .verdicts import Verdict
from .versions import ID_VARIABLE, normalised, version_for

FORMAT = 2
NEEDS_ID = (
    f'Put your id between the quotes in the line `{ID_VARIABLE} = ""` near the top, and run that '
    "cell. Then run this one again."
)


@dataclass(frozen=True)
class Entry:
    """A question as a check file holds it."""

    versions: tuple[dict[str, Any], ...]
    drawn_as: str = ""
    """If students get their own versions, the name by which one is drawn. Parts share it."""
    solution: str = ""
    """The worked solution, in a practice set."""


class Unavailable(Exception):
    """Why a question cannot be checked, in words for the student."""


class Keeper:
    """Keeps given variables that one question changes, for the questions after it."""

    def __init__(self) -> None:
        self._kept: dict[str, Any] = {}

    def keep(self, *names: str) -> None:
        """Remember these variables as they were the first time."""
        namespace = notebook_variables()
        for name in (name for name in names if name in namespace and name not in self._kept):
            self._kept[name] = copy.deepcopy(namespace[name])

    def restore(self, *names: str) -> None:
        """Set these variables back to what was kept."""
        kept = {name: copy.deepcopy(self._kept[name]) for name in names if name in self._kept}
        notebook_variables().update(kept)


class Checker(Keeper):
    """Checks the answers of one set against ``<name>.checks.json``, which lies beside the notebook.

    Parameters
    ----------
    name : str
        The set's name.
    release, edition : optional
        In an assignment, these tell the grader which copy of the set this is.
    """

    folder: ClassVar[Path] = Path()
    """Where check files lie. An assignment brings its own."""

    def __init__(self, name: str, release: str = "", edition: int = 1) -> None:
        super().__init__()
        self._release, self._trouble = release, ""
        self._entries: dict[str, Entry] = {}
        self._passed: dict[str, tuple[Question, object, Verdict]] = {}
        self._loaded: dict[tuple[str, int], Question] = {}
        self._hints_seen: Counter[str] = Counter()
        path = self.folder / f"{name}.checks.json"
        try:
            self._entries = read_entries(json.loads(path.read_text(encoding="utf-8")))
        except (OSError, ValueError, KeyError, TypeError) as error:
            self._trouble = (
                f"The checks cannot read {path} ({error}). "
                "Keep that file in the same folder as this notebook, and run the first cell again."
            )

    def __call__(self, name: str) -> Note:
        """Check the answer called `name`."""
        namespace = notebook_variables()
        try:
            question = self._question(name, namespace)
        except Unavailable as why:
            return plain_note(str(why))
        outcomes = list(question.observe(question.probe(), namespace))
        verdict = question.explain(question.judge(outcomes), outcomes, namespace)
        self._passed.pop(name, None)
        if verdict.passed and question.is_code:
            self._passed[name] = (question, namespace[name], verdict)
        if verdict.attempted and self._entries[name].drawn_as:
            self._ids_used(namespace).add(normalised(namespace.get(ID_VARIABLE)))
        note = verdict_note(name, verdict, self._next_step(question, verdict, namespace))
        return self._with_receipt(note, name, outcomes[0].value if question.form_only else None)

    def show(self, name: str) -> Note:
        """Show your own version of a question, and set the variables that come with it."""
        namespace = notebook_variables()
        try:
            question = self._question(name, namespace)
        except Unavailable as why:
            return plain_note(str(why))
        namespace.update({key: decode(part, frames=True) for key, part in question.given.items()})
        return self._with_receipt(Note(question.prompt), name)

    def hint(self, name: str) -> Note:
        """Show the next hint, with those before it."""
        try:
            hints = self._question(name, notebook_variables()).hints
        except Unavailable as why:
            return plain_note(str(why))
        self._hints_seen[name] = seen = min(self._hints_seen[name] + 1, len(hints))
        lines = [f"**Hint {k} of {len(hints)}.** {hint}" for k, hint in enumerate(hints[:seen], 1)]
        if seen < len(hints):
            lines.append("*Still stuck? Run this cell again for the next hint.*")
        elif self._entries[name].solution:
            lines.append(f'*No hint is left. For the solution, run* `check.solution("{name}")`.')
        return Note("\n\n".join(lines) or "This question has no hints.")

    def solution(self, name: str) -> Note:
        """Show the worked solution. An assignment holds none."""
        try:
            self._question(name, notebook_variables())
        except Unavailable as why:
            return plain_note(str(why))
        worked = self._entries[name].solution
        return Note(f"**Solution.**\n\n{worked}" if worked else "This set holds no solutions.")

    def progress(self) -> Note:
        """Check every answer, and show the tally."""
        namespace = notebook_variables()
        try:
            questions = [self._question(name, namespace) for name in self._entries or [""]]
        except Unavailable as why:
            return plain_note(str(why))
        known = [question.name in namespace for question in questions if not question.in_words]
        if known and not any(known):
            return plain_note(
                "Python knows none of your answers yet, as after a restart. They are still in "
                "the notebook: run the cells above, and then this one again."
            )
        results = [(question, self._standing(question, namespace)) for question in questions]
        return progress_note(results, graded_later=bool(self._release))

    def _question(self, name: str, namespace: dict[str, Any]) -> Question:
        if not isinstance(name, str) or name not in self._entries:
            known = ", ".join(f'"{known}"' for known in self._entries)
            raise Unavailable(self._trouble or f"Give a question's name, in quotes: {known}.")
        entry, version = self._entries[name], 0
        if entry.drawn_as:
            if not (student_id := normalised(namespace.get(ID_VARIABLE))):
                raise Unavailable(NEEDS_ID)
            version = version_for(self._release, student_id, entry.drawn_as)
        if (name, version) not in self._loaded:
            self._loaded[name, version] = kinds.load(entry.versions[version])
        return self._loaded[name, version]

    def _standing(self, question: Question, namespace: dict[str, Any]) -> Verdict:
        """A function that passed stays passed, though a later question reuses a name it reads."""
        asked, answer, verdict = self._passed.get(question.name, (None, None, None))
        unchanged = asked is question and namespace.get(question.name) is answer
        return verdict if verdict and unchanged else question.check(namespace)

    def _next_step(self, question: Question, verdict: Verdict, namespace: dict[str, Any]) -> str:
        name, has_solution = question.name, bool(self._entries[question.name].solution)
        solution = f'`check.solution("{name}")`'
        if question.in_words:
            offers = [f'`check.hint("{name}")` gives a hint.'] * bool(question.hints)
            return " ".join(offers + [f"Afterwards, compare it with {solution}."] * has_solution)
        if not verdict.falls_short:
            return f"To compare it with ours, run {solution}." if has_solution else ""
        earlier = (self._question(each, namespace) for each in question.earlier)
        if advice := mend_first(verdict, earlier, namespace):
            return advice
        if (seen := self._hints_seen[name]) < len(question.hints):
            return f'For hint {seen + 1} of {len(question.hints)}, run `check.hint("{name}")`.'
        return f"If you are stuck, run {solution}." if has_solution else ""

    def _ids_used(self, namespace: dict[str, Any]) -> set[str]:
        """Kept among the notebook's variables, since running all cells makes a new checker."""
        return namespace.setdefault(f"_ids_in_{self._release}", set())

    def _with_receipt(self, note: Note, name: str, value: Any = None) -> Note:
        if not self._release:
            return note
        namespace = notebook_variables()
        student_id = normalised(namespace.get(ID_VARIABLE))
        earlier = tuple(sorted(self._ids_used(namespace) - {student_id}))
        receipt = Receipt(name, student_id, value, earlier)
        return replace(note, receipt=stored.dump(receipt))


def read_entries(data: dict[str, Any]) -> dict[str, Entry]:
    if data["format"] > FORMAT:
        raise ValueError("it needs a newer version of the course")
    # In format 1, each entry is its only version.
    entries = [each if data["format"] > 1 else {"versions": [each]} for each in data["questions"]]
    return {each["versions"][0]["name"]: stored.load(Entry, each) for each in entries}


def notebook_variables() -> dict[str, Any]:
    """The variables of the code that called the checker."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return frame.f_globals
