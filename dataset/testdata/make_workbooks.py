"""Writes trees.csv as the workbooks beside it.

It needs openpyxl, XlsxWriter, LibreOffice, and R with writexl and openxlsx. Run it in this folder.
"""

import csv
import subprocess
import tempfile
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import openpyxl  # type: ignore[import-untyped,import-not-found,unused-ignore]
import xlsxwriter  # type: ignore[import-untyped,import-not-found,unused-ignore]

with open("trees.csv", encoding="utf-8") as file:
    HEADER, *TEXTS = csv.reader(file)
ROWS: list[Sequence[object]] = [
    [float(length), float(width) if width else None, date.fromisoformat(felled), hollow == "TRUE", note or None, kind]
    for length, width, felled, hollow, note, kind in TEXTS
]
TABLE: list[Sequence[object]] = [HEADER, *ROWS]


def with_openpyxl(path: Path, formulas: bool) -> None:
    """Puts the table at C4 of the second sheet, under a title."""
    book = openpyxl.Workbook()
    book.active["A1"] = "A survey of the park"
    sheet = book.create_sheet("Trees")
    sheet["A1"] = "Trees"
    for i, row in enumerate(TABLE):
        for j, value in enumerate(row):
            sheet.cell(4 + i, 3 + j, value)
    if formulas:
        sheet["C7"], sheet["D6"], sheet["H5"] = "=3+4", "=1/0", '="o"&"ak"'
    book.save(path)


def with_libreoffice() -> None:
    """LibreOffice calculates the formulas, and stores their results."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "libreoffice.xlsx")
        with_openpyxl(source, formulas=True)
        subprocess.run(["soffice", "--headless", "--convert-to", "xlsx", source], check=True)


def with_xlsxwriter() -> None:
    """Has inline strings, rich text, and dates that count from 1904."""
    options = {"constant_memory": True, "date_1904": True, "default_date_format": "d mmm yyyy"}
    with xlsxwriter.Workbook("xlsxwriter.xlsx", options) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(TABLE):
            sheet.write_row(i, 0, row)
        sheet.write_rich_string(len(ROWS), 5, "e", book.add_format({"bold": True}), "lm")


def with_r() -> None:
    script = """trees <- read.csv("trees.csv", encoding = "UTF-8", colClasses = c(felled = "Date"))
        writexl::write_xlsx(trees, "r-writexl.xlsx")
        openxlsx::write.xlsx(trees, "r-openxlsx.xlsx", startRow = 2, startCol = 2, keepNA = TRUE)"""
    subprocess.run(["Rscript", "-e", script], check=True)


with_openpyxl(Path("openpyxl.xlsx"), formulas=False)
with_libreoffice()
with_xlsxwriter()
with_r()
