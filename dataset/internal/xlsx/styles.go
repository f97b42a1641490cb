package xlsx

import (
	"math"
	"regexp"
	"strings"
	"time"
)

// A style is what a cell's number format shows its number to be.
type style uint8

const (
	general style = iota
	percent
	date // or a time of day
)

// readStyles reads the style of each of the workbook's cell formats.
func (w *Workbook) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var sheet struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	if err := w.decode(part, &sheet); err != nil {
		return err
	}
	custom := map[int]style{}
	for _, f := range sheet.Custom {
		custom[f.ID] = styleOfCode(f.Code)
	}
	for _, f := range sheet.Cells {
		s, ok := custom[f.ID]
		if !ok {
			s = builtInStyle(f.ID)
		}
		w.styles = append(w.styles, s)
	}
	return nil
}

// builtInStyle follows the table of ECMA-376, part 1, 18.8.30. Format 46 is a duration, and so a number.
func builtInStyle(id int) style {
	switch {
	case id == 9, id == 10:
		return percent
	case 14 <= id && id <= 22, 27 <= id && id <= 36, id == 45, id == 47, 50 <= id && id <= 58:
		return date
	}
	return general
}

var (
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i)general|standard`) // and colours and locales
	duration = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
)

func styleOfCode(code string) style {
	switch bare := strings.ToLower(literals.ReplaceAllString(code, "")); {
	case duration.MatchString(code):
		return general
	case strings.ContainsAny(bare, "ymdhs"):
		return date
	case strings.Contains(bare, "%"):
		return percent
	}
	return general
}

// An epoch is the day that a workbook's dates count from, in seconds of Unix time.
type epoch int64

func epochOf(date1904 string) epoch {
	day := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC) // right from March 1900 on
	if date1904 == "1" || date1904 == "true" {
		day = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return epoch(day.Unix())
}

// lastDay is about the number of the last day of the year 9999.
const lastDay = 2_950_000

// appendDate appends a number of days as a date, a time of day, or both.
func (e epoch) appendDate(text []byte, days float64) []byte {
	const day = 24 * 60 * 60
	seconds := int64(math.Round(days * day))
	layout := time.DateTime
	if seconds < day {
		layout = time.TimeOnly
	} else if seconds%day == 0 {
		layout = time.DateOnly
	}
	return time.Unix(int64(e)+seconds, 0).UTC().AppendFormat(text, layout)
}
