module github.com/discern/discern/tools

go 1.27

require (
	github.com/discern/discern v0.0.0
	gonum.org/v1/gonum v0.18.0
)

require (
	github.com/BurntSushi/toml v1.6.0 // indirect
	golang.org/x/exp/typeparams v0.0.0-20261113113407-e3970619a1a4 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
	honnef.co/go/tools v0.8.2 // indirect
)

replace github.com/discern/discern => ..

tool honnef.co/go/tools/cmd/staticcheck
