package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// maxMethods bounds a benchmark, which tests every pair of them.
const maxMethods = 200

// A BenchmarkTable is one of the tables that Benchmark ranks methods across.
type BenchmarkTable struct {
	Name string
	// Open is called once, in the table's turn. An error from it fails that table alone.
	Open func() (dataset.Rows, error)
}

// A BenchmarkResult is the outcome of Benchmark. Its tests are of the losses, which are the
// errors unless the plan has another metric.
type BenchmarkResult struct {
	Methods []string     `json:"methods"` // such as "ld 2 quadratic"
	Specs   []model.Spec `json:"specs"`   // of each method
	Tables  []string     `json:"tables"`  // those on which every method was scored
	Plan    Plan         `json:"plan"`

	// These have a row for each table, and a column for each method.
	Errors [][]float64 `json:"errors"`
	Losses [][]float64 `json:"losses"`
	Axes   [][]int     `json:"axes"` // how many the method got or, with no reducer, how many columns

	MeanRanks []float64          `json:"mean_ranks"` // 1 is the best
	Friedman  stats.FriedmanTest `json:"friedman"`
	// CriticalDifference is how far two mean ranks must differ, by Nemenyi's test at 5%.
	CriticalDifference Number       `json:"critical_difference"`
	Pairs              []MethodPair `json:"pairs"`
	Gaps               []GapGuides  `json:"gaps,omitempty"`

	Details  []TableDetails `json:"details"` // of each table
	Failures []TableFailure `json:"failures,omitempty"`
}

// TableDetails say how a table was read, and how unlike in spread its classes are.
type TableDetails struct {
	Rows    int64  `json:"rows"`
	Columns int    `json:"columns"`
	Classes int    `json:"classes"`
	Label   string `json:"label"`
	// Delta and HMax are as [Describe] gives them. They are NaN for more than two classes.
	Delta Number         `json:"delta"`
	HMax  Number         `json:"h_max"`
	Notes []dataset.Note `json:"notes"`
}

// A TableFailure is a table that was left out of a benchmark.
type TableFailure struct {
	Table  string `json:"table"`
	Reason string `json:"reason"`
}

// Benchmark cross-validates the same methods on each table, all on the same folds, and tests
// their differences across the tables as Demšar (2006) recommends. The tests take the tables
// to be independent.
//
// The methods are the combinations of the options' lists, as in [Compare]. But nothing is searched,
// so that each means the same on every table: the default lists are FD and LD, one axis, and the
// quadratic and linear classifiers. A reducer that has fewer axes on some table uses those that it
// has. Simple and Test do not apply, and Progress counts tables.
//
// A table that cannot be read, or on which some method fails, is left out and listed in Failures.
// It is an error if all are.
func Benchmark(ctx context.Context, tables []BenchmarkTable, o CompareOptions) (*BenchmarkResult, error) {
	specs, err := o.BenchmarkSpecs()
	if err != nil {
		return nil, err
	}
	r := &BenchmarkResult{Specs: specs, Plan: o.Plan.Resolved()}
	for _, spec := range specs {
		r.Methods = append(r.Methods, methodName(spec))
	}
	run := &benchmarkRun{BenchmarkResult: r, calibrated: !o.Uncalibrated}
	r.Plan.Progress = nil
	for i, table := range tables {
		err := run.add(ctx, table)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			r.Failures = append(r.Failures, TableFailure{table.Name, err.Error()})
		}
		Progress(o.Progress).report(i+1, len(tables))
	}
	if len(tables) == 0 {
		return nil, errors.New("no table was given")
	} else if len(r.Tables) == 0 {
		return nil, fmt.Errorf("no table could be scored; the first, %s: %s", tables[0].Name, r.Failures[0].Reason)
	}
	r.test()
	return r, nil
}

// BenchmarkSpecs returns the methods that Benchmark would try, or what is wrong with the options.
func (o CompareOptions) BenchmarkSpecs() ([]model.Spec, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if o.Simple || o.Test != nil {
		return nil, errors.New("a benchmark recommends no model, and takes no test rows")
	}
	o.Reducers = or(o.Reducers, reduce.Fisher, "ld")
	o.Dims = or(o.Dims, 1)
	o.Classifiers = or(o.Classifiers, classify.Quadratic, classify.Linear)
	s := &search{CompareOptions: o, seen: map[model.Spec]bool{}}
	base := model.Spec{Unbiased: o.Unbiased, Robust: o.Robust, Rank: o.Rank, Seed: o.Seed}
	for _, base.Select = range or(o.Selects, o.Select) {
		for _, base.Prepare = range or(o.Prepares, model.PrepareNone) {
			if err := s.addLists(base); err != nil || len(s.specs) > maxMethods {
				return nil, fmt.Errorf("that makes more than %d methods; shorten the lists", maxMethods)
			}
		}
	}
	return s.specs, nil
}

// methodName names a spec by its reducer, axes and classifier, and whatever else is not the default.
func methodName(spec model.Spec) string {
	var words []string
	if spec.Reducer != reduce.None {
		words = append(words, spec.Reducer, strconv.Itoa(spec.Dim))
	}
	words = append(words, spec.Classifier)
	settings := slices.DeleteFunc(spec.Settings(), func(s [2]string) bool { return s[0] == "reducer" || s[0] == "dim" })
	for _, setting := range settings {
		words = append(words, setting[0]+"="+setting[1])
	}
	return strings.Join(words, " ")
}
