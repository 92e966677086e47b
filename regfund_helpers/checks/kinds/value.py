"""A number, an array, some text, or a collection of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, Unpack

import numpy as np

from ..comparing import Tolerance, difference, form, holds_labels, needs_labels, numbers, unlabelled
from ..outcomes import Namespace, Outcome, look
from ..plain import Labelled, Table, as_code, brief, decode, encode
from ..verdicts import Reason, Status, Verdict, short
from .compared import Case, Compared, expected_from
from .question import Author, Common, Mistake, fields

ROUNDED = 0.005


@dataclass(frozen=True, kw_only=True)
class Value(Compared):
    kind = "value"

    @classmethod
    def make(
        cls,
        author: Author,
        *,
        mistakes: Sequence[Mistake] = (),
        rtol: float = 1e-6,
        atol: float = 1e-9,
        exact_shape: bool = False,
        ordered: bool = False,
        partial: bool = False,
        starter: str = "",
        **common: Unpack[Common],
    ) -> Self:
        """Ask for the variable called `name`.

        Parameters
        ----------
        mistakes : list of Mistake
        rtol, atol : float
            Numbers agree within ``atol + rtol * |expected|``.
        exact_shape : bool
            Tell shape (m,) from (m, 1). Use it only if the prompt names the shape.
        ordered : bool
            Labelled rows must be in the solution's order.
        partial : bool
            Each right entry, or column of a table, earns its share of the points.
        starter : str
            Code to start from.
        """
        shared = fields(common, mistakes)
        case = Case(
            expected=expected_from(look(author.solution, author.namespace)),
            mistakes={mistake.name: Outcome(encode(mistake.answer)) for mistake in mistakes},
        )
        return cls(
            name=author.name,
            cases=(case,),
            tolerance=Tolerance(rtol, atol, exact_shape, ordered),
            partial=partial,
            starter=starter,
            **shared,
        )

    def judge_attempt(self, outcomes: Sequence[Outcome]) -> Verdict:
        verdict = super().judge_attempt(outcomes)
        if self.form_only and verdict.passed:
            return Verdict(Status.ACCEPTED, "It has the right form. Its value is graded later.")
        return verdict

    def fault(self, case: Case, outcome: Outcome) -> Verdict | None:
        if outcome.error:
            return short(Reason.RAISED, f"`{self.name}` cannot be read: {outcome.message}")
        got, expected = decode(outcome.value), decode(case.expected)
        if self.form_only:
            outlines = _outline(got, True), _outline(expected, self.tolerance.by_label)
            found = difference(decode(outlines[0]), decode(outlines[1]), self.tolerance)
        else:
            found = difference(got, expected, self.tolerance)
        wrong = short(
            Reason.WRONG_RESULT, f"`{self.name}` is {brief(got)}, which is not the answer."
        )
        return found and (self.misshapen(found, "is") or wrong)

    def diagnosed(self, fault: Verdict, outcomes: Sequence[Outcome]) -> Verdict:
        """A known mistake may have been rounded. It is named then, but not priced."""
        loose = replace(self, tolerance=self.tolerance._replace(relative=ROUNDED))
        (case,) = self.cases
        if not loose.behaves_like(outcomes, [Outcome(case.expected)]):
            for name in (name for name in self.sentences if loose.makes_mistake(name, outcomes)):
                return replace(self.known_mistake(name), status=Status.WRONG, credit=0)
        return fault

    def explain(
        self, verdict: Verdict, outcomes: Sequence[Outcome], namespace: Namespace
    ) -> Verdict:
        """A relation gives the value away, so only practice is told of one, and never feedback."""
        return super().diagnosed(verdict, outcomes)

    def typed_in(self) -> str:
        return f"{self.name} = {as_code(decode(self.cases[0].expected))}"

    def for_students(self) -> Self:
        (case,) = self.cases
        outline = Case(expected=_outline(decode(case.expected), self.tolerance.by_label))
        return replace(super().for_students(), cases=(outline,), form_only=True)


def _outline(value: Any, by_label: bool) -> Any:
    """The plain form of something with the same shape, and no value, label or order of its own."""

    def anonymous(entries: Any) -> list[Any]:
        outlines = sorted((_outline(entry, by_label) for entry in entries), key=str)
        return [[str(place), outline] for place, outline in enumerate(outlines)]

    if isinstance(value, Table):
        return {"table": anonymous(value.values)}
    if isinstance(value, dict | Labelled) and (by_label or needs_labels(value)):
        return {"dict": anonymous(unlabelled(value))}
    if isinstance(value, tuple):
        return {"tuple": [_outline(part, by_label) for part in value]}
    if (array := numbers(value)) is not None and not holds_labels(value):
        return encode(np.where(np.isfinite(array), 0.0, np.nan))
    if isinstance(value, list | np.ndarray | Labelled):
        return [_outline(part, by_label) for part in unlabelled(value)]
    return "" if isinstance(value, str) else {"other": form(value)}
