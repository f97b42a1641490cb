"""scikit-learn's side of the accuracy measurement.

peer.py score TRAINING TEST   prints the test errors of the grid search and of the default LDA
peer.py digits FILE           writes scikit-learn's digits as CSV
"""

import json
import sys

import numpy as np
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

AMOUNTS = [0.01, 0.03, 0.1, 0.3, 0.7]
GRID = [
    {"model": [LDA()]},
    {"model": [LDA(solver="lsqr"), QDA(solver="eigen")], "model__shrinkage": ["auto", *AMOUNTS]},
    {"model": [QDA()], "model__reg_param": [0.0, *AMOUNTS]},
]


def score(training: str, test: str) -> None:
    (y, x), (test_y, test_x) = ((table[:, 0], table[:, 1:]) for table in map(np.loadtxt, (training, test)))
    # Wide rows are rotated into their span, or each fit would take seconds.
    span = PCA() if x.shape[1] > len(x) else "passthrough"
    pipeline = Pipeline([("scale", StandardScaler()), ("span", span), ("model", LDA())])
    search = GridSearchCV(pipeline, GRID, cv=StratifiedKFold(10, shuffle=True, random_state=0))
    with threadpool_limits(1):  # Threads only slow matrices this small.
        print(json.dumps([1 - model.fit(x, y).score(test_x, test_y) for model in (search, LDA())]))


def digits(path: str) -> None:
    table = load_digits()
    header = ",".join([*table.feature_names, "class"])
    np.savetxt(path, np.column_stack([table.data, table.target]), "%d", ",", header=header, comments="")


if __name__ == "__main__":
    if sys.argv[1] == "score":
        score(*sys.argv[2:])
    else:
        digits(*sys.argv[2:])
