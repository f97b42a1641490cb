// Package registry holds methods by name, for reducers and classifiers alike.
package registry

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/suggest"
)

// A Registry maps names to methods. It is safe for concurrent use.
type Registry[M any] struct {
	kind     string
	synonyms map[string]string
	mu       sync.RWMutex
	methods  map[string]M
	params   map[string][]Param
	order    []string // of registering
}

// New returns an empty registry whose messages call its methods kind. synonyms maps
// the names that other tools use, in lower case, to the ones to suggest for them.
func New[M any](kind string, synonyms map[string]string) *Registry[M] {
	return &Registry[M]{kind: kind, synonyms: synonyms, methods: map[string]M{}, params: map[string][]Param{}}
}

// Register adds a method. It panics if the name is taken, or if it or a setting
// could not stand in a list on a command line.
func (r *Registry[M]) Register(name string, method M, params ...Param) {
	checkParams(name, params)
	if name == "" || strings.ContainsAny(name, ", \t\n") {
		panic(fmt.Sprintf("%s name %q is empty or holds a comma or a space", r.kind, name))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.methods[name]; taken {
		panic(fmt.Sprintf("%s %q is registered twice", r.kind, name))
	}
	r.methods[name] = method
	r.params[name] = params
	r.order = append(r.order, name)
}

// Lookup returns the method that text names, and the settings that follow its name,
// as in "knn:k=7".
func (r *Registry[M]) Lookup(text string) (method M, s Settings, err error) {
	r.mu.RLock()
	name, settings, hasSettings := text, "", false
	if _, whole := r.methods[text]; !whole {
		name, settings, hasSettings = strings.Cut(text, ":")
	}
	method, ok := r.methods[name]
	s = Defaults(name, r.params[name])
	r.mu.RUnlock()
	if !ok {
		return method, s, r.unknown(name)
	}
	if hasSettings {
		err = s.parse(settings)
	}
	return method, s, err
}

// All returns the methods in the order of registering.
func (r *Registry[M]) All() (all []M) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, name := range r.order {
		all = append(all, r.methods[name])
	}
	return all
}

func (r *Registry[M]) unknown(name string) error {
	known := r.Names()
	hint := suggest.Hint(name, known)
	if ours, ok := r.synonyms[strings.ToLower(name)]; ok {
		hint = "; here that is called " + phrase.Quote(ours)
	} else if hint == "" {
		hint = "; a custom one needs a program that imports its package"
	}
	return fmt.Errorf("unknown %s %s (registered: %s)%s", r.kind, phrase.Quote(name), strings.Join(known, ", "), hint)
}

// Names returns the registered names, sorted.
func (r *Registry[M]) Names() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Sorted(maps.Keys(r.methods))
}
