"""The book's search puts first the section that teaches the thing, and gives no answer away."""

import json

import pytest

from regfund_classroom.files import PRACTICE

# For each chapter's section, what a student might type to find it.
TAUGHT_IN = {
    "00#array-shapes": ["broadcasting"],
    "01#no-hobbits-any-line-will-do": ["slope", "intercept"],
    "02#how-wrong-is-one-prediction": ["residuals"],
    "02#one-number-for-the-whole-line": ["mse", "mean squared error", "cost function"],
    "03#matrices-in-five-minutes": ["matrix multiplication"],
    "03#deriving-the-normal-equation": ["normal equation"],
    "03#when-there-is-no-inverse": ["multicollinearity"],
    "04": ["gradient descent", "gradiant descent", "gradient desc"],
    "04#reshape-the-valley": ["standardize", "feature scaling"],
    "04#cheaper-steps": ["SGD", "mini batch", "epoch"],
    "05#points-that-the-model-has-not-seen": ["what is overfitting?"],
    "05#beyond-the-data": ["extrapolation"],
    "06#ridge": ["ridge regression", "regularization", "L2"],
    "06#lasso": ["lasso", "L1 regularization"],
    "07#four-scores": ["RMSE", "mean absolute error"],
    "07#compared-with-what": ["R²", "r2", "r^2", "R-squared", "baseline"],
    "07#r2-can-be-negative": ["negative r squared"],
    "07#choosing-with-folds": ["cross validation", "how do I choose alpha", "GridSearchCV"],
    "08#k-fold-by-hand": ["k-fold", "kfold"],
    "08#leakage-through-preprocessing": ["data leakage"],
    "09#the-trade-off": ["bias variance tradeoff"],
    "10#categories": ["dummy variables", "one-hot encoding"],
    "10#collinearity-measured": ["VIF"],
    "11#cook-s-distance": ["cooks distance", "Cook's distance"],
    "11#when-the-spread-grows": ["heteroskedasticity", "quantile regression"],
    "12#the-standard-error": ["standard error", "Standard Errors", "degrees of freedom"],
    "12#an-interval-for-the-slope": ["confidence interval"],
    "12#the-bootstrap": ["bootstrapping"],
    "14#one-number-for-a-cloud": ["correlation"],
    "15#the-same-by-formula": ["t test"],
    "15#is-it-a-bell": ["qq plot", "Q-Q plot"],
    "16#bending-the-line": ["logistic regression", "sigmoid"],
}
RESULTS = "#search-results a"


@pytest.fixture(scope="module")
def page(browser, site):
    with browser.new_page() as opened:
        opened.goto(f"{site[1]}/search.html?q=lasso")
        opened.wait_for_selector(RESULTS)
        yield opened


def first_found(page, query):
    page.fill("form.search input", query)
    file, mark, anchor = page.locator(RESULTS).first.get_attribute("href").partition("#")
    return file.removeprefix("notebooks/")[:2] + mark + anchor


def test_the_section_that_teaches_it_comes_first(page):
    wanted = {query: section for section, queries in TAUGHT_IN.items() for query in queries}
    assert {query: first_found(page, query) for query in wanted} == wanted


def test_each_term_of_the_glossary_leads_to_its_chapter(page, site):
    terms = json.loads((site[0] / "search.json").read_text(encoding="utf-8"))["terms"]
    assert len(terms) > 70
    for term in terms:
        assert int(first_found(page, term["names"][0])[:2]) in term["chapters"], term["title"]
        assert term["definition"] in page.inner_text("#search-definitions")


@pytest.mark.parametrize("query", ["xylophone", "<quokka>((", "the"])
def test_a_query_that_finds_nothing_is_told_so(page, query):
    page.fill("form.search input", query)
    assert page.locator(RESULTS).count() == 0
    assert "Nothing found" in page.inner_text("#search-status")


def test_no_solution_hint_or_folded_answer_is_searched(site):
    sections = json.loads((site[0] / "search.json").read_text(encoding="utf-8"))["sections"]
    in_sets = json.dumps([s for s in sections if s["page"].startswith("exercises/")])
    assert "Three hobbits are 0.8, 1.0 and 1.3 m tall" in in_sets
    for file in PRACTICE.glob("*.checks.json"):
        for entry in json.loads(file.read_text(encoding="utf-8"))["questions"]:
            hints = entry["versions"][0].get("hints", [])
            for secret in [*hints, max(entry["solution"].splitlines(), key=len).strip()]:
                assert secret not in in_sets
    assert "That one lifts the line" not in json.dumps(sections)


def test_the_sidebar_searches_and_back_returns_to_the_results(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/docs/glossary.html")
        page.fill(".sidebar-search", "lasso")
        page.keyboard.press("Enter")
        page.wait_for_selector(RESULTS)
        page.fill("form.search input", "broadcasting")
        page.locator(RESULTS).first.click()
        page.wait_for_url("**#array-shapes")
        page.go_back()
        assert page.locator(RESULTS).first.inner_text() == "Array shapes"


def test_an_index_that_cannot_be_loaded_is_reported(browser, site):
    with browser.new_page() as page:
        page.route("**/search.json", lambda route: route.abort())
        page.goto(f"{site[1]}/search.html?q=lasso")
        page.get_by_text("could not be loaded").wait_for()
