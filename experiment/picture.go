package experiment

import "context"

// A Picture is a table as one reducer sees it, in its first two axes.
type Picture struct {
	Reducer string
}

// Pictures returns a picture for each of FD, LD and Chernoff.
func (c *Comparison) Pictures(ctx context.Context) ([]Picture, error) { return nil, ctx.Err() }
