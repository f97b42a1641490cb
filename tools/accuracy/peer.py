"""The peers' side of the accuracy measurement.

peer.py score TRAINING TEST   prints each peer's test error, log loss and seconds, as JSON
peer.py digits FILE           writes scikit-learn's digits as CSV
"""

import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from sklearn.datasets import load_digits
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def peers(columns: int) -> list[Any]:
    """Returns the forest, boosting, the SVM and CatBoost."""
    grid = {"C": [1, 10, 100], "gamma": [share / columns for share in (0.1, 0.5, 2)]}
    return [
        RandomForestClassifier(300, random_state=0, n_jobs=-1),
        HistGradientBoostingClassifier(random_state=0),
        make_pipeline(StandardScaler(), GridSearchCV(SVC(), grid, cv=3)),
        CatBoostClassifier(verbose=False, allow_writing_files=False),
    ]


def score(training: str, test: str) -> None:
    """Every peer gets indicators for text, and means for missing numbers."""
    tables = [pd.read_csv(path) for path in (training, test)]
    both, count = pd.concat(tables, ignore_index=True), len(tables[0])
    y = pd.factorize(both.pop("class"))[0]
    numbers = pd.get_dummies(both, dtype=float)
    x = numbers.fillna(numbers[:count].mean()).to_numpy()
    figures = []
    for peer in peers(x.shape[1]):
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
    table = load_digits()
    header = ",".join([*table.feature_names, "class"])
    np.savetxt(path, np.column_stack([table.data, table.target]), "%d", ",", header=header, comments="")


if __name__ == "__main__":
    if sys.argv[1] == "score":
        score(*sys.argv[2:])
    else:
        digits(*sys.argv[2:])
