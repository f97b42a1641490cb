// Package seq makes lists of indices, and picks by them.
package seq

// UpTo returns 0, 1, …, n-1.
func UpTo[I int | int32](n I) []I {
	numbers := make([]I, n)
	for i := range numbers {
		numbers[i] = I(i)
	}
	return numbers
}

// Pick returns the elements at some indices.
func Pick[T any](all []T, indices []int) []T {
	chosen := make([]T, len(indices))
	for i, index := range indices {
		chosen[i] = all[index]
	}
	return chosen
}
