// Package matrix provides dense matrices of float64, their products, and the
// Cholesky and QR factorisations.
//
// # Layout
//
// A [Dense] is stored row by row, and may have no rows or no columns.
// [FromSlice], [Dense.Row], [Dense.View] and [Cholesky.L] share storage; whatever
// else returns a matrix or a slice returns a new one.
//
// # Aliasing
//
// A function that writes to a matrix takes it as its receiver or says so. That
// matrix must share no element with the other arguments, unless the function allows
// it. Disjoint views of one matrix are fine. Products, solves, [Reflect] and
// [Standardize] with an index panic on an overlap; elementwise operations do not
// check. Any number of goroutines may read a matrix at once.
//
// # Errors
//
// Shapes that do not match are the programmer's mistake and panic, with the
// shapes in the message. A matrix that cannot be factored gives an error.
//
// # Speed and repeatability
//
// Large operations use all cores; small ones start no goroutine. One build on one
// machine gives the same bits at any GOMAXPROCS, and a row of a product does not
// depend on which other rows are multiplied with it.
package matrix
