"""Cells that one workbook of a batch links to stay in place in the other."""

from xml.sax.saxutils import quoteattr

import pytest
from books import load, make, mess, parts, patched, with_part, zipped

from sheetdesigner.batch import design_folder

FAMILY = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def linking(formula, path):
    """A workbook as Excel stores it: the formula says [1], and a part of its own has the path."""
    link = f'<externalLink xmlns:r="{FAMILY}"><externalBook r:id="rId1"/></externalLink>'
    data = with_part(make(A1=formula), "externalLink", "externalLinks/link.xml", link, "xl/workbook.xml")
    listed = '</sheets><externalReferences><externalReference r:id="rexternalLink"/></externalReferences>'
    target = f'Id="rId1" Type="{FAMILY}/externalLinkPath" Target={quoteattr(path)} TargetMode="External"'
    links = {
        "xl/externalLinks/_rels/link.xml.rels": f"<Relationships><Relationship {target}/></Relationships>"
    }
    return zipped(parts(patched(data, "</sheets>", listed, "xl/workbook.xml")) | links)


def run(folder, files):
    for name, data in files.items():
        (path := folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return {row.file: row.status for row in design_folder(folder / "in", folder / "out", jobs=1)}


def still_there(folder, name):
    """Which of the two tables of `mess` are where they were."""
    sheet = load((folder / "out" / name).read_bytes())
    return {word for cell, word in (("F8", "Fruit"), ("M20", "Team")) if sheet[cell].value == word}


def hyperlink(url):
    return make(lambda _, sheet: sheet.write_url("A1", url))


def test_each_kind_of_link_holds_its_cells_and_no_others(tmp_path):
    readers = {
        "plain": (linking("=[1]Data!G9", "plain.xlsx"), {"Fruit"}),
        "far away": (linking("=SUM([1]data!N21:N23)", r"file:///C:\Old\FAR%20AWAY.XLSX"), {"Team"}),
        "offset": (linking("=OFFSET([1]Data!G9,12,7)", "offset.xlsx"), {"Fruit", "Team"}),
        "broken": (linking("=[1]Gone!G9+[1]Data!N21", "broken.xlsx"), {"Team"}),
        "by name": (make(A1="='[by name.xlsx]Data'!G9"), {"Fruit"}),
        "clicked": (hyperlink("external:clicked.xlsx#Data!N21"), {"Team"}),
        "spelled": (make(A1='=HYPERLINK("[spelled.xlsx]Data!G9")'), {"Fruit"}),
        "built": (make(A1='=INDIRECT("\'["&B1&"]Data\'!G9")', B1="built.xlsx"), {"Fruit", "Team"}),
        "opened": (hyperlink("external:opened.xlsx"), set()),
        "listed": (make(A1="=HYPERLINK(B1)", B1="listed.xlsx"), set()),
    }
    files = {f"{name}.xlsx": mess() for name in readers}
    files |= {f"reads {name}.xlsx": reader for name, (reader, _) in readers.items()}
    assert set(run(tmp_path, files).values()) == {"designed"}
    found = {name: still_there(tmp_path, f"{name}.xlsx") for name in readers}
    assert found == {name: expected for name, (_, expected) in readers.items()}


@pytest.mark.parametrize(("path", "in_2025"), [("../2026/a.xlsx", set()), ("/srv/a.xlsx", {"Fruit"})])
def test_a_path_that_leads_nowhere_may_mean_any_workbook_of_its_name(tmp_path, path, in_2025):
    run(tmp_path, {"2025/a.xlsx": mess(), "2026/a.xlsx": mess(), "all/b.xlsx": linking("=[1]Data!G9", path)})
    assert (still_there(tmp_path, "2025/a.xlsx"), still_there(tmp_path, "2026/a.xlsx")) == (
        in_2025,
        {"Fruit"},
    )


def test_a_new_link_makes_the_linked_workbook_out_of_date(tmp_path):
    run(tmp_path, {"a.xlsx": mess(), "b.xlsx": mess()})
    assert not still_there(tmp_path, "a.xlsx")
    done = run(tmp_path, {"c.xlsx": linking("=[1]Data!G9", "a.xlsx")})
    assert done == {"a.xlsx": "designed", "b.xlsx": "up to date", "c.xlsx": "designed"}
    assert still_there(tmp_path, "a.xlsx") == {"Fruit"}
