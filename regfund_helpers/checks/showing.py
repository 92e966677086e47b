"""Verdicts as a notebook shows them: rich where it can be, plain text everywhere."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .kinds import Question
from .outcomes import Namespace
from .verdicts import Status, Verdict

RECEIPT = "application/vnd.regfund+json"
"""The type of the part of an output that tells a grader what a check saw."""


class Look(NamedTuple):
    sign: str
    words: str
    color: str


LOOKS = {
    Status.PASSED: Look("✓", "passed", "#009E73"),
    Status.ACCEPTED: Look("✓", "accepted", "#0072B2"),
    Status.BY_HAND: Look("✎", "for a person to mark", "#0072B2"),
    Status.PARTLY: Look("◐", "part of the way", "#E69F00"),
    Status.WRONG: Look("✗", "not right yet", "#D55E00"),
    Status.NOT_ATTEMPTED: Look("○", "not attempted yet", "#888888"),
}


@dataclass(frozen=True)
class Receipt:
    name: str
    student_id: str = ""
    value: Any = None
    """For a check of form alone, the answer that it saw, in plain form."""
    earlier_ids: tuple[str, ...] = ()
    """Others under which this kernel has checked an answer."""


@dataclass(frozen=True, repr=False)
class Note:
    """A cell's output."""

    text: str
    html: str = ""
    """Without it, the text is shown as Markdown."""
    receipt: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        rich = {"text/html": self.html} if self.html else {"text/markdown": self.text}
        return {"text/plain": self.text} | rich | ({RECEIPT: self.receipt} if self.receipt else {})


def heading(name: str, status: Status) -> str:
    """How a check's output begins. Notebooks store it, so it is the same in every release."""
    return f"{LOOKS[status].sign} {name}: {LOOKS[status].words}."


def verdict_note(name: str, verdict: Verdict, footer: str = "") -> Note:
    top = heading(name, verdict.status)
    body = f"<b>{html.escape(top)}</b> {verdict.html or inline_code(verdict.message)}"
    if verdict.detail:
        body += (
            f'<pre style="white-space:pre-wrap;margin:.5em 0 0">{html.escape(verdict.detail)}</pre>'
        )
    if footer:
        body += f'<div style="margin-top:.4em">{inline_code(footer)}</div>'
    lines = [f"{top} {verdict.message}".strip(), verdict.detail, footer]
    return Note("\n".join(filter(None, lines)), _box(LOOKS[verdict.status].color, body))


def mend_first(verdict: Verdict, earlier: Iterable[Question], namespace: Namespace) -> str:
    """What to say if a wrong answer builds on one of these parts, and that is wrong too."""
    for part in earlier if verdict.attempted and verdict.falls_short else ():
        if part.check(namespace).falls_short:
            return f"It may be right all the same: it builds on `{part.name}`, so mend that first."
    return ""


def progress_note(results: Sequence[tuple[Question, Verdict]], graded_later: bool) -> Note:
    automatic = [(question, verdict) for question, verdict in results if not question.by_hand]
    done = sum(verdict.status in (Status.PASSED, Status.ACCEPTED) for _, verdict in automatic)
    earned = sum(question.points * verdict.credit for question, verdict in automatic)
    total = sum(question.points for question, _ in automatic)
    if graded_later:
        top = f"{done} of {len(automatic)} answers in code are ready to be graded."
    else:
        top = f"{done} of {len(automatic)} checks pass: {round(earned, 2):g} of {total:g} points."
    if written := sum(question.points for question, _ in results if question.in_words):
        top += f" Written answers are worth {written:g} more, and no check sees if they are done."
    lines = [
        f"{LOOKS[verdict.status].sign} {question.title}: "
        + (
            "written, so read it over yourself"
            if question.in_words
            else LOOKS[verdict.status].words
        )
        for question, verdict in results
    ]
    body = "<br>".join([f"<b>{top}</b>", *map(inline_code, lines)])
    color = LOOKS[Status.PASSED if done == len(automatic) else Status.NOT_ATTEMPTED].color
    return Note("\n".join([top, *lines]), _box(color, body))


def plain_note(text: str) -> Note:
    return Note(text, _box(LOOKS[Status.NOT_ATTEMPTED].color, inline_code(text)))


def inline_code(text: str) -> str:
    """Text as HTML, with what stands between backticks set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def _box(color: str, body: str) -> str:
    style = f"border-left:4px solid {color};background:{color}1a;padding:.5em .8em"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
