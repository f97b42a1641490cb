package parallel

import (
	"runtime"
	"testing"
)

func TestHalvesRunOnceInEachStep(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 4} {
		runtime.GOMAXPROCS(cores)
		var calls [2]int
		steps := 0
		Halves(func(i int) { calls[i]++ }, func(step func()) {
			for range 2000 {
				step()
				steps++
				if calls != [2]int{steps, steps} {
					t.Fatalf("on %d cores, %d steps made the calls %v", cores, steps, calls)
				}
			}
		})
		if steps != 2000 {
			t.Errorf("on %d cores there were %d steps", cores, steps)
		}
	}
}

func TestHalvesPassOnAPanic(t *testing.T) {
	for failing := range 2 {
		func() {
			defer func() {
				if got := recover(); got != failing {
					t.Errorf("recovered %v, want %d", got, failing)
				}
			}()
			Halves(func(i int) {
				if i == failing {
					panic(i)
				}
			}, func(step func()) { step() })
		}()
	}
}
