package cli_test

import (
	"os"
	"strings"
	"testing"
)

func TestNoOutputReplacesAPartOfAFolder(t *testing.T) {
	enterSandbox(t)
	const part = "x,class\n1.5,a\n2.5,a\n5.5,b\n7.5,b\n"
	os.Mkdir("parts", 0o700)
	os.WriteFile("parts/part-0.csv", []byte(part), 0o600)
	if o := study(t, "", "fit", "parts", "-o", "m.model"); o.status != 0 || !strings.Contains(o.stderr, "4 rows") {
		t.Errorf("status %d: %s", o.status, o.stderr)
	}
	o := study(t, "", "predict", "m.model", "parts", "-o", "parts/part-0.csv")
	if o.status != 2 || string(must(os.ReadFile("parts/part-0.csv"))) != part {
		t.Errorf("status %d: %s", o.status, o.stderr)
	}
}
