"""A function, judged by what it returns."""

import ast
import contextlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, Unpack

import numpy as np

from ..comparing import Tolerance, difference
from ..diagnoses.errors import in_plain_words
from ..diagnoses.reading import Reading, read
from ..diagnoses.rounding import simpler
from ..diagnoses.slips import slip_in
from ..outcomes import Namespace, Outcome, Probe, absent, call
from ..plain import BLANK, as_code, brief, decode, encode
from ..verdicts import Reason, Verdict, short
from .compared import Case, Compared, expected_from, for_storing
from .question import Author, Common, Mistake, Unsound, fields, refuse

Inputs = Callable[[np.random.Generator], tuple[Any, ...]]
VISIBLE_SEED = 0
LONGEST_EXAMPLE = 700
SIMPLE_CASES = 3
DIAGNOSABLE = (
    Reason.WRONG_RESULT,
    Reason.WRONG_SHAPE,
    Reason.RAISED,
    Reason.NOT_FINITE,
    Reason.RETURNED_NONE,
)


@dataclass(frozen=True, kw_only=True)
class Function(Compared):
    kind = "function"
    PUBLIC = (
        *Compared.PUBLIC,
        "parameters",
        "forbid",
        "method",
        "partial",
        "reading",
        "examples",
        "simple_cases",
    )
    is_code = True
    SORT: ClassVar[str] = "a function, defined with `def`"
    VISIBLE_DRAWS: ClassVar[int] = 5
    HIDDEN_DRAWS: ClassVar[int] = 8

    parameters: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    method: str = ""
    examples: int = 0
    """How many of the cases, at their start, the author wrote out."""
    reading: Reading = Reading()
    """The arguments that the solution does not use, and the given variables that it does."""
    simple_cases: tuple[Case, ...] = ()
    """In round numbers. They only show a fault that the other cases have found."""

    @classmethod
    def make(
        cls,
        author: Author,
        *,
        inputs: Inputs,
        examples: Sequence[tuple[Any, ...]] = (),
        mistakes: Sequence[Mistake] = (),
        forbid: Sequence[str] = (),
        rtol: float = 1e-6,
        atol: float = 1e-9,
        exact_shape: bool = False,
        ordered: bool = False,
        partial: bool = False,
        starter: str = "",
        **common: Unpack[Common],
    ) -> Self:
        """Ask for code that behaves as the solution called `name` does.

        Parameters
        ----------
        inputs : function
            Takes a numpy random generator and returns one tuple of arguments.
        examples : list of tuples
            Small inputs. The prompt shows the first, and a wrong answer the first that it fails.
        mistakes : list of Mistake
        forbid : list of str
            Packages, classes or functions that the answer may not call, such as "sklearn".
        rtol, atol, exact_shape, ordered, partial
            How results are compared, as for `ask.value`.
        starter : str
            Code to start from, such as a version with a bug. By default, the solution's outline.
        """
        made = cls.without_cases(author, forbid, starter=starter, **fields(common, mistakes))
        drawn = cls.draw(author, inputs, examples)
        return replace(
            made,
            cases=tuple(made.case(author, arguments, mistakes) for arguments in drawn),
            tolerance=Tolerance(rtol, atol, exact_shape, ordered),
            partial=partial,
            examples=len(examples),
            simple_cases=() if author.secret else made.simplified(author, drawn[len(examples) :]),
        )

    @classmethod
    def without_cases(cls, author: Author, forbid: Sequence[str], **settings: Any) -> Self:
        if isinstance(forbid, str) or not all(name.isidentifier() for name in forbid):
            refuse('forbid takes a list of bare names, such as ["sklearn", "polyfit"].')
        made = cls(name=author.name, forbid=tuple(forbid), **settings)
        if not cls.as_function(author.solution, made.probe()):
            refuse(f"it is asked for as {cls.SORT}, but is not one.")
        reading = replace(read(author.solution, author.namespace), text="")
        return replace(made, parameters=tuple(made.parameters_of(author.solution)), reading=reading)

    @classmethod
    def as_function(cls, answer: Any, probe: Probe) -> Callable[..., Any] | None:
        """What to call on each input, or None if the answer is of the wrong sort."""
        return answer if callable(answer) else None

    def parameters_of(self, solution: Any) -> Sequence[str]:
        return list(inspect.signature(solution).parameters)

    @classmethod
    def draw(cls, author: Author, inputs: Inputs, examples: Sequence[Any]) -> list[tuple[Any, ...]]:
        hidden = author.secret is not None
        random = np.random.default_rng(author.secret if hidden else VISIBLE_SEED)
        drawn = [inputs(random) for _ in range(cls.HIDDEN_DRAWS if hidden else cls.VISIBLE_DRAWS)]
        drawn = drawn if hidden else [*examples, *drawn]
        if not all(isinstance(arguments, tuple) for arguments in drawn):
            refuse("each input must be a tuple of arguments, such as `(x, y)` or `(x,)`.")
        return drawn

    def case(self, author: Author, arguments: Sequence[Any], mistakes: Sequence[Mistake]) -> Case:
        inputs = encode(list(arguments), row_numbers=False)
        if encode(decode(inputs, frames=True), row_numbers=False) != inputs:
            refuse("inputs must be numbers, text, arrays, tables or lists of them.")
        return Case(
            inputs=inputs,
            expected=expected_from(self.tried(author, author.solution, inputs)),
            mistakes={each.name: self.tried(author, each.answer, inputs) for each in mistakes},
        )

    def simplified(self, author: Author, drawn: Sequence[Any]) -> tuple[Case, ...]:
        """One for each size of input, where the solution can take it."""
        cases: dict[str, Case] = {}
        for arguments in drawn[:SIMPLE_CASES]:
            for simple in simpler(arguments):
                with contextlib.suppress(Unsound):
                    shapes = str([np.shape(a) for a in simple if isinstance(a, np.ndarray)])
                    cases[shapes] = cases.get(shapes) or self.case(author, simple, ())
                    break
        return tuple(sorted(cases.values(), key=lambda case: len(str(case.inputs))))

    def tried(self, author: Author, answer: Any, inputs: Any) -> Outcome:
        """What one of the author's own answers does."""
        function = self.as_function(answer, self.probe())
        if function is None:
            return Outcome(wrong_sort=True)
        return for_storing(call(function, inputs, author.namespace))

    def probe(self) -> Probe:
        inputs = tuple(case.inputs for case in self.cases)
        return Probe(self.kind, self.name, inputs, self.forbid, self.method)

    @classmethod
    def observe(cls, probe: Probe, namespace: Namespace) -> Iterator[Outcome]:
        answer = namespace.get(probe.name)
        function = cls.as_function(answer, probe)
        outcome = Outcome(BLANK if answer is ... else None, wrong_sort=function is None)
        if probe.name not in namespace:
            outcome = absent(probe.name, namespace)
        reading = read(answer, namespace)
        for place, arguments in enumerate(probe.inputs):
            if function and not outcome.was_stopped:
                outcome = call(function, arguments, namespace, probe.forbid)
            yield outcome if place else replace(outcome, reading=reading)

    def judge_attempt(self, outcomes: Sequence[Outcome]) -> Verdict:
        verdict = super().judge_attempt(outcomes)
        used = next((outcome.used for outcome in outcomes if outcome.used), "")
        if used and verdict.attempted:
            message = f"This one is from scratch, and your answer uses `{used}`."
            return short(Reason.USED_A_LIBRARY, message)
        return verdict

    def as_the_starter(self, outcomes: Sequence[Outcome]) -> Verdict:
        starter = self.cases[0].starter
        before, now = (
            each.reading.text if each and each.reading else "" for each in (starter, outcomes[0])
        )
        fault = next(filter(None, map(self.fault, self.cases, outcomes)), None)
        if not (before and now and fault) or before == now:
            return super().as_the_starter(outcomes)
        message = (
            f"You have changed `{self.name}`, but it still does just what the starter code did."
        )
        return short(Reason.STILL_THE_BUG, f"{message} The fault is still there.", fault.detail)

    def diagnosed(self, fault: Verdict, outcomes: Sequence[Outcome]) -> Verdict:
        fault, reading = super().diagnosed(fault, outcomes), outcomes[0].reading or Reading()
        if fault.reason not in DIAGNOSABLE:
            return fault
        borrowed = [f"`{name}`" for name in reading.borrowed if name not in self.reading.borrowed]
        places = (k for k in reading.unused if k not in self.reading.unused)
        unused = [f"`{self.parameters[k]}`" for k in places if 0 <= k < len(self.parameters)]
        said = [
            *(
                [f"It reads {' and '.join(borrowed)} from earlier code, not from its arguments."]
                if borrowed
                else []
            ),
            *([f"It never uses {' or '.join(unused)}."] if unused else []),
        ]
        name = "reads an earlier cell's variable" if borrowed else "an argument is not used"
        # Python's own messages end without a full stop.
        sentences = [fault.message.removesuffix(".") + ".", *said]
        return replace(fault, message=" ".join(sentences), name=name) if said else fault

    def arguments(self, case: Case) -> dict[str, Any]:
        return dict(zip(self.parameters, decode(case.inputs), strict=False))

    def explain(
        self, verdict: Verdict, outcomes: Sequence[Outcome], namespace: Namespace
    ) -> Verdict:
        if verdict.reason not in (*DIAGNOSABLE, Reason.STILL_THE_BUG):
            return verdict
        shown, first = next(p for p in zip(self.cases, outcomes, strict=True) if self.fault(*p))
        # The case that failed goes first, since most tries fail on it too.
        cases = [shown, *(case for case in self.cases if case is not shown)]

        def is_right(function: Callable[..., Any]) -> bool:
            tried = ((case, call(function, case.inputs, namespace)) for case in cases)
            return all(each.has_value and not self._differs(case, each) for case, each in tried)

        if slip := slip_in(namespace[self.name], is_right):
            verdict = replace(verdict, message=f"{verdict.message} {slip}")
        is_example = any(shown is case for case in self.cases[: self.examples])
        for case in () if is_example else self.simple_cases:
            (outcome,) = self.observe(replace(self.probe(), inputs=(case.inputs,)), namespace)
            fault = self.fault(case, outcome)
            if fault and fault.reason is verdict.reason and outcome.error == first.error:
                return replace(verdict, detail=fault.detail)
        return verdict

    def _differs(self, case: Case, outcome: Outcome) -> bool:
        return bool(difference(decode(outcome.value), decode(case.expected), self.tolerance))

    def fault(self, case: Case, outcome: Outcome) -> Verdict | None:
        if accident := self._accident(case, outcome):
            return accident
        got, expected = decode(outcome.value), decode(case.expected)
        found = difference(got, expected, self.tolerance)
        if not found:
            return None
        returned = f"returned: {brief(got)}"
        return self.misshapen(found, "returns", self._shown(case, returned)) or short(
            Reason.WRONG_RESULT,
            f"`{self.name}` gives the wrong result for this input.",
            self._shown(case, returned, f"expected: {brief(expected)}"),
        )

    def _accident(self, case: Case, outcome: Outcome) -> Verdict | None:
        """What went wrong with a call, whatever its result should have been."""
        name = self.name
        if outcome.wrong_sort:
            return short(Reason.WRONG_SORT, f"`{name}` should be {self.SORT}.")
        if outcome.was_stopped:
            message = f"`{name}` was stopped before it finished. Look for a loop that never ends."
            return short(Reason.DID_NOT_FINISH, message, self._shown(case, outcome.line))
        if outcome.error:
            error, plainly = f"{outcome.error}: {outcome.message}", in_plain_words(outcome.message)
            message = f"`{name}` raised {f'{outcome.error}. {plainly}' if plainly else error}"
            detail = self._shown(case, outcome.line, *([error] if plainly else []))
            return replace(short(Reason.RAISED, message, detail), name=f"raised {outcome.error}")
        if outcome.value is None and outcome.printed:
            advice = "Printing only shows a value: `return` it."
            return short(Reason.PRINTED, f"`{name}` prints but returns `None`. {advice}")
        if outcome.value is None:
            message = (
                f"`{name}` returns `None`: for this input, it reaches no `return` with a value."
            )
            return short(Reason.RETURNED_NONE, message, self._shown(case))
        if outcome.changed:
            changed = self.parameters[min(outcome.changed[0], len(self.parameters) - 1)]
            return short(
                Reason.CHANGED_INPUT,
                f"`{name}` changes the `{changed}` that it is given, which spoils the caller's "
                "data. Look for `+=`, `-=` or an assignment to a slice, and work on a copy.",
            )
        return None

    def _shown(self, case: Case, *lines: str) -> str:
        pairs = self.arguments(case).items()
        return "\n".join([*(f"{name} = {brief(value)}" for name, value in pairs), *lines])

    def stub(self, solution: str) -> str:
        for node in reversed(ast.parse(solution).body):
            if isinstance(node, ast.FunctionDef) and node.name == self.name:
                return "\n".join(outline(node, solution, "return ..."))
        raise Unsound("define it with `def`, in a cell before the one that calls `ask`.")

    def listed(self) -> str:
        if not self.examples:
            return ""
        arguments, result = decode(self.cases[0].inputs), decode(self.cases[0].expected)
        example = (
            f"{self.call_as_code([as_code(each) for each in arguments])}\n# gives {brief(result)}"
        )
        return (
            f"For example:\n\n```python\n{example}\n```" if len(example) < LONGEST_EXAMPLE else ""
        )

    def call_as_code(self, arguments: list[str]) -> str:
        short_enough = len(self.name) + sum(len(each) + 2 for each in arguments) < 88
        inside = (
            ", ".join(arguments)
            if short_enough
            else "".join(f"\n    {a}," for a in arguments) + "\n"
        )
        return f"{self.name}({inside})"

    def for_students(self) -> Self:
        cases = [replace(case, mistakes={}) for case in self.cases]
        return replace(super().for_students(), cases=tuple(cases))


def outline(node: ast.FunctionDef, source: str, body: str) -> list[str]:
    """The lines of a function's signature and docstring, and of this body."""
    docstring = [ast.get_source_segment(source, node.body[0])] if ast.get_docstring(node) else []
    inside = [f"    {line}" for line in [*docstring, body]]
    return [f"def {node.name}({ast.unparse(node.args)}):", *inside]
