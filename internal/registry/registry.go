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
}

// New returns an empty registry whose messages call its methods kind. synonyms maps
// the names that other tools use, in lower case, to the ones to suggest for them.
func New[M any](kind string, synonyms map[string]string) *Registry[M] {
	return &Registry[M]{kind: kind, synonyms: synonyms, methods: map[string]M{}}
}

// Register adds a method. It panics if the name is taken, or could not stand
// in a list on a command line.
func (r *Registry[M]) Register(name string, method M) {
	if name == "" || strings.ContainsAny(name, ", \t\n") {
		panic(fmt.Sprintf("%s name %q is empty or holds a comma or a space", r.kind, name))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.methods[name]; taken {
		panic(fmt.Sprintf("%s %q is registered twice", r.kind, name))
	}
	r.methods[name] = method
}

// Lookup returns the method of that name.
func (r *Registry[M]) Lookup(name string) (M, error) {
	r.mu.RLock()
	method, ok := r.methods[name]
	r.mu.RUnlock()
	if ok {
		return method, nil
	}
	known := r.Names()
	hint := suggest.Hint(name, known)
	if ours, ok := r.synonyms[strings.ToLower(name)]; ok {
		hint = "; here that is called " + phrase.Quote(ours)
	} else if hint == "" {
		hint = "; a custom one needs a program that imports its package"
	}
	return method, fmt.Errorf("unknown %s %s (registered: %s)%s", r.kind, phrase.Quote(name), strings.Join(known, ", "), hint)
}

// Names returns the registered names, sorted.
func (r *Registry[M]) Names() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Sorted(maps.Keys(r.methods))
}
