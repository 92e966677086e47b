"""Grade a class: take in a download, run what is new, merge the marks, and write every output."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from ..cores import usable_cores
from ..errors import Problem
from ..files import write_atomically
from .assignment import load
from .execution.runner import Runner
from .intake import choosing, downloads
from .intake.handout import Handout
from .intake.recognising import Fit
from .limits import Limits
from .marking_page import pages, shares
from .record import findings, inbox, marking_sheet
from .record.addressing import Directory
from .record.findings import Part
from .record.folder import Folder
from .record.grades import Grade, Grader, is_left_out, tally
from .record.marks import Target
from .record.paper import TOTAL, Paper
from .record.roster import Member, Roster
from .record.scheme import Scheme
from .rendering.exhibits import Exhibits
from .reports import feedback_zip, gradebooks
from .reports.outputs import Outputs

Assessed = dict[str, list[Part]]
"""For each member's id, a part for each set."""
MOST_NAMES = 10


def grade_class(
    release: Path,
    source: Path,
    out: Path,
    limits: Limits,
    confined: bool,
    gradebook_file: Path | None = None,
    column: str | None = None,
    uploaded: bool = False,
    markers: str | None = None,
) -> list[str]:
    """`release` is a master, or a folder of them. Returns the lines to tell the instructor."""
    source, out = source.resolve(), out.resolve()  # A master's code runs in the master's folder.
    if source == out:
        raise Problem("--out must be a folder other than the submissions'.")
    masters = masters_in(release)
    folder = Folder(out, [master.stem for master in masters])
    book = gradebooks.read(gradebook_file, column) if gradebook_file else None
    roster, exhibits = folder.roster(), Exhibits(folder.rendered)
    before = {m.id: m.files_version for m in roster.members.values() if m.deliveries}
    with folder.forgetting_work_if_refused():
        present = _take_in(source, folder, roster, limits)
        # Workers can get ready while this process loads the masters.
        secrets = [*masters, *map(_seed_of, masters), source, out]
        runner = Runner(limits, confined, secrets, folder.state / "results")
        handouts = [Handout(load(each, folder.state), _seed_of(each).exists()) for each in masters]
        paper = Paper([handout.assignment for handout in handouts])
        split = shares.Split.of(folder, paper, markers)
        assessed = _assess(folder, paper, roster, handouts, runner, exhibits, limits)
        _require_the_released_master([assessed[each.id] for each in present if each.id in assessed])
        _require_the_released_master(list(assessed.values()))

    # Read afresh, in case marks were saved while the submissions ran.
    merged = inbox.read(folder, paper, roster)
    for member in (each for each in present if each.files_version != before.get(each.id)):
        # A row that was added by hand was meant for the work that was there when it was typed.
        for name in [*paper.questions, TOTAL] if member.id in before else ():
            merged.marks.tie(Target(member.id, name), before[member.id], "", None)
    scheme = Scheme(paper, merged.marks)
    grader = Grader(paper, scheme, merged.marks)
    grades = [grader.grade(m, assessed[m.id]) for m in roster.in_order() if m.id in assessed]
    _save_record(folder, roster, merged, grader, grades)
    said = [f"{len(grades)} submitted, {runner.ran} run now: {tally(grades) or 'none graded'}."]
    said += _about_the_class(roster, present, assessed, before) + merged.messages
    said += [f"{name}: {remark}" for name, remark in scheme.remarks.items()]
    if uploaded:
        said.append(feedback_zip.set_aside(out))
    said += Outputs(out, grades, paper, scheme, merged.marks, exhibits).write(book)
    said += pages.write(folder, grades, grader, roster, split, exhibits)
    exhibits.forget_unused()
    return [
        *said,
        f"Open {out / 'report.html'}. Mark in {out / pages.NAME} or {folder.sheet}, and run again.",
    ]


def masters_in(release: Path) -> list[Path]:
    """A released master is known by its seed, since an attached file may be a notebook too."""
    if not release.is_dir():
        return [release.resolve()]
    private = release / "private" if (release / "private").is_dir() else release
    masters = [
        path.resolve() for path in sorted(private.glob("*.ipynb")) if _seed_of(path).exists()
    ]
    if not masters:
        raise Problem(f"{release} holds no release. Name the folder that `regfund release` wrote.")
    return masters


def _seed_of(master: Path) -> Path:
    return master.with_suffix(".seed")


def _take_in(source: Path, folder: Folder, roster: Roster, limits: Limits) -> list[Member]:
    known = [member.student for member in roster.members.values()]
    with downloads.collect(source, limits, folder.sets, known, ignore=folder.path) as submissions:
        return roster.take_in(submissions, source)


def _assess(
    folder: Folder,
    paper: Paper,
    roster: Roster,
    handouts: Sequence[Handout],
    runner: Runner,
    exhibits: Exhibits,
    limits: Limits,
) -> Assessed:
    marks = inbox.read(folder, paper, roster).marks
    members = [member for member in roster.in_order() if not is_left_out(member, marks)]

    def assess(member: Member) -> list[Part]:
        choosers = choosing.choosers(roster.uploads(member), member.student.lms, handouts, limits)
        return [
            findings.assess(member, chooser, marks[Target(member.id, file_row)], runner, exhibits)
            for chooser, file_row in zip(choosers, paper.file_rows, strict=True)
        ]

    return _on_every_core(assess, members, runner)


def _on_every_core(
    assess: Callable[[Member], list[Part]], members: list[Member], runner: Runner
) -> Assessed:
    with ThreadPoolExecutor(usable_cores()) as pool:
        try:
            jobs = {member.id: pool.submit(assess, member) for member in members}
            for job in _with_progress(list(jobs.values())):
                job.result()
        except BaseException:
            runner.stop()
            pool.shutdown(cancel_futures=True)
            raise
    return {who: job.result() for who, job in jobs.items()}


def _with_progress(jobs: list[Future[list[Part]]]) -> Iterable[Future[list[Part]]]:
    if not sys.stderr.isatty():
        return _as_they_finish(jobs)
    from rich.console import Console
    from rich.progress import track

    return track(_as_they_finish(jobs), "Grading", len(jobs), console=Console(stderr=True))


def _as_they_finish(jobs: list[Future[list[Part]]]) -> Iterator[Future[list[Part]]]:
    """In short waits, since on Windows Ctrl-C is not noticed during one."""
    running = set(jobs)
    while running:
        finished, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
        yield from finished


def _require_the_released_master(students: list[list[Part]]) -> None:
    """A few students may hand in something else. If most did, it is the command that is wrong."""
    ours, foreign = (Fit.STAMPED, Fit.UNSTAMPED, Fit.UNTOUCHED), (Fit.OTHER_RELEASE, Fit.OTHER_SET)
    found = [[part.belonging for part in parts] for parts in students]
    fitting_any_set = sum(any(each.fit in ours for each in student) for student in found)
    for one_set in zip(*found, strict=True):
        astray = [each for each in one_set if each.fit in foreign]
        of_other_release = sum(each.fit is Fit.OTHER_RELEASE for each in one_set)
        fitting = sum(each.fit in ours for each in one_set)
        if len(astray) > fitting_any_set or of_other_release > fitting:
            raise Problem(
                f"This is not the master that was released, or not its download: {astray[0].reason}"
                " Grade with the release's private folder. Nothing was changed."
            )


def _save_record(
    folder: Folder, roster: Roster, merged: inbox.Merged, grader: Grader, grades: list[Grade]
) -> None:
    """The marks are safe in the record before the sheet that they were typed in is replaced."""
    marks = merged.marks
    rows = marking_sheet.rows(grades, grader.paper, grader.scheme, roster, marks)
    for row in rows:
        marks.tie(row.target, row.version, row.basis, row.out_of)
    for path in merged.returned:
        folder.archive(path)
    folder.save(roster, marks)
    sheet = marking_sheet.dumps(rows, Directory(grader.paper, roster, marks)).encode()
    if folder.sheet.exists():
        if folder.sheet.read_bytes() == sheet:
            return
        folder.archive(folder.sheet)
    write_atomically(folder.sheet, sheet)


def _about_the_class(
    roster: Roster, present: list[Member], assessed: Assessed, before: dict[str, str]
) -> list[str]:
    """`before` has the version of the files that each member had before this download."""
    here = {member.id for member in present}
    absent = [m for m in roster.in_order() if m.id not in here and m.id in assessed]
    lists = {
        "Other files than before": [
            m for m in present if m.id in before and before[m.id] != m.files_version
        ],
        "Kept from earlier downloads": [member for member in absent if member.deliveries],
        "Kept as an earlier regfund graded them, until you grade their download again": [
            member for member in absent if not member.deliveries
        ],
        "Left out": [member for member in roster.in_order() if member.id not in assessed],
    }
    return [f"{what}: {_names(members)}." for what, members in lists.items() if members]


def _names(members: list[Member]) -> str:
    if len(members) > MOST_NAMES:
        return f"{len(members)} students"
    return "; ".join(member.label for member in members)
