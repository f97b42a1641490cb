package dataset_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

// longRows is enough rows of the padded tables here to outlast the first guess.
const longRows = 4000

var padding = strings.Repeat(" ", 500)

// turning returns a table whose middle column changes after the first guess.
func turning(early, late func(i int) string) string {
	return lines("x,z,class", 2*longRows+1, func(i int) string {
		if i < longRows {
			return fmt.Sprint(i, ".5,", early(i), padding, ",", ab(i))
		}
		return fmt.Sprint(i, ".5,", late(i), ",", ab(i))
	})
}

func always(text string) func(int) string { return func(int) string { return text } }

func TestGuessIsRevised(t *testing.T) {
	for name, test := range map[string]struct {
		text     string
		features []string
		rows     int
		rescans  int
	}{
		"fills up":           {turning(always(""), always("2")), []string{"x", "z"}, longRows + 1, 1},
		"runs dry":           {turning(always("2"), always("")), []string{"x"}, 2*longRows + 1, 1},
		"gains categories":   {turning(always("q"), always("p")), []string{"x", "z=p", "z=q"}, 2*longRows + 1, 0},
		"turns to free text": {turning(ab, func(i int) string { return fmt.Sprint("w", i) }), []string{"x"}, 2*longRows + 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := fromText(test.text, dataset.Options{DropMissing: true})
			first := must(t, s, err)
			equal(t, test.features, first.Features)
			equal(t, []int{test.rows, test.rescans}, []int{len(first.Rows), first.rescans})
			for range 2 { // parsed again, and then from memory
				again := must(t, s, nil)
				if !slices.EqualFunc(first.Rows, again.Rows, slices.Equal) || !slices.Equal(first.Labels, again.Labels) {
					t.Error("a later scan differs")
				}
				equal(t, []int{0, 1, 2}[:len(test.features)], again.report.Order.Features)
			}
		})
	}
	refused(t, turning(always("2"), always("two")), dataset.Options{}, fmt.Sprint("line ", longRows+2), "not a number")
}

func TestRowsSortedByLabel(t *testing.T) {
	for _, header := range []string{"", "x,kind", "x,y"} {
		r := read(t, lines(header, longRows+2, func(i int) string { return fmt.Sprint(i, ".5,", padding, "ba"[i/longRows:][:1]) }), dataset.Options{})
		equal(t, dataset.Order{Features: []int{0}, Classes: []int{1, 0}}, r.report.Order)
		equal(t, 0, r.rescans)
	}
}

func TestLongStream(t *testing.T) {
	if testing.Short() {
		t.Skip("reads over 32 MB")
	}
	long := func(start, row string) *dataset.Source {
		row = row + strings.Repeat(" ", 1023-len(row)) + "\n"
		s, _ := dataset.Open("-", dataset.Options{DropMissing: true, Stdin: io.MultiReader(strings.NewReader(start), io.LimitReader(endless(row), 34<<20))})
		return s
	}
	s := long("x,class\n1.5,a\n", "2.5,b")
	if r, err := skim(t, s); err != nil || r.Rows != 1+34<<10 {
		t.Fatal(r, err)
	}
	_, err := skim(t, s)
	says(t, err, "standard input", "more than once", "save it as a file")

	_, err = skim(t, long(turning(always("2"), always("2")), "1.5,,a"))
	says(t, err, "cannot be read again", `"z" (mostly empty)`, "Options.Ignore")
}

func TestBatchesDoNotDependOnCores(t *testing.T) {
	text := turning(ab, ab)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := read(t, text, dataset.Options{})
	runtime.GOMAXPROCS(8)
	var progress [][2]int64
	s, err := dataset.Open(write(t, text), dataset.Options{Progress: func(done, total int64) { progress = append(progress, [2]int64{done, total}) }})
	equal(t, one.batches, must(t, s, err).batches)
	if size := int64(len(text)); len(progress) < 3 || progress[0][0] >= size || progress[len(progress)-1] != [2]int64{size, size} {
		t.Errorf("progress %v through %d bytes", progress, size)
	}
}

func TestScanStops(t *testing.T) {
	text := turning(ab, ab)
	s, _ := fromText(text, dataset.Options{})
	stop, visits := errors.New("stop"), 0
	if err := s.Scan(t.Context(), func(*dataset.Batch) error { visits++; return stop }); err != stop || visits != 1 {
		t.Errorf("%d visits, %v", visits, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := s.Scan(ctx, func(*dataset.Batch) error { visits++; cancel(); return nil }); err != context.Canceled || visits != 2 {
		t.Errorf("%d visits, %v", visits, err)
	}
	equal(t, 2*longRows+1, len(must(t, s, nil).Rows))

	// A writer that falls silent, before or after the first guess, holds nothing up.
	for _, start := range []string{"x,z", text} {
		pipe, writer := io.Pipe()
		ctx, cancel := context.WithCancel(t.Context())
		go func() { io.WriteString(writer, start); cancel() }()
		s, _ := dataset.Open("-", dataset.Options{Stdin: pipe})
		if err := s.Scan(ctx, discard); err != context.Canceled {
			t.Errorf("got %v", err)
		}
		writer.Close()
	}
}

func TestFileThatChanges(t *testing.T) {
	for name, test := range map[string]struct {
		text     string
		keepTime bool
	}{
		"grows":                {clean + cleanRows, false},
		"same size, same time": {replace("6.5", "6.6")(clean), true},
	} {
		path := write(t, clean)
		s, err := dataset.Open(path, dataset.Options{})
		schema := must(t, s, err).report.Schema
		info, _ := os.Stat(path)
		if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if test.keepTime {
			os.Chtimes(path, info.ModTime(), info.ModTime())
			s, _ = s.Under(schema) // which has no rows in memory
		}
		_, err = skim(t, s)
		says(t, fmt.Sprint(name, ": ", err), "changed while it was being read")
	}
}

func TestSeveralFiles(t *testing.T) {
	open := func(texts ...string) (*dataset.Source, error) {
		var paths []string
		for _, text := range texts {
			paths = append(paths, write(t, text))
		}
		return dataset.OpenAll(paths, dataset.Options{})
	}
	first := cleanHeader + "5.1,3.5,-1,oak\n4.9,3,0.25,oak\n"
	s, err := open(first, cleanHeader, gzipped("KIND;depth;length;width\nelm;4,5;7;3,25\nelm;12;6,4;-2,5\n"), "6.5 2.75 0.5 oak\n5.5 2 1.5 elm")
	equal(t, cleanContents, must(t, s, err).contents)

	// Each file may number its own rows.
	numbered := ",x,class\n1,1.5,a\n2,2.5,b\n3,3.5,a\n"
	s, err = open(numbered, numbered)
	equal(t, []string{"x"}, must(t, s, err).Features)

	for second, message := range map[string]string{
		"length,width,kind\n1,2,elm\n":           `it lacks "depth"`,
		"length,width,height,kind\n1,2,3,elm\n":  `it adds "height"`,
		"1,2,elm\n":                              "3 columns against 4",
		"1 1:2\n":                                "LIBSVM",
		"kind,width,depth,length\nelm,1,2,far\n": `line 2, column "length"`,
	} {
		s, _ := open(clean, second)
		_, err := collect(t, s)
		says(t, err, message)
	}
	if _, err := dataset.Open(t.TempDir()+"/absent", dataset.Options{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	_, err = dataset.Open(t.TempDir(), dataset.Options{})
	says(t, err, "folder")
}

func TestUnderAnUnreadSource(t *testing.T) {
	s, _ := fromText("depth,width,length\n1.5,2.5,3.5\n", dataset.Options{})
	under, err := s.Under(read(t, clean, dataset.Options{}).report.Schema)
	equal(t, [][]float64{{3.5, 2.5, 1.5}}, must(t, under, err).Rows)
}
