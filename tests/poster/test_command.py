import json
import subprocess
import sys

import pytest
from command_line import exit_status
from lxml import html
from model_server import ModelServer
from PIL import Image

from .kit import drawn, logo


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exif = Image.Exif()
    exif[0x010F] = "A private camera"
    drawn(noise=70).save("in.jpg", exif=exif)
    (tmp_path / "logo.png").write_bytes(logo())
    return tmp_path


def run(line, *more):
    return exit_status("poster", *line.split(), *more)


def test_several_sizes_give_a_file_and_a_report_each(folder):
    assert run("in.jpg ad.jpg --text Sale --logo logo.png --size leaderboard,300x250 --report r.json") == 0
    for size in ((728, 90), (300, 250)):
        tag = "{}x{}".format(*size)
        with Image.open(f"ad-{tag}.jpg") as image:
            assert (image.format, image.size) == ("JPEG", size)
        assert json.loads((folder / f"r-{tag}.json").read_text())["canvas"] == list(size)
        assert b"private" not in (folder / f"ad-{tag}.jpg").read_bytes()


def test_the_page_is_self_contained_and_its_text_stays_text(folder):
    words = '</div><script>alert("x")</script> & {{ 1 }}'
    assert run("in.jpg out.png --html out.html --text Hello --text", words) == 0
    source = (folder / "out.html").read_text("utf-8")
    page = html.fromstring(source)
    assert [each.text.split() for each in page.xpath("//*[@contenteditable]")] == [["Hello"], words.split()]
    (own,) = page.xpath("//script")
    assert "alert" not in own.text
    assert source.count("url(") == source.count("url(data:") == 3


def test_variants_are_numbered_and_shown_on_one_sheet(folder):
    assert run("in.jpg ad.png --text Sale --variants 2 --size 300x250,160x600 --report r.json") == 0
    names = {f"ad-{number}-{size}.png" for number in (1, 2) for size in ("300x250", "160x600")}
    assert {path.name for path in folder.glob("ad*")} == names | {"ad-variants.jpg"}
    assert json.loads((folder / "r-2-300x250.json").read_text())["variant"] == 2
    assert Image.open("ad-variants.jpg").height > 250 + 600


@pytest.mark.parametrize("name", ["ad-2.jpg", "ad-variants.jpg"])
def test_no_variant_replaces_the_photo(folder, name):
    (folder / "in.jpg").rename(name)
    assert run(f"{name} ad.jpg --text Sale --variants 2") != 0
    assert [path.name for path in folder.glob("ad*")] == [name]


def test_the_look_the_focus_and_an_old_price_reach_the_poster(folder, capsys):
    line = "in.jpg ad.png --text Sale --price €9 --old-price €12 --look card --report r.json --focus"
    assert run(line, "300,120,140,200") == 0
    report = json.loads((folder / "r.json").read_text())
    assert (report["look"], report["elements"][-1]["id"]) == ("card", "old-price")
    assert run(line, "the ball") == 2
    assert "four numbers" in capsys.readouterr().err


def test_a_size_that_does_not_fit_fails_alone(folder, capsys):
    assert run("in.jpg ad.png --text Unbreakably_long_word --size 20x20,300x250") == 1
    assert "does not fit on 20x20" in capsys.readouterr().err
    assert [path.name for path in folder.glob("ad*")] == ["ad-300x250.png"]


def test_the_roles_and_the_theme_reach_the_poster(folder):
    (folder / "brand.toml").write_text('colour = "#C8102E"\n[poster]\nlogo = "logo.png"\n')
    line = "in.jpg ad.webp --text Sale --price €9 --button Buy --small-print Terms --theme brand.toml"
    assert run(line, "--report", "r.json") == 0
    report = json.loads((folder / "r.json").read_text())
    assert [each["id"] for each in report["elements"] if each["id"]] == [
        "text1",
        "price",
        "button",
        "small-print",
        "logo1",
    ]
    assert Image.open("ad.webp").format == "WEBP"


def test_a_small_photo_on_a_large_canvas_gets_a_word(capsys):
    assert run("in.jpg ad.jpg --text Hi --size 1600x1200") == 0
    assert "the photo is enlarged" in capsys.readouterr().err
    assert run("in.jpg ad.jpg --text Hi --size 600x400") == 0
    assert not capsys.readouterr().err


def test_a_named_model_is_asked(folder, capsys):
    with ModelServer("Text at the top.") as server:
        line = "in.jpg out.png --text Hi --report r.json --method two-stage --model m --base-url"
        assert run(line, server.url) == 0
    assert json.loads((folder / "r.json").read_text())["plan"] == "Text at the top."
    assert "5 no layout" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("in.jpg in.jpg --text Hi", 1, "same file"),
        ("in.jpg logo.png --logo logo.png --text Hi", 1, "same file"),
        ("in.jpg out.png --text Hi --report nowhere/r.json", 1, "folder does not exist"),
        ("in.jpg out.png --text Unbreakably_long_word --size 20x20", 1, "does not fit on 20x20"),
        ("in.jpg out.png --text Hi --max-kb 1", 1, "the cap is 1; write .jpg"),
        ("in.jpg out.png --text Hi --theme mauve", 2, "no theme"),
        ("in.jpg out.png", 2, "--text"),
        ("in.jpg out.png --text Hi --constraints logo.png", 1, "Invalid JSON"),
        ("in.jpg out.gif --text Hi", 2, "must end in"),
        ("in.jpg out.png --text Hi --base-url http://localhost", 2, "needs --model"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(folder, capsys, line, status, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run(line) == status
    (error,) = capsys.readouterr().err.splitlines()
    assert message in error
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_default_path_loads_no_model_library():
    program = (
        "import sys; from sheetdesigner.poster import design_poster; design_poster('in.jpg', ['Hi']);"
        "print({'openai', 'torch', 'pydantic', 'jinja2', 'lxml', 'fontTools'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"
