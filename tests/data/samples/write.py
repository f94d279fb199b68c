"""Writes the samples that Python and LibreOffice make. Run it in this folder.

write.R makes R's, and the .xlsb files are the .xlsx ones as SheetJS saves them.
"""

import subprocess

import openpyxl
import pandas as pd
import pyreadstat

cohort = pd.read_csv("cohort.csv", parse_dates=["entry", "cancer", "seen"])
cohort.to_parquet("cohort.parquet")
cohort.to_excel("cohort.xlsx", index=False)
pyreadstat.write_dta(cohort, "cohort.dta")
pyreadstat.write_xport(cohort, "cohort.xpt")
pyreadstat.write_sav(cohort, "cohort.sav")
pyreadstat.write_sav(cohort, "cohort.zsav", compress=True)

book = openpyxl.Workbook()
sheet = book.active
sheet.title = "Cohort"
for row in (
    ["A made-up cohort"],
    [],
    ["id", "Baseline", None, "Follow-up", None],
    [None, "age", "race", "age", "case"],
    [1, 50, "black", 55, 1],
    [2, 51, None, 56, 0],
    [3, 52, None, 57, None],
    [4, 53, "white", 58, 1],
):
    sheet.append(row)
for area in ("A1:E1", "A3:A4", "B3:C3", "D3:E3", "C5:C7", "E6:E7"):
    sheet.merge_cells(area)
old = book.create_sheet("Old")
old.sheet_state = "hidden"
for row in range(20):
    old.append(["id", "age", "race"] if row == 0 else [row, 40, "white"])
book.save("merged.xlsx")

for suffix in ("xls", "ods"):
    subprocess.run(
        ["soffice", "--headless", "--convert-to", suffix, "cohort.xlsx", "merged.xlsx"], check=True
    )
