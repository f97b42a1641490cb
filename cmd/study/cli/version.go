package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/discern/discern/internal/kernel"
)

const modulePath = "github.com/discern/discern"

var versionCommand = command{
	name:     "version",
	summary:  "show the version, and the kernels in use",
	examples: []string{"version"},
	setup: func(j *job) runner {
		return func(context.Context, []string) error {
			_, err := fmt.Fprintf(j.stdout, "discern %s, built with %s for %s/%s\nkernels: %s\ncores: %d\n",
				version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Name(), runtime.GOMAXPROCS(0))
			return err
		}
	},
}

// version returns Discern's version, also when another module holds the main.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
