"""What the search knows of a page: what a reader sees on it before any fold is opened."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import TypedDict

from docutils import nodes
from sphinx import addnodes

from ...files import CHAPTERS
from ..mathml import as_mathml

LONGEST_TERM = 4
"""In words. A longer run of bold type is a statement."""
LONGEST_MATHS = 20
"""In characters of TeX. More cannot be read as plain letters."""
UNSEARCHED = "no-search"
"""The class of words that many pages repeat."""
UNREAD = (nodes.section, nodes.title, nodes.raw, nodes.math_block, addnodes.compact_paragraph)


class Section(TypedDict):
    page: str
    title: str
    """The page's."""
    anchor: str
    heading: str
    terms: list[str]
    """Those that it is the page's first to set in bold, which is how the course defines one."""
    sums_up: bool
    """Whether it is in a chapter's last section, which repeats what the others teach."""
    text: str
    code: str


def of_page(page: nodes.document, name: str) -> Iterator[Section]:
    title, defined = "", set[str]()
    recap = _recap(page) if name.startswith(f"{CHAPTERS.name}/") else []
    for section in page.findall(nodes.section):
        heading = words(section[0])
        parts = list(_visible(section))
        bold = (words(strong) for part in parts for strong in part.findall(nodes.strong))
        terms = {term.lower() for term in bold if _is_a_term(term)} - defined
        code = [part for part in parts if isinstance(part, nodes.literal_block)]
        yield Section(
            page=name,
            title=title or heading,
            anchor=section["ids"][0] if title else "",
            heading=heading,
            terms=sorted(terms),
            sums_up=section in recap,
            text=" ".join(words(part) for part in parts if part not in code),
            code=" ".join(words(part) for part in code if "output" not in part["classes"]),
        )
        title, defined = title or heading, defined | terms


def words(node: nodes.Node) -> str:
    return " ".join(_text(node).split())


def _recap(chapter: nodes.document) -> list[nodes.section]:
    whole = chapter.next_node(nodes.section)
    last = whole[-1] if whole else None
    return list(last.findall(nodes.section)) if isinstance(last, nodes.section) else []


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        if len(node.astext()) > LONGEST_MATHS:
            return "…"
        letters = html.unescape(re.sub("<[^>]*>", "", as_mathml(node.astext())))
        return unicodedata.normalize("NFKC", letters)
    if isinstance(node, nodes.Text):
        return node.astext()
    return "" if isinstance(node, nodes.raw) else "".join(map(_text, node.children))


def _visible(parent: nodes.Element) -> Iterator[nodes.TextElement]:
    """Its paragraphs and code. A fold holds an answer, and its two tags are separate nodes."""
    folds = 0
    for node in parent.children:
        if isinstance(node, nodes.raw):
            folds += node.astext().count("<details") - node.astext().count("</details")
        if folds or isinstance(node, UNREAD) or not isinstance(node, nodes.Element):
            continue
        if UNSEARCHED in node["classes"]:
            continue
        yield from [node] if isinstance(node, nodes.TextElement) else _visible(node)


def _is_a_term(bold: str) -> bool:
    return len(bold.split()) <= LONGEST_TERM and not bold.endswith((".", ":", ",", ")"))
