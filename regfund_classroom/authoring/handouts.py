"""The notebooks that students get from a master: a practice set, or an assignment."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from regfund_helpers.checks.kinds.question import DIFFICULTIES
from regfund_helpers.checks.versions import ID_VARIABLE

from .. import cells, markup, passages
from ..digests import digest
from . import variation
from .masters import Master
from .outline import IMPORTS_ASK, Cell, readdressed
from .recipes import Instance, Recipe

PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
HOW_TO_PRACTISE = (
    "Run the cells in order. For each question, replace the `...`, run that cell, and run the "
    "check below it. If you are stuck, the check says how to get a hint, and in the end the "
    "solution."
)
HOW_TO_SUBMIT = (
    "Run the cells in order. Replace each `...`, run that cell, and run the check below it. Keep "
    "the names of the answers, and the line that says **Your answer** above each written one. The "
    "checks try functions on a few inputs, and grading uses others too; for numbers and choices "
    "they test only the form. When you are done, save this notebook and hand in the `.ipynb` file."
)
ASK_FOR_ID = (
    "**This assignment is your own.** Put your student id between the quotes below, and run every "
    "cell to see your questions. Keep the same id until you hand in."
)
ID_CELL, CHECKER_CELL, HOW_TO_CELL, PROGRESS_CELL = "id", "checker", "how-to", "progress-heading"
ABOUT_CHECKING = (CHECKER_CELL, HOW_TO_CELL, PROGRESS_CELL)


def practice(master: Master) -> list[Cell]:
    """The set as it is practised. Its hints and solutions are in its check file."""
    how_to = Cell("markdown", HOW_TO_PRACTISE, HOW_TO_CELL)
    opening = [*_public(master.introduction), how_to, _checker(json.dumps(master.name))]
    return [*opening, *_questions(master, _practice_prompt), *_closing()]


def assignment(master: Master, stamp: str, edition: int = 1) -> list[Cell]:
    """One notebook for a whole class. A release puts its set-up cell after the instructions."""
    introduction = _public(master.introduction)
    first_code = next(
        (k for k, c in enumerate(introduction) if c.kind == "code"), len(introduction)
    )
    own_id = [
        Cell("markdown", ASK_FOR_ID, f"{ID_CELL}-text"),
        Cell("code", f'{ID_VARIABLE} = ""', ID_CELL),
    ]
    arguments = f'{json.dumps(master.name)}, release="{stamp}"'
    made = [
        *introduction[:first_code],
        Cell("markdown", HOW_TO_SUBMIT, HOW_TO_CELL),
        *(own_id if master.varies else []),
        *introduction[first_code:],
        _checker(arguments + (f", edition={edition}" if edition > 1 else "")),
        *_questions(master, _assignment_prompt),
        *_closing(),
    ]
    return [replace(c, source=_alone(c.source)) if c.kind == "markdown" else c for c in made]


def is_personal(recipe: Recipe, place: int) -> bool:
    """Whether the prompt of this part of the question is shown by the checker."""
    instance = recipe.practice[place]
    slots = any(variation.SLOT.search(cell.source) for cell in instance.part.prompt)
    return recipe.varies and bool(slots or instance.given or instance.question.listed())


def prompt_text(instance: Instance) -> str:
    """A part's prompt as Markdown that needs no attachment."""
    texts = [_with_pictures(cell) for cell in _public(instance.prompt) if cell.kind == "markdown"]
    text = "\n\n".join(filter(None, [*texts, instance.question.listed()]))
    return _alone(text)


def worked_cells(instance: Instance) -> list[Cell]:
    """The solution, with code that runs on what students have."""
    private = {name: each for name, each in instance.varied.items() if name not in instance.given}
    return [variation.inlined(cell, private) for cell in _public(instance.solution)]


def worked_text(instance: Instance) -> str:
    return "\n\n".join(
        f"```python\n{cell.source}\n```" if cell.kind == "code" else _with_pictures(cell)
        for cell in worked_cells(instance)
    )


def folded_hints(hints: Sequence[str]) -> str:
    """For a page without a kernel. Each holds the next, so that they unfold one at a time."""
    text = ""
    for number, hint in reversed(list(enumerate(hints, 1))):
        text = folded(f"Hint {number}", f"{hint}\n\n{text}".strip())
    return text


def folded(summary: str, body: str) -> str:
    return f"<details>\n<summary><b>{summary}</b></summary>\n\n{body}\n\n</details>"


def relinked(text: str) -> str:
    """A master lies one folder deeper than what is made from it."""
    return text.replace("](../../", "](../")


def answer_marker(name: str) -> str:
    return f"**Your answer** (`{name}`):"


def answer_id(name: str) -> str:
    return _id(name, "answer")


def _alone(text: str) -> str:
    """An assignment must make sense without the files around it."""
    return markup.without_course_links(passages.for_a_notebook(text, practice=False))


def _questions(master: Master, prompt_of: Callable[[Recipe, int], list[Cell]]) -> list[Cell]:
    made: list[Cell] = []
    for number, recipe in enumerate(master.recipes, 1):
        later = (cell for each in master.recipes[number:] for cell in each.section.cells)
        spoiled = recipe.spoiled()
        used = {name for cell in later for name in cells.mentioned(cell.tree)} if spoiled else set()
        kept = ", ".join(json.dumps(name) for name in spoiled if name in used)
        body = [_heading(number, recipe)]
        if kept:
            note = "# The questions after this one need it as it is now."
            body.append(Cell("code", f"check.keep({kept})  {note}", _id(recipe.name, "keep")))
        for place, instance in enumerate(recipe.practice):
            body += prompt_of(recipe, place)
            if len(recipe.practice) > 1:
                body.append(
                    Cell("markdown", f"*{_points([instance])}*", _id(instance.name, "points"))
                )
            made, body = [*made, *_joined(body), *_answer(instance)], []
        if kept:
            made.append(Cell("code", f"check.restore({kept})", _id(recipe.name, "restore")))
    return made


def _heading(number: int, recipe: Recipe) -> Cell:
    difficulty = max((each.question.difficulty for each in recipe.practice), key=DIFFICULTIES.index)
    text = f"## {number}. {recipe.section.title}\n\n"
    text += f"*{difficulty.capitalize()} · {_points(recipe.practice)}*"
    return Cell("markdown", text, _id(recipe.name, "heading"))


def _points(instances: Iterable[Instance]) -> str:
    points = sum(instance.question.points for instance in instances)
    return f"{points:g} point{'' if points == 1 else 's'}"


def _practice_prompt(recipe: Recipe, place: int) -> list[Cell]:
    instance, shown = recipe.practice[place], iter(recipe.practice[place].prompt)
    given = {name for each in recipe.practice for name in each.given}
    prompt = [
        variation.as_practised(cell, given) if cell.varies else next(shown)
        for cell in instance.part.prompt
    ]
    return _public(
        [*prompt, Cell("markdown", instance.question.listed(), _id(instance.name, "list"))]
    )


def _assignment_prompt(recipe: Recipe, place: int) -> list[Cell]:
    instance = recipe.practice[place]
    if not is_personal(recipe, place):
        listed = Cell("markdown", instance.question.listed(), _id(instance.name, "list"))
        return _public([*instance.prompt, listed])
    show = f'check.show("{instance.name}")  # Run this cell to see your question.'
    given = [cell for cell in _public(instance.prompt) if cell.kind == "code"]
    return [Cell("code", show, _id(instance.name, "show")), *given]


def _answer(instance: Instance) -> list[Cell]:
    name = instance.name
    if instance.question.in_words:
        return [
            Cell("markdown", f"{answer_marker(name)}\n\n{PLACEHOLDER}", answer_id(name)),
            Cell("code", f'check("{name}")', _id(name, "check")),
        ]
    return [
        Cell("code", instance.question.starter, answer_id(name)),
        Cell("code", f'check("{name}")', _id(name, "check")),
    ]


def _joined(some_cells: list[Cell]) -> list[Cell]:
    """Neighbouring text in one cell, unless both have pictures, whose names might clash."""
    joined = some_cells[:1]
    for cell in some_cells[1:]:
        last = joined[-1]
        if cell.kind == last.kind == "markdown" and not (cell.pictures and last.pictures):
            source = f"{last.source}\n\n{cell.source}"
            joined[-1] = replace(last, source=source, pictures=last.pictures | cell.pictures)
        else:
            joined.append(cell)
    return joined


def _checker(arguments: str) -> Cell:
    source = f"from regfund_helpers import checks\n\ncheck = checks.Checker({arguments})"
    return Cell("code", source, CHECKER_CELL)


def _closing() -> list[Cell]:
    heading = Cell("markdown", "## Your progress", PROGRESS_CELL)
    return [heading, Cell("code", "check.progress()", "progress")]


def _public(some_cells: Iterable[Cell]) -> list[Cell]:
    """Without what only the master needs."""
    sources = ((cell, _public_source(cell)) for cell in some_cells)
    return [replace(cell, source=source) for cell, source in sources if source]


def _public_source(cell: Cell) -> str:
    if cell.kind == "markdown":
        return cell.source if cell.pictures else relinked(cell.source)
    lines = cell.source.split("\n")
    for node in reversed(cell.tree.body if "ask.attach" in cell.source else []):
        if cells.method_called(node, "ask") == "attach":
            del lines[node.lineno - 1 : node.end_lineno]
    return IMPORTS_ASK.sub("", "\n".join(lines)).strip()


def _with_pictures(cell: Cell) -> str:
    return readdressed(cell, lambda _, each: f"data:{each.mime_type};base64,{each.data}")


def _id(name: str, role: str) -> str:
    """The same for as long as the answer keeps its name. Jupyter's ids are short, and in ASCII."""
    return f"{name if name.isascii() and len(name) < 50 else digest(name)[:12]}-{role}"
