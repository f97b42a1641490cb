package experiment

// A Picture is a table as one reducer sees it, in its first two axes.
type Picture struct {
	Reducer string
}
