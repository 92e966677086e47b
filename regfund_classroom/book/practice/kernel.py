"""Runs a student's answer, and checks it. This is the module that runs in the browser.

Every run starts with no variables, and first repeats the cells above that the answer uses. So a
reload, or stopping a loop, loses nothing, and no verdict depends on the order of the clicks.
"""

import io
import json
import traceback
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any

from regfund_helpers.checks import kinds, stored
from regfund_helpers.checks.diagnoses.errors import in_plain_words
from regfund_helpers.checks.outcomes import Sink
from regfund_helpers.checks.plain import decode
from regfund_helpers.checks.showing import mend_first, verdict_note
from regfund_helpers.checks.verdicts import Status

from ... import cells
from . import uses
from .absent import NotHere, StandIn

MOST_PRINTED = 20_000


@dataclass(frozen=True)
class Cell:
    name: str
    """Its question's name, if it is an answer."""
    source: str = ""
    results: tuple[dict[str, Any], ...] = ()
    """In given code, what each statement set when the book was built, if it has a plain form."""


@dataclass(frozen=True)
class Script:
    """A set's code cells, in order, and its questions."""

    cells: tuple[Cell, ...]
    questions: dict[str, Any]


@dataclass(frozen=True)
class Request:
    name: str
    answers: dict[str, str]
    """The code in each of the page's editors."""
    checking: bool = False


@dataclass(frozen=True)
class Reply:
    status: str = ""
    """The verdict's, if there is one."""
    html: str = ""
    raised: bool = False
    needs: str = ""
    """A package that the answer asked for, and that no browser has."""
    advice: str = ""
    """About an error. Plain text, with code between backticks."""
    builds_on: tuple[str, ...] = ()
    """The answers that this one names. If they change, its verdict may."""


@dataclass
class Printer(io.TextIOBase):
    """Passes text on as it is printed, until there is too much to read."""

    show: Callable[[str], Any]
    room: int = field(default=MOST_PRINTED, init=False)

    def write(self, text: str) -> int:
        if text and self.room >= 0:
            too_long = len(text) > self.room
            self.show(text[: self.room] + "\n… (the rest is not shown)\n" * too_long)
            self.room -= len(text)
        return len(text)


class Kernel:
    """`show` is given what the answer prints, and `enter` the name of each answer that starts."""

    def __init__(
        self, script: str, show: Callable[[str], Any], enter: Callable[[str], Any]
    ) -> None:
        self.script = stored.load(Script, json.loads(script))
        self.show, self.enter = show, enter

    def reply(self, request: str) -> str:
        """`run`, in JSON."""
        return json.dumps(stored.dump(self.run(stored.load(Request, json.loads(request)))))

    def run(self, request: Request) -> Reply:
        namespace = cells.new_namespace() | {"display": print}
        NotHere.raised.clear()
        (*above, own), names = self._cells_for(request)
        for cell in above:
            self._repeat(cell, namespace)
        self.enter(own.name)
        printer = Printer(self.show)
        with redirect_stdout(printer), redirect_stderr(printer):
            error = _run_answer(own, namespace)
        reply = Reply(builds_on=tuple(cell.name for cell in above if cell.name in names))
        if error:
            self.show("" if NotHere.raised else _traceback(error, namespace))
            reply = replace(reply, raised=True, advice=in_plain_words(str(error)))
        # After an error, "nothing is called that" would only hide the error.
        if request.checking and (own.name in namespace or not error):
            reply = self._with_verdict(reply, own.name, namespace)
        if NotHere.raised and reply.status != Status.PASSED:
            return Reply(needs=NotHere.raised[0].package, advice=str(NotHere.raised[0]))
        return reply

    def _with_verdict(self, reply: Reply, name: str, namespace: dict[str, Any]) -> Reply:
        question = kinds.load(self.script.questions[name])
        earlier = (kinds.load(self.script.questions[each]) for each in question.earlier)
        try:
            verdict = question.check(namespace)
            footer = mend_first(verdict, earlier, namespace)
        except NotHere:  # Its inputs are tables.
            return reply
        return replace(reply, status=verdict.status, html=verdict_note(name, verdict, footer).html)

    def _cells_for(self, request: Request) -> tuple[list[Cell], set[str]]:
        """The answer's cell, after those above it that set what it reads, and those names."""
        filled = [
            replace(cell, source=_unindented(request.answers.get(cell.name, cell.source)))
            for cell in self.script.cells
        ]
        place = [cell.name for cell in filled].index(request.name)
        earlier = kinds.load(self.script.questions[request.name]).earlier
        sources = [cell.source for cell in filled[: place + 1]]
        needs = uses.needs(sources, also=earlier)
        return [filled[each] for each in needs.places], needs.names

    def _repeat(self, cell: Cell, namespace: dict[str, Any]) -> None:
        self.enter(cell.name)
        with redirect_stdout(Sink()), redirect_stderr(Sink()):
            error = (_run_answer if cell.name else _run_given)(cell, namespace)
        if error:
            which = f"Your answer {cell.name}" if cell.name else "The given code"
            fault = f"raised {type(error).__name__}"
            if isinstance(error, NotHere):
                fault = f"needs {error.package}, which does not run in this page"
            self.show(f"{which}, which this one uses, {fault}.\n")
        NotHere.raised.clear()


def _unindented(source: str) -> str:
    """A notebook forgives an indent that starts on the first line, as pasted code often has."""
    first = next((line for line in source.splitlines() if line.strip()), "")
    indent = first.removesuffix(first.lstrip())
    return "\n".join(line.removeprefix(indent) for line in source.split("\n"))


def _run_given(cell: Cell, namespace: dict[str, Any]) -> Exception | None:
    """A statement that needs an absent package takes its results from the build."""
    statements = cells.statements(cell.source, f"<given code {hash(cell.source)}>")
    for statement, results in zip(statements, cell.results, strict=True):
        try:
            statement.run(namespace)
        except NotHere as error:
            for name in cells.bound(statement.node):
                known = name in results
                namespace[name] = decode(results[name]) if known else StandIn(name, error.package)
        except Exception as error:  # An answer above has taken a name that it needs.
            return error
    return None


def _run_answer(cell: Cell, namespace: dict[str, Any]) -> BaseException | None:
    """As in a notebook, the value of the last line is shown."""
    file_name, value = f"<{cell.name}>", None
    try:
        compile(cell.source, file_name, "exec")
        for statement in cells.statements(cell.source, file_name):
            value = statement.run(namespace)
        if value is not None and not cell.source.rstrip().endswith(";"):
            print(repr(value))
    except BaseException as error:  # Also sys.exit().
        return error
    return None


def _traceback(error: BaseException, namespace: Mapping[str, Any]) -> str:
    """Through the student's own code alone."""
    report = traceback.TracebackException.from_exception(error)
    frames = traceback.walk_tb(error.__traceback__)
    own_files = {frame.f_code.co_filename for frame, _ in frames if frame.f_globals is namespace}
    report.stack[:] = [frame for frame in report.stack if frame.filename in own_files]
    return "".join(report.format(chain=False))[-MOST_PRINTED:]
