"""The Python side of each task. worker.go describes the order and the replies."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import curves
import formulas
import numpy as np
from formulas import Array, Labels
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from scipy.linalg import lapack
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

PROBES = 200
TURN_SECONDS = 0.1
FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)
ESTIMATORS: dict[str, dict[str, Any]] = {
    "linear": {solver: LDA(solver=solver) for solver in ("lsqr", "eigen", "svd")},
    "quadratic": {solver: QDA(solver=solver) for solver in ("eigen", "svd")},
    "diagonal-quadratic": {"GaussianNB": GaussianNB(var_smoothing=0)},
    "diagonal-linear": {"NearestCentroid": NearestCentroid(priors="empirical")},
}


class Job(NamedTuple):
    order: dict[str, Any]
    method: str
    x: Array
    y: Labels
    probes: Array


class Trial(NamedTuple):
    name: str
    run: Callable[[], Any]
    answer: Callable[[Any], ArrayLike] = np.asarray
    is_process: bool = False  # and run returns its peak memory


def load(order: dict[str, Any]) -> Job:
    rows, columns = order["Table"]["Rows"], order["Table"]["Columns"]
    records = np.fromfile(order["Path"] + ".f64").reshape(-1, 1 + columns) if rows else np.empty((0, 1))
    x = np.ascontiguousarray(records[:, 1:])
    return Job(order, order["Method"], x[:rows], records[:rows, 0].astype(np.int64), x[rows:])


def turn(run: Callable[[], Any]) -> tuple[float, Any]:
    """Returns the mean time of a call, and the last one's result."""
    calls, start = 0, time.perf_counter()
    while time.perf_counter() - start < TURN_SECONDS:
        for _ in range(1 + calls // 4):
            result = run()
            calls += 1
    return (time.perf_counter() - start) / calls, result


def fastest(*trials: Trial) -> Trial:
    return min(trials, key=lambda trial: turn(trial.run)[0])


def fastest_solver(job: Job) -> tuple[str, Any]:
    """Times each solver; on a large table, only those that do well on a part of it."""
    estimators = ESTIMATORS[job.method]
    heats = [(len(job.x) // 5, 2.0)] if job.x.size > 5e6 else []
    for rows, slack in [*heats, (len(job.x), 1.0)]:
        if len(estimators) > 1:
            times = {name: turn(partial(e.fit, job.x[:rows], job.y[:rows]))[0] for name, e in estimators.items()}
            estimators = {name: e for name, e in estimators.items() if times[name] <= slack * min(times.values())}
    return next(iter(estimators.items()))


def fitted(job: Job) -> Any:
    """Returns a model to predict with, which takes as long whatever its solver."""
    return next(iter(ESTIMATORS[job.method].values())).fit(job.x, job.y)


def head(values: Array) -> Array:
    return values[:PROBES]


def fit(job: Job) -> Trial:
    name, estimator = fastest_solver(job)
    return Trial(f"scikit-learn, {name}", lambda: estimator.fit(job.x, job.y), lambda m: m.predict_proba(job.probes))


def fit_missing(job: Job) -> Trial:
    solver, _ = fastest_solver(job)
    x = np.where(abs(job.x) * 1e3 % 1 < 0.1, np.nan, job.x)
    run = partial(make_pipeline(SimpleImputer(), LDA(solver=solver)).fit, x, job.y)
    return Trial(f"SimpleImputer, LDA, {solver}", run, lambda m: 1 - m.score(job.x, job.y))


def fit_wide(job: Job) -> Trial:
    """The other solvers would decompose a matrix with a row for each column."""
    return Trial("scikit-learn, svd", lambda: LDA().fit(job.x, job.y), lambda m: m.predict(job.probes))


def fit_weighted(job: Job) -> Trial:
    """scikit-learn's discriminant analysis takes no weights."""
    weights = 1 + np.arange(len(job.y)) % 7 / 4
    return Trial("NumPy", lambda: formulas.quadratic(formulas.moments(job.x, job.y, weights)), lambda f: f(job.probes))


def transform(job: Job) -> Trial:
    model = LDA(solver="eigen").fit(job.x, job.y)
    return Trial("scikit-learn", lambda: model.transform(job.x), lambda y: abs(head(y) - y[0]))


def pca(job: Job) -> Trial:
    def run(solver: str) -> Array:
        variances = PCA(5, svd_solver=solver).fit(StandardScaler().fit_transform(job.x)).explained_variance_
        return variances * (1 - 1 / len(job.x))

    return fastest(*(Trial(f"scikit-learn, {s}", partial(run, s)) for s in ("covariance_eigh", "arpack", "full")))


def knn(job: Job) -> Trial:
    """The columns are scaled as ours are, but outside the timing."""
    split = len(job.y) // 10 * 9
    x = job.x / np.sqrt(formulas.moments(job.x[:split], job.y[:split]).within().diagonal())

    def run(algorithm: str, queries: int = len(x)) -> Labels:
        model = KNeighborsClassifier(algorithm=algorithm, n_jobs=-1).fit(x[:split], job.y[:split])
        return model.predict(x[split:][:queries])

    name = fastest(*(Trial(a, partial(run, a, len(x) // 40)) for a in ("kd_tree", "brute"))).name
    return Trial(f"scikit-learn, {name}", partial(run, name), head)


def cross_validate(job: Job) -> Trial:
    name, estimator = fastest_solver(job)
    run = partial(cross_val_score, estimator, job.x, job.y, cv=FOLDS, n_jobs=-1)
    return Trial(f"cross_val_score, {name}", run, lambda scores: 1 - scores.mean())


def search(job: Job) -> Trial:
    """Thirty candidates, of which the first is not regularised."""
    name, estimator = fastest_solver(job._replace(method="quadratic"))
    grid = {"shrinkage" if name == "eigen" else "reg_param": np.linspace(0, 0.7, 30)}
    run = partial(GridSearchCV(estimator, grid, cv=FOLDS, n_jobs=-1, refit=False).fit, job.x, job.y)
    return Trial(f"GridSearchCV, {name}", run, lambda found: 1 - found.cv_results_["mean_test_score"][0])


def paper(_: Job) -> Trial:
    def run() -> Array:
        return np.mean(Parallel(n_jobs=-1)(delayed(formulas.paper_run)(seed) for seed in range(1000)), axis=0)

    return Trial("NumPy, a process a core", run, lambda means: means[:4])


def learning_curves(_: Job) -> Trial:
    def run() -> Array:
        return np.mean(Parallel(n_jobs=-1)(delayed(curves.run)(seed) for seed in range(20)), axis=0)

    return Trial("NumPy, a process a core", run)


def spectrum(values: Array, vectors: Array) -> Array:
    """Answers with the eigenvalues, and the leading row of vectors without its signs."""
    return np.concatenate([np.sort(values), abs(vectors[values.argmax()])])


def ld(job: Job) -> Trial:
    c = formulas.moments(job.x, job.y)
    return Trial("NumPy, literal formula", lambda: formulas.ld(c, len(c.shares) - 1), lambda r: spectrum(*r))


def sym(job: Job) -> Trial:
    a = np.asfortranarray(np.cov(job.x.T, bias=True))
    trials = (Trial("LAPACK dsyevd", partial(lapack.dsyevd, a, 1, lower)) for lower in (0, 1))
    return fastest(*trials)._replace(answer=lambda r: spectrum(r[0], r[1].T))


def jacobi(job: Job) -> Trial:
    """One set of singular vectors suffices, of the matrix or of its Cholesky factor."""
    a, svd = np.asfortranarray(np.cov(job.x.T, bias=True)), partial(lapack.dgejsv, joba=0, jobu=0, jobv=3)
    return fastest(
        Trial("LAPACK dgejsv", lambda: svd(a), lambda r: spectrum(r[0], r[1].T)),
        Trial("LAPACK dpotrf, dgejsv", lambda: svd(lapack.dpotrf(a, 1)[0]), lambda r: spectrum(r[0] ** 2, r[1].T)),
    )


def product(job: Job) -> Trial:
    a, b = np.split(job.x, 2)
    return Trial("OpenBLAS", partial(np.matmul, a, b, np.empty_like(a)), np.diagonal)


def command(job: Job) -> Trial:
    solver, _ = fastest_solver(job)
    path, scratch = job.order["Path"], Path(job.order["Scratch"])
    data = path + {"gzip": ".csv.gz", "xlsx": ".xlsx"}.get(job.order["Table"]["Trait"], ".csv")
    model, predictions = scratch / "model.pickle", scratch / "predictions.csv"

    def pipeline(*arguments: str | Path) -> int:
        """Returns the peak memory, which the script measures: the system would count this process's too."""
        return int(subprocess.check_output([sys.executable, Path(__file__).with_name("pipeline.py"), *arguments]))

    def read(_: int) -> Array:
        return np.loadtxt(predictions, delimiter=",", skiprows=1, max_rows=PROBES)

    def probe(_: int) -> Array:
        return read(pipeline("predict", path + ".probes.csv", model, predictions))

    name = f"{'pandas, calamine' if data.endswith('.xlsx') else 'polars'}, scikit-learn, {solver}"
    if job.order["Task"] == "study-fit":
        return Trial(name, partial(pipeline, "fit", data, solver, model), probe, is_process=True)
    pipeline("fit", data, solver, model)
    return Trial(name, partial(pipeline, "predict", data, model, predictions), read, is_process=True)


def compare_tables(job: Job) -> Trial:
    """Answers with the mean test error. Each table gets a process of its own."""
    script = Path(__file__).parent.parent / "accuracy" / "peer.py"

    def run() -> list[float]:
        files = [str(path) for path in sorted(Path(job.order["Splits"]).glob("*.0.train.csv.gz"))]
        commands = [[sys.executable, script, job.method, f, f.replace(".train.csv", ".test.csv")] for f in files]
        return [float(subprocess.check_output([str(word) for word in words])) for words in commands]

    return Trial({"five-fold": "forest, boosting, SVMs"}.get(job.method, job.method), run, np.mean)


TASKS: dict[str, Callable[[Job], Trial]] = {
    "fit": fit,
    "fit-rows": fit,
    "fit-missing": fit_missing,
    "fit-kernel": lambda job: Trial("NumPy, SciPy", partial(formulas.kernel, job.x, job.y), lambda f: f(job.probes)),
    "predict-kernel": lambda job: Trial("NumPy", partial(formulas.kernel(job.x, job.y), job.x), head),
    "fit-wide": fit_wide,
    "fit-weighted": fit_weighted,
    "predict": lambda job: Trial("scikit-learn", partial(fitted(job).predict, job.x), head),
    "predict-one": lambda job: Trial("scikit-learn", partial(fitted(job).predict, job.probes[:1])),
    "posteriors": lambda job: Trial("scikit-learn", partial(fitted(job).predict_proba, job.x), head),
    "transform": transform,
    "describe": lambda job: Trial("NumPy, SciPy", lambda: formulas.describe(formulas.moments(job.x, job.y))),
    "pca": pca,
    "select": lambda job: Trial("NumPy", lambda: formulas.select(formulas.moments(job.x, job.y), 10)),
    "knn": knn,
    "cross-validate": cross_validate,
    "search": search,
    "paper": paper,
    "learning-curves": learning_curves,
    "ld": ld,
    "chernoff": lambda job: Trial("NumPy, L-BFGS", partial(formulas.chernoff, formulas.moments(job.x, job.y), 3)),
    "eigen.Sym": sym,
    "eigen.Jacobi": jacobi,
    "product": product,
    "study-fit": command,
    "study-predict": command,
    "study-compare-tables": compare_tables,
}


def send(reply: dict[str, Any]) -> None:
    """Replies once OpenBLAS's threads, which spin after a call, have gone idle."""
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.02)
        if time.process_time() - before < 0.001:
            break
    print(json.dumps(reply), flush=True)


def setup() -> str:
    versions = [f"{name} {version(name)}" for name in ("scikit-learn", "numpy", "scipy", "polars")]
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    kernels = f"{blas.get('architecture')} kernels, {blas['num_threads']} threads"
    return f"{', '.join(versions)}, on {blas['internal_api']} {blas['version']} with {kernels}"


def main() -> None:
    order = json.loads(sys.argv[1])
    trial = TASKS[order["Task"]](load(order))
    send({"Name": trial.name, "Setup": setup()})
    for count, _ in enumerate(sys.stdin):
        seconds, result = turn(trial.run)
        reply: dict[str, Any] = {"Seconds": seconds}
        if trial.is_process:
            reply["PeakBytes"] = result
        if count == 0:
            reply["Answer"] = np.ravel(trial.answer(result)).tolist()
        send(reply)


if __name__ == "__main__":
    main()
