// Package discern is a toolkit for supervised linear dimensionality reduction
// and Gaussian classification, in pure Go. This package holds no code.
//
// Every method here needs only each class's weight, mean and covariance. So the
// rows are read once, into moments that can be merged, and all else works on
// small matrices:
//
//	file → batches → moments → classes → projection → classifier → predictions
//
// Most programs need only the first two of these packages:
//
//   - [github.com/discern/discern/dataset] reads files and slices.
//   - [github.com/discern/discern/model] fits, predicts, saves and exports.
//   - [github.com/discern/discern/experiment] compares, evaluates and describes.
//   - [github.com/discern/discern/classify] holds the classifiers, and takes yours.
//   - [github.com/discern/discern/reduce] holds the reducers.
//   - [github.com/discern/discern/stats] holds moments, Gaussians and distances.
//   - [github.com/discern/discern/eigen] and
//     [github.com/discern/discern/matrix] are the linear algebra.
//
// The command in cmd/study offers all of it without writing Go.
package discern
