// Study runs the two papers' experiments, and compares, fits and applies
// discriminant models on your own tables. Run "study help" for its commands.
package main

import "github.com/discern/discern/cmd/study/cli"

func main() { cli.Main() }
