"""The built book: its files, and its pages in a real browser at a phone's width."""

import html
import re
import shutil
import zipfile
from urllib.parse import urldefrag, urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from hypothesis import given
from hypothesis import strategies as st

from regfund_classroom.book import linebreaks, mathml
from regfund_classroom.files import CHAPTERS, DOCS, PRACTICE

from .classroom_support import regfund
from .extent import FULL
from .test_predict_first import guess_and_look

PHONE = {"width": 390, "height": 844}
NOTEBOOKS = [*sorted(CHAPTERS.glob("*.ipynb")), *sorted(PRACTICE.glob("*.ipynb"))]
EVERY_PAGE = [
    "index.html",
    "search.html?q=slope",
    *(f"{file.parent.name}/{file.stem}.html" for file in [*NOTEBOOKS, *sorted(DOCS.glob("*.md"))]),
]
# Between them, these have every kind of content.
SAMPLE = re.compile(r"index|search|notebooks/(07|15)|exercises/02|docs/glossary")
PAGES = EVERY_PAGE if FULL else list(filter(SAMPLE.match, EVERY_PAGE))
OPEN_FOLDS = """async () => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  await document.fonts.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
# Each thing that a narrow screen cuts off or shrinks, and that does not say so.
CUT_OFF = """() => {
  const hidden = (box) => box.scrollWidth - box.clientWidth > 2;
  const clips = (box) => getComputedStyle(box).overflowX !== "visible";
  const cued = (box) => getComputedStyle(box.parentElement, "::after").content !== "none";
  const all = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];
  const ours = (box) => !box.closest(".regfund-explorer, .cm-editor");
  const tinyLabels = (image) => (12 * image.width) / image.getAttribute("width") < 8;
  return [
    ...all("div, pre, table, p").filter((box) => hidden(box) && clips(box) && !cued(box)),
    ...all("math:not(.sideways *)").filter((m) => m.getBoundingClientRect().right > innerWidth),
    ...all(".sentences").filter(hidden),
    ...all(".cell_output img").filter(tinyLabels),
  ].filter(ours).map((box) => box.outerHTML.slice(0, 200));
}"""


def text_of(file):
    return file.read_text(encoding="utf-8")


def prose(file):
    article = re.search(r"<article.*</article>", text_of(file), re.S)[0]
    without_code = re.sub(
        r"<(pre|code|script|template|textarea)\b.*?</\1>", "", article, flags=re.S
    )
    return html.unescape(re.sub(r"<[^>]*>", "", without_code))


def dead_links(folder):
    pages = {file.relative_to(folder).as_posix(): text_of(file) for file in folder.rglob("*.html")}
    links = {
        urljoin(name, link)
        for name, text in pages.items()
        for link in re.findall(r'<a\b[^>]*\bhref="(?!https?:)([^"]*)"', text)
    }
    for file, anchor in map(urldefrag, links):
        if not (folder / file).is_file() or (anchor and f'id="{anchor}"' not in pages[file]):
            yield file, anchor


def serious_faults_of_access(page):
    violations = Axe().run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    return [(v["id"], v["nodes"][0]["html"][:200]) for v in serious]


def test_every_link_leads_somewhere(site):
    assert list(dead_links(site[0])) == []


def test_no_page_shows_its_markup(site):
    for file in site[0].rglob("*.html"):
        assert not re.search(r"\$|\\[a-zA-Z]{2,}|\*\*|<!--|-->", prose(file)), file.name


def test_every_notebook_and_the_course_are_offered(site):
    for path in NOTEBOOKS:
        page = site[0] / path.parent.name / f"{path.stem}.html"
        assert f'href="../downloads/{path.parent.name}/{path.name}" download' in text_of(page)
    assert 'href="downloads/regression-fundamentals.zip"' in text_of(site[0] / "index.html")


def test_chapter_0_speaks_as_a_book(site):
    words = prose(site[0] / "notebooks/00_start_here.html")
    assert "We have run each piece for you" in words and "Shift + Enter" not in words


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_light_whole_and_accessible_on_a_phone(browser, site, path):
    folder, address = site
    faults, requested = [], []
    with browser.new_page(viewport=PHONE) as page:
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{address}/{path}")
        page.evaluate(OPEN_FOLDS)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert page.evaluate(CUT_OFF) == []
        assert serious_faults_of_access(page) == []
    assert faults == []
    assert [url for url in requested if not url.startswith(address)] == []
    files = (folder / re.split("[?#]", url.removeprefix(f"{address}/"))[0] for url in requested)
    assert sum(file.stat().st_size for file in files) < 2_000_000


def test_the_dark_theme_is_legible(browser, site):
    with browser.new_page(viewport=PHONE, color_scheme="dark") as page:
        for path in ("notebooks/00_start_here.html", "search.html?q=slope"):
            page.goto(f"{site[1]}/{path}")
            page.locator("article li a, article td a").first.wait_for()
            assert serious_faults_of_access(page) == []


def test_the_cue_points_to_what_is_hidden_and_formulas_break_instead(browser, site):
    with browser.new_page(viewport=PHONE) as page:
        page.goto(f"{site[1]}/notebooks/07_evaluating_models.html")
        page.evaluate(OPEN_FOLDS)
        assert page.locator(".formula .more-right").count() == 0
        page.locator(".more-right > .still").first.evaluate("box => (box.scrollLeft = 1000)")
        page.locator(".more-left:not(.more-right) > .still[tabindex='0']").wait_for()
        page.set_viewport_size({"width": 1600, "height": 900})
        page.wait_for_function("!document.querySelector(':is(.more-left, .more-right) > .still')")


TERMS = st.sampled_from(
    ["x", "2a", r"\frac{a = b}{c}", "(u = v)^2", r"\left[p < q\right]", r"\log y"]
)
STATEMENTS = st.lists(st.lists(TERMS, min_size=1, max_size=3), min_size=1, max_size=3)


@given(STATEMENTS, st.sampled_from(["=", r"\le", "<", r"\approx"]))
def test_a_formula_breaks_only_at_its_own_gaps_and_relations(statements, relation):
    whole = mathml.as_mathml(r" \qquad ".join(f" {relation} ".join(each) for each in statements))
    found = linebreaks.statements(whole)
    assert list(map(len, found)) == list(map(len, statements))
    assert re.sub("<[^>]*>", "", "".join(map("".join, found))) == re.sub("<[^>]*>", "", whole)


def test_a_bar_covers_all_that_is_averaged(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/notebooks/02_mse_heat_map.html")
        squares = page.locator("mover > msup")
        bars = squares.evaluate_all("all => all.map((x) => getComputedStyle(x).borderTopStyle)")
    assert set(bars) == {"solid"}


def test_a_guess_is_kept_and_answered(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/notebooks/08_cross_validation.html")
        guess_and_look(page)


def test_without_practice_nothing_of_the_sets_is_left(site, tmp_path):
    folder = shutil.copytree(site[0], tmp_path / "site")
    (folder / "CNAME").write_text("mine")
    regfund("book", "--out", folder, "--no-practice")
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in files if "exercises" in file.relative_to(folder).parts]
    for file in (file for file in files if file.suffix in (".html", ".js", ".json", ".ipynb")):
        assert not re.search(r"weighted_mse|\bPractise\b", text_of(file)), file.name
    with zipfile.ZipFile(folder / "downloads/regression-fundamentals.zip") as course:
        assert not [name for name in course.namelist() if "exercises/" in name]
    assert list(dead_links(folder)) == []
    assert (folder / "CNAME").read_text() == "mine"


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    assert "not a book" in regfund("book", "--out", tmp_path, fails=True)
