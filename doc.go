// Package discern is a toolkit for supervised linear dimensionality reduction
// and Gaussian classification, in pure Go. This package holds no code.
//
// A fit is a line of stages, each of which asks the one before for no more than it
// needs. A textbook fit reads the rows once, into moments that can be merged:
//
//	rows → batches → moments → classes → axes → scores → decisions
//
// Most programs need only the first two of these packages:
//
//   - [github.com/discern/discern/dataset] reads files, slices and iterators.
//   - [github.com/discern/discern/model] fits, predicts, saves and exports.
//   - [github.com/discern/discern/experiment] compares, evaluates and describes.
//   - [github.com/discern/discern/classify] holds the classifiers, and takes yours.
//   - [github.com/discern/discern/reduce] does the same for reducers.
//   - [github.com/discern/discern/prepare] fills in missing numbers, and makes normal scores.
//   - [github.com/discern/discern/stats] holds moments, Gaussians and distances.
//   - [github.com/discern/discern/eigen] and
//     [github.com/discern/discern/matrix] are the linear algebra.
//
// The command in cmd/study offers all of it without writing Go.
package discern
