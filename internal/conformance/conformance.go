// Package conformance runs the checks that a classifier or a reducer must pass.
package conformance

import (
	"errors"
	"fmt"
)

// A Failure is one check that a method did not pass.
type Failure struct {
	Check string // its name
	Err   error  // what went wrong, and on which problem
}

// Error names the check and the cause.
func (f *Failure) Error() string { return f.Check + ": " + f.Err.Error() }

// Unwrap returns the cause.
func (f *Failure) Unwrap() error { return f.Err }

// A Check tests a trial, which is a method applied to one problem.
type Check[T any] struct {
	Name string
	Test func(T) error
}

// Run runs each check on problems of the given numbers of classes and dimensions, and
// joins the failures. Each gets a new trial, so that one check's damage cannot reach the
// next. If the first check fails, no other is run.
func Run[T any](checks []Check[T], shapes [][2]int, newTrial func(classes, dim int) (T, error)) error {
	var failures []error
	for i, c := range checks {
		for _, shape := range shapes {
			err := Guarded(func() error {
				trial, err := newTrial(shape[0], shape[1])
				if err != nil {
					return err
				}
				return c.Test(trial)
			})
			if err != nil {
				err = fmt.Errorf("with K = %d and d = %d: %w", shape[0], shape[1], err)
				failures = append(failures, &Failure{c.Name, err})
				break
			}
		}
		if i == 0 && failures != nil {
			break
		}
	}
	return errors.Join(failures...)
}

// Guarded turns a panic into an error.
func Guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return f()
}
