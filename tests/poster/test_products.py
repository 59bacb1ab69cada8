import openpyxl
import pytest
from command_line import exit_status
from PIL import Image

from sheetdesigner.poster import design_products

from .kit import drawn, elements

HEADER = ["SKU", "Photo", "Product", "Description", "Price", "Cost", "File name"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop/photos").mkdir(parents=True)
    drawn().save("shop/photos/a.jpg")
    drawn((300, 400), (60, 100, 240, 300), noise=60).save("shop/photos/b.jpg")
    return tmp_path


def table(*rows, header=HEADER, hidden=(), hidden_columns=()):
    book = openpyxl.Workbook()
    for row in (["Spring range"], [], header, *rows):
        book.active.append(row)
    for cell in book.active["E"]:
        cell.number_format = '"€"#,##0.00'
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    for letter in hidden_columns:
        book.active.column_dimensions[letter].hidden = True
    book.save("shop/range.xlsx")
    return "shop/range.xlsx"


def test_rows_share_one_layout_and_type_sizes():
    path = table(
        ["x1", "photos/a.jpg", "Ball", "Round and red", 1299.5, 7],
        ["x2", "photos\\b.jpg", "The larger red ball", "For the garden and the beach", 8, 7],
        ["x3", "photos/a.jpg", "Small ball", None, "2 for €5", 7],
        ["x4", "photos/a.jpg", "Hidden", None, 1, 7],
        hidden=[7],
    )
    posters = [row.posters[0] for row in design_products(path, sizes=["400x400"], button="Buy")]
    assert [[text["text"] for text in elements(each, "text")] for each in posters] == [
        ["Ball", "Round and red", "€1,299.50", "Buy"],
        ["The larger red ball", "For the garden and the beach", "€8.00", "Buy"],
        ["Small ball", "2 for €5", "Buy"],
    ]
    assert all(each.report["panel"] == posters[0].report["panel"] for each in posters)
    sizes = {(text["role"], text["font_size"]) for each in posters for text in elements(each, "text")}
    assert len(sizes) == 4


def test_an_old_price_shows_where_it_differs():
    rows = [["photos/a.jpg", "Ball", None, old, 8] for old in ("€12.00", None, "€8.00")]
    path = table(
        *rows, ["photos/a.jpg", "Ball", None, "€12.00"], header=["Photo", "Name", "SKU", "Was", "Price"]
    )
    *good, bad = design_products(path, sizes=["400x400"])
    texts = [[text["text"] for text in elements(row.posters[0], "text")] for row in good]
    assert texts == [["Ball", "€8.00", "€12.00"], ["Ball", "€8.00"], ["Ball", "€8.00"]]
    assert "an old price needs a new one" in str(bad.errors[0])


def test_a_hidden_column_may_name_the_picture_but_gives_no_words():
    header = ["Photo", "Product", "Description", "Price", "Price"]
    path = table(["photos/a.jpg", "Ball", "Slow seller", 5, 8], header=header, hidden_columns="ACD")
    (row,) = design_products(path, sizes=["400x400"])
    assert [text["text"] for text in elements(row.posters[0], "text")] == ["Ball", "€8.00"]


def test_an_exports_missing_value_is_not_printed_as_a_price():
    (row,) = design_products(table([1, "photos/a.jpg", "Ball", None, "NaN"]))
    assert not row.posters and "shows NaN" in str(row.errors[0])


def test_a_bad_row_fails_alone(folder, capsys):
    path = table(
        [1, "photos/a.jpg", "Good", None, 1, 7, "first"],
        [2, "photos/gone.jpg", "No photo"],
        [3, "photos/a.jpg", None, "No headline"],
        [4, "photos/a.jpg", "Same name", None, 1, 7, "First.jpg"],
        [5, "photos/a.jpg", "In a folder", None, 1, 7, "../out"],
        [6, "photos/a.jpg", "Wrong price", None, "#N/A"],
        [7, "photos/a.jpg", "Not calculated", None, "=1+1"],
        [8, "photos/a.jpg", "Unbreakable" * 12],
        [9, "photos/b.jpg", "Also good", None, 1, 7, "last.png"],
    )
    assert exit_status("poster", path, "ads", "--size", "300x250") == 1
    assert {each.name: Image.open(each).format for each in (folder / "ads").iterdir()} == {
        "first.jpg": "JPEG",
        "last.png": "PNG",
    }
    out, err = capsys.readouterr()
    causes = [
        "gone.jpg",
        "no headline",
        "poster of row 4",
        "cannot be a file",
        "#N/A",
        "no stored",
        "not fit",
    ]
    for row, (cause, line) in enumerate(zip(causes, err.splitlines(), strict=True), 5):
        assert f"row {row}: " in line
        assert cause in line
    assert "left off the posters: SKU, Cost" in out
    assert "2 of 9 rows done" in out


def test_a_poster_never_replaces_a_products_photo(folder, capsys):
    before = (folder / "shop/photos/a.jpg").read_bytes()
    assert exit_status("poster", table([1, "photos/a.jpg", "Ball"]), "shop/photos", "--size", "300x250") == 1
    assert "is the picture of row 4" in capsys.readouterr().err
    assert (folder / "shop/photos/a.jpg").read_bytes() == before


@pytest.mark.parametrize(
    ("header", "arguments", "status", "message"),
    [
        (["A", "B"], ["ads"], 1, "no column headed Picture"),
        (["A", "Picture"], ["ads"], 1, "no column headed Headline"),
        (HEADER, ["ads.png"], 2, "OUT is a folder"),
        (HEADER, ["ads", "--text", "Hi"], 2, "--text is for one picture"),
    ],
)
def test_a_wrong_table_or_call_is_named(capsys, header, arguments, status, message):
    assert exit_status("poster", table([1, "photos/a.jpg", "Ball"], header=header), *arguments) == status
    assert message in capsys.readouterr().err
