// Package eigen finds the eigenvalues and eigenvectors of real symmetric matrices,
// and the functions of a matrix that follow from them.
//
// [Sym] is the fast solver, and its errors are small beside the largest eigenvalue.
// [Jacobi] takes longer, and gets even the smallest eigenvalues of a badly scaled
// positive definite matrix right. [Generalized], [RankOne] and [Coordinates] solve
// related problems. [Sqrt], [InvSqrt], [Log] and [Pow] choose their solver themselves.
//
// Eigenvalues come in descending order, with one eigenvector in each row of a
// matrix. The sign of an eigenvector is arbitrary. No function changes its input.
//
// A matrix counts as symmetric if no element differs from its mirror image by more
// than 1e-8 of the matrix's norm; the mean of the two is then used. A matrix that
// is not square is the programmer's mistake, and panics.
package eigen
