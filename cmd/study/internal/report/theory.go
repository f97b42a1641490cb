package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/discern/discern/cmd/study/internal/plot"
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
		t.add(check.Name, result, format(check.Residual, 'e', 1), format(check.Tolerance, 'e', 0),
			check.Claim).Marked = !check.Passed
	}
	if failed == 0 {
		d.say(lead, "All %s hold.", counted(len(r.Checks), "check"))
	} else {
		d.say(lead, "%d of %s failed.", failed, counted(len(r.Checks), "check"))
	}
	d.section("Checks")
	d.show("Each claim, with its two sides computed by different routes", t)
	if r.Channel != nil {
		d.section("Fisher's discriminant as a channel")
		d.drawChannel(r.Channel)
	}
	return d
}

func theoryRecords(r *experiment.TheoryResult) [][]string {
	records := [][]string{{"name", "claim", "residual", "tolerance", "passed"}}
	for _, c := range r.Checks {
		records = append(records, []string{c.Name, c.Claim, exact(c.Residual), exact(c.Tolerance),
			strconv.FormatBool(c.Passed)})
	}
	return records
}

func (d *Document) drawChannel(c *experiment.ChannelPicture) {
	subject := "An illustration"
	if c.Own {
		subject = "The given classes"
	}
	decoder := plot.Series(2)
	caption := subject + ": the labels −1 and 1 are sent to the two means, and noise spreads them, " +
		"shown at one and two standard deviations. The optimal decoder slides each point along the broken lines, " +
		"back to the embedding line."
	d.draw("channel", caption, func() plot.Figure {
		p := &plot.Panel{X: &plot.Axis{Label: "x₁"}, Y: &plot.Axis{Label: "x₂"}, TrueAngles: true}
		f := alone(p)
		across := plot.Point{-c.Decoder[1], c.Decoder[0]}
		for _, through := range []plot.Point{c.Means[0], c.Origin, c.Means[1]} {
			p.Rule(decoder.Dashed(), through, across)
		}
		p.Rule(plot.Guide(), c.Origin, c.Tangent)
		reach := 0.8 * math.Hypot(c.Tangent[0], c.Tangent[1]) / math.Hypot(c.Decoder[0], c.Decoder[1])
		p.Arrow(decoder, c.Origin, plot.Point{c.Origin[0] + reach*c.Decoder[0], c.Origin[1] + reach*c.Decoder[1]})
		for k, name := range []string{"label −1", "label 1"} {
			p.Ellipse(plot.Series(k), c.Means[k], c.Noise, 1)
			p.Ellipse(plot.Series(k), c.Means[k], c.Noise, 2)
			p.Markers(plot.Series(k), c.Means[k])
			f.Legend = append(f.Legend, plot.Key{Name: name, Style: plot.Series(k), Marker: true})
		}
		f.Legend = append(f.Legend, plot.Key{Name: "embedding line", Style: plot.Guide(), Line: true},
			plot.Key{Name: "optimal decoder (FD)", Style: decoder, Line: true},
			plot.Key{Name: "decoded as −1, 0, 1", Style: decoder.Dashed(), Line: true})
		return f
	})

	caption = fmt.Sprintf("The capacity that a decoder leaves, against its angle. It peaks at FD's, %s°, "+
		"with %s nats; decoding along the embedding line leaves %s.",
		fixed(c.FisherAngle, 1), fixed(c.FisherCapacity, 3), fixed(c.TangentCapacity, 3))
	d.draw("capacity", caption, func() plot.Figure {
		p := &plot.Panel{X: &plot.Axis{Label: "the decoder's angle (degrees)"}, Y: &plot.Axis{Label: "capacity (nats)"}}
		var curve []plot.Point
		for i, angle := range c.Angles {
			curve = append(curve, plot.Point{angle, c.Capacities[i]})
		}
		p.Line(plot.Series(0), curve)
		p.Rule(decoder.Dashed(), plot.Point{c.FisherAngle, 0}, upright)
		p.Markers(plot.Guide(), plot.Point{c.TangentAngle, c.TangentCapacity})
		p.Markers(decoder, plot.Point{c.FisherAngle, c.FisherCapacity})
		return plot.Figure{Parts: []plot.Part{p}, Legend: []plot.Key{
			{Name: "FD", Style: decoder, Marker: true},
			{Name: "along the embedding line", Style: plot.Guide(), Marker: true}}}
	})
}
