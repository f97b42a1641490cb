package safetext

import "testing"

func TestCSV(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "plain é": "plain é", "-1": "-1", "+1": "+1", "-1.5e-3": "-1.5e-3", "-": "-", "-1,5": `"-1,5"`,
		"=1+1": "'=1+1", "+A1": "'+A1", "-1+1": "'-1+1", "@SUM(A1)": "'@SUM(A1)", "-Inf": "'-Inf", "\t=1": "\"'\t=1\"",
		"a;=1": `"a;=1"`, `say "hi"`: `"say ""hi"""`, "two\nlines": "\"two\nlines\"", " padded": `" padded"`, "\x1b[2J": `\x1b[2J`,
	} {
		if got := new(CSV).Field(text); got != want {
			t.Errorf("CSV(%q) = %q; want %q", text, got, want)
		}
	}
}

func TestTerminal(t *testing.T) {
	for text, want := range map[string]string{
		"日本語 é": "日本語 é", "a\r\nb": `a\r\nb`, "\x1b]0;x\a": `\x1b]0;x\a`, "\u009b2J": `\u009b2J`, "\u202eabc": `\u202eabc`, "\x9b": "\ufffd",
	} {
		if got := Terminal(text); got != want {
			t.Errorf("Terminal(%q) = %q; want %q", text, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	if got, want := JSON("[\n\"é\u009b\x7f\"]"), "[\n\"é\\u009b\\u007f\"]"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}
