"""What students were given, so that what they added can be told from it."""

import re
from dataclasses import dataclass
from functools import cached_property

from regfund_helpers.checks.versions import ID_VARIABLE

from ... import cells
from ..assignment import Assignment

MARKER = re.compile(r"[*_]{0,3}Your answer[*_]* *\(`?(\w+)`?\)[*_]*:?[*_]*", re.I)
CHECKER = re.compile(
    r"""Checker\(\s*["'](?P<set>[^"']+)["']\s*(?:,\s*release\s*=\s*["'](?P<release>\w+)["'])?"""
)
ID_LINE = re.compile(rf"^[ \t]*{ID_VARIABLE}[ \t]*(?::[^=\n]*)?=(?!=)(.*)", re.M)
EDITION = re.compile(r"Checker\([^)]*\bedition\s*=\s*(\d{1,4})")


@dataclass
class Handout:
    assignment: Assignment
    is_released: bool = True
    """A master that was never released has only its practice set to be handed in."""

    @cached_property
    def text_lines(self) -> set[str]:
        return {line.strip() for text in self.assignment.handed_out for line in text.splitlines()}

    @cached_property
    def _code_lines(self) -> set[str]:
        sources = self.assignment.handed_out_code
        return {line.strip() for source in sources for line in source.splitlines()}

    def answered_in(self, source: str) -> set[str]:
        """The questions whose names this code seems to set."""
        return {name for name in self.assignment.points if cells.defines(source, name)}

    def added_code(self, source: str) -> list[str]:
        """The lines of a code cell that are the student's own, other than their id."""
        return [
            line
            for line in source.splitlines()
            if (bare := line.strip())
            and bare not in self._code_lines
            and not (ID_LINE.match(bare) or CHECKER.search(bare))
        ]
