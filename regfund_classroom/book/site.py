"""Gather the pages, and have Sphinx make the site."""

import contextlib
import shutil
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import regfund_helpers

from .. import passages
from ..authoring import giveaways
from ..cores import in_parallel
from ..errors import Problem
from ..files import CHAPTERS, DOCS, PRACTICE, write_atomically
from .figures import figures_script
from .pages import write_page
from .practice import offer, progress
from .practice.script import PracticeSet

MARK = ".regfund-book"
PART_TWO, PART_THREE = "08", "14"
EXTENSIONS = ("mathml", "outputs", "search")
GUIDES = (
    "glossary troubleshooting instructors grading schedule authors helpers architecture benchmarks"
)
WELCOME = Path(__file__).with_name("welcome.md")
SETTINGS = {
    "project": "Regression Fundamentals",
    "extensions": ["myst_nb", *(f"{__package__}.{name}" for name in EXTENSIONS)],
    "nb_execution_mode": "off",
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "exclude_patterns": ["extra"],
    "html_title": "Regression Fundamentals",
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": ["static"],
    "html_extra_path": ["extra"],
    "html_favicon": "static/icon.svg",
    "html_css_files": ["book.css", "figures.css", "practice/practice.css"],
    "html_js_files": [("figures.js", {"defer": "defer"}), ("book.js", {"type": "module"})],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "pygments_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
}


class Built(NamedTuple):
    explorers: int
    about_practice: str


def build_site(out: Path, practice: bool) -> Built:
    """Write the site to `out`, replacing an earlier one."""
    if not all(map(find_spec, ("myst_nb", "furo", "math_core", "ziamath"))):
        raise Problem(
            "The book needs its extra. Install the course again with [book] after its folder or "
            'wheel, as in: pip install ".[book]"\nWith uv: uv run --extra book regfund book'
        )
    if out.exists() and any(out.iterdir()) and not (out / MARK).exists():
        raise Problem(f"{out} holds files that are not a book. Choose a new or empty folder.")
    from sphinx.cmd.build import build_main

    chapters = sorted(CHAPTERS.glob("*.ipynb"))
    sets = sorted(PRACTICE.glob("*.ipynb")) if practice else []
    with tempfile.TemporaryDirectory() as folder:
        source, site = Path(folder, "source"), Path(folder, "site")
        practice_sets = [PracticeSet(path) for path in sets]
        offered = offer.prepare(practice_sets, source / "extra")
        page = partial(write_page, source=source, out=out, offers=offered.offers)
        live = sum(in_parallel(page, chapters + sets))
        _write_the_rest(source, chapters, sets, progress.front_page(practice_sets))
        if build_main(["-q", "-W", "-d", str(Path(folder, "cache")), str(source), str(site)]):
            raise Problem("Sphinx could not build the book; it says why above.")
        _replace(out, site)
    return Built(live, offered.summary)


def _write_the_rest(source: Path, chapters: list[Path], sets: list[Path], bars: str) -> None:
    shutil.copytree(Path(__file__).parent / "static", source / "static")
    write_atomically(source / "static/figures.js", figures_script())
    shutil.copy(Path(regfund_helpers.__file__).parent / "predict_first.js", source / "static")
    shutil.copytree(DOCS, source / "docs")
    credits = Path(regfund_helpers.__file__).parent / "data/README.md"
    shutil.copy(credits, source / "docs/data.md")
    for guide in (source / "docs").glob("*.md"):
        write_atomically(guide, _worded(guide, practice=bool(sets)))
    course = source / f"extra/downloads/{giveaways.FOLDER}.zip"
    write_atomically(course, giveaways.whole_course(sets))
    parts = {
        "Part I: how a fit is made": [f"notebooks/{c.stem}" for c in chapters if c.stem < PART_TWO],
        "Part II: how not to fool yourself": [
            f"notebooks/{c.stem}" for c in chapters if PART_TWO <= c.stem < PART_THREE
        ],
        "Part III: side trips": [f"notebooks/{c.stem}" for c in chapters if c.stem >= PART_THREE],
        "Practice": [f"exercises/{path.stem}" for path in sets],
        "Guides": [f"docs/{name}" for name in [*GUIDES.split(), "data"]],
    }
    # The front page's progress bars already list the sets.
    contents = [
        _contents(caption, pages, caption == "Practice") for caption, pages in parts.items()
    ]
    welcome = _worded(WELCOME, practice=bool(sets))
    write_atomically(source / "index.md", "\n\n".join([welcome, bars, "## Contents", *contents]))
    write_atomically(source / "conf.py", "".join(f"{k} = {v!r}\n" for k, v in SETTINGS.items()))
    for name in (MARK, ".nojekyll"):  # Without the second, GitHub Pages hides `_static`.
        write_atomically(source / "extra" / name, "")


def _contents(caption: str, pages: list[str], hidden: bool) -> str:
    options = [f':caption: "{caption}"', ":maxdepth: 1", *[":hidden:"] * hidden]
    return "\n".join(["```{toctree}", *options, "", *pages, "```"]) if pages else ""


def _worded(page: Path, practice: bool) -> str:
    return passages.for_the_book(page.read_text(encoding="utf-8"), practice)


def _replace(out: Path, site: Path) -> None:
    """Remove all that the last build wrote, and only that: a practice set may now be left out."""
    listing = out / MARK
    for name in listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []:
        (out / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Only an empty folder goes, and never `out` itself.
            for folder in Path(name).parents[:-1]:
                (out / folder).rmdir()
    files = [path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()]
    shutil.copytree(site, out, dirs_exist_ok=True)
    write_atomically(listing, "\n".join(files))
