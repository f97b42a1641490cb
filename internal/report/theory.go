package report

import (
	"strconv"

	"github.com/discern/discern/experiment"
)

// Theory describes the numerical checks of both papers' claims.
func Theory(r *experiment.TheoryResult) *Document {
	d := &Document{title: "The two papers' claims", records: func() [][]string { return theoryRecords(r) }}
	t, failed := new(table).words("check", "result").numbers("", "residual", "limit").prose("claim"), 0
	for _, check := range r.Checks {
		result := "holds"
		if !check.Passed {
			result = "FAILS"
			failed++
		}
		t.add(check.Name, result, format(check.Residual, 'e', 1), format(check.Tolerance, 'e', 0), check.Claim).Marked = !check.Passed
	}
	if failed == 0 {
		d.say(lead, "All %s hold.", counted(len(r.Checks), "check"))
	} else {
		d.say(lead, "%d of %s failed.", failed, counted(len(r.Checks), "check"))
	}
	d.say(heading, "Checks")
	d.show("Each claim on random problems, with its two sides computed by different routes", t)
	return d
}

func theoryRecords(r *experiment.TheoryResult) [][]string {
	records := [][]string{{"name", "claim", "residual", "tolerance", "passed"}}
	for _, c := range r.Checks {
		records = append(records, []string{c.Name, c.Claim, exact(c.Residual), exact(c.Tolerance), strconv.FormatBool(c.Passed)})
	}
	return records
}
