package matrix

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// panicOf returns the text of f's panic, or "" if it returns.
func panicOf(f func()) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = fmt.Sprint(cause)
		}
	}()
	f()
	return ""
}

func TestOverlapPanics(t *testing.T) {
	m, other := definite(4), definite(4)
	top, middle := m.View(0, 0, 2, 4), m.View(1, 0, 2, 4)
	for i, c := range []struct {
		operation string
		call      func()
	}{
		{"a product", func() { Product(m, 1, m, Plain, other, Plain, 0) }},
		{"a product", func() { Product(m, 1, other, Plain, m, Transposed, 1) }},
		{"a product", func() { Product(top, 1, middle, Plain, other, Plain, 0) }},
		{"a product", func() { RankUpdate(m.View(1, 1, 2, 2), 1, top, Plain, 0) }},
		{"SolveLower", func() { SolveLower(m, m.View(0, 3, 4, 1), Plain) }},
		{"Reflect", func() { Reflect(top, middle) }},
		{"Standardize", func() { Standardize(m, m, []int32{3, 2, 1, 0}, nil, nil) }},
	} {
		want := "the destination of " + c.operation + " overlaps an operand"
		if got := panicOf(c.call); !strings.Contains(got, want) {
			t.Errorf("case %d: the panic is %q, want %q in it", i, got, want)
		}
		near(t, "the matrix after a refusal", m, other, 0)
	}
}

func TestWorkInPlace(t *testing.T) {
	m := sample()
	m.CopyFrom(m)
	m.AddScaled(1, m.View(0, 0, 2, 3))
	Standardize(m, m, nil, []float64{2, 2, 2}, nil)
	Axpy(1, m.Row(0), m.Row(0))
	near(t, "the result", m, FromRows([][]float64{{0, 4, 8}, {6, 8, 10}}), 0)
}

func TestProductOfDisjointViews(t *testing.T) {
	m := random(1, 6, 6)
	a, b, c := m.View(0, 0, 3, 3), m.View(3, 3, 3, 3), m.View(0, 3, 3, 3)
	want := Mul(a, b)
	if allocations := testing.AllocsPerRun(10, func() { Product(c, 1, a, Plain, b, Plain, 0) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
	near(t, "the product", c, want, 0)
}

func TestDistancesMayOverwriteTheRows(t *testing.T) {
	x, means, u := random(1, 20, 3), random(2, 3, 3), []*Dense{Identity(3)}
	want := New(20, 3)
	Distances(want, x, means, u)
	Distances(x, x, means, u)
	near(t, "the distances", x, want, 0)
}

// The check must be exact for any offsets, shapes and strides, empty matrices among them.
func TestOverlapIsExact(t *testing.T) {
	source, memory := rand.New(rand.NewPCG(1, 2)), make([]float64, 60)
	draw := func() *Dense {
		rows, cols := source.IntN(5), source.IntN(5)
		stride, data := cols+source.IntN(5), memory[source.IntN(20):]
		if source.IntN(2) == 0 {
			data = data[:max(0, (rows-1)*stride+cols)]
		}
		return new(FromStrided(rows, cols, stride, data))
	}
	for range 50000 {
		a, b := draw(), draw()
		clear(memory)
		fill(a, func(_, _ int) float64 { return 1 })
		want := b.cols > 0 && slices.Contains(slices.Concat(b.ToRows()...), 1)
		if got := panicOf(func() { needDisjoint("a test", a, b) }) != ""; got != want {
			t.Fatalf("%d×%d of stride %d and %d×%d of stride %d, %d apart: overlap is %t",
				a.rows, a.cols, a.stride, b.rows, b.cols, b.stride, offset(a, b), got)
		}
	}
}
