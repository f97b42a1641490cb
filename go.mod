module github.com/discern/discern

go 1.27

require github.com/google/go-cmp v0.7.0
