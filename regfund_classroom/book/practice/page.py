"""A practice set's cells, with a place to answer each question. `static/practice` runs it."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from regfund_helpers.checks.kinds import Question
from regfund_helpers.checks.kinds.question import Ballot
from regfund_helpers.checks.showing import verdict_note

from ...authoring import handouts
from . import progress
from .offer import Offer, Unsolved
from .script import Exercise, PracticeSet, is_about_checking

HOW_TO = (
    "Answer right here. **Run** shows what your code prints, and **Check** tells you whether it is "
    "right and, if not, what went wrong. Code that is given, and your answers above, are run for "
    "you. Your work is kept in this browser, and [you can take it away](#your-progress) as a "
    "notebook."
)
ABOUT_THE_EDITOR = (
    "Python loads when you first type code: {megabytes:.0f} MB at most, which your browser keeps. "
    '<span class="keys">In an editor, <kbd>Shift</kbd> + <kbd>Enter</kbd> checks, <kbd>Ctrl</kbd> '
    "+ <kbd>Enter</kbd> runs, and <kbd>Esc</kbd> then <kbd>Tab</kbd> moves on.</span>"
)
WITHOUT_PYTHON = (
    "Answer the choices and the written questions right here: your work is kept in this browser. "
    "This copy of the book has no Python, so for the questions in code, use {notebook}."
)
NOT_STARTED = """<p class="not-started">To answer here, this page needs JavaScript, and must come
from a web server and not from a file. Or use {notebook}.</p>"""


def page_cells(worded: NotebookNode, practice_set: PracticeSet, offer: Offer) -> list[NotebookNode]:
    """`worded` is the set's notebook, in the words that are meant for the book."""
    notebook = f'<a href="{_download(practice_set)}" download>the notebook</a>'
    made: list[NotebookNode] = []
    for cell in worded.cells:
        if exercise := practice_set.exercises.get(cell.id):
            if exercise.question.ballot():
                made[-1].source = made[-1].source.removesuffix(exercise.question.listed())
            made.append(new_markdown_cell(_question(exercise, cell.source, offer, notebook)))
        elif cell.id == handouts.HOW_TO_CELL:
            made.append(new_markdown_cell(_unsearched(_how_to(offer, notebook))))
        elif not is_about_checking(cell):
            made.append(cell)
    return [*made, new_markdown_cell(_closing(practice_set, offer))]


def _download(practice_set: PracticeSet) -> str:
    return f"../downloads/exercises/{practice_set.name}.ipynb"


def _how_to(offer: Offer, notebook: str) -> str:
    words = WITHOUT_PYTHON.format(notebook=notebook)
    if offer.python:
        words = f"{HOW_TO}\n\n{ABOUT_THE_EDITOR.format(megabytes=offer.megabytes)}"
    return f"{words}\n\n{NOT_STARTED.format(notebook=notebook)}"


def _question(exercise: Exercise, starter: str, offer: Offer, notebook: str) -> str:
    question = exercise.question
    if ballot := question.ballot():
        place = _options(question.name, ballot)
    elif question.in_words:
        place = _text_box(question.name)
    else:
        place = _editor(question, starter, offer, notebook)
    parts = [
        f'<div class="question" data-name="{question.name}">',
        place,
        '<div class="verdict" role="status"></div>',
        handouts.folded_hints(question.hints),
        handouts.folded("Solution", exercise.solution),
        "</div>",
    ]
    return "\n\n".join(parts)


def _options(name: str, ballot: Ballot) -> str:
    kind = "checkbox" if ballot.several else "radio"
    labels = (
        f'<label><input type="{kind}" name="{name}" value="{letter}" autocomplete="off">'
        f"<span>**({letter})** {text}</span></label>"
        for letter, text in ballot.options.items()
    )
    opening = '<fieldset class="options" aria-label="Your answer">'
    return "\n\n".join([opening, *labels, "</fieldset>", _buttons(check="Check")])


def _text_box(name: str) -> str:
    return (
        f'<textarea name="{name}" rows="6" autocomplete="off" disabled '
        'aria-label="Your answer, in words" '
        'placeholder="Your answer. No check can read it, so compare it with the solution '
        'afterwards."></textarea>'
    )


def _editor(question: Question, starter: str, offer: Offer, notebook: str) -> str:
    code = f'<div class="editor">\n\n```python\n{starter}\n```\n\n</div>'
    if not offer.python:
        return f'{code}\n\n<p class="elsewhere">Answer this one in {notebook}.</p>'
    unsolved = offer.unsolved.get(question.name)
    parts = [
        _elsewhere(unsolved, notebook) if unsolved else "",
        code,
        _buttons(check="Check", run="Run", stop="Stop", reset="Start again"),
        '<div><pre class="printed" tabindex="0" hidden></pre></div>',
        '<p class="activity" role="status"></p>',
    ]
    return "\n\n".join(parts)


def _elsewhere(unsolved: Unsolved, notebook: str) -> str:
    cause = f"needs {unsolved.needs}, which does not run" if unsolved.needs else "does not run"
    words = f"This question {cause} in this page. "
    words += f"Work on it in {notebook}, which comes with your answers so far."
    if unsolved.can_be_typed_in:
        words += " A result that you have worked out elsewhere can be typed in and checked here."
    return f'<p class="elsewhere">{words}</p>'


def _buttons(**labels: str) -> str:
    buttons = (
        f'<button type="button" class="{action}" disabled>{label}</button>'
        for action, label in labels.items()
    )
    return f'<div class="actions">{"".join(buttons)}</div>'


def _closing(practice_set: PracticeSet, offer: Offer) -> str:
    facts = progress.outline(practice_set)
    for described, (cell, exercise) in zip(
        facts["questions"], practice_set.exercises.items(), strict=True
    ):
        described |= {"cell": cell} | _for_answering(exercise.question)
    facts |= {"notebook": _download(practice_set), "python": offer.python}
    body = [
        '<div class="tally"></div>',
        "Only this browser has your work, and clearing its data would lose it. The notebook below "
        "holds all of your answers, and runs by itself in Jupyter.",
        _buttons(take="Download my work as a notebook"),
        progress.started_with("set.js", facts, root="../"),
    ]
    return "## Your progress\n\n" + _unsearched("\n\n".join(body))


def _for_answering(question: Question) -> dict[str, Any]:
    if ballot := question.ballot():
        return {"options": ballot.options, "replies": dict(_replies(question, ballot))}
    if question.in_words:
        return {"marker": handouts.answer_marker(question.name)}
    return {"starter": question.starter}


def _replies(question: Question, ballot: Ballot) -> Iterator[tuple[str, dict[str, str]]]:
    """The check of everything that can be clicked, so that a choice needs no Python."""
    for count in range(1, len(ballot.options) + 1 if ballot.several else 2):
        for letters in itertools.combinations(ballot.options, count):
            answer = list(letters) if ballot.several else letters[0]
            verdict = question.check({question.name: answer})
            html = verdict_note(question.name, verdict).html
            code = f"{question.name} = {json.dumps(answer)}"
            yield "".join(letters), {"status": verdict.status, "html": html, "code": code}


def _unsearched(text: str) -> str:
    """Every set has these words, so a search should find them in none."""
    return f"~~~~~{{container}} no-search\n\n{text}\n~~~~~"
