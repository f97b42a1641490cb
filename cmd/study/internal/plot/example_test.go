package plot_test

import (
	"bytes"
	"fmt"

	"github.com/discern/discern/cmd/study/internal/plot"
)

func Example() {
	p := &plot.Panel{X: &plot.Axis{Label: "axes", Whole: true}, Y: &plot.Axis{Label: "error", Zero: true, Percent: true}}
	p.Line(plot.Series(0), []plot.Point{{1, 0.3}, {2, 0.1}, {3, 0.08}})
	figure := plot.Figure{Parts: []plot.Part{p}, Legend: []plot.Key{{Name: "<LD>", Style: plot.Series(0), Line: true}}}
	svg := figure.SVG("Error against the number of axes")
	fmt.Println(bytes.Contains(svg, []byte(">30%<")), bytes.Contains(svg, []byte(">&lt;LD&gt;<")))
	// Output: true true
}
