"""One source speaks rightly in the book and in a notebook, with the practice sets or without."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from regfund_classroom import notebooks, passages
from regfund_classroom.book.site import WELCOME
from regfund_classroom.errors import Problem
from regfund_classroom.files import CHAPTERS, DOCS, PRACTICE

# A cell of a grid or a map is no notebook's, so `cell` counts only as an order or as a place.
NEEDS_A_NOTEBOOK = re.compile(
    r"Shift ?\+ ?Enter|▸|›|\bkernel\b|double-click|\bhover|\bre-?run\b|\bcheck(\.\w+)?\(|"
    r"\b(run|click|edit|change)\s+(\w+\s+){1,2}cells?\b|\b(next|first|code|this)\s+cells?\b|"
    r"\bcells?\s+(below|above)",
    re.I,
)
NEEDS_THE_BOOK = re.compile(r"link under its title|front page|\*\*Check\*\*|\bbrowser\b")
SPEAKS_OF_SETS = re.compile(r"exercise|practise|practice set", re.I)
MADE_FOR_A_KERNEL = re.compile(r"how-to|progress-heading|.*-answer")


def prose(path):
    cells = (cell for cell in notebooks.read(path).cells if cell.cell_type == "markdown")
    return [cell.source for cell in cells if not MADE_FOR_A_KERNEL.fullmatch(cell.id)]


@pytest.fixture(scope="module")
def chapters():
    texts = [text for path in sorted(CHAPTERS.glob("*.ipynb")) for text in prose(path)]
    return [*texts, (DOCS / "glossary.md").read_text(encoding="utf-8")]


@pytest.fixture(scope="module")
def sets():
    texts = [text for path in sorted(PRACTICE.glob("*.ipynb")) for text in prose(path)]
    for file in PRACTICE.glob("*.checks.json"):
        for entry in json.loads(file.read_text(encoding="utf-8"))["questions"]:
            texts += [entry["solution"], *entry["versions"][0].get("hints", [])]
    return texts


def found(pattern, texts):
    return [match[0] for text in texts for match in pattern.finditer(text)]


def as_seen(text):
    """What a Markdown viewer that knows nothing of the marks shows."""
    rendered = MarkdownIt("commonmark").enable("table").render(text)
    return re.sub(r"<!--.*?-->", "", rendered, flags=re.S).split()


def test_the_book_gives_no_order_that_needs_a_notebook(chapters, sets):
    assert found(NEEDS_A_NOTEBOOK, chapters)
    in_the_book = [passages.for_the_book(text, practice=True) for text in chapters + sets]
    assert found(NEEDS_A_NOTEBOOK, in_the_book) == []


def test_a_notebook_gives_no_order_that_needs_the_book(chapters, sets):
    assert found(NEEDS_THE_BOOK, chapters)
    in_a_notebook = [passages.for_a_notebook(text, practice=True) for text in chapters + sets]
    assert found(NEEDS_THE_BOOK, in_a_notebook) == []


@pytest.mark.parametrize("worded", [passages.for_the_book, passages.for_a_notebook])
def test_without_practice_nothing_speaks_of_the_sets(chapters, worded):
    pages = [path.read_text(encoding="utf-8") for path in (WELCOME, DOCS / "troubleshooting.md")]
    assert found(SPEAKS_OF_SETS, [worded(text, practice=False) for text in chapters + pages]) == []


def test_jupyter_shows_the_notebooks_words_and_nothing_of_the_marks(chapters, sets):
    marked = [text for text in chapters + sets if "<!--" in text]
    assert len(marked) > 16
    for text in marked:
        assert as_seen(text) == as_seen(passages.for_a_notebook(text, practice=True))


MARKED = {
    "all": ("{}", "{}"),
    "notebook": (
        "a <!-- notebook -->{}<!-- /notebook -->",
        "<!-- notebook -->\n{}\n<!-- /notebook -->",
    ),
    "practice": (
        "a <!-- practice -->{}<!-- /practice -->",
        "<!-- practice -->\n{}\n<!-- /practice -->",
    ),
    "book": ("a <!-- book {} -->", "<!-- book\n{}\n-->"),
}


@given(st.lists(st.tuples(st.sampled_from(list(MARKED)), st.integers(0, 1))), st.booleans())
def test_each_place_gets_its_own_passages_in_order(parts, practice):
    text = "\n".join(MARKED[place][form].format(k) for k, (place, form) in enumerate(parts))
    for worded, here in ((passages.for_the_book, "book"), (passages.for_a_notebook, "notebook")):
        places = {"all", here, "practice" if practice else ""}
        wanted = [str(k) for k, (place, _) in enumerate(parts) if place in places]
        assert [word for word in worded(text, practice).split() if word != "a"] == wanted


def test_a_quoted_mark_and_an_ordinary_comment_are_left_alone():
    text = "Write `<!-- notebook -->`. <!-- bookkeeping -->\n\n```md\n<!-- book Hello. -->\n```"
    assert passages.for_the_book(text, practice=False) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("So <!-- notebook -->run it.", "not closed"),
        ("So <!-- notebok -->run it.<!-- /notebook -->", "not opened"),
        ("So <!-- book read it.", "not closed"),
        ("<!-- notebook -->**Run** it.<!-- /notebook -->", "a line of its own"),
        ("<!-- book Read it. --> Then **go on**.", "a line of its own"),
    ],
)
def test_a_faulty_mark_is_refused(text, cause):
    with pytest.raises(Problem, match=cause):
        passages.for_the_book(text, practice=True)
