"""The course as it is given away: whole, or as one notebook that runs alone."""

import tomllib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from nbformat import NotebookNode, from_dict

import regfund_helpers

from .. import markup, notebooks, passages
from ..files import CHAPTERS, COURSE, PRACTICE, STUDENT_DOCS
from . import bundle, outline

Files = dict[str, bytes]
FOLDER = "regression-fundamentals"
README = Path(__file__).parent / "templates/course_note.md"


def alone(path: Path, practice: bool) -> str:
    """A chapter or a practice set that needs nothing beside it. Its cells keep their ids."""
    notebook = notebooks.read(path)
    reword(notebook, partial(passages.for_a_notebook, practice=practice))
    reword(notebook, markup.without_course_links)
    data = {file.name: file.read_bytes() for file in _data_of(path)}
    if path.parent == PRACTICE:
        checks = path.with_suffix(".checks.json").read_text(encoding="utf-8")
        set_up = bundle.cell(path.stem, checks, data)
    else:
        set_up = bundle.chapter_cell(path.stem, data)
    code = (place for place, cell in enumerate(notebook.cells) if cell.cell_type == "code")
    notebook.cells.insert(next(code, 0), from_dict(outline.as_notebook([set_up])["cells"][0]))
    return notebooks.dumps(notebook)


def whole_course(sets: Sequence[Path]) -> bytes:
    """A zip file in which `run.py` works. Of the exercises, it holds only `sets`.

    It holds no master, which would give away every version of an assignment.
    """
    files = bundle.package(Path(regfund_helpers.__file__).parent)
    files |= bundle.package(Path(__file__).parents[1])
    files |= chapters(practice=bool(sets))
    files |= {_name(path): _content(path, practice=bool(sets)) for path in _carried_by_a_wheel()}
    for path in sets:
        files |= _read([path, path.with_suffix(".checks.json"), *_data_of(path)])
    files["README.md"] = _content(README, practice=bool(sets))
    return bundle.zipped({f"{FOLDER}/{name}": content for name, content in files.items()})


def chapters(practice: bool) -> Files:
    """Each with its data. Without `practice`, they say nothing of the sets."""
    files = Files()
    for path in sorted(CHAPTERS.glob("*.ipynb")):
        files |= _read([path, *_data_of(path)])
        if not practice:
            notebook = notebooks.read(path)
            reword(notebook, passages.without_practice)
            files[_name(path)] = notebooks.dumps(notebook).encode()
    return files


def students_guides(practice: bool) -> Files:
    return {_name(path): _content(path, practice) for path in STUDENT_DOCS}


def reword(notebook: NotebookNode, change: Callable[[str], str]) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = change(cell.source)


def _carried_by_a_wheel() -> list[Path]:
    """All that it carries beside the packages, other than chapters and exercises."""
    project = tomllib.loads((COURSE / "pyproject.toml").read_text(encoding="utf-8"))
    names = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    paths = [COURSE / name for name in names if COURSE / name != CHAPTERS]
    return [file for path in paths for file in (path, *path.glob("*")) if file.is_file()]


def _data_of(path: Path) -> list[Path]:
    """The files beside a notebook that it names, other than notebooks."""
    others = (file for file in sorted(path.parent.iterdir()) if file.suffix != ".ipynb")
    text = path.read_text(encoding="utf-8")
    return [file for file in others if file.is_file() and file.name in text]


def _content(path: Path, practice: bool) -> bytes:
    if practice or path.suffix != ".md":
        return path.read_bytes()
    return passages.without_practice(path.read_text(encoding="utf-8")).encode()


def _read(paths: Sequence[Path]) -> Files:
    return {_name(path): path.read_bytes() for path in paths}


def _name(path: Path) -> str:
    return path.relative_to(COURSE).as_posix()
