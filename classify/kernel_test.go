package classify_test

import (
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/classify/classifytest"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// checkerboard draws rows whose class is the sign of the product of two directions: the
// first two columns, or their sum and difference. The other columns are noise.
func checkerboard(seed, count, dim int, turned bool) *classify.Rows {
	random := synthetic.Seeded(seed)
	rows := &classify.Rows{Values: matrix.New(count, dim), Weight: synthetic.Weights(random, count)}
	for i := range count {
		row := rows.Values.Row(i)
		for j := range row {
			row[j] = random.NormFloat64()
		}
		product := row[0] * row[1]
		if turned {
			product = (row[0] + row[1] + row[2]) * (row[0] - row[1] + row[3])
		}
		rows.Class = append(rows.Class, 0)
		if product > 0 {
			rows.Class[i] = 1
		}
	}
	return rows
}

func trainKernel(t *testing.T, name string, rows *classify.Rows) classify.Classifier {
	method := statstest.Must(classify.Lookup(name))
	e := statstest.Estimate(statstest.Moments(rows.Values, rows.Class, rows.Weight), stats.Rule{Traits: method.Traits})
	training := &classify.Training{Classes: e.Classes, Settings: method.Settings(), Rows: func() (*classify.Rows, error) { return rows, nil }}
	return statstest.Must(method.Train(t.Context(), training))
}

func TestEveryKernelVariantConforms(t *testing.T) {
	for _, variant := range statstest.Must(classify.Lookup("kernel")).Variants {
		if err := classifytest.TestMethod(t.Context(), statstest.Must(classify.Lookup("kernel:"+variant))); err != nil {
			t.Errorf("%s: %v", variant, err)
		}
	}
}

// At each training row, what the expansion lacks of the class indicator is the ridge's share of its coefficient.
func TestKernelSolvesItsRidgeRegression(t *testing.T) {
	rows := checkerboard(1, 210, 3, false)
	for _, name := range []string{"kernel:ridge=0.3", "kernel:metric=full:ridge=0.3", "kernel:distance=manhattan:ridge=0.3"} {
		k := trainKernel(t, name, rows).(classify.Expansion).Kernel()
		for i, class := range rows.Class {
			f := k.Shares[1]
			for j := range rows.Class {
				gap := slices.Clone(k.Centres.Row(i))
				matrix.Axpy(-1, k.Centres.Row(j), gap)
				distance := math.Sqrt(matrix.Dot(gap, gap))
				if k.Manhattan {
					distance = math.Abs(gap[0]) + math.Abs(gap[1]) + math.Abs(gap[2])
				}
				f += k.Coefficients.At(j, 1) * math.Exp(-distance)
			}
			if lacking, want := float64(class)-f, 0.3/rows.Weight[i]*k.Coefficients.At(i, 1); math.Abs(lacking-want) > 1e-8 {
				t.Fatalf("%s: row %d lacks %v; want %v", name, i, lacking, want)
			}
		}
	}
}

func TestALearnedMetricSeesPastNoise(t *testing.T) {
	for name, turned := range map[string]bool{"kernel:rounds=2": false, "kernel:metric=full:rounds=2": true} {
		rows, test := checkerboard(2, 500, 16, turned), checkerboard(3, 1000, 16, turned)
		wrong := func(c classify.Classifier) (count int) {
			scores := matrix.New(1000, 2)
			c.Score(scores, test.Values)
			for i, class := range test.Class {
				if scores.At(i, int(class)) < scores.At(i, 1-int(class)) {
					count++
				}
			}
			return count
		}
		c := trainKernel(t, name, rows)
		if plain, learned := wrong(trainKernel(t, "kernel:metric=none", rows)), wrong(c); plain < 2*learned {
			t.Errorf("%s gets %d of 1000 wrong, and no metric %d", name, learned, plain)
		}
		importance, _, shares := c.(classify.MetricLearner).Metric()
		if slices.Min(importance[:2]) < 3*slices.Max(importance[4:]) || shares[0]+shares[1] < 0.5 {
			t.Errorf("%s: the importance is %.2f, and the axes' shares %.2f", name, importance, shares)
		}
	}
}
