"""Words that are meant for one place only, marked by comments that Jupyter and GitHub hide.

<!-- notebook -->Left out of the book.<!-- /notebook -->
<!-- book Shown only in the book. -->
<!-- practice -->Left out along with the practice sets.<!-- /practice -->
"""

import re

from . import markup
from .errors import Problem

# Matched first, and passed over, so that a guide can quote a mark.
CODE = r"(?P<code>^```.*?^```|(?<!`)(?P<ticks>`+)[^`\n]+(?P=ticks))"
MARK = r"<!-- ?(?:/?(?:notebook|practice) ?-->|book\s)"
BOOK = r"^<!-- ?book\n(?P<lines>(?:(?!-->).)*\n)-->\n?|<!-- ?book\s(?P<words>.*?)\s?-->"
WORDS_AFTER_A_MARK = rf"^(?={MARK})(?:(?!-->).)*-->[^\n]+"


def for_the_book(text: str, practice: bool) -> str:
    return _worded(text, book=True, practice=practice)


def for_a_notebook(text: str, practice: bool) -> str:
    return _worded(text, book=False, practice=practice)


def without_practice(text: str) -> str:
    """The other marks stay. A link to a set that nobody marked becomes plain words."""
    return markup.without_links_to("exercises", _settled(text, _between("practice"), keep=False))


def _worded(text: str, book: bool, practice: bool) -> str:
    # Markdown takes a whole line that starts with a comment for HTML.
    _refuse(text, WORDS_AFTER_A_MARK, "needs a line of its own, or words before it")
    text = _settled(text, _between("practice"), keep=True) if practice else without_practice(text)
    text = _settled(text, _between("notebook"), keep=not book)
    text = _settled(text, BOOK, keep=book)
    _refuse(text, rf"{MARK}[^\n]*", "is not opened or not closed in the same cell")
    return text


def _between(name: str) -> str:
    opening, closing = f"<!-- ?{name} ?-->", f"<!-- ?/{name} ?-->"
    inside = f"(?:(?!{closing}).)*"
    return rf"^{opening}\n(?P<lines>{inside}\n){closing}\n?|{opening}(?P<words>{inside}){closing}"


def _settled(text: str, passage: str, keep: bool) -> str:
    """The text with each such passage kept or left out, and its marks removed."""

    def settle(found: re.Match[str]) -> str:
        inside = found["lines"] or found["words"] or ""
        return found["code"] or (inside if keep else "")

    return re.sub(f"{CODE}|{passage}", settle, text, flags=re.M | re.S)


def _refuse(text: str, pattern: str, cause: str) -> None:
    for found in re.finditer(f"{CODE}|{pattern}", text, flags=re.M | re.S):
        if not found["code"]:
            raise Problem(f"The mark in `{found[0][:60]}` {cause}.")
