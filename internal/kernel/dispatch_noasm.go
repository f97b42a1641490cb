//go:build !(amd64 || arm64) || purego

package kernel

func vectorForms() []*form { return nil }

func tile(p *Product, i, j, rows, cols int) { tileGo(p, i, j, rows, cols) }

func dot(x, y []float64) float64 { return dotGo(x, y) }

func axpy(alpha float64, x, y []float64) { axpyGo(alpha, x, y) }

func rotate(x, y []float64, c, s float64) { rotateGo(x, y, c, s) }
