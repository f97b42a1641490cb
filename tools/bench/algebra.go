package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// moments returns the rows' mean and covariance.
func moments(x *matrix.Dense) ([]float64, *matrix.Dense) {
	mean := x.Transpose().MulVec(slices.Repeat([]float64{1 / float64(x.Rows())}, x.Rows()))
	centred := matrix.New(x.Rows(), x.Cols())
	matrix.Standardize(centred, x, nil, mean, nil)
	covariance := matrix.TMul(centred, centred)
	covariance.Scale(1 / float64(x.Rows()))
	return mean, covariance
}

// gaussians returns a function that makes the table's classes from their plain
// shares, means and covariances, so that no run reuses another's factors.
func gaussians(o order) func() *stats.Classes {
	s, members := load(o), make([][]int, o.Table.Classes)
	for i, k := range s.classes {
		members[k] = append(members[k], i)
	}
	shares := make([]float64, len(members))
	means := make([][]float64, len(members))
	covariances := make([]*matrix.Dense, len(members))
	for k, rows := range members {
		shares[k] = float64(len(rows)) / float64(o.Table.Rows)
		means[k], covariances[k] = moments(s.x.Select(rows, nil))
	}
	return func() *stats.Classes { return must(stats.NewClasses(shares, means, covariances)) }
}

// ld asks for K-1 axes, and answers with their values and the first of them.
func ld(o order) trial {
	classes := gaussians(o)
	return timed(func() *reduce.Projection { return must(reduce.LD(classes(), o.Table.Classes-1)) },
		func(p *reduce.Projection) []float64 { return spectrum(p.Values, p.Axes.Row(0)) })
}

func chernoff(o order) trial {
	classes := gaussians(o)
	return timed(func() *reduce.Projection { return must(reduce.Chernoff(classes(), 3)) },
		func(p *reduce.Projection) []float64 { return []float64{must(reduce.LogBound(classes(), p.Axes))} })
}

// spectrum answers with eigenvalues, and the leading vector without its signs.
func spectrum(values, leading []float64) []float64 {
	answer := slices.Sorted(slices.Values(values))
	for _, value := range leading {
		answer = append(answer, math.Abs(value))
	}
	return answer
}

func decompose(solve func(*matrix.Dense) (*eigen.Decomposition, error)) func(order) trial {
	return func(o order) trial {
		_, a := moments(load(o).x)
		return timed(func() *eigen.Decomposition { return must(solve(a)) },
			func(d *eigen.Decomposition) []float64 { return spectrum(d.Values, d.Vectors.Row(0)) })
	}
}

func gonumEigen(o order) trial {
	_, covariance := moments(load(o).x)
	n := covariance.Rows()
	a := mat.NewSymDense(n, slices.Concat(covariance.ToRows()...))
	return timed(func() (d mat.EigenSym) {
		if !d.Factorize(a, true) {
			panic("gonum did not converge")
		}
		return d
	}, func(d mat.EigenSym) []float64 { return spectrum(d.Values(nil), mat.Col(nil, n-1, d.RawQ())) })
}

// factors returns the table's two square halves.
func factors(o order) (a, b *matrix.Dense) {
	x, n := load(o).x, o.Table.Columns
	return x.View(0, 0, n, n), x.View(n, 0, n, n)
}

// product, like its peers, writes into a matrix that it already has.
func product(o order) trial {
	a, b := factors(o)
	c := matrix.New(a.Rows(), a.Rows())
	return trial{run: func() { matrix.Product(c, 1, a, matrix.Plain, b, matrix.Plain, 0) }, answer: c.Diag}
}

func gonumProduct(o order) trial {
	n := o.Table.Columns
	convert := func(m *matrix.Dense) *mat.Dense { return mat.NewDense(n, n, slices.Concat(m.ToRows()...)) }
	left, right := factors(o)
	a, b, c := convert(left), convert(right), mat.NewDense(n, n, nil)
	return trial{run: func() { c.Mul(a, b) }, answer: matrix.FromSlice(n, n, c.RawMatrix().Data).Diag}
}
