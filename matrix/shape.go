package matrix

import "fmt"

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
	return fmt.Sprintf("matrix: a %d×%d view at (%d, %d) does not fit a %d×%d matrix", e.rows, e.cols, e.i, e.j, e.ofRows, e.ofCols)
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
