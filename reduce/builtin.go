package reduce

import (
	"context"

	"github.com/discern/discern/stats"
)

// Fisher is the name of FD, whose axes describe a model that has no reducer.
const Fisher = "fd"

// LoogDuin is the name of Loog and Duin's.
const LoogDuin = "ld"

func init() {
	Register(Method{
		Name: Fisher, Summary: "Fisher's discriminant: separates the class means; at most K-1 axes",
		Traits: stats.Traits{Pooled: true}, Searched: true, Pictured: true, Canonical: true,
		Reduce: func(_ context.Context, p *Problem, dim int) (*Projection, error) { return p.FD(dim) },
		MaxDim: func(s stats.Shape) int { return min(s.Classes-1, s.Dim) },
	})
	Register(Method{
		Name: LoogDuin, Summary: "Loog and Duin's criterion: also uses differences in spread",
		Searched: true, Pictured: true,
		Reduce: func(ctx context.Context, p *Problem, dim int) (*Projection, error) { return p.LD(ctx, dim) },
		Cost:   costOfLD,
	})
	Register(Method{
		Name: "chernoff", Summary: "minimises the Chernoff bound on the error in the reduced space",
		Searched: true, Pictured: true,
		Reduce: func(ctx context.Context, p *Problem, dim int) (*Projection, error) { return p.Chernoff(ctx, dim) },
		Dims:   func(s stats.Shape) []int { return fibonacci(min(s.Dim-1, 5)) }, // Each is a search of its own.
		Cost:   costOfChernoff,
	})
	Register(Method{
		Name: "pca", Summary: "principal components of the standardised columns; ignores the labels",
		Traits: stats.Traits{Pooled: true, Columnwise: true}, Searched: true,
		Reduce: func(_ context.Context, p *Problem, dim int) (*Projection, error) { return p.PCA(dim) },
	})
}

// decompositions returns how many matrices LD takes the logarithm of: one for each
// class, and one for each pair.
func decompositions(s stats.Shape) float64 { return float64(s.Classes * (s.Classes + 1) / 2) }

func costOfLD(s stats.Shape) float64 {
	n := float64(s.Dim)
	return decompositions(s) * (10*n*n*n + 3e3*n*n)
}

// costOfChernoff is that of LD, where it starts, and of about 800 evaluations of the bound.
func costOfChernoff(s stats.Shape) float64 {
	n := float64(s.Dim)
	return costOfLD(s) + 800*(1e4*decompositions(s)+40*float64(s.Classes)*n*n)
}
