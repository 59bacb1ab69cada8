from sheetdesigner import design, render

from ..books import SAMPLES, make, needs_office, put
from .office import differences, shown_by_office

FORMATS = [
    "General",
    "0.0%",
    "#,##0.00;(#,##0.00)",
    "d mmm yyyy",
    "0.00E+00",
    "# ?/?",
    '0 "kg"',
    "[h]:mm",
    ";;;",
]


def formatted(book, sheet):
    sheet.set_column("A:I", 18)
    sheet.merge_range("A1:C2", "Merged", book.add_format({"bg_color": "#FFCC00"}))
    for row, code in enumerate(FORMATS, 3):
        put(sheet, f"A{row}", [[100.25, 1234.5, 46023.75, "text"]], book.add_format({"num_format": code}))
    sheet.conditional_format("B3:C9", {"type": "3_color_scale"})


@needs_office
def test_the_same_text_and_like_colours_stand_in_the_same_cells_as_in_libreoffice(tmp_path):
    books = [make(formatted), *(design(each).workbook for each in SAMPLES[:2])]
    paths = [tmp_path / f"{number}.xlsx" for number in range(len(books))]
    for path, data in zip(paths, books, strict=True):
        path.write_bytes(data)
    for data, tables in zip(books, shown_by_office(paths, tmp_path), strict=True):
        counts, found = differences(render(data), tables[0])
        assert counts["texts"] > 20 and counts["fills"] and not found
