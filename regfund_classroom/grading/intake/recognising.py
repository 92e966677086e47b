"""What a file is to an assignment. Only its content is asked, never its name."""

import re
from enum import Enum, auto

from . import written
from .contents import File
from .handout import CHECKER, MARKER, Handout
from .work import Work

NOT_CODE = re.compile(r"\s*(#|[%!]|get_ipython\(\)\.(?!run_cell)|$)")


class Fit(Enum):
    STAMPED = auto()
    """The assignment, with work in it."""
    UNSTAMPED = auto()
    """Answers to it, in a file of the student's own making."""
    UNTOUCHED = auto()
    PRACTICE = auto()
    OTHER_RELEASE = auto()
    OTHER_SET = auto()
    UNRELATED = auto()
    DAMAGED = auto()


def fit_of(file: File, handout: Handout) -> Fit:
    if not file.work:
        return Fit.DAMAGED if file.damage else Fit.UNRELATED
    assignment, checkers = handout.assignment, _checkers(file.work)
    if any(checker["release"] == assignment.release for checker in checkers):
        return Fit.UNTOUCHED if _is_untouched(file.work, handout) else Fit.STAMPED
    if stamped := [checker["set"] for checker in checkers if checker["release"]]:
        return Fit.OTHER_RELEASE if assignment.name in stamped else Fit.OTHER_SET
    if any(checker["set"] == assignment.name for checker in checkers):
        return Fit.PRACTICE
    return Fit.UNSTAMPED if _has_answers(file.work, handout) else Fit.UNRELATED


def why_not_graded(file: File, fit: Fit, handout: Handout) -> str:
    assignment = handout.assignment
    if fit is Fit.DAMAGED:
        return f"{file.name} {file.damage}."
    if not file.work:
        return f"{file.name} is a {file.path.suffix or 'nameless'} file, not a notebook."
    if fit is Fit.PRACTICE:
        return f"{file.name} is the practice set, which holds the solutions, not the assignment."
    if fit is Fit.UNTOUCHED:
        return f"{file.name} is the assignment as it was handed out, with no work in it."
    if fit in (Fit.OTHER_RELEASE, Fit.OTHER_SET):
        stamp = next(checker for checker in _checkers(file.work) if checker["release"])
        return (
            f"{file.name} is {stamp['set'][:80]}, release {stamp['release'][:20]}, but the master "
            f"is {assignment.name}, release {assignment.release}."
        )
    return f"{file.name} has few or none of this assignment's answers."


def code_lines(work: Work) -> set[str]:
    """Alike for a notebook and its export: no comments, magics or text cells."""
    sources = (source for _, source in work.code if not source.lstrip().startswith('"""'))
    lines = (line for source in sources for line in source.splitlines())
    return {line.strip() for line in lines if not NOT_CODE.match(line)}


def _checkers(work: Work) -> list[re.Match[str]]:
    return [match for _, source in work.code for match in CHECKER.finditer(source)]


def _is_untouched(work: Work, handout: Handout) -> bool:
    code = "\n".join(code_lines(work) if work.is_script else (source for _, source in work.code))
    if handout.added_code(code):
        return False
    return not any(each.text or each.nearby for each in written.answers(work, handout).values())


def _has_answers(work: Work, handout: Handout) -> bool:
    defined = {name for _, source in work.code for name in handout.answered_in(source)}
    texts = (cell.source for cell in work.cells if cell.kind != "code" or work.is_script)
    marked = {name for text in texts for name in MARKER.findall(text)}
    names = handout.assignment.points.keys()
    # One shared name may be chance, as between a chapter and its exercises.
    return len((defined | marked) & names) >= len(names) / 3
