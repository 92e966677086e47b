"""Put Python into the site, and find out which questions it can solve by solving them."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from regfund_helpers.checks.verdicts import Status

from ...files import write_atomically
from . import runtime
from .kernel import Reply, Request
from .script import PracticeSet

FOLDER = "python"


class Unsolved(NamedTuple):
    """A question whose solution fails in a browser."""

    needs: str
    """The package that it lacks, if that is the cause."""
    can_be_typed_in: bool


@dataclass(frozen=True)
class Offer:
    """What one set's page can do."""

    python: dict[str, Any] | None = None
    """The addresses of what the page loads, if the site has Python."""
    unsolved: dict[str, Unsolved] = field(default_factory=dict)
    megabytes: float = 0
    """What a student downloads, from a server that compresses nothing."""


@dataclass(frozen=True)
class Practice:
    offers: dict[str, Offer] = field(default_factory=dict)
    """By the set's name."""
    summary: str = ""
    """For whoever builds the book."""


def prepare(sets: Sequence[PracticeSet], site_root: Path) -> Practice:
    if not sets:
        return Practice()
    try:
        python = runtime.obtain()
        trials = [(each.script, _solving(each)) for each in sets]
        replies = python.replies(trials)
    except runtime.Unobtainable as cause:
        summary = (
            "The book has no Python and no code editor, so of its exercises only choices and "
            f"written answers work in the page. The cause: {cause}"
        )
        return Practice({each.name: Offer() for each in sets}, summary)
    shutil.copytree(python.served, site_root / FOLDER / python.folder.name)
    write_atomically(site_root / FOLDER / runtime.course_file(), runtime.course_archive())
    offers = {}
    for each, (_, requests), answered in zip(sets, trials, replies, strict=True):
        write_atomically(site_root / FOLDER / each.script_file, each.script)
        addresses = _addresses(python, each, site_root)
        size = addresses["bytes"] + (python.served / "worker.js").stat().st_size
        offers[each.name] = Offer(addresses, _unsolved(requests, answered), size / 1e6)
    return Practice(offers, _summary(sets, offers))


def _solving(practice_set: PracticeSet) -> list[Request]:
    """Two for each question: its solution, and then its result as if worked out elsewhere."""
    exercises = [each for each in practice_set.exercises.values() if not each.question.in_words]
    solutions = {each.question.name: each.solution_code for each in exercises}
    return [
        Request(question.name, answers, checking=True)
        for question in (each.question for each in exercises)
        for answers in (solutions, {question.name: question.typed_in()})
    ]


def _unsolved(requests: Sequence[Request], replies: Sequence[Reply]) -> dict[str, Unsolved]:
    return {
        request.name: Unsolved(solved.needs, can_be_typed_in=_passes(typed))
        for request, solved, typed in zip(requests[::2], replies[::2], replies[1::2], strict=True)
        if not _passes(solved)
    }


def _passes(reply: Reply) -> bool:
    return not reply.raised and reply.status in (Status.PASSED, Status.BY_HAND)


def _addresses(
    python: runtime.Runtime, practice_set: PracticeSet, site_root: Path
) -> dict[str, Any]:
    folder = f"{FOLDER}/{python.folder.name}/"
    archives = [folder + runtime.NUMPY_FILE, f"{FOLDER}/{runtime.course_file()}"]
    script = f"{FOLDER}/{practice_set.script_file}"
    fetched = [*archives, script, *(folder + name for name in runtime.PYODIDE_FILES)]
    size = sum((site_root / name).stat().st_size for name in fetched)
    return {"folder": folder, "archives": archives, "script": script, "bytes": size}


def _summary(sets: Sequence[PracticeSet], offers: dict[str, Offer]) -> str:
    solved = [
        question.name not in offers[each.name].unsolved
        for each in sets
        for question in each.autograded
    ]
    return (
        f"{sum(solved)} of the {len(solved)} autograded questions can be solved in the page. "
        "The others offer the notebook."
    )
