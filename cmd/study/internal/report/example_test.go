package report_test

import (
	"fmt"
	"os"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/internal/safetext"
)

func ExampleList() {
	d := report.List(report.Methods{
		Reducers:    []report.Method{{Name: "fd", Summary: "Fisher's discriminant"}},
		Classifiers: []report.Method{{Name: "linear", Summary: "one covariance, shared"}},
	})
	d.WriteText(os.Stdout)
	fmt.Println()
	d.WriteCSV(os.Stdout, new(safetext.CSV))
	// Output:
	// Reducers
	// name  summary
	// ───────────────────────────
	// fd    Fisher's discriminant
	//
	// Classifiers
	// name    summary
	// ──────────────────────────────
	// linear  one covariance, shared
	//
	// kind,name,summary
	// reducer,fd,Fisher's discriminant
	// classifier,linear,"one covariance, shared"
}

func ExampleWrap() {
	fmt.Println(report.Wrap("Note:\n  Dropped 1 constant column from measurements/2024/spring.csv at once.", 24))
	// Output:
	// Note:
	//   Dropped 1 constant
	//   column from
	//   measurements/2024/spring.csv
	//   at once.
}
