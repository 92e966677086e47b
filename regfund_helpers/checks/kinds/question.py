"""What all kinds of question share.

A kind is a subclass with a `kind` name. Its `make` takes the author's settings, its fields are its
stored form, `observe` and `judge` turn an answer into a verdict, and `PUBLIC` lists the fields that
an assignment may hold.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, NoReturn, Self, TypedDict

from .. import stored
from ..outcomes import Namespace, Outcome, Probe, absent, look
from ..verdicts import Reason, Status, Verdict, short

DIFFICULTIES = ("easy", "medium", "hard")
KEEP_THE_NAME = "Your answer must keep that name, and be run."
KINDS: dict[str, type["Question"]] = {}


class Unsound(Exception):
    """A question that cannot be set as it is. The message names the cause."""


class Mistake(NamedTuple):
    """A known way to go wrong."""

    name: str
    """A few words, for the class report."""
    answer: Any
    """The wrong function, or the wrong value."""
    sentence: str
    """What happened and where to look, without the answer. Markdown, with maths."""
    credit: float = 0.0
    """The share of the points that it still earns."""


class Ballot(NamedTuple):
    """The options of a question that can be answered by clicking."""

    options: dict[str, str]
    """The Markdown of each, by its letter."""
    several: bool


class Common(TypedDict, total=False):
    """The settings that every kind takes."""

    points: float
    difficulty: str
    hints: Sequence[str]
    practice_only: bool


class Author(NamedTuple):
    """The master's side of one version of a question."""

    name: str
    namespace: Namespace
    version: int | None = None
    """None for the practice version."""
    secret: int | None = None
    """If given, the question is made on hidden inputs, drawn from this seed."""

    @property
    def solution(self) -> Any:
        if self.name not in self.namespace:
            refuse("no cell above defines it.")
        return self.namespace[self.name]


@dataclass(frozen=True, kw_only=True)
class Question:
    """One version of a question, as plain data. It holds none of the author's code."""

    kind: ClassVar[str]
    PUBLIC: ClassVar[tuple[str, ...]] = ("name", "title", "points", "hints", "prompt", "given")
    by_hand: ClassVar[bool] = False
    """A person gives the marks."""
    in_words: ClassVar[bool] = False
    """The answer is text in the notebook, not a variable."""
    is_code: ClassVar[bool] = False
    """The answer is judged by what it does, on hidden inputs too, so a second try is no guess."""
    guessable: ClassVar[bool] = False
    """There are so few possible answers that a match may be chance."""

    name: str
    title: str = ""
    points: float = 1
    difficulty: str = "medium"
    hints: tuple[str, ...] = ()
    practice_only: bool = False
    starter: str = ""
    guide: str = ""
    rubric: dict[str, float] = field(default_factory=dict)
    """For a marker: comments that a student may be given, each with its points."""
    sentences: dict[str, str] = field(default_factory=dict)
    """What to say for each known mistake."""
    prices: dict[str, float] = field(default_factory=dict)
    """The credit for those that earn any."""
    formatted: dict[str, str] = field(default_factory=dict)
    """Their sentences as HTML."""
    earlier: tuple[str, ...] = ()
    """The earlier parts of its question that it builds on."""
    prompt: str = ""
    """Where the prompt is a student's own, its Markdown."""
    given: dict[str, Any] = field(default_factory=dict)
    """The variables that come with such a prompt, in plain form."""
    form_only: bool = False
    """In an assignment, a value or a choice comes without its answer."""

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def __post_init__(self) -> None:
        if self.difficulty not in DIFFICULTIES:
            refuse(f"difficulty must be one of {', '.join(DIFFICULTIES)}.")
        if not isinstance(self.points, int | float) or not 0 < self.points < math.inf:
            refuse("points must be a positive number.")
        if not all(
            isinstance(p, int | float) and abs(p) <= self.points for p in self.rubric.values()
        ):
            refuse(
                'a rubric is a dict such as {"Names the cause.": 1}, within the question\'s points.'
            )
        if not all(0 <= credit < 1 for credit in self.prices.values()):
            refuse("credit is a share of the points: at least 0, and less than 1.")

    @property
    def varies(self) -> bool:
        """Whether its settings alone give students versions of their own."""
        return False

    def probe(self) -> Probe:
        return Probe(self.kind, self.name)

    @classmethod
    def observe(cls, probe: Probe, namespace: Namespace) -> Iterator[Outcome]:
        """What the answer is, or does for each input in turn. This runs the student's code."""
        found = probe.name in namespace
        yield look(namespace[probe.name], namespace) if found else absent(probe.name, namespace)

    def judge(self, outcomes: Sequence[Outcome]) -> Verdict:
        name = self.name
        if outcomes[0].missing:
            slip = outcomes[0].message
            advice = f"There is a `{slip}`: check the spelling." if slip else KEEP_THE_NAME
            return Verdict(Status.NOT_ATTEMPTED, f"Nothing is called `{name}`. {advice}")
        if all(outcome.is_blank for outcome in outcomes):
            advice = f"Replace the `...` in `{name}`, and run it."
            return Verdict(Status.NOT_ATTEMPTED, advice)
        return self.judge_attempt(outcomes)

    def judge_attempt(self, outcomes: Sequence[Outcome]) -> Verdict:
        raise NotImplementedError

    def is_right(self, outcomes: Sequence[Outcome]) -> bool:
        """For when no words are wanted, which a kind may be able to tell sooner."""
        return self.judge(outcomes).passed

    def check(self, namespace: Namespace) -> Verdict:
        """Find the answer among these variables, run it, and judge it."""
        outcomes = list(self.observe(self.probe(), namespace))
        return self.explain(self.judge(outcomes), outcomes, namespace)

    def explain(
        self, verdict: Verdict, outcomes: Sequence[Outcome], namespace: Namespace
    ) -> Verdict:
        """The same verdict, made clearer by running the answer again. Only a kernel does so."""
        return verdict

    def settle(self, visible: Verdict, hidden: Verdict) -> Verdict:
        """The verdict that counts, of those on the visible and on the hidden inputs."""
        return hidden if hidden.credit < visible.credit else visible

    def name_of(self, key: str) -> str:
        """What a class report calls the mistake that has this key in `sentences`."""
        return key

    def known_mistake(self, key: str, lead: str = "") -> Verdict:
        verdict = short(
            Reason.KNOWN_MISTAKE, lead + self.sentences[key], "", self.prices.get(key, 0)
        )
        html = lead + self.formatted[key] if key in self.formatted else ""
        return replace(verdict, name=self.name_of(key), html=html)

    def verify(self, author: Author) -> None:
        """Refuse a question that would not judge its own solution and mistakes rightly."""
        verdict = self.check(author.namespace)
        if verdict.status not in (Status.PASSED, Status.BY_HAND):
            refuse(f"the solution fails its own check: {verdict.message}")

    def with_starter(self, namespace: Namespace) -> Self:
        """This question, knowing what its starter code, run in `namespace`, does."""
        verdict = self.check(namespace)
        if verdict.passed:
            refuse("the starter code already passes the check.")
        if verdict.reason is Reason.KNOWN_MISTAKE:
            refuse(f'the mistake "{verdict.mistake}" is the starter, so it would never show.')
        return self

    def stub(self, solution: str) -> str:
        """What a student starts from, unless the author says. `solution` is the solution's code."""
        return f"{self.name} = ..."

    def listed(self) -> str:
        """Markdown that follows the prompt."""
        return ""

    def ballot(self) -> Ballot | None:
        return None

    def worked(self, solution: str) -> str:
        """The code that answers this version."""
        return solution

    def typed_in(self) -> str:
        """Code that states the right answer without working it out, if any can."""
        return ""

    def key(self) -> Any:
        """What is right, as plain data."""
        return None

    def for_students(self) -> Self:
        """Only what an assignment may hold."""
        return type(self)(**{name: getattr(self, name) for name in self.PUBLIC})

    def dump(self) -> dict[str, Any]:
        return {"kind": self.kind} | stored.dump(self)


def refuse(cause: str) -> NoReturn:
    raise Unsound(cause)


def fields(common: Common, mistakes: Sequence[Mistake] = ()) -> dict[str, Any]:
    """The stored form of the settings that kinds share."""
    if isinstance(common.get("hints"), str):
        refuse("hints are a list, even of one.")
    if not all(isinstance(mistake, Mistake) for mistake in mistakes):
        refuse("mistakes are a list of `ask.Mistake(name, answer, sentence)`.")
    if len({mistake.name for mistake in mistakes}) < len(mistakes):
        refuse("two mistakes have the same name.")
    return dict(common) | {
        "hints": tuple(common.get("hints", ())),
        "sentences": {mistake.name: mistake.sentence for mistake in mistakes},
        "prices": {mistake.name: mistake.credit for mistake in mistakes if mistake.credit},
    }
