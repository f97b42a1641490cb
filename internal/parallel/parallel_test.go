package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

// withCores sets GOMAXPROCS for a test, and checks that the test leaves the budget whole.
func withCores(t *testing.T, cores int) {
	before := runtime.GOMAXPROCS(cores)
	t.Cleanup(func() {
		runtime.GOMAXPROCS(before)
		if count := workers.Load(); count != 0 {
			t.Errorf("%d goroutines are still counted as workers", count)
		}
	})
}

func TestRangesCoverEachIndexOnce(t *testing.T) {
	withCores(t, 4)
	for n := range 30 {
		visits := make([]int, n)
		Ranges(n, 7, func(lo, hi int) {
			if lo%7 != 0 || hi != min(lo+7, n) || lo == hi {
				t.Errorf("n = %d: a piece from %d to %d", n, lo, hi)
			}
			For(hi-lo, func(i int) { visits[lo+i]++ })
		})
		for i, count := range visits {
			if count != 1 {
				t.Errorf("n = %d: index %d ran %d times", n, i, count)
			}
		}
	}
}

func TestABodyMayWaitForALowerIndex(t *testing.T) {
	for _, cores := range []int{1, 4} {
		withCores(t, cores)
		done, next := make([]sync.Mutex, 100), 0
		for i := range done {
			done[i].Lock()
		}
		For(len(done), func(i int) {
			defer done[i].Unlock()
			if i > 0 {
				done[i-1].Lock()
			}
			if next++; next != i+1 {
				t.Errorf("index %d came in place %d", i, next-1)
			}
		})
	}
}

func TestEveryCoreIsUsed(t *testing.T) {
	withCores(t, 4)
	var arrived sync.WaitGroup
	arrived.Add(4)
	For(4, func(int) { // hangs unless all four run at once
		arrived.Done()
		arrived.Wait()
	})
}

func TestNestedLoopsShareTheCores(t *testing.T) {
	withCores(t, 3)
	var running atomic.Int64
	For(8, func(int) {
		For(50, func(int) {
			if count := running.Add(1); count > 3 {
				t.Errorf("%d bodies run at once on 3 cores", count)
			}
			runtime.Gosched()
			running.Add(-1)
		})
	})
}

func TestAPanicReachesTheCaller(t *testing.T) {
	withCores(t, 2)
	for culprit := range 2 { // the caller runs index 0, and another goroutine index 1
		func() {
			defer func() {
				if got := recover(); got != culprit {
					t.Errorf("recovered %v, want %d", got, culprit)
				}
			}()
			var arrived sync.WaitGroup
			arrived.Add(2)
			For(2, func(i int) {
				arrived.Done()
				arrived.Wait()
				if i == culprit {
					panic(i)
				}
			})
		}()
	}
}

func TestTryReturnsTheLowestError(t *testing.T) {
	withCores(t, 2)
	later := make(chan struct{})
	err := Try(t.Context(), 100, func(i int) error {
		switch i {
		case 0:
			<-later
		case 1:
			defer close(later)
		default:
			t.Errorf("index %d ran after an error", i)
		}
		return fmt.Errorf("index %d", i)
	})
	if err == nil || err.Error() != "index 0" {
		t.Errorf("got %v, want the error of index 0", err)
	}
}

func TestTryStopsWhenCancelled(t *testing.T) {
	withCores(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ran := 0
	count := func(int) error {
		if ran++; ran == 15 {
			cancel()
		}
		return nil
	}
	if err := Try(ctx, 10, count); err != nil || ran != 10 {
		t.Errorf("before cancelling: %v after %d bodies", err, ran)
	}
	if err := Try(ctx, 10, count); !errors.Is(err, context.Canceled) || ran != 15 {
		t.Errorf("got %v after %d bodies", err, ran)
	}
}

func ExampleFor() {
	squares := make([]int, 5)
	For(len(squares), func(i int) { squares[i] = i * i })
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}

// BenchmarkFor shows what waking a core costs: two bodies should take as long as one.
func BenchmarkFor(b *testing.B) {
	var sums [2]float64
	for _, n := range []int{1, 2} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				For(n, func(i int) {
					sum := 0.0
					for range 100_000 {
						sum += 0.1
					}
					sums[i] = sum
				})
			}
		})
	}
}
