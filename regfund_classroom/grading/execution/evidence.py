"""What a notebook says of itself. It can send an answer to a person, and never earns a point."""

import ast
import contextlib
from dataclasses import dataclass, field
from typing import Any

from regfund_helpers.checks import stored
from regfund_helpers.checks.showing import RECEIPT, Receipt, heading
from regfund_helpers.checks.verdicts import Status
from regfund_helpers.checks.versions import normalised

from ... import cells
from ..assignment import Assignment
from ..intake.handout import EDITION, ID_LINE, MARKER
from ..intake.notebooks import CONFLICT
from ..intake.work import Cell, Work


@dataclass(frozen=True)
class Evidence:
    student_ids: tuple[str, ...] = ()
    """Each that it holds, the one that counts first."""
    editions: tuple[int, ...] = (1,)
    passed: tuple[str, ...] = ()
    """The answers whose stored check says that they passed."""
    checked_values: dict[str, Any] = field(default_factory=dict)
    """What a check of form alone last saw."""
    conflicted: tuple[str, ...] = ()
    """The answers that stand between the markers of a merge conflict."""
    never_run: tuple[str, ...] = ()
    """The answers that are written where Python does not read them, such as a text cell."""

    @property
    def student_id(self) -> str:
        return self.student_ids[0] if self.student_ids else ""


def gather(work: Work, assignment: Assignment) -> Evidence:
    outputs = [output for cell in work.cells for output in cell.outputs]
    said = "\n".join(str(output.get("text/plain", "")) for output in outputs)
    receipts = _receipts(outputs)
    code = "\n".join(source for _, source in work.code)
    typed = [_id_in(text) for text in reversed(ID_LINE.findall(code))]
    ids = [*typed, *(normalised(receipt.student_id) for receipt in reversed(receipts))]
    ids += [normalised(each) for receipt in receipts for each in receipt.earlier_ids]
    names = [item.name for item in assignment.items if not item.in_words]
    conflicts = [source for _, source in work.code if CONFLICT.search(source)]
    unread = "\n".join(_added(cell, assignment) for cell in work.cells if _is_unread(cell))
    discussed = _with_text_beside(work, names, assignment)
    return Evidence(
        student_ids=tuple(dict.fromkeys(filter(None, ids))),
        editions=tuple(dict.fromkeys(map(int, EDITION.findall(code)))) or (1,),
        passed=tuple(n for n in names if heading(n, Status.PASSED) in said),
        checked_values={each.name: each.value for each in receipts if each.value is not None},
        conflicted=tuple(n for n in names if any(cells.defines(text, n) for text in conflicts)),
        never_run=tuple(n for n in names if n in discussed or cells.defines(unread, n)),
    )


def _with_text_beside(work: Work, names: list[str], assignment: Assignment) -> set[str]:
    """The answers under whose heading the student has added a text cell."""
    found, code, has_text = set[str](), "", False
    for cell in [*work.cells, Cell("markdown", "## ")]:
        if cell.kind == "code":
            code += f"{cell.source[:2000]}\n"
        elif cell.source.startswith("## "):
            found |= {name for name in names if has_text and cells.defines(code, name)}
            code, has_text = "", False
        elif not (cell.source.startswith("<details") or MARKER.search(cell.source)):
            has_text = has_text or bool(_added(cell, assignment).strip())
    return found


def _receipts(outputs: list[dict[str, Any]]) -> list[Receipt]:
    found = []
    for output in (output for output in outputs if RECEIPT in output):
        with contextlib.suppress(TypeError, ValueError):
            found.append(stored.load(Receipt, output[RECEIPT]))
    return found


def _id_in(text: str) -> str:
    """Empty without its quotes, since a kernel would not have run that."""
    try:
        return normalised(ast.literal_eval(text.strip()[:200]))
    except (SyntaxError, ValueError, TypeError):
        return ""


def _is_unread(cell: Cell) -> bool:
    """A magic such as `%%timeit` or `%%writefile` keeps what it is given to itself."""
    return cell.kind != "code" or cell.source[:80].lstrip().startswith("%%")


def _added(cell: Cell, assignment: Assignment) -> str:
    """The cell's lines that were not in a prompt, unless it is a stub."""
    if cell.source.strip() in assignment.handed_out_code:
        return ""
    lines = (line.strip().strip("`") for line in cell.source.splitlines())
    return "\n".join(line for line in lines if line not in assignment.prompt_lines)
