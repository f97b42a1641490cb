package matrix

import (
	"fmt"
	"unsafe"
)

// The constructors and accessors panic with these values, and not with a
// formatted string, to stay small enough to inline.
type (
	lengthError struct{ rows, cols, length int }
	rowError    struct{ i, rows int }
	viewError   struct{ i, j, rows, cols, ofRows, ofCols int }
)

func (e lengthError) Error() string {
	return fmt.Sprintf("matrix: %d values cannot fill a %d×%d matrix", e.length, e.rows, e.cols)
}

func (e rowError) Error() string {
	return fmt.Sprintf("matrix: no row %d in a matrix of %d rows", e.i, e.rows)
}

func (e viewError) Error() string {
	return fmt.Sprintf("matrix: a %d×%d view at (%d, %d) does not fit a %d×%d matrix",
		e.rows, e.cols, e.i, e.j, e.ofRows, e.ofCols)
}

func needShape(operation string, m *Dense, rows, cols int) {
	if m.rows != rows || m.cols != cols {
		panic(fmt.Sprintf("matrix: %s needs a %d×%d matrix, not %d×%d", operation, rows, cols, m.rows, m.cols))
	}
}

func needLength[T any](operation string, values []T, length int) {
	if len(values) != length {
		panic(fmt.Sprintf("matrix: %s needs %d values, not %d", operation, length, len(values)))
	}
}

// needDisjoint panics if an operation would write to an element that it also reads.
func needDisjoint(operation string, dst, src *Dense) {
	if interleaved(dst, src) && overlap(dst, src) {
		panic(fmt.Sprintf("matrix: the destination of %s overlaps an operand; Clone the operand first", operation))
	}
}

// offset returns how many elements b starts after a.
func offset(a, b *Dense) int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(b.data)))-uintptr(unsafe.Pointer(unsafe.SliceData(a.data)))) >> 3
}

// interleaved reports whether either matrix starts between the other's first element
// and its last. This inlines, and rules out nearly every overlap.
func interleaved(a, b *Dense) bool {
	start := offset(a, b)
	return start < (a.rows-1)*a.stride+a.cols && -start < (b.rows-1)*b.stride+b.cols
}

// overlap reports whether two interleaved matrices have an element in common.
func overlap(a, b *Dense) bool {
	if min(a.rows, a.cols, b.rows, b.cols) == 0 {
		return false
	}
	if offset(a, b) < 0 {
		a, b = b, a
	}
	rows := b.rows
	if a.stride == b.stride {
		rows = 1 // All rows of b fall in the same columns of a.
	}
	for i := range rows {
		start := offset(a, b) + i*b.stride
		row, col := start/a.stride, start%a.stride
		// The row of b starts inside a row of a, or starts in the gap after one and reaches the next.
		if row < a.rows && col < a.cols || row+1 < a.rows && col+b.cols > a.stride {
			return true
		}
	}
	return false
}
