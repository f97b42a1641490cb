// Package stats turns rows into Gaussian classes, and measures how far apart
// classes are.
//
// Every method in Discern needs only each class's weight, mean and covariance.
// [Moments] gathers those in one pass and can be merged, which is all that
// streaming, threads, shards and cross-validation require. An [Estimator]
// applies the one rule for degenerate data to them and gives [Classes], which
// the reducers and classifiers work on. [NewClasses] makes Classes from known
// means and covariances instead.
//
// In formulas, class k has share pₖ, mean mₖ and covariance Sₖ; S_W is the
// pooled covariance; there are K classes, n columns and N rows.
//
// Slices and matrices that a method of Classes returns are shared: read them,
// do not change them. Classes and Estimators are safe for concurrent use.
package stats
