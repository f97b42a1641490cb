//go:build !amd64 || purego

package decimal

// Fields reads a run of numbers at once where there is assembly for it. Here it
// leaves them all to [Scan].
func Fields([]float64, []byte, byte, byte) (count, n int) { return 0, 0 }
