"""One or several options, picked by letter."""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Any, NamedTuple, Self, Unpack

import numpy as np

from ..outcomes import Outcome
from ..plain import decode, encode
from ..verdicts import PASSED, Reason, Status, Verdict, short
from .question import Author, Ballot, Common, Question, fields, refuse


class Option(NamedTuple):
    """One option of a choice. It is right unless `wrong` says why not."""

    text: str
    wrong: str = ""
    credit: float = 0.0
    """The share of the points that a wrong option still earns."""


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    kind = "choice"
    PUBLIC = (*Question.PUBLIC, "letters", "several")
    guessable = True

    letters: str = ""
    several: bool = False
    partial: bool = False
    options: tuple[str, ...] = ()
    master_letters: str = ""
    """The letter that each option has in the master, if they were shuffled."""

    @classmethod
    def make(
        cls,
        author: Author,
        *,
        options: Sequence[Option],
        several: bool = False,
        shuffle: bool = False,
        partial: bool = False,
        starter: str = "",
        **common: Unpack[Common],
    ) -> Self:
        """Ask for an option's letter.

        Parameters
        ----------
        several : bool
            Ask for a list of all that are right.
        shuffle : bool
            Give each student their own order.
        partial : bool
            With `several`, each right pick earns its share, and each wrong one cancels a right one.
        """
        if not all(isinstance(each, Option) for each in options) or not 2 <= len(options) <= 26:
            refuse("options are a list of 2 to 26 of `ask.Option(text)`.")
        if partial and not several:
            refuse("`partial` needs `several=True`. To price one wrong option, give it a `credit`.")
        if several and any(option.credit for option in options):
            refuse("an option's `credit` is for a single choice. With `several`, use `partial`.")
        letters = order = ascii_lowercase[: len(options)]
        if shuffle and author.version is not None:
            order = _shuffled(letters, author.name, author.version)
        shown = {new: options[letters.index(old)] for new, old in zip(letters, order, strict=True)}
        wrong = {letter: option for letter, option in shown.items() if option.wrong}
        shared: dict[str, Any] = fields(common) | {
            "sentences": {letter: option.wrong for letter, option in wrong.items()},
            "prices": {letter: option.credit for letter, option in wrong.items() if option.credit},
        }
        return cls(
            name=author.name,
            letters=letters,
            several=several,
            partial=partial,
            options=tuple(option.text for option in shown.values()),
            master_letters=order if shuffle else "",
            starter=starter,
            **shared,
        )

    @property
    def varies(self) -> bool:
        return bool(self.master_letters)

    def judge_attempt(self, outcomes: Sequence[Outcome]) -> Verdict:
        picked = _picked(decode(outcomes[0].value))
        if not picked or not set(picked) <= set(self.letters):
            example = '`["a", "b"]`' if self.several else '`"a"`'
            message = (
                f"Answer with letters from a to {self.letters[-1]}, in quotes, such as {example}."
            )
            return short(Reason.NOT_AN_OPTION, message)
        if len(picked) > 1 and not self.several:
            return short(Reason.NOT_AN_OPTION, "Pick just one option.")
        if self.form_only:
            return Verdict(Status.ACCEPTED, "It has the right form. Your choice is graded later.")
        right, wrong = self.key(), [letter for letter in picked if letter in self.sentences]
        if wrong:
            verdict = self.known_mistake(wrong[0], f"Not ({wrong[0]}). ")
        elif len(picked) < len(right):
            message = "What you picked is true, but it is not all that is."
            verdict = short(Reason.MISSED_AN_OPTION, message)
        else:
            return PASSED
        share = (len(picked) - 2 * len(wrong)) / len(right) if self.partial else 0
        return replace(verdict, status=Status.PARTLY, credit=share) if share > 0 else verdict

    def name_of(self, key: str) -> str:
        """By the master's letter, so that a class's picks can be counted across versions."""
        return f"option {(self.master_letters or self.letters)[self.letters.index(key)]}"

    def verify(self, author: Author) -> None:
        new_letter = dict(zip(self.master_letters or self.letters, self.letters, strict=True))
        picked = [new_letter.get(each, "?") for each in _picked(decode(encode(author.solution)))]
        super().verify(author._replace(namespace={self.name: picked}))

    def stub(self, solution: str) -> str:
        example = (
            'a list of letters, such as ["a", "b"]' if self.several else 'a letter, such as "a"'
        )
        return f"{self.name} = ...  # {example}"

    def listed(self) -> str:
        pairs = self.ballot().options.items()
        return "\n".join(f"- **({letter})** {text}" for letter, text in pairs)

    def ballot(self) -> Ballot:
        return Ballot(dict(zip(self.letters, self.options, strict=True)), self.several)

    def worked(self, solution: str) -> str:
        return f"{self.name} = {json.dumps(self.key() if self.several else self.key()[0])}"

    def key(self) -> list[str]:
        return [letter for letter in self.letters if letter not in self.sentences]

    def for_students(self) -> Self:
        return replace(super().for_students(), form_only=True)


def _picked(answer: Any) -> list[str]:
    parts = list(answer) if isinstance(answer, list | tuple | np.ndarray) else [answer]
    text = " ".join(part if isinstance(part, str) else "?" for part in parts).lower()
    return sorted(set(re.sub(r"\band\b|[\s,;&.()]", "", text)))


def _shuffled(letters: str, name: str, version: int) -> str:
    """Each round of versions turns one order full circle, so every option visits every place."""
    lap, turn = divmod(version, len(letters))
    chance = random.Random(f"{name} {lap}")
    order = "".join(sorted(letters, key=lambda _: chance.random()))
    return order[turn:] + order[:turn]
