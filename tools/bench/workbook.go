package main

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
)

const (
	schemas   = "http://schemas.openxmlformats.org/"
	relations = schemas + "officeDocument/2006/relationships"
	mediaType = "application/vnd.openxmlformats-"
)

// The parts of a workbook around its one sheet.
var workbookParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="` + mediaType + `package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + mediaType +
		`officedocument.spreadsheetml.sheet.main+xml"/></Types>`},
	{"_rels/.rels", relationship("officeDocument", "xl/workbook.xml")},
	{"xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/sheet1.xml")},
	{"xl/workbook.xml", `<workbook xmlns="` + schemas + `spreadsheetml/2006/main" xmlns:r="` + relations + `">` +
		`<sheets><sheet name="Data" sheetId="1" r:id="r1"/></sheets></workbook>`},
}

func relationship(kind, target string) string {
	return fmt.Sprintf(`<Relationships xmlns="%spackage/2006/relationships">`+
		`<Relationship Id="r1" Type="%s/%s" Target="%s"/></Relationships>`, schemas, relations, kind, target)
}

// writeWorkbook writes the table's own rows as an Excel workbook.
func (t table) writeWorkbook(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, part := range workbookParts {
		must(io.WriteString(must(archive.Create(part[0])), part[1]))
	}
	out := bufio.NewWriterSize(must(archive.Create("xl/worksheets/sheet1.xml")), 1<<20)
	fmt.Fprintf(out, `<worksheet xmlns="%sspreadsheetml/2006/main"><sheetData><row r="1">`, schemas)
	for j, name := range t.header() {
		fmt.Fprintf(out, `<c r="%s1" t="inlineStr"><is><t>%s</t></is></c>`, columnLetters(j), name)
	}
	for i, record := range t.draw {
		if i == t.Rows {
			break
		}
		fmt.Fprintf(out, `</row><row r="%d">`, i+2)
		for j := range record { // The class goes last.
			value := strconv.FormatFloat(record[(j+1)%len(record)], 'f', 6, 64)
			fmt.Fprintf(out, `<c r="%s%d"><v>%v</v></c>`, columnLetters(j), i+2, must(strconv.ParseFloat(value, 64)))
		}
	}
	out.WriteString("</row></sheetData></worksheet>")
	return errors.Join(out.Flush(), archive.Close())
}

// columnLetters names a sheet's columns from 0: A to Z, AA and so on.
func columnLetters(j int) string {
	if j < 0 {
		return ""
	}
	return columnLetters(j/26-1) + string(rune('A'+j%26))
}
