"""The shipped masters, each loaded once."""

from functools import cache

import numpy as np

from regfund_classroom import notebooks
from regfund_classroom.authoring import masters
from regfund_classroom.files import CHAPTERS, MASTERS
from regfund_helpers.checks.comparing import unlabelled
from regfund_helpers.checks.plain import decode

from .extent import sample

SETS = [path.stem for path in sorted(MASTERS.glob("*.ipynb"))]
SOME_SETS = sample(SETS, 3)


_find, _load = cache(masters.find), cache(masters.load)


def master(name):
    return _load(_find(name))


def versions(set_name, name):
    """The practice version of an answer's question, and then each of an assignment's."""
    for recipe in master(set_name).recipes:
        for place, instance in enumerate(recipe.practice):
            if instance.name == name:
                return [
                    recipe.instantiate(v)[place] for v in dict.fromkeys([None, *recipe.versions])
                ]
    raise KeyError(name)


def practised(set_name, name):
    return next(instance for instance in master(set_name).practice if instance.name == name)


def question(set_name, name):
    return practised(set_name, name).question


def variables(set_name, name):
    """All that the master has defined by the end of that question."""
    return practised(set_name, name).asked.author.namespace


def solution(set_name, name):
    return variables(set_name, name)[name]


def arguments(case):
    return decode(case.inputs, frames=True)


def assert_solution_matches(set_name, name, independent, rtol=1e-7):
    """Hold the practice solution against a value, or a function, that was reached another way."""
    _assert_matches(practised(set_name, name), independent, rtol)


def assert_versions_match(set_name, name, independent_for, rtol=1e-7):
    """The same in every version. `independent_for` takes the varied variables that it names."""
    wanted = independent_for.__code__.co_varnames[: independent_for.__code__.co_argcount]
    for instance in versions(set_name, name):
        _assert_matches(instance, independent_for(*(instance.varied[v] for v in wanted)), rtol)


def printed(chapter):
    """All the text that a stored chapter's cells show. nbval holds it to be current."""
    cells = notebooks.read(next(CHAPTERS.glob(f"{chapter}*.ipynb"))).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.data["text/plain"] for output in outputs)


def _assert_matches(instance, independent, rtol):
    is_code = instance.question.is_code
    for case in instance.question.cases + (instance.hidden(1).cases if is_code else ()):
        expected = independent(*arguments(case)) if is_code else independent
        np.testing.assert_allclose(_flat(decode(case.expected)), _flat(expected), rtol, 1e-9)


def _flat(result):
    parts = result if type(result) is tuple else [result]
    return np.concatenate([np.ravel(unlabelled(part)) for part in parts])
