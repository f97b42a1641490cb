"""The peers' side of the accuracy measurement.

peer.py score TRAINING TEST       prints each peer's test error, log loss and seconds, as JSON
peer.py five-fold TRAINING TEST   prints the test error of a five-fold choice among all but CatBoost
peer.py CatBoost TRAINING TEST    prints that of CatBoost
peer.py digits FILE               writes scikit-learn's digits as CSV
"""

import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# The peers are imported where they are used, so that a timed process pays for no other.


def catboost() -> Any:
    from catboost import CatBoostClassifier

    return CatBoostClassifier(verbose=False, allow_writing_files=False)


def peers(columns: int) -> list[Any]:
    """Returns the forest, boosting and the SVM."""
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    grid = {"C": [1, 10, 100], "gamma": [share / columns for share in (0.1, 0.5, 2)]}
    return [
        RandomForestClassifier(300, random_state=0, n_jobs=-1),
        HistGradientBoostingClassifier(random_state=0),
        make_pipeline(StandardScaler(), GridSearchCV(SVC(), grid, cv=3)),
    ]


def five_fold(columns: int) -> Any:
    """Returns one search, on all cores, of the forest, boosting and each SVM of the grid."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import Pipeline

    forest, boosting, (scaler, svms) = peers(columns)
    grids = [
        {"peer": [forest, boosting]},
        {"scale": [scaler], "peer": [svms.estimator]} | {f"peer__{k}": v for k, v in svms.param_grid.items()},
    ]
    return GridSearchCV(Pipeline([("scale", None), ("peer", forest)]), grids, cv=5, n_jobs=-1)


def read(training: str, test: str) -> tuple[NDArray[np.float64], NDArray[np.int64], int]:
    """Returns all the rows, with indicators for text and means for missing numbers, and how many are for training."""
    tables = [pd.read_csv(path) for path in (training, test)]
    both, count = pd.concat(tables, ignore_index=True), len(tables[0])
    y = pd.factorize(both.pop("class"))[0]
    numbers = pd.get_dummies(both, dtype=float)
    return numbers.fillna(numbers[:count].mean()).to_numpy(), y, count


def print_error(name: str, training: str, test: str) -> None:
    x, y, count = read(training, test)
    peer = {"five-fold": lambda: five_fold(x.shape[1]), "CatBoost": catboost}[name]()
    print((peer.fit(x[:count], y[:count]).predict(x[count:]).ravel() != y[count:]).mean())


def score(training: str, test: str) -> None:
    x, y, count = read(training, test)
    figures = []
    for peer in [*peers(x.shape[1]), catboost()]:
        start = time.perf_counter()
        peer.fit(x[:count], y[:count])
        seconds = time.perf_counter() - start
        loss = 0.0
        if hasattr(peer, "predict_proba"):
            given = peer.predict_proba(x[count:])[np.arange(len(y) - count), y[count:]]
            loss = -np.log(np.maximum(given, 1e-15)).mean()
        error = (peer.predict(x[count:]).ravel() != y[count:]).mean()
        figures.append({"error": error, "loss": loss, "seconds": seconds})
    print(json.dumps(figures))


def digits(path: str) -> None:
    from sklearn.datasets import load_digits

    table = load_digits()
    header = ",".join([*table.feature_names, "class"])
    np.savetxt(path, np.column_stack([table.data, table.target]), "%d", ",", header=header, comments="")


if __name__ == "__main__":
    if sys.argv[1] == "score":
        score(*sys.argv[2:])
    elif sys.argv[1] == "digits":
        digits(*sys.argv[2:])
    else:
        print_error(*sys.argv[1:])
