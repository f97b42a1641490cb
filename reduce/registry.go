package reduce

import (
	"context"

	"github.com/discern/discern/internal/registry"
	"github.com/discern/discern/stats"
)

// None is the name that stands for no reduction. It cannot be registered.
const None = "none"

// A Method is a reducer that can be asked for by name.
type Method struct {
	Name    string
	Summary string       // one line, for "study list"
	Traits  stats.Traits // what the rule for degenerate data must know

	// Reduce returns dim axes, or the method's usual number if dim is 0. If it
	// has fewer, it returns an error that wraps ErrDimension.
	Reduce func(ctx context.Context, p *Problem, dim int) (*Projection, error)
}

var methods = registry.New[Method]("reducer", map[string]string{"lda": "fd", "fda": "fd", "fisher": "fd", "hlda": "ld", "no": None})

// Register adds a reducer. Call it from an init function. It panics if the name
// is taken or Reduce is nil.
func Register(m Method) {
	if m.Reduce == nil || m.Name == None {
		panic("reduce: Register needs a Reduce function, and a name other than " + None)
	}
	methods.Register(m.Name, m)
}

// Lookup returns the reducer of that name.
func Lookup(name string) (Method, error) { return methods.Lookup(name) }

// Names returns the names of all reducers, sorted.
func Names() []string { return methods.Names() }

func init() {
	Register(Method{
		Name: "fd", Summary: "Fisher's discriminant: separates the class means; at most K-1 axes",
		Traits: stats.Traits{Pooled: true},
		Reduce: func(_ context.Context, p *Problem, dim int) (*Projection, error) { return p.FD(dim) },
	})
	Register(Method{
		Name: "ld", Summary: "Loog and Duin's criterion: also uses differences in spread",
		Reduce: func(ctx context.Context, p *Problem, dim int) (*Projection, error) { return p.LD(ctx, dim) },
	})
	Register(Method{
		Name: "chernoff", Summary: "minimises the Chernoff bound on the error in the reduced space",
		Reduce: func(ctx context.Context, p *Problem, dim int) (*Projection, error) { return p.Chernoff(ctx, dim) },
	})
	Register(Method{
		Name: "pca", Summary: "principal components of the standardised columns; ignores the labels",
		Traits: stats.Traits{Pooled: true, Columnwise: true},
		Reduce: func(_ context.Context, p *Problem, dim int) (*Projection, error) { return p.PCA(dim) },
	})
}
