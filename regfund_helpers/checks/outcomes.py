"""Call a student's code, and record what happened as plain data."""

import ast
import builtins
import difflib
import inspect
import io
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from .diagnoses.reading import Reading
from .plain import BLANK, decode, encode

Namespace = Mapping[str, Any]


@dataclass(frozen=True)
class Probe:
    """How to look at one answer. It is all that a grader's worker learns of a question."""

    kind: str
    name: str
    inputs: tuple[Any, ...] = ()
    """For each call, its arguments in plain form."""
    forbid: tuple[str, ...] = ()
    method: str = ""


@dataclass(frozen=True)
class Outcome:
    """What an answer is, or what one call of it did."""

    value: Any = None
    """In plain form."""
    missing: bool = False
    wrong_sort: bool = False
    """It is not the sort of thing that was asked for, as when a function is a number."""
    error: str = ""
    """The name of the built-in exception that it raised."""
    message: str = ""
    line: str = ""
    printed: bool = False
    changed: tuple[int, ...] = ()
    """The places of the arguments that it changed."""
    used: str = ""
    """A forbidden call, as it was typed."""
    reading: Reading | None = None
    """What the code of a function shows. It comes with the first call."""
    picture: str = ""
    """A figure, as a base64 PNG."""

    @property
    def has_value(self) -> bool:
        return not (self.missing or self.wrong_sort or self.error)

    @property
    def is_blank(self) -> bool:
        return self.value == BLANK

    @property
    def was_stopped(self) -> bool:
        return self.error == KeyboardInterrupt.__name__


class Sink(io.TextIOBase):
    """Swallows text, however much, and remembers only that there was some."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


def absent(name: str, namespace: Namespace) -> Outcome:
    """There is no such answer. The message is a name that may be a slip for it."""
    alike = {each.casefold(): each for each in namespace if isinstance(each, str)}
    slips = difflib.get_close_matches(name.casefold(), alike, 1, 0.85)
    return Outcome(missing=True, message=alike[slips[0]] if slips else "")


def look(value: Any, namespace: Namespace) -> Outcome:
    try:
        return Outcome(encode(value))
    except Exception as error:
        return describe_error(error, namespace)


def call(
    function: Callable[..., Any], arguments: Any, namespace: Namespace, forbid: Sequence[str] = ()
) -> Outcome:
    """Call `function` on fresh copies of the plain `arguments`."""
    given, printed = decode(arguments, frames=True), Sink()
    with warnings.catch_warnings(), np.errstate(all="ignore"), redirect_stderr(Sink()):
        warnings.simplefilter("ignore")
        try:
            with redirect_stdout(printed), _watching_for(forbid, namespace) as used:
                result = function(*given)
            after = [encode(each, row_numbers=False) for each in given]
            changed = tuple(k for k, before in enumerate(arguments) if after[k] != before)
            return Outcome(
                encode(result), printed=printed.used, changed=changed, used="".join(used)
            )
        except BaseException as error:  # Also sys.exit(), and the stop button on an endless loop.
            return describe_error(error, namespace)


def describe_error(error: BaseException, namespace: Namespace) -> Outcome:
    """The error, and the innermost line of the student's own that led to it."""
    kind = next(c for c in type(error).__mro__ if getattr(builtins, c.__name__, None) is c)
    where = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            code = linecache.getline(frame.f_code.co_filename, number).strip()
            where = f"line {number}, in {frame.f_code.co_name}:\n    {code}"
            where += _shapes(code, {**frame.f_globals, **frame.f_locals})
    return Outcome(error=kind.__name__, message=str(error)[:400], line=where)


def _shapes(line: str, variables: Namespace) -> str:
    named: dict[str, Any] = {
        name: variables.get(name) for name in re.findall(r"(?<![\w.])[^\W\d]\w*", line)
    }
    arrays = {name: each for name, each in named.items() if hasattr(type(each), "ndim")}
    shapes = [
        f"{name} has shape {each.shape}"
        for name, each in arrays.items()
        if getattr(each, "shape", ())
    ]
    return f"\nwhere {', '.join(shapes)}" if shapes else ""


@contextmanager
def _watching_for(forbid: Sequence[str], namespace: Namespace) -> Iterator[list[str]]:
    """Collects the first call of a forbidden package, class or function, under any alias."""
    used: list[str] = []
    if not forbid:
        yield used
        return

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        module = str(frame.f_globals.get("__name__"))
        if not used and frame.f_globals is not namespace and not module.startswith(__package__):
            names = [frame.f_code.co_qualname.partition(".")[0], module.partition(".")[0]]
            hits = [name for name in names if name in forbid]
            if hits and not _importing(frame):
                used.append(_typed_call(frame, namespace) or hits[0])

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield used
    finally:
        sys.settrace(previous)


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame and frame.f_code is not call.__code__:
        yield frame
        frame = frame.f_back


def _importing(frame: FrameType) -> bool:
    """Whether the frame runs as part of an import. Importing a library is not using it."""
    return any(each.f_code.co_filename.startswith("<frozen importlib") for each in _callers(frame))


def _typed_call(frame: FrameType, namespace: Namespace) -> str:
    """The name in the student's own code whose call led to this frame."""
    for own in (each for each in _callers(frame) if each.f_globals is namespace):
        place = inspect.getframeinfo(own, 0).positions
        try:
            tree = ast.parse("".join(linecache.getlines(own.f_code.co_filename)))
        except SyntaxError:
            break
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and place and _ends_at(node, place):
                return ast.unparse(node.func)[:80]
    return ""


def _ends_at(node: ast.Call, place: Any) -> bool:
    return (node.end_lineno, node.end_col_offset) == (place.end_lineno, place.end_col_offset)
