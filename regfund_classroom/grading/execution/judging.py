"""From the moments at which an answer was seen to the verdict that counts."""

import builtins
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from regfund_helpers.checks.kinds import Question
from regfund_helpers.checks.outcomes import Outcome
from regfund_helpers.checks.verdicts import Reason, Verdict, short

from .messages import Moment, Ran, When
from .obstacles import is_obstacle
from .sitting import Sitting
from .supervisor import Cut

# A call that takes this share of the time limit and ends makes the next one slow, not endless.
SLOW = 0.1
IN_OUR_WORDS = (Reason.NONE, Reason.KNOWN_MISTAKE, Reason.WEAK_MODEL, Reason.TOO_GOOD)


@dataclass(frozen=True)
class Finding:
    """What an answer was worth at one moment."""

    moment: Moment
    verdict: Verdict
    outcomes: Sequence[Outcome] = ()
    doubt: str = ""
    """Why a person must decide."""


class Judge:
    def __init__(self, sitting: Sitting, ran: Ran, seconds: float) -> None:
        self._sitting, self._ran, self._seconds = sitting, ran, seconds

    def visible(self, question: Question) -> list[Finding]:
        """On the inputs that the student could see, latest first."""
        findings: list[Finding] = []
        for moment in reversed(self._ran.moments[question.name]):
            stopped = (
                f.moment.answer for f in findings if f.verdict.reason is Reason.DID_NOT_FINISH
            )
            if moment.answer not in stopped:
                findings.append(self.at(moment, question))
        return findings

    def decide(
        self, question: Question, findings: list[Finding], hidden: Callable[[], Question]
    ) -> Finding:
        """Code counts at its best. A value gets only one guess."""
        attempts = [finding for finding in findings if finding.verdict.attempted]
        if not attempts:
            return findings[0]
        if not question.is_code:
            return _one_guess(attempts, question)
        settled = []
        for finding in attempts:
            settled.append(self._on_hidden_inputs(finding, question, hidden))
            if settled[-1].verdict.passed:
                return settled[-1]
        best = max(
            settled, key=lambda each: (each.verdict.credit, each.moment.when is When.CHECKED)
        )
        return replace(best, doubt=next((each.doubt for each in settled if each.doubt), ""))

    def at(self, moment: Moment, question: Question) -> Finding:
        name = question.name
        try:
            seen = self._sitting.look(moment, question.probe())
        except Cut as cut:
            self._sitting.notes.append(f"{name} {cut}.")
            slow = self._sitting.slowest > SLOW * self._seconds
            doubt = (
                f"It is slow, and on one input it {cut}." if slow else _obstacle(moment.obstacle)
            )
            return Finding(moment, short(Reason.DID_NOT_FINISH, f"`{name}` {cut}."), (), doubt)
        verdict = question.judge(seen.outcomes)
        if verdict.reason is Reason.TOO_GOOD:
            doubt = verdict.message
        elif seen.unpinned:
            doubt = "It uses an earlier part, which is wrong, in a way that the solution does not."
        else:
            causes = [moment.obstacle, *map(self._obstacle_in, seen.outcomes)]
            doubt = _obstacle(next(filter(None, causes), ""))
        return Finding(moment, verdict, seen.outcomes, "" if verdict.passed else doubt)

    def outcomes(self, moment: Moment, question: Question) -> Sequence[Outcome]:
        """None at all, if the answer has to be cut off."""
        try:
            return self._sitting.look(moment, question.probe()).outcomes
        except Cut:
            return ()

    def _on_hidden_inputs(
        self, visible: Finding, question: Question, hidden: Callable[[], Question]
    ) -> Finding:
        if not visible.verdict.credit:
            return visible
        found = self.at(visible.moment, hidden())
        verdict = question.settle(visible.verdict, found.verdict)
        if verdict is visible.verdict:
            return visible
        if verdict.reason not in IN_OUR_WORDS:
            verdict = _without_hidden_inputs(question, found)
        doubt = found.doubt and f"{verdict.message} The grader cannot tell why."
        return replace(visible, verdict=verdict, doubt=doubt)

    def _obstacle_in(self, outcome: Outcome) -> str:
        if is_obstacle(outcome.error):
            return f"{outcome.error}: {outcome.message}"
        unknown = outcome.missing or outcome.is_blank or outcome.error == NameError.__name__
        return self._ran.unknown_names if unknown else ""


def _one_guess(attempts: list[Finding], question: Question) -> Finding:
    """The latest attempt. If its last check, or what it overwrote, disagrees, a person decides."""
    final = attempts[0]
    sound = [each for each in attempts if not each.moment.obstacle]
    checked = next((each for each in sound if each.moment.when is When.CHECKED), None)
    if question.by_hand:
        return next((f for f in (checked, *attempts) if f and not f.verdict.falls_short), final)
    if checked and checked.verdict.credit != final.verdict.credit:
        was, now = (
            ("right", "wrong")
            if checked.verdict.credit > final.verdict.credit
            else ("wrong", "right")
        )
        return replace(final, doubt=f"It was {was} at its last check, and {now} at the end.")
    unchecked = (each for each in sound if each.moment.when is When.OVERWRITTEN)
    if any(each.verdict.credit > final.verdict.credit for each in unchecked):
        return replace(final, doubt="It was right at one point, and later code changed it.")
    return final


def _without_hidden_inputs(question: Question, found: Finding) -> Verdict:
    """Only our own words: the student's error text or result could spell out the input."""
    errors = [outcome.error for outcome in found.outcomes if outcome.error in vars(builtins)]
    what = f"raises {errors[0]}" if errors else "gives a wrong result"
    what = "does not finish" if found.verdict.reason is Reason.DID_NOT_FINISH else what
    message = f"`{question.name}` works on the inputs that you could see, but {what} on others."
    return short(Reason.UNSEEN_INPUTS, message, credit=found.verdict.credit)


def _obstacle(cause: str) -> str:
    return cause and f"It could not run as it did for the student: {cause[:300].rstrip('.')}."
