// Package prepare holds the steps that come before a table's moments: filling in missing
// numbers, and turning numbers into normal scores. Neither looks at the labels.
//
// Package model applies both by itself, in training and in prediction.
package prepare
