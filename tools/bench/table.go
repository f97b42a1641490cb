package main

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/discern/discern/matrix"
)

// A table is seeded rows from Gaussian classes of unequal mean and covariance.
// Its file ending in .f64 holds each row's class and values, as float64.
type table struct {
	Rows, Columns, Classes int
	// Trait is "", or "skewed" for classes that halve in size, or a kind of file
	// to write too: "csv", "17-digit", "quoted", "gzip", "indicators" or "xlsx".
	Trait string
}

// probes is how many further rows follow a table's own, to compare answers on.
const probes = 200

func (t table) String() string {
	if t.Rows == 0 {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("%dx%d K=%d %s", t.Rows, t.Columns, t.Classes, t.Trait))
}

// draw yields the class and values of the table's rows, and then of its probes.
func (t table) draw(yield func(i int, record []float64) bool) {
	random := rand.New(rand.NewPCG(uint64(t.Columns), uint64(t.Classes)))
	gap := 1.2 / math.Sqrt(float64(t.Columns)) // The classes overlap, so that answers can differ.
	if t.Rows < t.Columns {
		gap = 2 // Solvers regularise wide tables differently, and agree only on clear cases.
	}
	means, spreads := matrix.New(t.Classes, t.Columns), matrix.New(t.Classes, t.Columns)
	for k := range t.Classes {
		for j := range t.Columns {
			means.Set(k, j, gap*random.NormFloat64())
			spreads.Set(k, j, math.Exp(gap*(random.Float64()-0.5)))
		}
	}
	record := make([]float64, 1+t.Columns)
	for i := range t.Rows + probes {
		k := random.IntN(t.Classes)
		if t.Trait == "skewed" {
			k = min(bits.TrailingZeros64(random.Uint64()), t.Classes-1)
		}
		record[0] = float64(k)
		noise, spread := 0.0, spreads.Row(k)
		for j, mean := range means.Row(k) {
			noise = noise/2 + spread[j]*random.NormFloat64()
			record[1+j] = mean + noise
		}
		if !yield(i, record) {
			return
		}
	}
}

// generate writes those of the table's files that the folder lacks, and returns
// their common path. It streams, so that this process stays small.
func (t table) generate(folder string) (string, error) {
	path := filepath.Join(folder, strings.ReplaceAll(t.String(), " ", "_"))
	writers := map[string]func(io.Writer) error{".f64": t.writeBinary}
	if t.Trait != "" && t.Trait != "skewed" {
		writers[t.ending()] = t.writeTraining
		writers[".probes.csv"] = func(w io.Writer) error { return t.writeCSV(w, t.Rows, t.Rows+probes) }
	}
	err := os.MkdirAll(folder, 0o755)
	for ending, write := range writers {
		if _, missing := os.Stat(path + ending); missing != nil && err == nil {
			err = writeWhole(path+ending, write)
		}
	}
	return path, err
}

// writeWhole names a file only once it is complete, since a later run reuses what it finds.
func writeWhole(path string, write func(io.Writer) error) error {
	file, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func (t table) ending() string {
	switch t.Trait {
	case "gzip":
		return ".csv.gz"
	case "xlsx":
		return ".xlsx"
	}
	return ".csv"
}

func (t table) writeBinary(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<20)
	for _, record := range t.draw {
		line := out.AvailableBuffer()
		for _, value := range record {
			line = binary.NativeEndian.AppendUint64(line, math.Float64bits(value))
		}
		out.Write(line)
	}
	return out.Flush()
}

func (t table) writeTraining(w io.Writer) error {
	if t.Trait == "xlsx" {
		return t.writeWorkbook(w)
	}
	if t.Trait != "gzip" {
		return t.writeCSV(w, 0, t.Rows)
	}
	zipped := must(gzip.NewWriterLevel(w, gzip.BestSpeed))
	if err := t.writeCSV(zipped, 0, t.Rows); err != nil {
		return err
	}
	return zipped.Close()
}

func (t table) header() (names []string) {
	for j := range t.Columns {
		names = append(names, fmt.Sprint("x", j+1))
	}
	return append(names, "class")
}

func (t table) writeCSV(w io.Writer, from, to int) error {
	out := bufio.NewWriterSize(w, 1<<20)
	fmt.Fprintln(out, strings.Join(t.header(), ","))
	for i, record := range t.draw {
		if i >= from && i < to {
			line := out.AvailableBuffer()
			for j, value := range record[1:] {
				line = append(t.appendField(line, j, value), ',')
			}
			out.Write(fmt.Appendf(line, "%v\n", record[0]))
		}
	}
	return out.Flush()
}

func (t table) appendField(line []byte, column int, value float64) []byte {
	switch {
	case t.Trait == "17-digit":
		return strconv.AppendFloat(line, value, 'g', 17, 64)
	case t.Trait == "quoted":
		return append(strconv.AppendFloat(append(line, '"'), value, 'f', 6, 64), '"')
	case t.Trait == "indicators" && column%5 == 0:
		return append(line, [...]string{"least", "low", "middle", "high", "most"}[int(min(max(value+2.5, 0), 4))]...)
	}
	return strconv.AppendFloat(line, value, 'f', 6, 64)
}

// A sample is a table in memory.
type sample struct {
	x, probes *matrix.Dense
	classes   []int
}

func load(o order) sample {
	t, file := o.Table, must(os.Open(o.Path+".f64"))
	defer file.Close()
	all, classes := matrix.New(t.Rows+probes, t.Columns), make([]int, t.Rows+probes)
	in, record := bufio.NewReaderSize(file, 1<<20), make([]byte, 8*(1+t.Columns))
	field := func(j int) float64 { return math.Float64frombits(binary.NativeEndian.Uint64(record[8*j:])) }
	for i := range classes {
		must(io.ReadFull(in, record))
		classes[i] = int(field(0))
		for j, row := 0, all.Row(i); j < len(row); j++ {
			row[j] = field(1 + j)
		}
	}
	return sample{all.View(0, 0, t.Rows, t.Columns), all.View(t.Rows, 0, probes, t.Columns), classes[:t.Rows]}
}
