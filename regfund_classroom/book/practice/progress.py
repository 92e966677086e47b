"""What a page needs in order to count a student's answers: on the front page, and in each set."""

import html
import json
from collections.abc import Sequence
from typing import Any

from regfund_helpers.checks.showing import LOOKS

from .script import PracticeSet


def outline(practice_set: PracticeSet) -> dict[str, Any]:
    questions = [
        {
            "name": each.question.name,
            "title": each.question.title,
            "edition": each.edition,
            "byHand": each.question.by_hand,
        }
        for each in practice_set.exercises.values()
    ]
    return {"name": practice_set.name, "questions": questions}


def front_page(sets: Sequence[PracticeSet]) -> str:
    """Markdown, with a bar for each set."""
    rows = "".join(
        f'<li data-name="{each.name}"><a href="exercises/{each.name}.html">'
        f"{html.escape(each.title)}</a>"
        f'<progress value="0" max="{len(each.autograded)}" aria-hidden="true"></progress>'
        f"<span>0 of {len(each.autograded)}</span></li>"
        for each in sets
    )
    parts = [
        "## Your progress",
        '<p class="course-tally">Each check that you pass is counted here, in this browser.</p>',
        f'<ul class="course-progress">{rows}</ul>',
        started_with("front.js", {"sets": [outline(each) for each in sets]}, root=""),
    ]
    return "\n\n".join(parts) if sets else ""


def started_with(module: str, facts: dict[str, Any], root: str) -> str:
    """HTML that loads one of `static/practice`'s modules, and leaves these facts for it."""
    looks = {status: look._asdict() for status, look in LOOKS.items()}
    data = json.dumps(facts | {"looks": looks, "root": root}).replace("<", "\\u003c")
    return (
        f'<script type="application/json" id="practice">{data}</script>\n'
        f'<script type="module" src="{root}_static/practice/{module}"></script>'
    )
