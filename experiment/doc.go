// Package experiment runs the two papers' studies, and compares, evaluates and
// describes models. It returns values and prints nothing.
//
//   - [Paper] repeats Rueda and Herrera's comparison of FD and LD, and takes it to
//     more classes, more axes and learning curves.
//   - [Benchmark] ranks methods across many tables.
//   - [Theory] checks both papers' claims numerically.
//   - [Compare] answers "what should I use?" for a table, by [CrossValidate].
//   - [Evaluate] scores a model on labelled rows.
//   - [Describe] gives the tables of classical discriminant analysis.
//
// Errors are fractions. The same seed gives the same result on any number of
// cores.
package experiment

// A Progress is told how much of a long job is done. It is never called from
// two goroutines at once, and may be nil.
type Progress func(done, total int64)

func (p Progress) report(done, total int) {
	if p != nil {
		p(int64(done), int64(total))
	}
}
