// Logistic is the study command with one more classifier: logistic regression.
//
//	go run ./examples/logistic compare examples/data/wine.csv --classifiers logistic,linear
package main

import (
	"github.com/discern/discern/classify"
	"github.com/discern/discern/cmd/study/cli"
	"github.com/discern/discern/stats"
)

var method = classify.Method{
	Name:    "logistic",
	Summary: "multinomial logistic regression with a ridge penalty",
	// It uses no class's covariance, and its penalty depends on the columns.
	Traits: stats.Traits{Pooled: true, Columnwise: true},
	// Compare tries the grid, unless it is given a value, as in logistic:penalty=3.
	Params: []classify.Param{{
		Name: "penalty", Summary: "on half the squared length of the slopes",
		Default: "1", Grid: []string{"0.1", "1", "10"},
	}},
	Size:   func(dim int) float64 { return float64(dim) },
	Train:  train,
	Decode: decode,
}

func main() {
	classify.Register(method)
	cli.Main()
}
