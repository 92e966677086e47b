"""Find the written answers in a piece of work."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ...digests import digest
from . import scripts
from .handout import MARKER, Handout
from .work import Cell, Work

# These are in notebooks that students hold, whatever has been mended in the master since.
PLACEHOLDER = re.compile(r"\*?Double-click here, and replace this line with your answer\.\*?")
QUESTION = re.compile(r"## \d+\. .*\n+\*.* points?\*")
FOLD = re.compile(r"<details>\s*<summary><b>(?:Hint 1|Solution)</b>.*</details>", re.S)
SOLUTION = re.compile(r"<details>\s*<summary><b>Solution</b>.*", re.S)
FOLD_TAGS = re.compile(r"</?details>|<summary>.*</summary>")
SENTENCE = re.compile(r"[^\W\d]+[,;:]? [^\W\d]+[,;:]? [^\W\d]+[,;:]? [^\W\d]+")


class Place(Enum):
    UNDER_MARKER = auto()
    NOWHERE = auto()
    """It is certain that nothing was written."""
    UNKNOWN = auto()


class Answer(NamedTuple):
    place: Place
    text: str = ""
    """What stands under the marker."""
    nearby: str = ""
    """What else might be meant as the answer."""
    version: str = ""
    """Changes with the text and its pictures. Empty where the marker must read the whole file."""
    passages: tuple[tuple[int, str], ...] = ()
    """The text cell by cell, each with the cell's index, which leads to its pictures."""


def version_of(text: str, pictures: tuple[str, ...] = ()) -> str:
    return digest([*text.split(), *pictures])[:8]


def answers(work: Work, handout: Handout, has_enclosures: bool = False) -> dict[str, Answer]:
    """`has_enclosures` says that a document or a photograph came too, which may hold answers."""
    reader, code = _Reader(handout), dict(work.code)
    passages = defaultdict(list)
    for number, stored in enumerate(work.cells, 1):
        lengths = {name: len(lines) for name, lines in reader.under.items()}
        cell = stored._replace(source=code.get(number, stored.source))
        may_be_text = work.is_script and handout.added_code(cell.source)
        reader.read(Cell("markdown", scripts.as_prose(cell.source)) if may_be_text else cell)
        for name, lines in reader.under.items():
            if passage := _joined(lines[lengths.get(name, 0) :]):
                passages[name].append((number - 1, passage))
    # A script's text cannot be told from its code, so only what is under a marker is shown.
    elsewhere = "" if work.is_script else _joined(reader.stray)
    may_be_elsewhere = bool(elsewhere) or has_enclosures or work.is_script
    found = {}
    for name in reader.names:
        text = _joined(reader.under.get(name, []))
        above = _joined(reader.code_above[name])
        if text:
            version = version_of(text, tuple(reader.pictures[name]))
            found[name] = Answer(Place.UNDER_MARKER, text, above, version, tuple(passages[name]))
        elif above or may_be_elsewhere or name not in reader.under:
            found[name] = Answer(Place.UNKNOWN, nearby=above or elsewhere)
        else:
            found[name] = Answer(Place.NOWHERE, version=version_of(""))
    return found


@dataclass
class _Reader:
    """Goes down a notebook. An answer runs from its marker to the next text that was given."""

    handout: Handout
    under: dict[str, list[str]] = field(default_factory=dict)
    code_above: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    pictures: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    stray: list[str] = field(default_factory=list)
    _open: str | None = None
    _code_since_heading: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.names = [item.name for item in self.handout.assignment.items if item.in_words]

    def read(self, cell: Cell) -> None:
        if cell.kind != "code" and (fold := FOLD.search(cell.source)):
            hints = FOLD_TAGS.sub("", SOLUTION.sub("", fold[0])).splitlines()
            self.stray += [line for line in hints if line.strip() not in self.handout.text_lines]
            cell = cell._replace(source=cell.source.replace(fold[0], ""))
        if QUESTION.match(cell.source):
            self._begin_question()
        if cell.kind == "code" and not MARKER.search(cell.source):
            self._read_code(cell.source)
        else:
            self._read_text(cell)

    def _begin_question(self) -> None:
        self._open, self._code_since_heading = None, []

    def _read_code(self, source: str) -> None:
        added = self.handout.added_code(source)
        if not added:
            return
        if self._open:
            self.under[self._open] += [*source.splitlines(), ""]
            return
        answered = self.handout.answered_in(source)
        if answered - set(self.names):  # Its comments are about that answer, unless they say not.
            self.stray += [line for line in added if self._names_a_written_question(line)]
        else:
            self._code_since_heading += added
            self.stray += [line for line in added if answered or _reads_as_prose(line)]

    def _read_text(self, cell: Cell) -> None:
        is_given = cell.source.strip() and cell.source in self.handout.assignment.handed_out
        if is_given:  # Such as the prompt of the same question's next part.
            self._open = None
        for line in PLACEHOLDER.sub("", cell.source).splitlines():
            if (marker := MARKER.search(line)) and marker[1] in self.names:
                self._open, line = marker[1], line[marker.end() :]
                self.under.setdefault(marker[1], [])
                self.code_above[marker[1]] += self._code_since_heading
                self._code_since_heading = []
            elif line.startswith("## ") and line.strip() in self.handout.text_lines:
                self._begin_question()
            if self._open and not is_given:
                self.under[self._open].append(line)
            elif line.strip() not in self.handout.text_lines:
                self.stray.append(line)
        if self._open:
            self.under[self._open].append("")
            self.pictures[self._open] += [digest(dict(data)) for data in cell.attachments.values()]

    def _names_a_written_question(self, line: str) -> bool:
        return bool(set(re.findall(r"\w+", line)) & set(self.names))


def _reads_as_prose(line: str) -> bool:
    """A comment, a string or a bare sentence, unlike `for k in range(3)`."""
    is_code = re.match(r"\s*(for|from|import|if|elif|while|with|return|assert)\b", line)
    return bool(re.match(r"""\s*(#\s*\S+\s+\S|["'])""", line)) or (
        not is_code and bool(SENTENCE.search(line[:2000]))
    )


def _joined(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
