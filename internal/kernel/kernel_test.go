package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// An arena hands out slices that touch a protected page, so that a kernel which
// reads or writes past them faults. They hold small whole numbers: sums of their
// products are exact, and every form must give the same answer to the last bit.
type arena struct {
	regions [][]float64
	next    int
	atEnd   bool
	random  *rand.Rand
}

// slice returns n values, which last until the regions have all been used again.
func (a *arena) slice(n int) []float64 {
	region := a.regions[a.next%len(a.regions)]
	a.next++
	if a.atEnd {
		region = region[len(region)-n:]
	}
	for i := range n {
		region[i] = float64(a.random.IntN(19) - 9)
	}
	return region[:n:n]
}

// grid returns a matrix with gaps between its rows and nothing after the last.
func (a *arena) grid(rows, cols int) Grid {
	stride := cols + a.random.IntN(3)
	return Grid{a.slice(max(0, (rows-1)*stride+cols)), stride, 1}
}

// eachForm runs test under each form, against a fence on either side.
func eachForm(t *testing.T, test func(t *testing.T, a *arena)) {
	Each(func(name string) {
		t.Run(name, func(t *testing.T) {
			a := &arena{random: rand.New(rand.NewPCG(1, 2))}
			for range 5 {
				a.regions = append(a.regions, fenced(t, 2*batch))
			}
			for _, a.atEnd = range []bool{true, false} {
				test(t, a)
			}
		})
	})
}

func (g Grid) at(i, j int) *float64 { return &g.Data[i*g.RowStep+j*g.ColStep] }

func (g Grid) clone() Grid { return Grid{slices.Clone(g.Data), g.RowStep, g.ColStep} }

func same(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s:\ngot  %v\nwant %v", what, got, want)
	}
}

func TestMultiply(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for rows := range 18 {
			for cols := range 52 {
				for _, multiply := range []func(*Product){Multiply, MultiplyPacked} {
					checkProduct(t, multiply, randomProduct(a, rows, cols, Full))
					checkProduct(t, multiply, randomProduct(a, rows, cols, Shape(1+a.random.IntN(2))))
				}
			}
		}
	})
}

func randomProduct(a *arena, rows, cols int, shape Shape) *Product {
	depth := a.random.IntN(12)
	p := &Product{
		Rows: rows, Cols: cols, Depth: depth, Alpha: -2, Beta: []float64{0, math.Copysign(0, -1), 1, 3}[a.random.IntN(4)],
		A: a.grid(rows, depth), B: a.grid(depth, cols), C: a.grid(rows, cols),
		Shape: shape, Offset: a.random.IntN(41) - 20,
	}
	if a.random.IntN(2) == 0 {
		p.A = a.grid(depth, rows)
		p.A.RowStep, p.A.ColStep = p.A.ColStep, p.A.RowStep
	}
	if a.random.IntN(2) == 0 {
		p.Ahead = a.slice(a.random.IntN(200))
	}
	for j := range cols {
		for i := 0; i < rows && p.Beta == 0; i++ {
			*p.C.at(i, j) = math.NaN()
		}
	}
	return p
}

func checkProduct(t *testing.T, multiply func(*Product), p *Product) {
	want := p.C.clone()
	multiply(p)
	for i := range p.Rows {
		for j := range p.Cols {
			c := want.at(i, j)
			if p.Shape == LowerC && j > i+p.Offset || p.Shape == UpperC && j < i+p.Offset {
				*c, *p.C.at(i, j) = 0, 0
				continue
			}
			if *c *= p.Beta; p.Beta == 0 {
				*c = 0
			}
			for k := range p.Depth {
				*c += p.Alpha * *p.A.at(i, k) * *p.B.at(k, j)
			}
		}
	}
	if !slices.Equal(p.C.Data, want.Data) {
		t.Fatalf("got %+v\nwant %v", p, want)
	}
}

func TestVectorLoops(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for n := range 80 {
			x, y := a.slice(n), a.slice(n)
			wantX, wantY, sum := slices.Clone(x), slices.Clone(y), 0.0
			for i := range n {
				sum += x[i] * y[i]
				scaled, added := -2*x[i], y[i]+3*x[i]
				wantX[i], wantY[i] = 5*scaled-7*added, 7*scaled+5*added
			}
			same(t, "Dot", []float64{Dot(x, y)}, []float64{sum})
			Axpy(3, x, y)
			Scale(-2, x)
			Rotate(x, y, 5, 7)
			same(t, "x after Axpy, Scale and Rotate", x, wantX)
			same(t, "y after Axpy, Scale and Rotate", y, wantY)
		}
	})
}

func TestQuotients(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for n := range 30 {
			q, x, poles := a.slice(n), a.slice(n), a.slice(n)
			want := make([]float64, n+2)
			for i := range n {
				poles[i] = math.Ldexp(1, int(poles[i]))
				want[i] = x[i] / poles[i]
				want[n] += x[i] * want[i]
				want[n+1] += want[i] * want[i]
			}
			// At origin + offset = 0, a lane past the end divides zero by zero.
			value, slope := Quotients(q, x, poles, 3, -3)
			same(t, "Quotients", append(q, value, slope), want)
		}
		q := []float64{0}
		Quotients(q, []float64{1}, []float64{1}, 1, 0x1p-80)
		same(t, "an offset below the origin's precision", q, []float64{-0x1p80})
	})
}

func TestStandardize(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for steps := range 8 {
			for cols := range 20 {
				checkGather(t, a, 1+a.random.IntN(40), cols, steps&1 != 0, steps&2 != 0, steps&4 != 0)
			}
		}
		checkGather(t, a, batch/100+9, 100, true, true, true)
	})
}

func checkGather(t *testing.T, a *arena, rows, cols int, index, shift, scale bool) {
	g := &Gather{Rows: rows, Cols: cols, Dst: a.grid(rows, cols), Src: a.grid(rows, cols)}
	if index {
		g.Index = unsafe.Slice((*int32)(unsafe.Pointer(&a.slice(rows)[0])), 2*rows)[rows:]
		for i := range g.Index {
			g.Index[i] = a.random.Int32N(int32(rows))
		}
	}
	if shift {
		g.Shift = a.slice(cols)
	}
	if scale {
		g.Scale = a.slice(cols)
	}
	want := g.Dst.clone()
	for i := range rows {
		for j := range cols {
			v := want.at(i, j)
			if *v = *g.Src.at(i, j); index {
				*v = *g.Src.at(int(g.Index[i]), j)
			}
			if shift {
				*v -= g.Shift[j]
			}
			if scale {
				*v *= g.Scale[j]
			}
		}
	}
	finite := Standardize(g)
	same(t, "Standardize", g.Dst.Data, want.Data)
	if !finite {
		t.Fatalf("%+v is not finite", g)
	}
	if g.Index = nil; cols > 0 {
		if *g.Src.at(a.random.IntN(rows), a.random.IntN(cols)) = a.notFinite(); Standardize(g) {
			t.Fatalf("%+v is finite", g)
		}
	}
}

func (a *arena) notFinite() float64 {
	return []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[a.random.IntN(3)]
}

func TestRowLargest(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for cols := 1; cols <= 40; cols++ {
			rows := 1 + a.random.IntN(30) + cols/40*batch/40
			g, offsets, best := a.grid(rows, cols), a.slice(cols), make([]int, rows)
			for j := range offsets {
				offsets[j] -= float64(cols % 3 * 10) // so that the largest may be below zero
			}
			offsets[a.random.IntN(cols)] = math.Inf(-1)
			finite := RowLargest(best, g, offsets)
			for i, got := range best {
				sums := slices.Clone(offsets)
				portable{}.axpy(1, g.row(i, cols), sums)
				if got != slices.Index(sums, slices.Max(sums)) || !finite {
					t.Fatalf("got %d and finite %v for %v", got, finite, sums)
				}
			}
			*g.at(a.random.IntN(rows), a.random.IntN(cols)) = a.notFinite()
			if RowLargest(best, g, offsets) || slices.Min(best) < 0 || slices.Max(best) >= cols {
				t.Fatalf("%v is finite, or %v are not its columns", g, best)
			}
		}
	})
}

func TestDistances(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for n := range 27 {
			for count := range 51 {
				d := &Distance{count, a.slice(Pad(count)), a.slice(n), a.grid(n, Pad(count)), a.grid(n, n)}
				want := make([]float64, count)
				for j := range n {
					clear(d.U.row(j, j))
					for p := range want {
						sum := 0.0
						for i := range j + 1 {
							sum += (*d.Points.at(i, p) - d.Mean[i]) * *d.U.at(i, j)
						}
						want[p] += sum * sum
					}
				}
				Distances(d)
				same(t, "Distances", d.Sums[:count], want)
			}
		}
	})
}

func TestRowSquaresAndTranspose(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for _, rows := range []int{0, 1, 3, 4, 5, 8, 34, 39, batch/40 + 9} {
			for cols := range 41 {
				if rows > 100 && cols < 40 {
					continue
				}
				src, dst, sums := a.grid(rows, cols), a.grid(cols, rows), a.slice(rows)
				want, wantSums := dst.clone(), make([]float64, rows)
				for i := range rows {
					for j := range cols {
						*want.at(j, i) = *src.at(i, j)
						wantSums[i] += *src.at(i, j) * *src.at(i, j)
					}
				}
				Transpose(dst, src, rows, cols)
				RowSquares(sums, src, cols)
				same(t, "Transpose", dst.Data, want.Data)
				same(t, "RowSquares", sums, wantSums)
			}
		}
	})
}

func TestReflectRows(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for _, rows := range []int{0, 1, 3, batch/20 + 9} {
			for cols := range 21 {
				if rows > 100 && cols < 20 {
					continue
				}
				g, v := a.grid(rows, cols), a.slice(cols)
				want := g.clone()
				for i := range rows {
					along := 0.0
					for j := range v {
						along += *g.at(i, j) * v[j]
					}
					for j := range v {
						*want.at(i, j) -= along * v[j]
					}
				}
				ReflectRows(g, rows, v)
				same(t, "ReflectRows", g.Data, want.Data)
			}
		}
	})
}

func TestRotateChain(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for count := range 6 {
			for cols := 0; cols <= 3*Line; cols += Line {
				g, rotations := a.grid(count+1, cols), make([]Rotation, count)
				want := g.clone()
				for i := count - 1; i >= 0; i-- {
					rotations[i] = Rotation{float64(i + 2), float64(2*i - 3)}
					portable{}.rotate(want.row(i, cols), want.row(i+1, cols), rotations[i].Cos, rotations[i].Sin)
				}
				RotateChain(g, cols, rotations)
				same(t, "RotateChain", g.Data, want.Data)
			}
		}
	})
}

func TestUpdateAndMultiply(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for n := 0; n <= 5*Line; n += Line {
			s := &Symmetric{a.grid(n, n), a.slice(n), a.slice(n), a.slice(n), a.slice(n), a.atEnd, 0, 1 + n/Line%3}
			want, wantP := s.A.clone(), slices.Clone(s.P)
			for i := range n {
				for j := i / Line * Line; j < n; j++ {
					*s.A.at(i, j) = *s.A.at(min(i, j), max(i, j))
					*want.at(i, j) = *s.A.at(i, j) - s.V[i]*s.W[j] - s.W[i]*s.V[j]
				}
				for j := range n {
					wantP[i] += *want.at(min(i, j), max(i, j)) * s.U[j]
				}
			}
			for s.Part = range s.Parts {
				UpdateAndMultiply(s)
			}
			same(t, "A", s.A.Data, want.Data)
			same(t, "P", s.P, wantP)
		}
	})
}

func TestShortSlicesPanic(t *testing.T) {
	long := make([]float64, 64)
	short := long[:3] // with capacity to spare
	fits, spills := Grid{long, 2, 1}, Grid{short, 2, 1}
	gather := func(g Gather) func() {
		return func() { g.Rows, g.Cols, g.Dst, g.Src = 2, 4, fits, fits; Standardize(&g) }
	}
	multiply := func(a, b, c Grid) func() {
		return func() { Multiply(&Product{Rows: 2, Cols: 2, Depth: 2, A: a, B: b, C: c}) }
	}
	for name, call := range map[string]func(){
		"Dot":               func() { Dot(long, short) },
		"Axpy":              func() { Axpy(1, long, short) },
		"Rotate":            func() { Rotate(long, short, 1, 0) },
		"Quotients":         func() { Quotients(short, long, long, 0, 1) },
		"poles":             func() { Quotients(long, long, short, 0, 1) },
		"A":                 multiply(spills, fits, fits),
		"B":                 multiply(fits, spills, fits),
		"C":                 multiply(fits, fits, spills),
		"scattered B":       multiply(fits, Grid{long, 1, 2}, fits),
		"negative step":     multiply(Grid{long, -1, 1}, fits, fits),
		"high index":        gather(Gather{Index: []int32{0, 31}}),
		"negative index":    gather(Gather{Index: []int32{-1, 0}}),
		"short index":       gather(Gather{Index: []int32{0}}),
		"shift":             gather(Gather{Shift: short}),
		"scale":             gather(Gather{Scale: short}),
		"RowSquares":        func() { RowSquares(long[:2], spills, 2) },
		"RowLargest":        func() { RowLargest(make([]int, 2), spills, long[:2]) },
		"Sums":              func() { Distances(&Distance{1, short, long[:2], fits, fits}) },
		"Points":            func() { Distances(&Distance{1, long, long[:2], spills, fits}) },
		"U":                 func() { Distances(&Distance{1, long, long[:2], fits, spills}) },
		"ReflectRows":       func() { ReflectRows(spills, 2, long[:2]) },
		"RotateChain":       func() { RotateChain(spills, Line, make([]Rotation, 1)) },
		"Transpose":         func() { Transpose(spills, fits, 2, 2) },
		"UpdateAndMultiply": func() { UpdateAndMultiply(&Symmetric{A: fits, V: long, W: long, U: short, P: long}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestChoosingAForm(t *testing.T) {
	before, last := Name(), ""
	Each(func(name string) {
		if last = name; Name() != name || choose(name).name != name {
			t.Errorf("under %s: Name is %s, and choose gives %s", name, Name(), choose(name).name)
		}
	})
	if Name() != before {
		t.Errorf("Each left %s in use, not %s", Name(), before)
	}
	if got := choose("").name; got != last {
		t.Errorf("the default is %s, want %s", got, last)
	}
}

func TestScratchIsAligned(t *testing.T) {
	for _, n := range []int{1, 8, 9, 100, 70, 5000, 1<<(len(pools)-1) + 1} {
		var s Loan
		data := s.Values(n)
		if address := uintptr(unsafe.Pointer(&data[0])); len(data) != n || address%(8*Line) != 0 {
			t.Errorf("Values(%d) gave %d values at %#x", n, len(data), address)
		}
		s.Release()
	}
}
