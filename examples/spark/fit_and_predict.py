"""Fits and predicts with `study` on the CSV parts that Apache Spark writes, and compares with one pass."""

import argparse
import csv
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from pyspark import RDD, SparkConf
from pyspark.sql import SparkSession

TOLERANCE = 1e-9


def local_spark() -> SparkSession:
    """Starts Spark on this machine's cores, listening on loopback alone."""
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    conf = SparkConf().setMaster("local[*]").setAppName("discern").setAll(list(settings.items()))
    return SparkSession.builder.config(conf=conf).getOrCreate()


def write_parts(spark: SparkSession, data: Path, partitions: int, parts: Path) -> list[str]:
    """Writes the table as Spark does by default: a folder of parts with no header. Returns the columns' names."""
    table = spark.read.csv(str(data), header=True, escape='"')
    table.repartition(partitions).write.csv(str(parts))
    return list(table.columns)


def read_parts(spark: SparkSession, parts: Path) -> "RDD[str]":
    """Returns the lines of the parts in the order of their names, which is how `study` reads a folder."""
    return spark.sparkContext.textFile(",".join(str(part) for part in sorted(parts.glob("part-*"))))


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
    # Left to itself, one pass chooses these amounts from held-out rows, which moments do not have.
    fitting = ["--classifier", options.classifier, "--pool", "0.01", "--shrink", "0.001"]

    with tempfile.TemporaryDirectory() as folder, local_spark() as spark:
        sharded, single, expected = (Path(folder, name) for name in ("sharded.model", "single.model", "single.csv"))
        parts = Path(folder, "parts")
        columns = write_parts(spark, options.data.resolve(), options.partitions, parts)
        if options.label not in columns:
            sys.exit(f"--label {options.label} is not among the columns {', '.join(columns)}")
        reading = ["--label", str(columns.index(options.label) + 1), "--header", "no"]
        tables = read_parts(spark, parts)
        fit(study, tables, reading, fitting, sharded)

        subprocess.run([study, "fit", parts, *reading, *fitting, "-o", single], check=True)
        subprocess.run([study, "predict", single, parts, "--proba", "-o", expected], check=True)
        with expected.open(encoding="utf-8", newline="") as lines:
            if not compare(predict(study, tables, sharded).toLocalIterator(), lines):
                sys.exit("Spark and the single pass disagree")


if __name__ == "__main__":
    main()
