"""Find a master, and run it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import matplotlib

from .. import cells
from ..ask import SESSION, Session
from ..errors import Problem
from ..files import MASTERS
from . import outline
from .outline import Cell
from .recipes import Instance, Recipe
from .workspace import Workspace


@dataclass
class Master:
    workspace: Workspace
    introduction: list[Cell]
    recipes: list[Recipe]
    attached: list[Path]

    @property
    def path(self) -> Path:
        return self.workspace.path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        headings = (re.match(r"# (.+)", cell.source) for cell in self.introduction[:1])
        return next((heading[1] for heading in headings if heading), self.name)

    @property
    def practice(self) -> list[Instance]:
        """Every part of every question, as it is practised."""
        return [instance for recipe in self.recipes for instance in recipe.practice]

    @property
    def cells(self) -> list[Cell]:
        sections = (recipe.section for recipe in self.recipes)
        return [*self.introduction, *(cell for section in sections for cell in section.cells)]

    @property
    def given_code(self) -> list[str]:
        return [cell.source for cell in self.introduction if cell.kind == "code"]

    @property
    def varies(self) -> bool:
        return any(recipe.varies for recipe in self.recipes)

    def data_files(self) -> list[Path]:
        """Those that it attaches, and all others that it reads."""
        return sorted({*self.attached, *filter(Path.is_file, self.workspace.read)})

    def for_assignment(self) -> "Master":
        recipes = [each for each in self.recipes if not each.practice[0].question.practice_only]
        if not recipes:
            raise Problem(f"Every question of {self.name} is for practice only.")
        return replace(self, recipes=recipes)


def find(name_or_path: str | Path) -> Path:
    """The master at this path, or the shipped one with this name or number."""
    if Path(name_or_path).is_file():
        return Path(name_or_path).resolve()
    shipped = sorted(MASTERS.glob("*.ipynb"))
    for path in shipped:
        if str(name_or_path).zfill(2) in (path.stem, path.stem[:2]):
            return path
    if not shipped:
        raise Problem(
            f"{name_or_path} is not a file, and this copy of the course has no masters: "
            "a book's download leaves them out. They are in the course's repository."
        )
    names = ", ".join(path.stem for path in shipped)
    raise Problem(f"{name_or_path} is neither a file nor a shipped set. The sets are: {names}.")


def load(path: Path) -> Master:
    """Run the master. Each question sees the introduction's variables and none of another's."""
    path = path.resolve()
    if not outline.is_master(path):
        raise Problem(f"{path.name} is not a master: it lacks `from regfund_classroom import ask`.")
    introduction, sections = outline.split(path)
    workspace, session = Workspace(path), Session(may_vary=False)
    shared = cells.new_namespace() | {SESSION: session}
    matplotlib.use("agg")  # Or, on a desktop, `plt.show()` would open a window and wait.
    workspace.run(introduction, shared)
    recipes = [Recipe(section, workspace, shared) for section in sections]
    master = Master(
        workspace, introduction, recipes, [workspace.folder / n for n in session.attached]
    )
    seen: set[str] = set()
    for instance in master.practice:
        if instance.name in seen:
            cause = f"the name `{instance.name}` is repeated."
            raise outline.fault(path, instance.part.asking[0], cause)
        seen.add(instance.name)
    for file in master.attached:
        if file.parent != workspace.folder or not file.is_file():
            raise Problem(f"{path.name} attaches {file.name}, which is not a file beside it.")
    return master
