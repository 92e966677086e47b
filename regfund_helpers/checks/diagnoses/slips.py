"""Find a slip of the pen: the one small change to a function's code that would make it right.

The student is told where it is and of what sort, and is left to make the change.
"""

import ast
import inspect
import math
import warnings
from collections.abc import Callable
from typing import Any

from .edits import children, edits
from .limits import IN_A_BROWSER, cpu_time, time_limit
from .reading import tree_of

# Of CPU time, for all the tries together. A phone's browser needs longer to get as far.
SECONDS = 0.25 if IN_A_BROWSER else 0.025
MAKE_A_NEW_ONE = (
    "reshape",
    "ravel",
    "flatten",
    "astype",
    "copy",
    "transpose",
    "delete",
    "concatenate",
)


def slip_in(function: Any, is_right: Callable[[Callable[..., Any]], bool]) -> str:
    """Where one change makes `is_right` true of the function. Nothing if none is found."""
    deadline = cpu_time() + SECONDS
    if not inspect.isfunction(function):
        return ""
    tree, first = tree_of(function.__code__), function.__code__.co_firstlineno
    root = next(iter(tree.body), None)
    if not isinstance(root, ast.FunctionDef):
        return ""
    for node in ast.walk(root):
        match node:
            case ast.Constant(float(value)) if 1e-9 < abs(value - math.pi) < 0.002:
                return f"`{value}` has too few digits for π. Use `np.pi`."
            case ast.Expr(ast.Call(ast.Attribute(attr=method))) if method in MAKE_A_NEW_ONE:
                return f"{_quoted(node)} makes a new array, which that line does not keep."
    places = {id(child): (parent, name) for parent, name, child in children(root)}
    for edit in sorted(edits(root), key=lambda edit: edit.rank):
        if cpu_time() > deadline:
            break
        parent, name = places[id(edit.node)]
        before = getattr(parent, name)
        new = edit.new if isinstance(edit.new, list) else [edit.new]
        for each in new:
            ast.fix_missing_locations(each)
        if isinstance(before, list):
            setattr(
                parent, name, [n for old in before for n in (new if old is edit.node else [old])]
            )
        else:
            setattr(parent, name, edit.new)
        defined: dict[str, Any] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(compile(tree, "<a try>", "exec"), function.__globals__, defined)
        except Exception:
            continue
        finally:
            setattr(parent, name, before)
        with time_limit(deadline + SECONDS - cpu_time()):
            mends = is_right(defined[root.name])
        if mends:
            words = edit.words.format(_quoted(edit.node), _quoted(edit.other or edit.node))
            return f"One change on line {edit.node.lineno + first - 1} would mend it: {words}"
    return ""


def _quoted(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return f"`{text if len(text) <= 70 else text[:69] + '…'}`"
