// Package reduce finds the few directions that best tell classes apart.
//
//   - [FD], Fisher's discriminant, separates the class means.
//   - [LD], Loog and Duin's criterion, also uses differences in spread.
//   - [Chernoff] minimises a bound on the error that is left after reducing.
//   - [PCA] ignores the labels, and serves as a baseline.
//
// Each returns a [Projection] y = A(x - c). Axes come best first. Each has unit
// variance within classes, and its largest standardised coefficient is
// positive, so results depend on neither units nor the order of rows.
//
// A [Channel] reads FD as the best decoder of a label sent through noise.
// [Register] adds a reducer that models and commands can find by name.
package reduce
