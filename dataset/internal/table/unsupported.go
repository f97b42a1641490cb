package table

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	saveAsCSV = `save it as "CSV UTF-8"`
	notUTF8   = "the text is not in UTF-8, but perhaps in Latin-1 or Windows-1252; " + saveAsCSV +
		", or convert it with iconv"
)

// A foreignFormat is one that is not read.
type foreignFormat struct {
	starts     []string // how its files begin
	extensions string   // how they are named, which counts only for a file that is not text
	what, how  string
}

var foreignFormats = []foreignFormat{
	{[]string{"$FL2", "$FL3"}, ".sav .zsav", "an SPSS file",
		"save it as CSV with File > Save As, or R's haven::read_sav and write.csv"},
	{[]string{"<stata_dta>"}, ".dta", "a Stata file", "save it as CSV with Stata's export delimited"},
	{[]string{strings.Repeat("\x00", 12) + "\xc2\xea\x81\x60", "HEADER RECORD*******"}, ".sas7bdat .xpt", "a SAS file",
		"save it as CSV with PROC EXPORT, or R's haven and write.csv"},
	{[]string{"RDX2\n", "RDX3\n", "RDA2\n", "RDA3\n", "X\n\x00\x00\x00"}, ".rds .rda .rdata", "an R data file",
		"load it in R, and save the table as CSV with write.csv"},
	{[]string{"MATLAB 5.0 MAT", "MATLAB 7.3 MAT"}, ".mat", "a MATLAB file",
		"load it in MATLAB, and save the table as CSV with writetable or writematrix"},
	{[]string{"PAR1\x15"}, ".parquet", "a Parquet file", "save it as CSV with pandas' read_parquet and to_csv"},
	{[]string{"ARROW1\x00"}, ".feather", "an Arrow or Feather file",
		"save it as CSV with pandas' read_feather and to_csv"},
	{[]string{"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"}, ".pkl", "a Python pickle",
		"load it in Python, and save the table as CSV with pandas' to_csv"},
	{[]string{"\xd0\xcf\x11\xe0"}, "", "an old Excel workbook (.xls), or one with a password",
		saveAsCSV + ", or as .xlsx with no password"},
	{[]string{"\x89HDF"}, "", "an HDF5 file", "save the table as CSV or as a NumPy .npy file"},
	{[]string{"SQLite format 3\x00"}, "", "an SQLite database", "save the table as CSV with sqlite3 -csv -header"},
	{[]string{"%PDF-"}, "", "a PDF document", "copy the table to a spreadsheet, and " + saveAsCSV},
	{[]string{"\xff\xfe", "\xfe\xff"}, "", "text in UTF-16, not UTF-8", saveAsCSV + ", or convert it with iconv"},
	{[]string{"{\"", "{\n", "{\r", "[{", "[[", "[\n", "[\r", "<?xml", "<!DOCTYPE", "<html"}, "",
		"JSON or markup, not a table", "save the table as CSV"},
}

var (
	oldStata      = regexp.MustCompile(`^[f-s][\x01\x02]\x01`) // a version, a byte order and a type
	portableSPSS  = []byte("SPSS PORT FILE")
	otherPackings = regexp.MustCompile(`^BZh[1-9]1AY`)
)

// unsupported recognizes files that are not read by their start, and says how to save them.
func unsupported(name string, start []byte) (advice string) {
	firstLine, _, _ := bytes.Cut(start, newline)
	packed := startsWith(start, "\x28\xb5\x2f\xfd", "\xfd7zXZ", "7z\xbc\xaf", "\x1f\x8b") || otherPackings.Match(start)
	binary := bytes.Count(firstLine, []byte{0}) > 1
	extension := ""
	switch {
	case oldStata.Match(start):
		extension = ".dta"
	case bytes.Contains(firstLine, portableSPSS):
		extension = ".sav"
	case packed || binary:
		extension = strings.ToLower(filepath.Ext(name))
	}
	for _, f := range foreignFormats {
		if startsWith(start, f.starts...) || slices.Contains(strings.Fields(f.extensions), extension) {
			return "this is " + f.what + "; " + f.how
		}
	}
	switch {
	case packed:
		return "this compression is not read; unpack the file, or compress it once with gzip"
	case binary:
		return "this is binary data, or text in UTF-16 and not UTF-8; " + saveAsCSV
	}
	return ""
}
