package main

import (
	"fmt"
	"strings"
)

// A job is one row of the table.
type job struct {
	work
	peer   peer
	target float64 // the least ratio of the peer's time to ours; 0 means none
}

// work is what both sides are asked to do.
type work struct {
	Task   string // a key of tasks here, and of TASKS in peer.py
	Method string // a classifier or reducer, if the task takes one
	Table  table
}

// A peer says what we are timed against, and on which kernels.
type peer int

const (
	python  peer = iota // scikit-learn, NumPy, SciPy or polars, as the task says
	haswell             // the same on OpenBLAS's Haswell kernels, against our AVX2 ones
	gonum
	noasm  // gonum without assembly, against our purego build
	tenth  // ourselves, ten times over on a tenth of the rows
	ownFit // our own study fit
)

func rows(count, columns, classes int, traits ...string) table {
	return table{Rows: count, Columns: columns, Classes: classes, Trait: strings.Join(traits, "")}
}

// square is the table behind an n×n matrix.
func square(n int) table { return rows(2*n, n, 1) }

func row(task, method string, t table, p peer, target float64) job {
	return job{work{task, method, t}, p, target}
}

var (
	long = rows(1e6, 100, 10)
	file = rows(1e6, 50, 10, "csv")
)

// allTables is the task that compares on every table of the -tables folder. It takes one turn.
const allTables = "study-compare-tables"

var groups = []struct {
	title string
	jobs  []job
}{
	{"Targets", []job{
		row("fit", "linear", long, python, 10),
		row("fit", "quadratic", long, python, 8),
		row("fit", "linear", rows(1e6, 10, 2), python, 12),
		row("fit", "quadratic", rows(1e6, 10, 2), python, 12),
		row("fit", "linear", rows(50000, 784, 10), python, 3.5),
		row("fit", "quadratic", rows(50000, 784, 10), python, 3),
		row("fit", "diagonal-quadratic", rows(50000, 784, 10), python, 3),
		row("fit-rows", "linear", rows(300000, 73, 7), python, 8),
		row("fit-missing", "linear", rows(200000, 50, 10), python, 3),
		row("fit-kernel", "", rows(5000, 100, 10), python, 2),
		row("predict-kernel", "", rows(5000, 100, 10), python, 5),
		row("knn", "", rows(200000, 3, 2), python, 2),
		row("knn", "", rows(40000, 100, 2), python, 2),
		row("fit", "linear", rows(1000, 20, 3), python, 8),
		row("fit", "quadratic", rows(1000, 20, 3), python, 8),
		row("fit-wide", "fd", rows(200, 20000, 4), python, 8),
		row("predict", "linear", long, python, 4),
		row("predict", "quadratic", long, python, 12),
		row("predict-one", "linear", rows(10000, 100, 10), python, 100),
		row("cross-validate", "linear", long, python, 50),
		row("search", "", rows(20000, 16, 26), python, 10),
		row("search", "", rows(3000, 180, 3), python, 10),
		row("ld", "", rows(2000, 100, 2), python, 3),
		row("ld", "", rows(6000, 300, 2), python, 3),
		row("ld", "", rows(20000, 1000, 2), python, 3),
		row("ld", "", rows(10000, 64, 10), python, 2),
		row("ld", "", rows(40000, 256, 10), python, 2),
		row("chernoff", "", rows(10000, 64, 10), python, 5),
		row("paper", "", table{}, python, 5),
		row("learning-curves", "", table{}, python, 5),
		row("eigen.Sym", "", square(10), python, 2),
		row("eigen.Sym", "", square(30), python, 2),
		row("eigen.Sym", "", square(100), python, 1),
		row("eigen.Sym", "", square(300), python, 2),
		row("eigen.Sym", "", square(1000), python, 1.5),
		row("eigen.Sym", "", square(100), gonum, 4),
		row("eigen.Sym", "", square(300), gonum, 4),
		row("eigen.Sym", "", square(1000), gonum, 4),
		row("eigen.Jacobi", "", square(100), python, 2),
		row("eigen.Jacobi", "", square(300), python, 2),
		row("eigen.Jacobi", "", square(1000), python, 2),
		row("product", "", square(1000), python, 1),
		row("product", "", square(2000), python, 1),
		row("study-fit", "linear", file, python, 5),
		row("study-predict", "linear", file, python, 3),
		row("study-fit", "linear", rows(100000, 30, 5, "xlsx"), python, 2),
		row("study-compare", "simple", rows(700000, 60, 7, "csv"), ownFit, 1.0/10),
		row("study-compare", "", rows(700000, 60, 7, "csv"), ownFit, 1.0/20),
		row(allTables, "five-fold", table{}, python, 5),
		row(allTables, "CatBoost", table{}, python, 2),
	}},
	{"Other shapes, features and kernels", []job{
		row("fit", "linear", rows(500000, 3, 3), python, 1),
		row("fit", "quadratic", rows(200000, 17, 5), python, 1),
		row("fit", "quadratic", rows(100000, 129, 5), python, 1),
		row("predict", "linear", rows(500000, 3, 3), python, 1),
		row("predict", "quadratic", rows(200000, 17, 5), python, 1),
		row("predict", "linear", rows(100000, 129, 5), python, 1),
		row("posteriors", "linear", rows(200000, 17, 5), python, 1),
		row("eigen.Sym", "", square(3), python, 1),
		row("eigen.Sym", "", square(17), python, 1),
		row("eigen.Sym", "", square(129), python, 1),
		row("eigen.Jacobi", "", square(30), python, 1.5),
		row("product", "", square(17), python, 1),
		row("product", "", square(129), python, 1),
		row("fit", "linear", rows(100000, 30, 200), python, 1),
		row("fit", "quadratic", rows(100000, 30, 200), python, 1),
		row("predict", "linear", rows(100000, 30, 200), python, 1),
		row("fit", "quadratic", rows(500000, 20, 10, "skewed"), python, 1),
		row("fit-weighted", "quadratic", rows(200000, 50, 10), python, 1),
		row("fit", "diagonal-quadratic", rows(200000, 50, 10), python, 1),
		row("predict", "diagonal-quadratic", rows(200000, 50, 10), python, 1),
		row("predict", "diagonal-linear", rows(200000, 50, 10), python, 1),
		row("transform", "fd", rows(200000, 50, 10), python, 1),
		row("describe", "", rows(200000, 50, 10), python, 1),
		row("pca", "", rows(200000, 50, 10), python, 1),
		row("select", "", rows(200000, 50, 10), python, 1),
		row("study-fit", "linear", rows(200000, 50, 10, "indicators"), python, 1),
		row("study-fit", "linear", rows(200000, 50, 10, "17-digit"), python, 1),
		row("study-fit", "linear", rows(200000, 50, 10, "quoted"), python, 0),
		row("study-fit", "linear", rows(200000, 50, 10, "gzip"), python, 0),
		row("fit", "quadratic", long, tenth, 10.0/11),
		row("predict", "quadratic", long, tenth, 10.0/11),
		row("study-fit", "linear", file, tenth, 10.0/11),
		row("study-compare", "", file, tenth, 10.0/11),
		row("product", "", square(1000), haswell, 1),
		row("eigen.Sym", "", square(300), haswell, 1),
		row("fit", "quadratic", rows(200000, 50, 10), haswell, 1),
		row("predict", "quadratic", rows(200000, 50, 10), haswell, 1),
		row("product", "", square(500), noasm, 1),
		row("eigen.Sym", "", square(300), noasm, 1),
	}},
}

// String returns the name that the table shows and -run matches.
func (j job) String() string {
	size := j.Table.String()
	if j.Table.Classes == 1 {
		size = fmt.Sprint("n=", j.Table.Columns)
	}
	kind := map[peer]string{haswell: "avx2", gonum: "gonum", noasm: "purego", tenth: "scaling"}[j.peer]
	return strings.Join(strings.Fields(strings.Join([]string{j.Task, j.Method, size, kind}, " ")), " ")
}
