package parallel

import (
	"runtime"
	"sync/atomic"
)

// The states of a step's second half.
const (
	done = iota
	offered
	taken
	ended
)

// Halves serves a long run of steps that are each too short to wake a core for. It calls run, in
// which each call of step runs half(0) and half(1). If a second core is free, it waits awake
// for those calls until run returns.
func Halves(half func(i int), run func(step func())) {
	var state atomic.Int32
	help := func() {
		if state.CompareAndSwap(offered, taken) {
			defer state.CompareAndSwap(taken, done)
			half(1)
		}
	}
	For(2, func(i int) {
		if i == 1 {
			spin(func() bool {
				if state.Load() == offered {
					help()
				}
				return state.Load() == ended
			})
			return
		}
		defer state.Store(ended)
		run(func() {
			state.Store(offered)
			half(0)
			help() // unless the other core has taken it
			spin(func() bool { return state.Load() == done })
		})
	})
}

// spin returns once ready is true, and lets other goroutines run meanwhile.
func spin(ready func() bool) {
	for tries := 1; !ready(); tries++ {
		if tries%4096 == 0 {
			runtime.Gosched()
		}
	}
}
