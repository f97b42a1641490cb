package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

// sameAsStandardLibrary checks that text which encoding/csv accepts is split
// as it splits it, but for padding, and is cut only between records.
func sameAsStandardLibrary(t *testing.T, text string) {
	text = strings.ReplaceAll(text, "\r", "") + "\n"
	standard := csv.NewReader(strings.NewReader(text))
	standard.FieldsPerRecord = -1
	want, err := standard.ReadAll()
	if err != nil {
		return
	}
	for _, record := range want {
		for j := range record {
			record[j] = strings.TrimSpace(record[j])
		}
	}
	d, data := dialect{separator: ','}, []byte(text)
	var got [][]string
	var record []string
	for at, start := 0, 0; at < len(data); at++ {
		content, end, err := d.field(data, at)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		for stop := at; stop <= end && stop < 300; stop++ {
			if cut := d.afterLastRecord(data[:stop]); cut != start {
				t.Fatalf("%q is cut at %d, want %d", text[:stop], cut, start)
			}
		}
		if record, at = append(record, string(content)), end; data[at] == '\n' {
			if at > start {
				got = append(got, record)
			}
			record, start = nil, at+1
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%q (-want +got):\n%s", text, diff)
	}
}

func TestFieldsFollowRFC4180(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text strings.Builder
		w := csv.NewWriter(&text)
		for range 1 + r.IntN(4) {
			record := make([]string, 1+r.IntN(4))
			for j := range record {
				for range r.IntN(5) {
					record[j] += string("a1\",\n "[r.IntN(6)])
				}
			}
			w.Write(record)
		}
		w.Flush()
		sameAsStandardLibrary(t, text.String())
	}
}

func FuzzFields(f *testing.F) {
	f.Add("a,\"b\"\"\n,\",c\n\n\"\",1")
	f.Fuzz(sameAsStandardLibrary)
}

func TestLineEndsAcrossReads(t *testing.T) {
	const text, want = "a\r\nb\r\rc\n\r\n\rd", "a\nb\n\nc\n\n\nd\n"
	for size := 1; size <= len(text); size++ {
		l := &lines{r: iotest.OneByteReader(strings.NewReader(text))}
		var got []byte
		for !l.ended {
			got, _ = l.read(got, len(got)+size)
		}
		if string(got) != want {
			t.Errorf("reading %d bytes at a time gives %q", size, got)
		}
	}
}

func TestFailedReadIsNoEnd(t *testing.T) {
	in, _ := NewInput(nil, "-", io.MultiReader(bytes.NewReader([]byte("1,a\n2,b\n")), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if _, err := Open(t.Context(), in, Options{}); err != io.ErrUnexpectedEOF {
		t.Errorf("got %v", err)
	}
}
