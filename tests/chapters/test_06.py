"""Chapter 6's figures and claims, and its set against independent sources."""

import statistics
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import optimize
from sklearn import metrics
from sklearn.linear_model import ElasticNet, Lasso, LassoLars, Ridge, enet_path
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

from regfund_helpers import datasets, explorers, linear, plots

from ..course_support import assert_versions_match, printed, question, versions

X_SMALL, Y_SMALL = np.array([[-1.0], [0], [1]]), np.array([-2.0, 0, 2])


@pytest.mark.parametrize(
    "figure",
    [
        "ridge 1.21200 1.00050 0.37789 0.41628 -0.04441",
        "Ridge 1.21200 1.00050 0.37789 0.41628 -0.04441",
        "lasso 1.60225 1.45170 0 0 0",
        "Lasso 1.60225 1.45170 0 0 0",
        "ElasticNet 1.55421 1.37078 0.03550 0.07370 0",
        "α = 50 bmi, s5 α",
        "in 24 of 100 samples",
    ],
)
def test_the_chapter_prints(figure):
    assert figure in " ".join(printed("06").split())


def test_ridge_rescues_degree_ten_on_nearly_every_small_sample():
    x_new, y_new = datasets.parabola(2000, seed=999)
    errors = []
    for seed in range(100):
        x, y = datasets.parabola(20, seed)
        scaler = StandardScaler().fit(linear.powers(x, 10))
        Z, new = (scaler.transform(linear.powers(part, 10)) for part in (x, x_new))
        fits = linear.least_squares(linear.add_intercept(Z), y), linear.ridge(Z, y, 0.1)
        errors.append([linear.mse(y_new, w[0] + new @ w[1:]) for w in fits])
    wild, calm = np.transpose(errors)
    assert np.mean(calm < wild) > 0.95
    assert np.median(calm) < 1.5 < 20 < np.median(wild)


def drawn_paths(rho):
    explorer = explorers.penalty_path()
    explorer.update(step=0, rho=rho)
    lines = explorer.fig.axes[1].lines[:5]
    return lines[0].get_xdata(), np.transpose([line.get_ydata() for line in lines])


@pytest.mark.parametrize("rho", [0, 0.5, 1])
def test_the_explorers_paths_are_the_chapters_elastic_net(rho):
    x, y = datasets.parabola()
    Z = linear.standardize(linear.powers(x, 5))
    alphas, paths = drawn_paths(rho)
    assert (alphas[0], alphas[-1]) == approx((1e-3, 1e2))
    assert paths == approx(
        np.array([linear.elastic_net(Z, y, a, rho)[1:] for a in alphas]), abs=1e-5
    )


def test_what_the_paths_are_said_to_show():
    alphas, ridge = drawn_paths(0)
    assert ridge.all()
    assert ridge[0, 3] < 0 and ridge[:, 3].max() == approx(0.5, abs=0.05)
    assert list(drawn_paths(1)[1].any(axis=1)) == list(alphas < 3)


@pytest.mark.parametrize("centre", [(0.67, 0.39), (1.1, 0.2), (-0.5, 1.1), (-1, -0.9), (1.2, -1)])
def test_the_point_of_contact_is_a_penalised_fit(centre):
    x, _ = datasets.parabola()
    x = x[x > -1.5]
    Z = linear.standardize(linear.powers(x - x.mean() + 0.3 * x.std(), 2))
    explorer = explorers.ball_and_diamond()
    for panel, fit, order, room in [(0, linear.lasso, 1, 1e-8), (1, linear.ridge, 2, 3e-3)]:
        w = fit(Z, Z @ centre, 0.8)[1:]
        explorer.update(budget=np.linalg.norm(w, order), lowest=np.reshape(centre, (2, 1)))
        assert explorer.fig.axes[panel].lines[-1].get_xydata()[0] == approx(w, abs=room)


def test_the_wedges_are_where_lasso_lands_on_a_corner():
    explorer = explorers.ball_and_diamond()
    wedges = explorer.fig.axes[0].patches[0]
    for centre in np.random.default_rng(0).uniform(-1.4, 1.4, (200, 2)):
        said = explorer.update(budget=0.5, lowest=centre[:, None])
        assert ("corner" in said.sentence) == wedges.get_path().contains_point(centre)


@pytest.mark.parametrize("seed", range(6))
def test_lasso_loses_the_real_feature_among_copies(seed):
    explorer = explorers.lasso_lottery(seed=seed)

    def alone_and_dropped(correlation, method):
        reading = explorer.update(correlation, method, 0)
        return [reading.alone, reading.dropped]

    assert alone_and_dropped(0, "lasso")[0] >= 18
    alone, dropped = alone_and_dropped(0.99, "lasso")
    assert alone <= 4 and 6 <= dropped <= 14
    assert alone_and_dropped(0.99, "elastic net") == [0, 0]
    assert len(explorer.fig.axes[1].lines[-1].get_xdata()) >= 70  # of 80 copies


def test_under_a_weak_penalty_lasso_hardly_ever_keeps_the_real_feature_alone():
    assert explorers.lasso_lottery(alpha=0.1).update(0, "lasso", 0).alone <= 2


def test_weight_paths_refuses_what_it_cannot_draw():
    with pytest.raises(ValueError, match="one row per alpha"):
        plots.weight_paths([1, 2, 3], np.ones((2, 3)), ["a", "b"])
    with pytest.raises(ValueError, match="positive"):
        plots.weight_paths([0, 1], np.ones((2, 1)), ["a"])


def test_the_librarys_alpha_is_recognised_on_the_small_input():
    library = tuple(model(alpha=1).fit(X_SMALL, Y_SMALL).coef_[0] for model in (Ridge, Lasso))
    assert library == approx((1.33333, 0.5), abs=5e-6)
    verdict = question("06", "small_weights").check({"small_weights": library})
    assert verdict.mistake == "the library's alpha for the book's"


def test_a_penalised_intercept_is_recognised():
    def ridge_weights(X, y, alpha):
        return Ridge(len(y) * alpha, fit_intercept=False).fit(linear.add_intercept(X), y).coef_

    data = replace(question("06", "ridge_weights"), forbid=())
    assert data.check({"ridge_weights": ridge_weights}).mistake == "penalised intercept"


def lowest(loss):
    return optimize.minimize_scalar(loss, method="golden", tol=1e-12).x


def by_hand(slope, alpha):
    return [
        lowest(lambda w, p=p: np.mean((slope * X_SMALL - w * X_SMALL) ** 2) + alpha * abs(w) ** p)
        for p in (2, 1)
    ]


MISFITS = {
    "": mean_squared_error,
    "the mean of the absolute residuals": metrics.mean_absolute_error,
    "the square root of the MSE": metrics.root_mean_squared_error,
    "half the MSE": lambda y, p: mean_squared_error(y, p) / 2,
    "the mean of the residuals' fourth powers": lambda y, p: np.linalg.norm(y - p, 4) ** 4 / len(y),
    "the median of the squared residuals": lambda y, p: statistics.median((y - p) ** 2),
    "the largest absolute residual": metrics.max_error,
}


def elastic_loss(X, y, w, alpha, rho, measure):
    sizes = rho * np.linalg.norm(w[1:], 1) + (1 - rho) / 2 * np.linalg.norm(w[1:]) ** 2
    return MISFITS[measure](y, linear.add_intercept(X) @ w) + alpha * sizes


def charged_ridge(X, y, alpha, charge_of):
    """A dearer weight is an ordinary one on a smaller column."""
    roots = np.sqrt(charge_of(np.arange(X.shape[1]) + 1))
    return linear.ridge(X / roots, y, alpha) / np.append(1, roots)


def raw_weights(w, means, stds, divisors):
    raw = np.random.default_rng(0).normal(means, stds, (20, len(means)))
    predictions = w[0] + (raw - means) / divisors(stds) @ w[1:]
    return np.linalg.lstsq(linear.add_intercept(raw), predictions)[0]


def lasso_step(X, y, w, j, alpha, cost):
    rest = y - np.delete(X, j, axis=1) @ np.delete(w, j)
    total = alpha / 2 + cost
    model = ElasticNet(total, l1_ratio=alpha / 2 / total, fit_intercept=False, tol=1e-14)
    return np.where(np.arange(len(w)) == j, model.fit(X[:, [j]], rest).coef_, w)


def start_of_path(X, y, share):
    return 2 * enet_path(X - X.mean(axis=0), y - y.mean(), l1_ratio=share, eps=0.99)[0][0]


def stacked_ridge(X, y, old, alpha):
    """Ridge as plain least squares, with one made-up sample for each weight."""
    pull = np.sqrt(len(y) * alpha)
    return np.linalg.lstsq(np.vstack([X, pull * np.eye(len(old))]), np.append(y, pull * old))[0]


def concrete_weights(alpha):
    table = datasets.concrete()
    strength = table.pop("strength")
    model = LassoLars(alpha / 2).fit(StandardScaler().fit_transform(table), strength)
    return dict(zip(table, model.coef_, strict=True))


INDEPENDENT = {
    "small_weights": by_hand,
    "elastic_loss": lambda measure: partial(elastic_loss, measure=measure),
    "both_fits": lambda: (
        lambda X, y, alpha: (
            stacked_ridge(X - X.mean(axis=0), y, np.zeros(X.shape[1]), alpha),
            LassoLars(alpha / 2).fit(X, y).coef_,
        )
    ),
    "ridge_weights": lambda charge_of: partial(charged_ridge, charge_of=charge_of),
    "raw_weights": lambda divisors: partial(raw_weights, divisors=divisors),
    "lasso_step": lambda cost: partial(lasso_step, cost=cost),
    "alpha_max": lambda share: partial(start_of_path, share=share),
    "ridge_towards": lambda rise: (
        lambda X, y, old, alpha: stacked_ridge(X, y, old + old * rise / 100, alpha)
    ),
    "kept_weight": lambda column, alpha: concrete_weights(alpha)[column],
}


@pytest.mark.parametrize("name", INDEPENDENT)
def test_solution(name):
    assert_versions_match("06", name, INDEPENDENT[name], rtol=1e-6)


def test_lasso_drops_a_feature_of_concrete_but_not_the_one_asked_for():
    for instance in versions("06", "kept_weight"):
        weights = concrete_weights(instance.varied["alpha"])
        assert 0 in weights.values() and abs(weights[instance.varied["column"]]) > 0.5


def test_any_ridge_in_the_penalty_splits_twins_evenly():
    x, y = datasets.line()
    twins = linear.standardize(np.column_stack([x, x]))
    shares = {instance.varied["share"] for instance in versions("06", "twin_columns")}
    nets = [ElasticNet(0.1, l1_ratio=share, tol=1e-12, max_iter=100_000) for share in shares]
    for model in Ridge(10), *nets:
        first, second = model.fit(twins, y).coef_
        assert first == approx(second)
