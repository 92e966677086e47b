"""The `regfund` command. Each subcommand imports what it needs, so that all start quickly."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from .errors import Problem
from .grading.limits import Limits

app = typer.Typer(
    help="Regression Fundamentals: study it, write for it, and grade it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _limit(meaning: str) -> Any:
    return Option(help=meaning, min=1, rich_help_panel="Limits")


@app.command()
def start(
    folder: Annotated[Path, Argument(help="Your work folder.")] = Path("my-course"),
    lab: Annotated[bool, Option(help="Open JupyterLab after copying.")] = True,
    browser: Annotated[bool, Option(help="Open a browser, or only print the address.")] = True,
    port: Annotated[int | None, Option(help="JupyterLab's port.")] = None,
) -> None:
    """Copy the course into a work folder, or update it, and open it. Your work is never lost.

    A notebook that you have only read or run is renewed.
    One that you have changed stays as it is, with its checks.
    Its newer edition is put beside it, as NAME.newer.ipynb.
    """
    from .lab.start import lab_command, open_lab, prepare

    options = prepare(folder)
    if lab:
        raise typer.Exit(open_lab(lab_command(folder, port, browser) + options))


@app.command()
def build(
    paths: Annotated[
        list[Path] | None, Argument(help="Notebooks, masters or folders. Default: the course here.")
    ] = None,
    check: Annotated[bool, Option("--check", help="Change nothing; fail if stale.")] = False,
    force: Annotated[bool, Option("--force", help="Also renew unchanged pictures.")] = False,
) -> None:
    """Run notebooks and store their outputs; derive each master's practice set."""
    from .authoring.build import build_all, sources

    found, failed = sources(paths or []), False
    for report in build_all(found, check, force and not check):
        for path in report.stale:
            near = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            print(f"{'Stale' if check else 'Wrote'}: {near}")
        if report.problem:
            print(f"Error: {report.problem}", file=sys.stderr)
        failed |= bool(report.problem or (check and report.stale))
    if failed:
        raise typer.Exit(1)
    print(f"Up to date: {len(found)} notebook{'' if len(found) == 1 else 's'}.")


@app.command()
def release(
    sets: Annotated[list[str], Argument(help="Shipped sets' names or numbers, or masters' paths.")],
    out: Annotated[Path, Option(help="A new folder, or the release to post again.")],
    only: Annotated[str, Option(help="Questions to include, by name, with commas between.")] = "",
    hints: Annotated[bool, Option(help="Include the hints.")] = True,
    chapters: Annotated[bool, Option(help="Put the chapters into the class's zip.")] = True,
    gradescope: Annotated[bool, Option("--gradescope", help="Also write autograders.")] = False,
) -> None:
    """Make assignments: a folder for the class, and a private one to grade with."""
    from .authoring.release import Options, release

    options = Options(only.replace(",", " ").split(), hints, chapters, gradescope)
    print(*release(sets, out, options), sep="\n")


@app.command()
def grade(
    sets: Annotated[
        str, Argument(metavar="RELEASE", help="A release's folder, or one master in its private/.")
    ],
    submissions: Annotated[Path, Argument(help="A downloaded zip, a folder, or one file.")],
    out: Annotated[Path, Option(help="The folder for grades, feedback and marks.")],
    gradebook: Annotated[
        Path | None, Option(help="Your LMS's gradebook export, to fill in.")
    ] = None,
    column: Annotated[str | None, Option(help="The gradebook's column to fill.")] = None,
    markers: Annotated[
        str | None,
        Option(help="Split the marking by student (ann,bob) or by question (ann=why,bob=plot)."),
    ] = None,
    uploaded: Annotated[
        bool,
        Option("--uploaded", help="You have uploaded feedback.zip: put only changes in the next."),
    ] = False,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run submissions with your own access to this machine.")
    ] = False,
    seconds: Annotated[float, _limit("Time for one statement or answer.")] = Limits.seconds,
    memory_mb: Annotated[int, _limit("Memory for one submission.")] = Limits.memory_mb,
    output_mb: Annotated[int, _limit("What one submission may write.")] = Limits.output_mb,
    file_mb: Annotated[int, _limit("The size of one submitted file.")] = Limits.file_mb,
    zip_mb: Annotated[int, _limit("The size of the zip, unpacked.")] = Limits.zip_mb,
    zip_entries: Annotated[int, _limit("The number of files in the zip.")] = Limits.zip_entries,
) -> None:
    """Grade a class. Run it again to merge your marks, or to take in late work."""
    from .grading.batch import grade_class

    if not (path := Path(sets)).exists():
        from .authoring.masters import find

        path = find(sets)
    limits = Limits(seconds, memory_mb, output_mb, file_mb, zip_mb, zip_entries)
    try:
        lines = grade_class(
            path, submissions, out, limits, not unconfined, gradebook, column, uploaded, markers
        )
    except KeyboardInterrupt:
        print("Stopped. Finished results are kept: run the command again.", file=sys.stderr)
        raise typer.Exit(130) from None
    # A student's name must not be able to send codes to the terminal.
    print(*("".join(filter(str.isprintable, line)) for line in lines), sep="\n")


@app.command()
def book(
    out: Annotated[Path, Option(help="The folder for the site.")] = Path("site"),
    practice: Annotated[bool, Option(help="Include the practice sets and solutions.")] = True,
) -> None:
    """Build the course as a static site, with explorers that work without Python."""
    from .book.site import build_site

    print("Building the book. The first time, this takes a minute or two.", flush=True)
    live, about_practice = build_site(out, practice)
    if about_practice:
        print(about_practice)
    print(f"Wrote {out}, with {live} live figures. To read it: python3 -m http.server -d {out}")


def main() -> None:
    # A name that the terminal cannot show must not stop the work.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (Problem, OSError) as problem:
        sys.exit(f"Error: {problem}")
