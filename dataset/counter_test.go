package dataset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

func sortedDraws(n int, draw func() int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = draw()
	}
	slices.Sort(values)
	return values
}

func TestRowCountersAreKnownByTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	order := random.Perm(120)
	third := slices.Sorted(slices.Values(random.Perm(360)[:120]))
	masses := sortedDraws(120, func() int { return int(4000 + 800*random.NormFloat64()) })
	heights := sortedDraws(400, func() int { return 150 + random.IntN(40) })
	ages := sortedDraws(120, func() int { return 20 + random.IntN(50) })
	visits := sortedDraws(400, func() int { return random.IntN(8) + random.IntN(8) + random.IntN(8) })
	subjects := sortedDraws(120, func() int { return 1 + random.IntN(20) })
	const always, unlessSorted, never = "always", "unless sorted by class", "never"
	for name, test := range map[string]struct {
		rows  int
		value func(i int) any
		kept  string
	}{
		"from 1":              {120, func(i int) any { return i + 1 }, never},
		"as floats":           {120, func(i int) any { return fmt.Sprint(i+500, ".0") }, never},
		"downward":            {120, func(i int) any { return 120 - i }, never},
		"shuffled":            {120, func(i int) any { return order[i] }, never},
		"with rows removed":   {120, func(i int) any { return i + i/2 }, never},
		"anew from 0":         {40, func(i int) any { return i % 20 }, never},
		"anew from 1":         {120, func(i int) any { return 1 + i%60 }, never},
		"anew, unequally":     {40, func(i int) any { return 1 + i%28 }, never},
		"by thousands":        {120, func(i int) any { return 1000*(1+i/60) + i%60 }, never},
		"by tens":             {120, func(i int) any { return 10 * i }, unlessSorted},
		"down by fives":       {20, func(i int) any { return 900 - 5*i }, unlessSorted},
		"in pairs":            {120, func(i int) any { return i / 2 }, unlessSorted},
		"in fives, from 1001": {400, func(i int) any { return 1001 + i/5 }, unlessSorted},
		"in uneven groups":    {120, func(i int) any { return subjects[i] }, unlessSorted},
		"a third of the rows": {120, func(i int) any { return third[i] }, unlessSorted},
		"a third of few rows": {24, func(i int) any { return third[i] }, unlessSorted},
		"from 20 to 69":       {50, func(i int) any { return 20 + i }, unlessSorted},
		"ages in each class":  {100, func(i int) any { return 20 + i%50 }, always},
		"ages in threes":      {120, func(i int) any { return 20 + i/3 }, always},
		"sorted ages":         {120, func(i int) any { return ages[i] }, always},
		"sorted masses":       {120, func(i int) any { return masses[i] }, always},
		"sorted heights":      {400, func(i int) any { return heights[i] }, always},
		"sorted visits":       {400, func(i int) any { return visits[i] }, always},
		"sorted lengths":      {120, func(i int) any { return float64(i) + 0.25 }, always},
		"doses by tens":       {40, func(i int) any { return 10 + i%20*10 }, always},
		"the hour":            {120, func(i int) any { return i % 24 }, always},
	} {
		for sorted, run := range map[bool]int{true: test.rows / 2, false: 1} {
			text := lines("x,thing,class", test.rows, func(i int) string {
				return fmt.Sprint(random.Float64(), ",", test.value(i), ",", ab(i/run))
			})
			want := test.kept == always || test.kept == unlessSorted && !sorted
			whole := read(t, text, dataset.Options{})
			if kept := slices.Contains(whole.Features, "thing"); kept != want {
				t.Errorf("%s, sorted by class %v: kept is %v", name, sorted, kept)
			}
			settlesAs(t, whole, stored(t, read(t, text, dataset.Options{Shard: true}).report))
			equal(t, []string{"thing"}, read(t, text, dataset.Options{Features: []string{"thing"}}).Features)
		}
	}
}

func TestMeasurementsThatLookLikeCounters(t *testing.T) {
	doses := lines("x,given,class", 40, func(i int) string { return fmt.Sprint(i, ".5,", 1+i%20, ",", ab(i/20)) })
	equal(t, []string{"x", "given"}, read(t, doses, dataset.Options{}).Features)
	ages := lines("x,Age,class", 50, func(i int) string { return fmt.Sprint(i, ".5,", 20+i, ",", ab(i/25)) })
	equal(t, []string{"x", "Age"}, read(t, ages, dataset.Options{}).Features)

	// A label may count up as evenly as a counter does.
	digits := lines("x,kind", 2400, func(i int) string { return fmt.Sprint(i, ".5,", i/200) })
	equal(t, "kind", read(t, digits, dataset.Options{}).report.Schema.Label)

	// Rows that join one at a time show no repeats, which says nothing about them.
	var report *dataset.Report
	for i := range 40 {
		s, err := fromText(fmt.Sprint("x,k,class\n1.5,", 200+i*i*i%61, ",", ab(i)), dataset.Options{})
		report = join(t, report, s, err)
	}
	settled, _, err := report.Settle()
	if err != nil || len(settled.Schema.Inputs) != 2 {
		t.Error(settled, err)
	}
}

func TestCountsHideNoID(t *testing.T) {
	counted := dataset.Options{Count: "n"}
	for _, rows := range []int{12, 60} {
		text := lines("email,k,x,kind,n", rows, func(i int) string {
			return fmt.Sprintf("p%d@example.org,%d,%d.5,%s,%d", i, i+1, i*i%7, ab(2*i/rows), 1+i*i%40)
		})
		equal(t, []string{"x"}, read(t, text, counted).Features)
		equal(t, []string{"x"}, read(t, replace("kind", "class")(text), counted).Features)
	}
	emails := lines("email,x,class,n", 60, func(i int) string { return fmt.Sprintf("p%d@a.org,1.5,%s,9", i, ab(i)) })
	refused(t, emails, dataset.Options{Count: "n", Ignore: []string{"x"}}, "free text")
	refused(t, emails, dataset.Options{Count: "n", Label: "email"}, "a different label on every row")
}

func TestFrequencyTablesKeepTheirColumns(t *testing.T) {
	for _, test := range []struct {
		header string
		rows   int
		row    func(i int) string
	}{
		{"deck,sex", 4, func(i int) string { return fmt.Sprint("d", i, ",", ab(i/2)) }},
		{"deck,sex", 16, func(i int) string { return fmt.Sprint("d", i/4, ",", ab(i/2)) }},
		{"town", 2, func(i int) string { return fmt.Sprint("t", i) }},
		{"town", 24, func(i int) string { return fmt.Sprint("t", i) }},
		{"town,sex", 60, func(i int) string { return fmt.Sprint("t", i*2/3, ",", ab(i/2)) }},
		{"score", 40, func(i int) string { return fmt.Sprint(i) }},
		{"score,sex", 80, func(i int) string { return fmt.Sprint(i/4, ",", ab(i/2)) }},
		{"score,sex", 82, func(i int) string { return fmt.Sprint(i%41, ",", ab(i/41)) }},
	} {
		text := lines(test.header+",class,n", test.rows, func(i int) string {
			return fmt.Sprint(test.row(i), ",", ab(i), ",", 5+i*i%31)
		})
		var names []string
		for _, in := range read(t, text, dataset.Options{Count: "n"}).report.Schema.Inputs {
			names = append(names, in.Name)
		}
		equal(t, test.header, strings.Join(names, ","))
	}
}
