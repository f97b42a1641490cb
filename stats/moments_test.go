package stats_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/testenv"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// A table is labelled, weighted rows.
type table struct {
	rows   *matrix.Dense
	class  []int32
	weight []float64
}

func newTable(seed, columns int, sizes ...int) table {
	random := synthetic.Seeded(seed)
	rows, class := synthetic.Rows(random, synthetic.Classes(random, len(sizes), columns), sizes...)
	return table{rows, class, slices.Repeat([]float64{1}, len(class))}
}

func (d table) weighted() table {
	d.weight = synthetic.Weights(synthetic.Seeded(0), len(d.class))
	return d
}

// with replaces a column by a function of the row and its class.
func (d table) with(column int, value func(row []float64, class int32) float64) table {
	d.rows = d.rows.Clone()
	for i, k := range d.class {
		d.rows.Set(i, column, value(d.rows.Row(i), k))
	}
	return d
}

func (d table) part(from, to int) table {
	return table{d.rows.View(from, 0, to-from, d.rows.Cols()), d.class[from:to], d.weight[from:to]}
}

// heavyCount, as a row's weight, makes it that many cases.
const heavyCount = 9

func countsOf(weights []float64) (counts []float64) {
	for _, w := range weights {
		if w != heavyCount {
			w = 1
		}
		counts = append(counts, w)
	}
	return counts
}

func (d table) moments() *stats.Moments {
	m := new(stats.Moments)
	statstest.Must(m.AddCases(d.rows, d.class, d.weight, countsOf(d.weight)))
	return m
}

func (d table) ofClass(k int) (rows *matrix.Dense, weights []float64) {
	var index []int
	for i, class := range d.class {
		if int(class) == k {
			index, weights = append(index, i), append(weights, d.weight[i])
		}
	}
	return d.rows.Select(index, nil), weights
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// checkMoments compares m with the definitions.
func checkMoments(t *testing.T, m *stats.Moments, d table) {
	t.Helper()
	if m.Rows() != int64(len(d.class)) || m.Columns() != d.rows.Cols() {
		t.Fatalf("the moments have %d rows and %d columns, want %d and %d", m.Rows(), m.Columns(), len(d.class), d.rows.Cols())
	}
	for k, got := range statstest.Must(statstest.Scatters(m).Store()) {
		rows, weights := d.ofClass(k)
		mean, scatter := statstest.MeanAndScatter(rows, weights)
		statstest.Near(t, "count and weights", []float64{float64(m.Count(k)), m.Weight(k), got.Size},
			[]float64{float64(len(weights)), sum(weights), effective(weights)}, 1e-13)
		statstest.Near(t, "mean", got.Mean, mean, 1e-13)
		statstest.Near(t, "scatter", got.Scatter, scatter, 1e-13)
	}
}

// eachShape runs test on tables whose classes hold rows, sums, or both.
func eachShape(t *testing.T, test func(t *testing.T, d table)) {
	for name, d := range map[string]table{
		"tall": newTable(1, 5, 1300, 512, 40, 1), "weighted": newTable(2, 4, 1100, 30).weighted(), "wide": newTable(3, 30, 9, 6, 2).weighted(),
	} {
		t.Run(name, func(t *testing.T) { test(t, d) })
	}
}

func TestMomentsMatchTheDefinitions(t *testing.T) {
	eachShape(t, func(t *testing.T, d table) {
		kernel.Each(func(string) { checkMoments(t, d.moments(), d) })
		m := d.moments()
		m.Compact()
		checkMoments(t, m, d)
		checkMoments(t, statstest.Must(stats.FromStored(m.Columns(), statstest.Must(m.Store()))), d)
	})
}

func TestMergedShardsEqualOnePass(t *testing.T) {
	eachShape(t, func(t *testing.T, d table) {
		n := len(d.class)
		for _, compact := range []bool{false, true} {
			var all stats.Moments
			for _, cut := range [][2]int{{0, 0}, {0, 2}, {2, n / 4}, {n / 4, n}} {
				part := d.part(cut[0], cut[1])
				shard := part.moments()
				if compact {
					shard.Compact()
				}
				before := fmt.Sprint(bitsOf(shard))
				if err := all.Merge(shard); err != nil || before != fmt.Sprint(bitsOf(shard)) {
					t.Fatalf("the merge failed (%v) or changed its argument", err)
				}
			}
			checkMoments(t, &all, d)
		}
	})
}

func bitsOf(m *stats.Moments) (all []float64) {
	for _, s := range statstest.Must(m.Store()) {
		all = append(all, s.Weight, s.Size)
		for _, part := range []*matrix.Dense{s.Mean, s.Scatter, s.Factor} {
			if part != nil {
				all = append(all, slices.Concat(part.ToRows()...)...)
			}
		}
	}
	return all
}

func TestSameBitsForAnyChunksAndCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	tables := []table{newTable(1, 40, 2600, 1100, 7).weighted(), newTable(2, 3, 11000, 7000, 600)} // Short rows go in runs.
	if !testing.Short() {                                                                          // Columns that outnumber a block's rows.
		tables = append(tables, table{synthetic.Matrix(synthetic.Seeded(1), 1100, 530), make([]int32, 1100), nil}.weighted())
	}
	for _, d := range tables {
		runtime.GOMAXPROCS(1)
		want, n := bitsOf(d.moments()), len(d.class)
		for i, chunk := range []int{1, 97, 513, n} {
			runtime.GOMAXPROCS(1 + i)
			var m stats.Moments
			for from := 0; from < n; from += chunk {
				part := d.part(from, min(from+chunk, n))
				statstest.Must(0, m.Add(part.rows, part.class, part.weight))
			}
			if !slices.Equal(bitsOf(&m), want) {
				t.Errorf("chunks of %d rows on %d cores changed the bits", chunk, 1+i)
			}
		}
	}
}

func TestSelectAndWiden(t *testing.T) {
	zero := func([]float64, int32) float64 { return 0 }
	eachShape(t, func(t *testing.T, d table) {
		picked := table{d.rows.Select(nil, []int{3, 0, 0, 1}), d.class, d.weight}.with(2, zero)
		checkMoments(t, d.moments().Select(nil, []int{3, 0, -1, 1}), picked)

		whole := d.moments()
		swapped := whole.Select([]int{1, -1, 0}, nil)
		if swapped.Count(1) != 0 || !slices.Equal(bitsOf(swapped.Select([]int{2, 0}, nil)), bitsOf(whole.Select([]int{0, 1}, nil))) {
			t.Error("selecting classes changed them")
		}

		n, last := len(d.class), d.rows.Cols()-1
		early, late := d.part(0, n*3/4), d.part(n*3/4, n)
		m := statstest.Moments(early.rows.View(0, 0, len(early.class), last), early.class, early.weight)
		statstest.Must(0, m.Add(late.rows, late.class, late.weight))
		for i := range early.class {
			d.rows.Set(i, last, 0)
		}
		checkMoments(t, m, d)
	})
}

func TestWeights(t *testing.T) {
	d := newTable(1, 3, 20, 30)
	twice := d.moments()
	statstest.Must(0, twice.Add(d.rows.View(0, 0, 10, 3), d.class[:10], nil))
	counts, doubled := append(slices.Repeat([]float64{2}, 10), d.weight[10:]...), new(stats.Moments)
	statstest.Must(doubled.AddCases(d.rows, d.class, counts, counts))
	sameEstimate(t, statstest.Estimate(doubled, stats.Rule{}), statstest.Estimate(twice, stats.Rule{}), 1e-13)
	statstest.Near(t, "cases", doubled.Cases(0)+doubled.Cases(1), 60.0, 0)

	for _, w := range []float64{1.0 / 50, 1e-200, 100, 1e200} {
		light := table{d.rows, d.class, slices.Repeat([]float64{w}, 50)}
		statstest.Near(t, "sizes", statstest.Must(stats.NewEstimator(light.moments(), stats.Options{})).Sizes(), []float64{20, 30}, 0)
	}
	uneven := statstest.Moments(d.rows.View(0, 0, 4, 3), []int32{0, 0, 1, 1}, []float64{0.1, 0.3, 2, 3.5})
	statstest.Near(t, "sizes", statstest.Must(stats.NewEstimator(uneven, stats.Options{})).Sizes(), []float64{1.6, 5.5 * 5.5 / 16.25}, 1e-15)

	d.class[0], d.weight[1] = -1, 0
	before := slices.Clone(d.class)
	checkMoments(t, d.moments(), d.part(2, 50))
	if !slices.Equal(d.class, before) {
		t.Error("Add changed the classes that it was given")
	}
	for _, w := range []float64{-1, math.NaN(), math.Inf(1)} {
		d.weight[4] = w
		if err := new(stats.Moments).Add(d.rows, d.class, d.weight); err == nil || !strings.Contains(err.Error(), "row 5") {
			t.Errorf("the weight %v gave %v", w, err)
		}
	}
}

func checkDeviation(t *testing.T, values []float64, mean, deviation, tolerance float64) {
	t.Helper()
	n := len(values)
	s := statstest.Must(statstest.Moments(matrix.FromSlice(n, 1, values), make([]int32, n), nil).Store())[0]
	statstest.Near(t, "mean", s.Mean.At(0, 0), mean, 1e-15)
	statstest.Near(t, "deviation over its true value", math.Sqrt(s.Scatter.At(0, 0)/float64(n-1))/deviation, 1, tolerance)
}

func TestRowsWithoutWeightsJoinWeightedOnes(t *testing.T) {
	d := newTable(1, 3, 1300, 700)
	copy(d.weight, d.part(0, 100).weighted().weight)
	m := d.part(0, 100).moments()
	rest := d.part(100, 2000)
	statstest.Must(0, m.Add(rest.rows, rest.class, nil))
	checkMoments(t, m, d)
}

func TestLargeOffset(t *testing.T) {
	values := append(slices.Repeat([]float64{1e12 - 1, 1e12 + 1}, 1024), 1e12)
	checkDeviation(t, values, 1e12, 1, 1e-13)
}

func TestNISTNumAcc(t *testing.T) {
	// Rounding the last two sets' values to binary costs 4e-10 and 6e-9.
	for i, tolerance := range []float64{1e-15, 1e-14, 4e-10, 6e-9} {
		lines := strings.Split(string(statstest.Must(os.ReadFile(testenv.Path(t, fmt.Sprintf("data/nist/NumAcc%d.txt", i+1))))), "\n")
		certified := func(line string) float64 {
			return statstest.Must(strconv.ParseFloat(strings.Fields(line[strings.LastIndex(line, ":")+1:])[0], 64))
		}
		var values []float64
		for field := range strings.FieldsSeq(strings.Join(lines[60:], " ")) {
			values = append(values, statstest.Must(strconv.ParseFloat(field, 64)))
		}
		kernel.Each(func(string) { checkDeviation(t, values, certified(lines[40]), certified(lines[41]), tolerance) })
	}
}

func TestRestoreRefusesDamage(t *testing.T) {
	for name, damage := range map[string]func(tall, wide *stats.Stored){
		"negative count":    func(s, _ *stats.Stored) { s.Count = -1 },
		"no weight":         func(s, _ *stats.Stored) { s.Weight = 0 },
		"infinite weight":   func(s, _ *stats.Stored) { s.Weight = math.Inf(1) },
		"no scatter":        func(s, _ *stats.Stored) { s.Scatter = nil },
		"short mean":        func(s, _ *stats.Stored) { s.Mean = matrix.New(1, 2) },
		"NaN":               func(s, _ *stats.Stored) { s.Mean.Set(0, 0, math.NaN()) },
		"negative variance": func(s, _ *stats.Stored) { s.Scatter.Set(1, 1, -1) },
		"wrong count":       func(_, s *stats.Stored) { s.Count++ },
		"no size":           func(_, s *stats.Stored) { s.Size = 0 },
		"short modes":       func(s, _ *stats.Stored) { s.Modes = matrix.New(4, 2) },
	} {
		tall, wide := statstest.Must(newTable(1, 6, 9, 9).moments().Store())[0], statstest.Must(newTable(1, 6, 2, 2).moments().Store())[0]
		damage(&tall, &wide)
		if _, err := stats.FromStored(6, []stats.Stored{tall, wide}); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestCheckSize(t *testing.T) {
	if err := errors.Join(stats.CheckSize([]int64{1e12}, 1000), stats.CheckSize([]int64{100}, 100_000)); err != nil {
		t.Error(err)
	}
	if err := stats.CheckSize([]int64{1e5}, 1e5); !errors.Is(err, stats.ErrTooLarge) {
		t.Errorf("80 GB gave %v", err)
	}
}

func TestAddCasesSeesEveryRow(t *testing.T) {
	d := newTable(1, 2, 40_000, 1100) // more than one core sorts at a time
	rows := len(d.class)
	d.class[7] = -1
	check := func(from int) bool {
		var m stats.Moments
		part := d.part(from, rows)
		finite, err := m.AddCases(part.rows, part.class, nil, nil)
		if err != nil || m.Rows() != int64(rows-max(from, 1)) {
			t.Fatalf("%d rows were added: %v", m.Rows(), err)
		}
		return finite
	}
	if check(0) || !check(8) {
		t.Error("want doubt if, and only if, a row is left out")
	}
	for _, i := range []int{8, 9, 600, 39_999, 40_000, rows - 1} {
		if d.rows.Set(i, 1, math.Inf(-1)); check(8) {
			t.Errorf("row %d was not seen", i)
		}
		d.rows.Set(i, 1, 0)
	}
}

// effective returns the effective number of rows with those weights.
func effective(weights []float64) float64 {
	squares := 0.0
	for i, count := range countsOf(weights) {
		squares += weights[i] * weights[i] / count
	}
	return sum(weights) * sum(weights) / squares
}
