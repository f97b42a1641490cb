package experiment_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
)

var simulated = flag.Int("tables", 5, "how many tables of each kind TestHonesty simulates")

// A kindOfTable draws units, each of which gives some rows.
type kindOfTable struct {
	name           string
	units, columns int
	share          float64 // of the second class
	gap            float64 // between the classes' means, in each of the first four columns
	rows           int     // of each unit
	spread         float64 // among those; 0 makes copies, and otherwise they have an id
}

func (k kindOfTable) draw(random *rand.Rand, units, rows int) (header []string, records [][]any) {
	header = []string{"class", "patient_id"}
	for j := range k.columns {
		header = append(header, "x"+strconv.Itoa(j))
	}
	for unit := range units {
		class, centre := 0, make([]float64, k.columns)
		if float64(unit) < k.share*float64(units) {
			class = 1
		}
		for j := range centre {
			centre[j] = random.NormFloat64()
			if j < 4 {
				centre[j] += k.gap * float64(class)
			}
		}
		for range rows {
			record := []any{"ab"[class:][:1], "p" + strconv.Itoa(len(records))}
			if k.spread > 0 {
				record[1] = "p" + strconv.Itoa(unit)
			}
			for _, x := range centre {
				record = append(record, x+k.spread*random.NormFloat64())
			}
			records = append(records, record)
		}
	}
	random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return header, records
}

// TestHonesty sets the honest estimate beside the saved model's error on 2,000 new rows. The bounds
// allow for three standard errors of the simulation, so -tables 300 tightens them.
func TestHonesty(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, k := range []kindOfTable{
		{"noise", 100, 8, 0.5, 0, 1, 0},
		{"signal", 120, 8, 0.5, 1, 1, 0},
		{"copies", 80, 8, 0.5, 0, 2, 0},
		{"subjects", 50, 8, 0.5, 0.8, 3, 0.3},
		{"rare", 200, 5, 0.08, 1, 1, 0},
		{"wide", 40, 100, 0.5, 1.2, 1, 0},
	} {
		t.Run(k.name, func(t *testing.T) {
			var bias, squares, covered, chance, leaks float64
			count := float64(*simulated)
			for seed := range uint64(*simulated) {
				random := rand.New(rand.NewPCG(seed, 7))
				c := must(experiment.Compare(t.Context(), recordsOf(k.draw(random, k.units, k.rows)), experiment.CompareOptions{}))
				truth := experiment.Number(must(experiment.Evaluate(t.Context(), c.Model, recordsOf(k.draw(random, 2000, 1)))).Error)
				bias += float64(c.Honest.Mean-truth) / count
				squares += math.Pow(float64(c.Honest.Mean-truth), 2) / count
				if c.Honest.Low <= truth && truth <= c.Honest.High {
					covered += 1 / count
				}
				if warns(c.Warnings, experiment.ChanceWarning) {
					chance += 1 / count
				}
				if warns(c.Warnings, experiment.LeakWarning) {
					leaks += 1 / count
				}
			}
			t.Logf("bias %+.2f ± %.2f points; covered %.1f%%; warned of chance %.1f%%, and of a leak %.1f%%",
				100*bias, 100*math.Sqrt((squares-bias*bias)/count), 100*covered, 100*chance, 100*leaks)
			slack := 3 * math.Sqrt(0.05*0.95/count)
			if math.Abs(bias) > 0.01+3*math.Sqrt(squares/count) || covered < 0.93-slack || leaks > 0.05 {
				t.Error("the estimate is not honest, or a clean table is accused")
			}
			if k.gap == 0 && chance < 0.95-slack || k.name == "signal" && chance > 0.05+slack {
				t.Error("noise is not told from signal")
			}
		})
	}
}

func recordsOf(header []string, records [][]any) *dataset.Source {
	return must(dataset.FromRecords(header, slices.Values(records), dataset.Options{}))
}

func warns(warnings []experiment.Warning, kind string) bool {
	return slices.ContainsFunc(warnings, func(w experiment.Warning) bool { return w.Kind == kind })
}
