"""What `study fit` and `study predict --proba` do, by polars and scikit-learn.

pipeline.py fit DATA SOLVER MODEL
pipeline.py predict DATA MODEL PREDICTIONS

Each prints its peak memory in bytes.
"""

import pickle
import sys
from pathlib import Path

import polars as pl
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis


def indicators(table: pl.DataFrame, categories: dict[str, list[str]]) -> pl.DataFrame:
    """Replaces each text column by its categories' indicators, less the first."""
    return table.with_columns(
        (pl.col(name) == value).cast(pl.Float64).alias(f"{name}={value}")
        for name, values in categories.items()
        for value in values[1:]
    ).drop("class", *categories)


def fit_workbook(data: str, solver: str, model: str) -> None:
    import pandas as pd  # Only this job is to pay for it.

    table = pd.read_excel(data, engine="calamine")
    y = table.pop("class").to_numpy()
    Path(model).write_bytes(pickle.dumps((LinearDiscriminantAnalysis(solver=solver).fit(table.to_numpy(), y), {})))


def fit(data: str, solver: str, model: str) -> None:
    if data.endswith(".xlsx"):
        return fit_workbook(data, solver, model)
    table = pl.read_csv(data)
    text = table.select(pl.col(pl.String))
    categories = {column.name: column.unique().sort().to_list() for column in text}
    x, y = indicators(table, categories).to_numpy(), table["class"].to_numpy()
    fitted = LinearDiscriminantAnalysis(solver=solver).fit(x, y)
    Path(model).write_bytes(pickle.dumps((fitted, categories)))


def predict(data: str, model: str, predictions: str) -> None:
    fitted, categories = pickle.loads(Path(model).read_bytes())
    p = fitted.predict_proba(indicators(pl.read_csv(data), categories).to_numpy())
    table = pl.DataFrame(p, schema=[f"p_{label}" for label in fitted.classes_])
    table.insert_column(0, pl.Series("predicted", fitted.classes_[p.argmax(axis=1)]))
    table.write_csv(predictions)


if __name__ == "__main__":
    {"fit": fit, "predict": predict}[sys.argv[1]](*sys.argv[2:])
    print(1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]))
