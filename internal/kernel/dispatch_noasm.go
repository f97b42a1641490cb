//go:build !(amd64 || arm64) || purego

package kernel

func vectorForms() []*form { return nil }
