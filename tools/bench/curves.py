"""Learning curves on the first paper's problems, in NumPy. Held-out rows choose the amounts, as in Discern's fit."""

from collections.abc import Callable

import formulas
import numpy as np
from formulas import Array, Classes, Labels
from scipy import linalg, optimize, special

TRAIN_SIZES = (50, 100, 200, 500, 1000, 2000)
SHRINKS = np.array([0.9, 0.6, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-5, 1e-6])
POOLS = np.array([0, 0.03, 0.1, 0.2, 0.4, 0.6, 0.8, 1])


def shrunk(covariances: Array, amount: float) -> Array:
    return (1 - amount) * covariances + amount * np.eye(covariances.shape[-1])


def log_density(x: Array, mean: Array, covariance: Array) -> Array:
    """Returns NaN if the covariance is singular."""
    factor, failed = linalg.lapack.dpotrf(covariance, lower=1)
    if failed or factor.diagonal().min() < 1e-4:
        return np.full(len(x), np.nan)
    white = linalg.blas.dtrsm(1.0, factor, (x - mean).T, lower=1)
    return -np.log(factor.diagonal()).sum() - (white**2).sum(axis=0) / 2


def linear_odds(c: Classes, x: Array) -> Array:
    """Returns the second class's log density less the first's, for each of SHRINKS."""
    values, vectors = np.linalg.eigh(c.within())
    gap, rows = (c.means[1] - c.means[0]) @ vectors, (x - c.means.mean(axis=0)) @ vectors
    return gap / (np.outer(1 - SHRINKS, values) + SHRINKS[:, None]) @ rows.T


def quadratic_odds(c: Classes, x: Array, shrink: float) -> Array:
    """Returns the same for each of POOLS."""
    own, within = shrunk(c.covariances, shrink), shrunk(c.within(), shrink)
    densities = [[log_density(x, c.means[k], (1 - a) * own[k] + a * within) for k in (0, 1)] for a in POOLS]
    return np.diff(densities, axis=1)[:, 0]


def brier_scores(x: Array, y: Labels, folds: int, odds_of: Callable[[Classes, Array], Array]) -> Array:
    """Returns each candidate's Brier score on each held-out row, at its best temperature."""
    fold = np.arange(len(y)) % folds
    parts = [odds_of(formulas.moments(x[fold != f], y[fold != f]), x[fold == f]) for f in range(folds)]
    sign = 2.0 * np.concatenate([y[fold == f] for f in range(folds)]) - 1
    prior = sign * special.logit(y.mean())

    def at_best(odds: Array) -> Array:
        if np.isnan(odds).any():
            return np.full(len(odds), np.inf)
        found = optimize.minimize_scalar(
            lambda t: np.logaddexp(0, -np.exp(t) * odds - prior).sum(), bounds=(-14, 3), options={"xatol": 0.01}
        )
        return 2 * special.expit(-np.exp(found.x) * odds - prior) ** 2

    return np.array([at_best(odds) for odds in sign * np.concatenate(parts, axis=1)])


def choose_pool(x: Array, y: Labels, shrink: float) -> float:
    """Keeps each class's own covariance, unless it is hopeless or another amount is clearly better."""
    (rows, n), smallest = x.shape, np.bincount(y).min()
    folds = 5 if 16 * n * n * (10 * n + rows) > 2e8 else 10
    scores = brier_scores(x, y, folds, lambda c, held: quadratic_odds(c, held, shrink))
    best = scores.mean(axis=1).argmin()
    if smallest > n + 1 and np.isfinite(scores[0, 0]):
        excess = scores[0] - scores[best]
        if excess.mean() <= 2 * excess.std() / np.sqrt(rows):
            return 0.0
    return float(POOLS[best])


def errors(truth: Classes, rows: int, random: np.random.Generator) -> list[float]:
    """Returns FD's and LD's exact errors, quadratic then linear, after fitting to so many rows."""
    n, first = truth.means.shape[1], round(rows * truth.shares[0])
    y = np.repeat([0, 1], [first, rows - first])
    deviations = np.sqrt(np.linalg.diagonal(truth.covariances))
    x = truth.means[y] + random.standard_normal((rows, n)) * deviations[y]
    p, means, covariances = formulas.moments(x, y)
    scale = (p @ np.linalg.diagonal(covariances)) ** -0.5
    x, means, covariances = x * scale, means * scale, covariances * np.outer(scale, scale)

    shrink = SHRINKS[brier_scores(x, y, 10, linear_odds).mean(axis=1).argmin()] if rows - 2 < 2 * n else 0.0
    pool = choose_pool(x, y, shrink) if min(first, rows - first) < 5 * n else 0.0
    within = shrunk(np.tensordot(p, covariances, 1), shrink)
    own = (1 - pool) * shrunk(covariances, shrink) + pool * within

    ratios, vectors = linalg.eigh(own[1], own[0], check_finite=False)
    found = []
    for axis in formulas.diagonal_axes(p, (means[0] - means[1]) @ vectors, ratios):
        fitted = Classes(p, means, own).project((vectors @ axis)[None])
        line = truth.project((vectors @ axis * scale)[None])
        variances = fitted.covariances.ravel()
        for assumed in variances, np.full(2, p @ variances):
            found.append(formulas.exact_error(line, Classes(p, fitted.means, assumed)))
    return found


def run(seed: int) -> Array:
    """Returns the mean errors of one run of ten problems, by training size."""
    random, found = np.random.default_rng(seed), []
    for n in range(10, 101, 10):
        p, gap, ratios = formulas.paper_classes(n, random)
        truth = Classes(p, np.array([gap, 0 * gap]), np.array([np.eye(n), np.diag(ratios)]))
        found.append([errors(truth, rows, random) for rows in TRAIN_SIZES])
    return np.mean(found, axis=0)
