package cli_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/discern/discern/cmd/study/cli"
)

func ExampleRun() {
	args := []string{"compare", "../../../examples/data/iris.csv", "--reducers", "none", "--classifiers", "linear", "--folds", "loo", "--format", "csv"}
	var out strings.Builder
	status := cli.Run(context.Background(), args, os.Stdin, &out, io.Discard)
	records, _ := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	fmt.Println(status, records[1][slices.Index(records[0], "error")])
	// Output: 0 0.02
}
