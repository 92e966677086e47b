"""`regfund release`: what a class is given, and what the instructor keeps."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from nbformat import from_dict

import regfund_helpers

from .. import notebooks
from ..digests import digest
from ..errors import Problem
from ..files import MASTERS, write_atomically
from ..grading.assignment import Assignment
from . import bundle, check_files, editions, giveaways, handouts, masters, outline, soundness
from .editions import Posting
from .giveaways import Files
from .masters import Master

DISTRIBUTION = "regression-fundamentals"
TEMPLATES = Path(__file__).parent / "templates"
FOR_STUDENTS = """anywidget ipykernel ipython ipywidgets jupyterlab matplotlib numpy pandas pillow
    scikit-learn scipy seaborn statsmodels tqdm""".split()  # noqa: SIM905
NOT_FOR_GRADESCOPE = {"anywidget", "ipykernel", "jupyterlab", "nbclient"}
LARGEST_ATTACHED_MB = 25


@dataclass(frozen=True)
class Options:
    only: Sequence[str] = ()
    hints: bool = True
    chapters: bool = True
    gradescope: bool = False


def release(sets: Sequence[str], out: Path, options: Options) -> list[str]:
    """Write the release into `out`, or post its own masters again. Returns a report."""
    paths = [masters.find(name) for name in sets]
    again = all(path.parent == (out / "private").resolve() for path in paths)
    if not again and ((out / "private").exists() or (out / "students").exists()):
        raise Problem(
            f"{out} already holds a release, which grading needs. Choose a new --out. To post this "
            f"one again, mend its master in {out / 'private'}, and name that file."
        )
    if again and options.only:
        raise Problem("--only is for a new release. To drop a question, use the marking sheet.")
    loaded = _picked([masters.load(path) for path in paths], options.only)
    if len({master.name for master in loaded}) < len(loaded):
        raise Problem("Two of the sets have the same name.")
    assignments = [
        (_reposted if again else _new)(each.for_assignment(), options) for each in loaded
    ]

    students = _read_folder(out / "students") if again else _course_for_students(options.chapters)
    private, lines = Files(), []
    for assignment in assignments:
        name = assignment.name
        students[f"assignments/{name}.ipynb"] = _handout(assignment)
        kept = _kept(assignment, apart=_clashes(assignment.master, loaded))
        record = editions.file_of(assignment.master.path).name
        private |= {record: kept[record]} if again else kept
        autograder = f"{name}-gradescope.zip"
        if options.gradescope or (out / "private" / autograder).exists():
            private[autograder] = _autograder(kept)
        if changed := _changed_since_posted(assignment):
            lines.append(
                f"Both the question and its answer have changed in {', '.join(changed)}. You will "
                "have to mark those for students who hand in an earlier copy, unless they pass."
            )
        lines.append(
            f"{name}: {len(assignment.master.recipes)} questions, {assignment.max_score:g} points "
            f"({assignment.auto_max:g} automatic). Grade with {out / 'private' / name}.ipynb"
        )
    everything = _inside("private", private) | _inside("students", students)
    everything["students.zip"] = bundle.zipped(_inside("students", students))
    for name, content in everything.items():
        write_atomically(out / name, content)
    return [
        *lines,
        f"Post each notebook in {out / 'students/assignments'}: it needs nothing beside it. "
        f"{out / 'students.zip'} holds them too, with all else for a class's own computers. "
        f"Keep {out / 'private'} to yourself.",
    ]


def _changed_since_posted(assignment: Assignment) -> list[str]:
    master, posting = assignment.master, assignment.posting
    earlier = range(1, len(posting.editions))
    return [
        recipe.name
        for recipe in master.recipes
        if not all(posting.still_holds(master, recipe, edition) for edition in earlier)
    ]


def _new(master: Master, options: Options) -> Assignment:
    seed = editions.new_seed()
    return _proven(master, seed, Posting(digest(seed)[:10], options.hints))


def _reposted(master: Master, options: Options) -> Assignment:
    if not editions.file_of(master.path).exists():
        raise Problem(
            f"{editions.file_of(master.path)} is missing, so copies that were posted before could "
            "not be graded with this one. Make a new release, with a new --out."
        )
    posting = editions.read(master)
    seed = master.path.with_suffix(".seed").read_text(encoding="utf-8").strip()
    return _proven(master, seed, replace(posting, hints=posting.hints and options.hints))


def _proven(master: Master, seed: str, posting: Posting) -> Assignment:
    if sum(file.stat().st_size for file in master.attached) > LARGEST_ATTACHED_MB * 1e6:
        raise Problem(
            f"{master.path.name} attaches more than {LARGEST_ATTACHED_MB} MB, which every "
            "student's notebook would carry. Attach a sample of the data."
        )
    if master.path.parent != MASTERS:  # The course's own tests prove those that it ships.
        soundness.prove(master, seed, practice=False)
    return Assignment(master, seed, posting.with_edition(master))


def _picked(loaded: list[Master], only: Sequence[str]) -> list[Master]:
    if not only:
        return loaded
    questions = [instance.question for master in loaded for instance in master.practice]
    available = [question.name for question in questions if not question.practice_only]
    for name in only:
        if name not in available:
            practice = any(question.name == name for question in questions)
            why = "is for practice only" if practice else "is not a question here"
            raise Problem(f"{name} {why}. Choose from: {', '.join(available)}.")
    cut = []
    for master in loaded:
        recipes = [r for r in master.recipes if any(part.name in only for part in r.practice)]
        if not recipes:
            raise Problem(f"--only names no question of {master.name}.")
        cut.append(replace(master, recipes=recipes))
    return cut


def _handout(assignment: Assignment) -> bytes:
    master, posting = assignment.master, assignment.posting
    cells = handouts.assignment(master, posting.stamp, len(posting.editions))
    attached = {file.name: file.read_bytes() for file in master.attached}
    set_up = bundle.cell(master.name, check_files.assignment(master, posting.hints), attached)
    cells.insert([cell.id for cell in cells].index(handouts.HOW_TO_CELL) + 1, set_up)
    return _notebook(cells)


def _kept(assignment: Assignment, apart: bool) -> Files:
    """What grading needs. Data that is kept `apart` goes into a folder named after the master."""
    master, name = assignment.master, assignment.name
    return (_inside(f"{name}.files", _data(master)) if apart else _data(master)) | {
        f"{name}.ipynb": _notebook(master.cells),
        f"{name}.seed": assignment.seed.encode(),
        editions.file_of(master.path).name: assignment.posting.dumps().encode(),
    }


def _data(master: Master) -> Files:
    folder = master.workspace.folder
    near = (file for file in master.data_files() if file.resolve().is_relative_to(folder))
    return {file.resolve().relative_to(folder).as_posix(): file.read_bytes() for file in near}


def _clashes(master: Master, others: list[Master]) -> bool:
    own = _data(master)
    return any(own.get(name, data) != data for each in others for name, data in _data(each).items())


def _notebook(cells: Sequence[outline.Cell]) -> bytes:
    return notebooks.dumps(from_dict(outline.as_notebook(cells))).encode()


def _read_folder(folder: Path) -> Files:
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _course_for_students(chapters: bool) -> Files:
    needs = [line for name, line in _requirements().items() if name in FOR_STUDENTS]
    project = (
        '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n\n'
        f'[project]\nname = "regfund-helpers"\nversion = "{metadata.version(DISTRIBUTION)}"\n'
        f'requires-python = ">=3.11"\ndependencies = {json.dumps(needs, indent=4)}\n'
    )
    conda = ["python>=3.11", *needs, "pip", "pip:\n      - ."]
    environment = "name: regfund-class\nchannels:\n  - conda-forge\n  - nodefaults\ndependencies:\n"
    environment += "".join(f"  - {line}\n" for line in conda)
    files = bundle.package(Path(regfund_helpers.__file__).parent) | {
        "README.md": (TEMPLATES / "students_note.md").read_bytes(),
        "LICENSE": (
            metadata.distribution(DISTRIBUTION).read_text("licenses/LICENSE") or ""
        ).encode(),
        "pyproject.toml": project.encode(),
        "environment.yml": re.sub(r"matplotlib|seaborn", r"\g<0>-base", environment).encode(),
    }
    # The practice sets hold the solutions, and stay behind.
    files |= giveaways.chapters(practice=False) if chapters else {}
    return files | giveaways.students_guides(practice=False)


def _autograder(private: Files) -> bytes:
    names = [name for name in _requirements() if name not in NOT_FOR_GRADESCOPE]
    pins = "".join(f"{name}<={metadata.version(name)}\n" for name in names)
    scripts = {n: (TEMPLATES / n).read_bytes() for n in ("setup.sh", "run_autograder")}
    code = bundle.package(Path(regfund_helpers.__file__).parent) | bundle.package(
        Path(__file__).parents[1]
    )
    return bundle.zipped(
        scripts | code | _inside("private", private) | {"requirements.txt": pins.encode()}
    )


def _requirements() -> dict[str, str]:
    """What this package needs to run: each requirement, by name."""
    lines = [line for line in metadata.requires(DISTRIBUTION) or [] if "extra ==" not in line]
    return {re.split(r"[^\w-]", line)[0]: line for line in lines}


def _inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}
