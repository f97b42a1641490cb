package model

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/stats"
)

func TestTooLargeIsRefusedWithItsSize(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	var text strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&text, "%d 1:%d 100000:1\n", i%2, i%7)
	}
	path := filepath.Join(t.TempDir(), "sparse")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	data, err := dataset.Open(path, dataset.Options{})
	if err == nil {
		_, err = Summarize(t.Context(), data)
	}
	if !errors.Is(err, stats.ErrTooLarge) || !strings.Contains(err.Error(), "6000 rows of 100000 columns need 4.8 GB") {
		t.Errorf("error %v; want the whole table's size", err)
	}
}
