"""What a copy is worth, in the shipped sets. `regfund build` proves that honest work earns all."""

import ast
import itertools
from functools import cache
from statistics import mean

import pytest

from regfund_classroom import cells
from regfund_classroom.authoring.workspace import isolated
from regfund_helpers.checks.outcomes import look
from regfund_helpers.checks.plain import decode

from .course_support import SETS, SOME_SETS, master
from .extent import only_in_full


def credit(source, target):
    """What the right answer to one version earns in another."""
    namespace = dict(source.asked.author.namespace)
    if source.question.guessable:
        return target.question.judge([look(source.question.key(), {})]).credit
    if not source.question.is_code and source.given != target.given:
        # A copy's code runs on its new owner's data, but with the task that it was written for.
        namespace = rerun_on(source, target.given)
    question = target.question
    return question.judge(list(question.observe(question.probe(), namespace))).credit


def rerun_on(source, given):
    namespace = isolated(source.asked.author.namespace)
    namespace |= {name: decode(plain, frames=True) for name, plain in given.items()}
    *helpers, _ = source.part.asking[0].tree.body
    source.workspace.run([*source.prompt, *source.part.solution], namespace)
    if any(source.name in cells.bound(node) for node in helpers):
        exec(compile(ast.Module(helpers, []), "<general answer>", "exec"), namespace)
    return namespace


@cache
def earned(name):
    """The automatic points of a set, and those of the practice solutions and of a classmate's."""
    points = practice = classmate = 0
    for recipe in master(name).for_assignment().recipes:
        for place, practised in enumerate(recipe.practice):
            if practised.question.by_hand:
                continue
            worth = practised.question.points
            versions = [recipe.instantiate(version)[place] for version in recipe.versions]
            points += worth
            practice += worth * mean(credit(practised, each) for each in versions)
            pairs = itertools.product(versions, repeat=2)
            classmate += worth * mean(1 if a is b else credit(a, b) for a, b in pairs)
    return points, practice, classmate


@pytest.mark.parametrize("name", SOME_SETS)
def test_a_copy_earns_little_in_any_one_set(name):
    points, practice, classmate = earned(name)
    print(f"{name}: practice {practice / points:.0%}, classmate {classmate / points:.0%}")
    assert practice <= 0.4 * points and classmate <= 0.4 * points


@only_in_full("it tries every version against every other, in every set")
def test_a_copy_earns_little_over_all_sets():
    points, practice, classmate = map(sum, zip(*map(earned, SETS), strict=True))
    print(f"all sets: practice {practice / points:.1%}, classmate {classmate / points:.1%}")
    assert practice <= 0.25 * points and classmate <= 0.35 * points
