import pytest
import xlsxwriter


@pytest.fixture
def inbox(tmp_path):
    """Fills tmp_path/in with small workbooks, each titled with its name."""

    def fill(*names, price=1):
        for name in names:
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            with xlsxwriter.Workbook(path) as book:
                sheet = book.add_worksheet()
                sheet.write("E3", f"About {path.stem}")
                sheet.write_row("C7", ["Article", "Price"])
                for n in range(4):
                    sheet.write_row(7 + n, 2, [f"A name that is too long, {n}", price + n])
        return tmp_path / "in"

    return fill
