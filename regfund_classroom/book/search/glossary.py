"""The glossary's terms, which tell the search where each idea is taught."""

import re
from collections.abc import Iterator
from typing import TypedDict

from docutils import nodes

from .sections import words

PAGE = "docs/glossary"


class Term(TypedDict):
    title: str
    names: list[str]
    """A row may define two, as "Precision, recall" does."""
    other_names: list[str]
    """Its abbreviation, and what other books call it."""
    definition: str
    chapters: list[int]


def terms(page: nodes.document) -> Iterator[Term]:
    other_names = {title: _names(others) for others, title in _rows(page, "other-names")}
    for title, definition, chapters in _rows(page, "terms"):
        names, _, abbreviation = title.partition("(")
        yield Term(
            title=title,
            names=_names(names),
            other_names=_names(abbreviation) + other_names.get(title, []),
            definition=definition,
            chapters=[int(number) for number in re.findall(r"\d+", chapters)],
        )


def _rows(page: nodes.document, anchor: str) -> Iterator[list[str]]:
    for section in page.findall(nodes.section):
        for body in section.findall(nodes.tbody) if anchor in section["ids"] else ():
            yield from ([words(entry) for entry in row.children] for row in body.children)


def _names(text: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,()]", text) if name.strip()]
