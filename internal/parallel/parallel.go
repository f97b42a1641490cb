// Package parallel spreads loops over the processor's cores.
//
// All loops in the process share one budget of GOMAXPROCS-1 extra goroutines,
// and a loop that finds it spent runs on its caller's. So loops may nest or run
// side by side without crowding the cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// workers counts the extra goroutines at work, less the callers that are idle
// while they wait for theirs.
var workers atomic.Int64

// For runs body(0) to body(n-1) and returns when all have returned. Indices are
// handed out in increasing order, so a body may wait for one with a lower index.
// A panic in a body ends the loop early and is raised again in the caller.
func For(n int, body func(i int)) {
	if n > 1 {
		(&loop{n: int64(n), body: body}).run()
	} else if n == 1 {
		body(0)
	}
}

// Worth is the work, in multiplications, that pays for waking another core.
const Worth = 2e6

// IfWorth is [For] if the whole work is over [Worth], and a plain loop otherwise.
func IfWorth(n int, work float64, body func(i int)) {
	if work > Worth {
		For(n, body)
		return
	}
	for i := range n {
		body(i)
	}
}

// Try is [For] for bodies that can fail. It starts no more of them after an error
// or once ctx is done, and returns the error of the lowest index.
func Try(ctx context.Context, n int, body func(i int) error) error {
	errs := make([]error, max(n, 0))
	l := &loop{n: int64(n)}
	l.body = func(i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			errs[i] = body(i)
		}
		if errs[i] != nil {
			l.stop()
		}
	}
	l.run()
	return cmp.Or(errs...)
}

// Ranges cuts 0..n into pieces of the given size, the last perhaps shorter, and
// runs body on each as [For] does.
func Ranges(n, size int, body func(lo, hi int)) {
	if n > size {
		For((n+size-1)/size, func(i int) { body(i*size, min(n, (i+1)*size)) })
	} else if n > 0 {
		body(0, n)
	}
}

// A loop is the state that a caller shares with the goroutines it starts.
type loop struct {
	n        int64
	body     func(i int)
	budget   int64
	next     atomic.Int64
	working  atomic.Int64 // goroutines in the loop, the caller among them
	finished sync.WaitGroup
	panicked atomic.Pointer[any]
}

func (l *loop) run() {
	l.budget = int64(runtime.GOMAXPROCS(0) - 1)
	l.working.Store(1)
	l.finished.Add(1)
	defer l.finish()
	l.work()
}

// work runs bodies until none is left. It tries to start another worker before
// each one, since a core may have come free.
func (l *loop) work() {
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		count := workers.Load()
		if i+1 < l.n && count < l.budget && workers.CompareAndSwap(count, count+1) {
			l.working.Add(1)
			go l.help()
			// The scheduler holds the newest goroutine back for this core, and lets an
			// idle one take it only after a sleep. So make an empty one the newest.
			go func() {}()
		}
		l.body(int(i))
	}
}

func (l *loop) help() {
	defer func() {
		if value := recover(); value != nil {
			l.panicked.CompareAndSwap(nil, new(value))
			l.stop()
		}
		l.leave()
	}()
	l.work()
}

func (l *loop) stop() { l.next.Store(l.n) }

// leave returns a core to the budget, except that the last to leave hands its own
// to the caller. So the caller's core is free for other loops while it waits.
func (l *loop) leave() {
	if l.working.Add(-1) > 0 {
		workers.Add(-1)
	} else {
		l.finished.Done()
	}
}

func (l *loop) finish() {
	l.stop()
	l.leave()
	l.finished.Wait()
	if value := l.panicked.Load(); value != nil {
		panic(*value)
	}
}
