package cli

import "github.com/discern/discern/cmd/study/internal/predictions"

var transformCommand = command{
	name: "transform", args: "MODEL DATA", minArgs: 2, maxArgs: -1,
	summary:  "write each row's coordinates on the model's axes, as CSV",
	details:  "The label follows, if the data has one. A model with no reducer gives FD's axes.",
	examples: []string{"transform wine.model examples/data/wine.csv -o axes.csv"},
	setup: func(j *job) runner {
		return j.stream(new(predictions.Writer), nil, (*predictions.Writer).Axes)
	},
}
