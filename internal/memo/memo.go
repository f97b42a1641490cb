// Package memo computes values once.
package memo

import (
	"context"
	"errors"
	"sync"
)

// A Value keeps the result of some work. It is safe for concurrent use.
type Value[V any] struct {
	mu    sync.Mutex
	done  bool
	value V
	err   error
}

// Get returns the result of compute, and calls it only if no earlier call has
// finished. One that was cancelled has not.
func (v *Value[V]) Get(compute func() (V, error)) (V, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.done {
		v.value, v.err = compute()
		v.done = !errors.Is(v.err, context.Canceled) && !errors.Is(v.err, context.DeadlineExceeded)
	}
	return v.value, v.err
}

// A Map keeps a Value for each key.
type Map[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*Value[V]
}

// Get is [Value.Get] for the key's value.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[K]*Value[V]{}
	}
	if m.values[key] == nil {
		m.values[key] = new(Value[V])
	}
	value := m.values[key]
	m.mu.Unlock()
	return value.Get(compute)
}
