package reduce

import (
	"context"
	"slices"

	"github.com/discern/discern/internal/registry"
	"github.com/discern/discern/stats"
)

// None is the name that stands for no reduction. It cannot be registered.
const None = "none"

// A Param is a setting of a method's own, given as in "mine:power=2". It has a Name, a
// Summary, a Default, a Grid of the values that a comparison tries, and may have a Check.
type Param = registry.Param

// Settings are the values of a method's Params. Text, Int and Float read one by its name.
type Settings = registry.Settings

// A Method is a reducer that can be asked for by name. Only Name and Reduce are needed.
type Method struct {
	Name    string
	Summary string       // one line, for "study list"
	Traits  stats.Traits // what the rule for degenerate data must know
	Params  []Param

	// Reduce returns dim axes, or the method's usual number if dim is 0. If it
	// has fewer, it returns an error that wraps ErrDimension.
	Reduce func(ctx context.Context, p *Problem, dim int) (*Projection, error)

	// MaxDim returns the most axes that there can be, if that is not the problem's Dim.
	MaxDim func(stats.Shape) int
	// Dims returns the dimensions at which a comparison tries it; see [Method.Ladder].
	Dims func(stats.Shape) []int
	// Cost returns about how many operations it takes at all of those. A default
	// comparison leaves out a method that would be slow.
	Cost func(stats.Shape) float64

	Searched  bool // whether a comparison tries it without being asked to
	Pictured  bool // whether a comparison's report draws its first two axes
	Canonical bool // whether its axes are canonical variates, so that Wilks' test applies to their values

	settings *Settings
}

// Ladder returns the dimensions at which a comparison tries the method. Unless it has
// Dims, those are Fibonacci numbers up to 21, and MaxDim if it has that.
func (m Method) Ladder(s stats.Shape) []int {
	switch {
	case m.Dims != nil:
		return m.Dims(s)
	case m.MaxDim != nil:
		return slices.Compact(append(fibonacci(m.MaxDim(s)), m.MaxDim(s)))
	case s.Wide:
		return fibonacci(s.Dim / 2) // The folds have fewer rows, and so fewer dimensions.
	}
	return fibonacci(s.Dim - 1) // With all the axes it is no reduction.
}

func fibonacci(most int) []int {
	return slices.DeleteFunc([]int{1, 2, 3, 5, 8, 13, 21}, func(dim int) bool { return dim > max(most, 1) })
}

var methods = registry.New[Method]("reducer", map[string]string{
	"lda": Fisher, "fda": Fisher, "fisher": Fisher, "hlda": "ld", "no": None,
})

// Register adds a reducer. Call it from an init function. It panics if the name
// is taken or Reduce is nil.
func Register(m Method) {
	if m.Reduce == nil || m.Name == None {
		panic("reduce: Register needs a Reduce function, and a name other than " + None)
	}
	methods.Register(m.Name, m, m.Params...)
}

// Lookup returns the reducer that text names, with the settings that follow the name.
func Lookup(text string) (Method, error) {
	m, settings, err := methods.Lookup(text)
	m.settings = &settings
	return m, err
}

// Settings returns those that Lookup read, or else the defaults.
func (m Method) Settings() Settings {
	if m.settings == nil {
		return registry.Defaults(m.Name, m.Params)
	}
	return *m.settings
}

// Methods returns all reducers, in the order of registering.
func Methods() []Method { return methods.All() }

// Names returns the names of all reducers, sorted.
func Names() []string { return methods.Names() }
