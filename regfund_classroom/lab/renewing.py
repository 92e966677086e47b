"""Bring a work folder up to date, and leave all that a student has written as it is."""

import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ..digests import digest
from ..errors import Problem
from ..files import CHAPTERS, COURSE, PRACTICE, STUDENT_DOCS, write_atomically
from .outlines import Outline, Record, comes_from, outline

CHECK_DATA = ".checks.json"


@dataclass(frozen=True)
class Edition:
    """One file of the course, as this folder is to get it."""

    name: str
    text: str
    outline: Outline
    check_data: dict[Path, str]


@dataclass(frozen=True)
class Offer:
    """A file that the student has changed, and the newer edition that lies beside it."""

    theirs: Path
    newer: Path
    is_news: bool


@dataclass
class Changes:
    copied: list[Path] = field(default_factory=list)
    renewed: list[Path] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def update(folder: Path, course: Path = COURSE) -> Changes:
    """Each step leaves a folder that works, so it may be interrupted anywhere."""
    is_first_time = not (folder / CHAPTERS.name).is_dir()
    record, changes = Record(folder), Changes()
    editions = [_edition(course, source, folder, record) for source in _handed_out(course)]
    for edition in editions:
        record.add(edition.name, edition.outline)
    try:
        record.save()
        for edition in editions:
            _hand_out(edition, folder, record.outlines[edition.name], changes)
    except Problem as problem:
        if is_first_time:
            raise
        # A full disk or a locked file must not keep a student from their work.
        changes.problems.append(str(problem))
    return changes


def _handed_out(course: Path) -> list[Path]:
    patterns = [f"{CHAPTERS.name}/*.ipynb", f"{PRACTICE.name}/*.ipynb"]
    patterns += [page.relative_to(COURSE).as_posix() for page in STUDENT_DOCS]
    return [path for pattern in patterns for path in sorted(course.glob(pattern))]


def _edition(course: Path, source: Path, folder: Path, record: Record) -> Edition:
    name, text = source.relative_to(course).as_posix(), source.read_text(encoding="utf-8")
    check_data = {}
    if source.with_suffix(CHECK_DATA).exists():
        data = source.with_suffix(CHECK_DATA).read_text(encoding="utf-8")
        place = _place_for(data, Path(name), folder, record)
        text = text.replace(_call(source.stem), _call(place.name.removesuffix(CHECK_DATA)))
        check_data[place] = data
    return Edition(name, text, outline(text, source.suffix), check_data)


def _place_for(data: str, notebook: Path, folder: Path, record: Record) -> Path:
    """A name is never given to other data. We cannot see every notebook that reads it: one may
    have been renamed, or be open in a browser with answers that are not saved yet."""
    usual, ours = notebook.with_suffix(CHECK_DATA), digest(data)[:8]
    if (folder / usual).exists():
        held = digest(_text_of(folder / usual))[:8]
        record.check_data.setdefault(usual.as_posix(), held)
    else:
        held = record.check_data.setdefault(usual.as_posix(), ours)
    return folder / (usual if held == ours else notebook.with_suffix(f".{ours}{CHECK_DATA}"))


def _call(check_data: str) -> str:
    """How a notebook's file spells the start of the call that reads this check data."""
    return json.dumps(f'Checker("{check_data}"', ensure_ascii=False)[1:-1]


def _hand_out(edition: Edition, folder: Path, known: list[Outline], changes: Changes) -> None:
    for path, data in edition.check_data.items():
        if _text_of(path) != data:
            write_atomically(path, data)
    usual = folder / edition.name
    for number in count():
        path = _numbered(usual, number)
        is_absent = not os.path.lexists(path)
        found = outline(_text_of(path), path.suffix)
        is_untouched = found in known and not path.is_symlink()
        is_due = is_absent or (is_untouched and found != edition.outline)
        if is_due:
            write_atomically(path, edition.text)
        if path != usual and (is_due or is_untouched):
            changes.offers.append(Offer(_numbered(usual, number - 1), path, is_news=is_due))
        elif is_due:
            (changes.copied if is_absent else changes.renewed).append(path)
        if is_due or comes_from(found, edition.outline, known):
            return


def _numbered(usual: Path, number: int) -> Path:
    """The usual name, then `.newer`, `.newer-2` and so on."""
    mark = {0: "", 1: ".newer"}.get(number, f".newer-{number}")
    return usual.with_stem(usual.stem + mark)


def _text_of(path: Path) -> str:
    """With the same line ends on every system. What cannot be read is empty."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError):
        return ""
