"""The methods that scikit-learn lacks, from their formulas, in NumPy and SciPy."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, special

Array = NDArray[np.float64]
Labels = NDArray[np.int64]


class Classes(NamedTuple):
    shares: Array
    means: Array
    covariances: Array

    def within(self) -> Array:
        return np.tensordot(self.shares, self.covariances, 1)

    def between(self) -> Array:
        centred = self.means - self.shares @ self.means
        return centred.T * self.shares @ centred

    def project(self, axes: Array) -> "Classes":
        return Classes(self.shares, self.means @ axes.T, axes @ self.covariances @ axes.T)


def moments(x: Array, y: Labels, weights: Array | None = None) -> Classes:
    totals, means, covariances = np.bincount(y, weights), [], []
    for k, total in enumerate(totals):
        members = y == k
        rows, w = x[members], None if weights is None else weights[members]
        means.append(rows.mean(axis=0) if w is None else w @ rows / total)
        rows -= means[-1]
        if w is not None:
            rows *= np.sqrt(w)[:, None]
        covariances.append(rows.T @ rows / total)
    return Classes(totals / totals.sum(), np.array(means), np.array(covariances))


def quadratic(c: Classes) -> Callable[[Array], Array]:
    """Returns the function that gives rows' posteriors."""
    factors = np.linalg.cholesky(c.covariances)

    def posteriors(x: Array) -> Array:
        white = np.linalg.solve(factors, (x - c.means[:, None]).mT)
        offsets = np.log(c.shares) - np.log(np.linalg.diagonal(factors)).sum(axis=1)
        return special.softmax(offsets - (white**2).sum(axis=1).T / 2, axis=1)

    return posteriors


def leading(a: Array, b: Array | None, count: int) -> tuple[Array, Array]:
    """Returns the largest eigenvalues, ascending, with their vectors as rows."""
    values, vectors = linalg.eigh(a, b, subset_by_index=(len(a) - count, len(a) - 1), check_finite=False)
    return values, vectors.T


def apply(f: Callable[[Array], Array], decomposition: Sequence[Array]) -> Array:
    values, vectors = decomposition
    return vectors * f(values) @ vectors.T


def ld_two(c: Classes, dim: int) -> tuple[Array, Array]:
    """Rueda and Herrera's two-class formula, with four eigendecompositions."""
    within, gap, (p1, p2) = c.within(), c.means[0] - c.means[1], c.shares
    decomposed = np.linalg.eigh(within)
    root, whitener = apply(np.sqrt, decomposed), apply(lambda v: v**-0.5, decomposed)
    log1, log2 = (apply(np.log, np.linalg.eigh(whitener @ s @ whitener)) for s in c.covariances)
    return leading(p1 * p2 * np.outer(gap, gap) - root @ (p1 * log1 + p2 * log2) @ root, within, dim)


def whiten(c: Classes) -> tuple[Array, Classes]:
    whitener = np.linalg.inv(np.linalg.cholesky(c.within()))
    return whitener, c.project(whitener)


def ld(c: Classes, dim: int) -> tuple[Array, Array]:
    """Loog and Duin's formula."""
    if len(c.shares) == 2:
        return ld_two(c, dim)
    whitener, (p, u, g) = whiten(c)
    logs = [apply(np.log, np.linalg.eigh(s)) for s in g]
    total = np.zeros_like(whitener)
    for i, j in combinations(range(len(p)), 2):
        a, b = p[[i, j]] / (p[i] + p[j])
        values, vectors = np.linalg.eigh(a * g[i] + b * g[j])
        v = vectors @ ((u[i] - u[j]) @ vectors / np.sqrt(values))
        spread = apply(np.log, (values, vectors)) - a * logs[i] - b * logs[j]
        total += p[i] * p[j] * (np.outer(v, v) + spread / (a * b))
    values, axes = leading(total, None, dim)
    return values, axes @ whitener


def log_bound(flat: Array, c: Classes) -> tuple[float, Array]:
    """Returns the log of the Chernoff bound and its gradient, for all pairs at once."""
    p, u, g = c
    axes, (i, j) = flat.reshape(-1, u.shape[1]), np.triu_indices(len(p), 1)
    a, b = p[i] / (p[i] + p[j]), p[j] / (p[i] + p[j])
    a3, b3 = a[:, None, None], b[:, None, None]
    half = axes @ g
    reduced = half @ axes.T
    mixed, gaps = a3 * reduced[i] + b3 * reduced[j], (u[i] - u[j])[:, None]
    inverse, logs, own = np.linalg.inv(mixed), np.linalg.slogdet(reduced)[1], np.linalg.solve(reduced, half)
    y = inverse @ axes @ gaps.mT
    spread = np.linalg.slogdet(mixed)[1] - a * logs[i] - b * logs[j]
    terms = b * np.log(p[i]) + a * np.log(p[j]) - (a * b * (gaps @ axes.T @ y).ravel() + spread) / 2
    slopes = a3 * b3 * y * gaps + (inverse - a3 * b3 * y * y.mT) @ (a3 * half[i] + b3 * half[j])
    bound = np.logaddexp.reduce(terms)
    return bound, -np.tensordot(np.exp(terms - bound), slopes - a3 * own[i] - b3 * own[j], 1).ravel()


def chernoff(c: Classes, dim: int) -> float:
    """Descends from FD and from LD, and returns the lower log bound."""
    _, white = whiten(c)
    starts = leading(white.between(), None, dim)[1], ld(white, dim)[1]
    return min(
        optimize.minimize(log_bound, axes.ravel(), (white,), "L-BFGS-B", jac=True, options={"maxiter": 60}).fun
        for axes in starts
    )


def describe(c: Classes) -> list[float]:
    """Returns FD's eigenvalues, and the least Chernoff distance between two classes."""
    distances = []
    for i, j in combinations(range(len(c.shares)), 2):
        ratios, vectors = linalg.eigh(c.covariances[j], c.covariances[i])
        a = c.shares[i] / (c.shares[i] + c.shares[j])
        distances.append(chernoff_distance(a, (c.means[i] - c.means[j]) @ vectors, ratios))
    return [*leading(c.between(), c.within(), len(c.shares) - 1)[0][::-1], min(distances)]


def chernoff_distance(beta: float, gap: Array, ratios: Array) -> float:
    """Returns k(beta) between N(gap, I) and N(0, diag(ratios))."""
    mixed = beta + (1 - beta) * ratios
    return float(np.sum(beta * (1 - beta) * gap**2 / mixed + np.log(mixed) - (1 - beta) * np.log(ratios)) / 2)


def select(c: Classes, count: int) -> list[int]:
    """Forward selection on Wilks' lambda, by sweeping."""
    within, total, free = c.within(), c.within() + c.between(), list(range(c.means.shape[1]))
    chosen = []
    for _ in range(count):
        j = free.pop(int(np.argmin(within.diagonal()[free] / total.diagonal()[free])))
        for s in within, total:
            s -= np.outer(s[j], s[j] / s[j, j])
        chosen.append(j)
    return sorted(chosen)


def exact_error(truth: Classes, rule: Classes) -> float:
    """Returns the error on one axis of the classifier that assumes the rule's classes."""
    p, means, variances = truth.shares, truth.means.ravel(), truth.covariances.ravel()
    sign, centres, assumed = np.array([1.0, -1.0]), rule.means.ravel(), rule.covariances.ravel()
    a, b = -sign @ (0.5 / assumed), sign @ (centres / assumed)
    c = sign @ (np.log(rule.shares) - np.log(assumed) / 2 - centres**2 / assumed / 2)
    if (discriminant := b * b - 4 * a * c) <= 0:
        return float(p[1] if c > 0 else p[0])
    q = -(b + np.copysign(np.sqrt(discriminant), b)) / 2
    low, high = sorted((c / q, q / a if a else np.copysign(np.inf, b)))
    inside = special.ndtr((high - means) / np.sqrt(variances)) - special.ndtr((low - means) / np.sqrt(variances))
    first = 1 - inside if a > 0 else inside
    return float(p[0] * (1 - first[0]) + p[1] * first[1])


def paper_classes(n: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """Returns the shares, gap and ratios of two classes, N(gap, I) and N(0, diag(ratios))."""
    step, covariances = 10 / n, []
    for _ in range(2):
        vectors = np.linalg.qr(random.uniform(0, step, (n, n)))[0]
        covariances.append(vectors * random.uniform(0, 10, n) @ vectors.T)
    ratios, vectors = linalg.eigh(covariances[1], covariances[0], check_finite=False)
    gap = (random.uniform(0, step, n) - random.uniform(step, 2 * step, n)) @ vectors
    p1 = random.uniform(0.3, 0.7)
    return np.array([p1, 1 - p1]), gap, ratios


def diagonal_axes(p: Array, gap: Array, ratios: Array) -> tuple[Array, Array]:
    """Returns FD's axis and LD's, for such classes."""
    within = p[0] + p[1] * ratios
    z, h = gap / np.sqrt(within), (np.log(within) - p[1] * np.log(ratios)) / p.prod()
    return gap / within, leading(np.diag(h) + np.outer(z, z), None, 1)[1][0] / np.sqrt(within)


def paper_problem(n: int, random: np.random.Generator) -> list[float]:
    """Returns FD's and LD's errors, quadratic then linear, their distances, and delta."""
    p, gap, ratios = paper_classes(n, random)
    errors, distances = [], []
    for axis in diagonal_axes(p, gap, ratios):
        means, variances = np.array([axis @ gap, 0]), np.array([axis @ axis, axis * ratios @ axis])
        line = Classes(p, means, variances)
        errors += [exact_error(line, rule) for rule in (line, Classes(p, means, np.full(2, p @ variances)))]
        distances.append(chernoff_distance(p[0], means[:1] / np.sqrt(variances[0]), variances[1:] / variances[0]))
    return [*errors, *distances, np.abs(ratios ** p[1] - p[0] - p[1] * ratios).mean()]


def paper_run(seed: int) -> Array:
    random = np.random.default_rng(seed)
    return np.mean([paper_problem(n, random) for n in range(10, 101, 10)], axis=0)


def kernel(x: Array, y: Labels) -> Callable[[Array], Array]:
    """Fits the kernel discriminant with no metric, and returns what gives posteriors."""
    mean, scale = x.mean(axis=0), 1 / (x.std(axis=0) * 2 * np.sqrt(2 * x.shape[1]))
    centres, shares = (x - mean) * scale, np.bincount(y) / len(y)

    def similarities(z: Array) -> Array:
        g = z @ (-2 * centres.T)
        g += (z**2).sum(axis=1)[:, None]
        g += (centres**2).sum(axis=1)
        np.sqrt(np.maximum(g, 0, out=g), out=g)
        return np.exp(np.negative(g, out=g), out=g)

    def odds(f: Array) -> Array:
        return (f + np.sqrt(f**2 + 0.05 * shares)) / (1 - f + np.sqrt((1 - f) ** 2 + 0.05 * (1 - shares)))

    def posteriors(rows: Array) -> Array:
        f = shares + similarities((rows - mean) * scale) @ alpha
        p = shares * (odds(f) / odds(shares)) ** (1 - 1 / len(shares))
        return p / p.sum(axis=1, keepdims=True)

    g = similarities(centres)
    np.fill_diagonal(g, 1.1)
    factor = linalg.cho_factor(g.T, overwrite_a=True, check_finite=False)
    alpha = linalg.cho_solve(factor, np.eye(len(shares))[y] - shares, check_finite=False)
    return posteriors
