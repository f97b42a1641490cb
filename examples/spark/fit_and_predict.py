"""Fits and predicts with `study` under Apache Spark, and compares with one pass."""

import argparse
import csv
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from pyspark import RDD, SparkConf, SparkContext

TOLERANCE = 1e-9


def local_spark() -> SparkContext:
    """Starts Spark on this machine's cores, listening on loopback alone."""
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkContext("local[*]", "discern", conf=SparkConf().setAll(list(settings.items())))


def as_tables(lines: "RDD[str]") -> "RDD[str]":
    """Makes each partition a table of its own. The first already has the header."""
    header = lines.first()
    return lines.mapPartitionsWithIndex(lambda index, rows: chain([header] if index else [], rows))


def fit(study: str, tables: "RDD[str]", reading: list[str], fitting: list[str], model: Path) -> None:
    """Only moments come back to the driver. They stay in the cluster, so nothing need be withheld from them."""
    shards = (
        tables.pipe(shlex.join([study, "summarize", "-", "--with-rows", *reading]), checkCode=True).glom().collect()
    )
    paths = [model.with_name(f"{index}.moments") for index in range(len(shards))]
    for path, lines in zip(paths, shards, strict=True):
        path.write_text("\n".join(lines), encoding="utf-8")
    merged = model.with_name("all.moments")
    subprocess.run([study, "summarize", *paths, "--with-rows", "-o", merged], check=True)
    subprocess.run([study, "fit", merged, *fitting, "-o", model], check=True)


def predict(study: str, tables: "RDD[str]", model: Path) -> "RDD[str]":
    """Returns the lines of one CSV file, in the order of the rows."""
    printed = tables.pipe(shlex.join([study, "predict", str(model), "-", "--proba"]), checkCode=True)
    return printed.mapPartitionsWithIndex(lambda index, lines: islice(lines, 1 if index else 0, None))


def compare(spark_lines: Iterable[str], single_lines: Iterable[str]) -> bool:
    pairs = zip(csv.reader(spark_lines), csv.reader(single_lines), strict=True)
    header, single_header = next(pairs)
    rows, differing, gap = 0, 0, 0.0
    for (label, *posteriors), (single_label, *single_posteriors) in pairs:
        rows, differing = rows + 1, differing + (label != single_label)
        gap = max([gap, *(abs(float(p) - float(q)) for p, q in zip(posteriors, single_posteriors, strict=True) if q)])
    print(f"{rows} rows; {differing} labels differ from one pass, and posteriors by at most {gap:.1e}")
    return header == single_header and differing == 0 and gap <= TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a CSV file with a header, and one line for each row")
    parser.add_argument("--label", required=True, help="the label's column")
    parser.add_argument("--classifier", default="quadratic")
    parser.add_argument("--partitions", type=int, default=4)
    parser.add_argument("--study", default="study", help="the study command")
    options = parser.parse_args()
    study = os.path.abspath(shutil.which(options.study) or sys.exit(f"cannot find {options.study}; see --study"))
    reading, fitting = ["--label", options.label, "--header", "yes"], ["--classifier", options.classifier]

    with tempfile.TemporaryDirectory() as folder, local_spark() as spark:
        sharded, single, expected = (Path(folder, name) for name in ("sharded.model", "single.model", "single.csv"))
        tables = as_tables(spark.textFile(str(options.data.resolve()), options.partitions))
        fit(study, tables, reading, fitting, sharded)

        subprocess.run([study, "fit", options.data, *reading, *fitting, "-o", single], check=True)
        subprocess.run([study, "predict", single, options.data, "--proba", "-o", expected], check=True)
        with expected.open(encoding="utf-8", newline="") as lines:
            if not compare(predict(study, tables, sharded).toLocalIterator(), lines):
                sys.exit("Spark and the single pass disagree")


if __name__ == "__main__":
    main()
