"""The tools, called through the SDK's own client."""

import asyncio
import base64
import io
import re
import shutil
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image
from pypdf import PdfReader

from sheetdesigner import design, read
from sheetdesigner.cli.assistant import SKILL
from sheetdesigner.cli.assistant.folders import Folders
from sheetdesigner.cli.assistant.server import create_server

from ..books import FRUIT, load, make
from ..command_line import exit_status

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path):
    (inside := tmp_path / "reports").mkdir()
    shutil.copy(ROOT / "samples" / "profit-and-loss.xlsx", inside / "in.xlsx")
    (tmp_path / "reports-private").mkdir()
    (tmp_path / "reports-private" / "pay.xlsx").write_bytes(make(A1=FRUIT))
    return inside


@pytest.fixture
def call(folder):
    server = create_server(Folders([folder]))

    async def one(tool, arguments):
        async with Client(server) as client:
            return await client.call_tool(tool, {"file": "in.xlsx", **arguments})

    return lambda tool, **arguments: asyncio.run(one(tool, arguments))


def words(reply):
    return "\n".join(each.text for each in reply.content if each.type == "text")


def picture(reply):
    (image,) = (each for each in reply.content if each.type == "image")
    assert image.mime_type == "image/png"
    return Image.open(io.BytesIO(base64.b64decode(image.data)))


def test_an_assistant_looks_corrects_and_runs_again_over_stdio(folder):
    start = StdioServerParameters(command=sys.executable, args=["-m", "sheetdesigner", "mcp"], cwd=folder)
    recipe = re.search(r"```toml\n(.*?)```", SKILL.read_text("utf-8"), re.DOTALL)[1]

    async def loop():
        async with Client(start) as client:
            tools = (await client.list_tools()).tools
            assert [each.name for each in tools] == ["read", "design", "check", "review", "render"]
            assert "The loop" in client.instructions
            first = await client.call_tool("design", {"file": "in.xlsx"})
            assert "Nothing was written" in words(first) and picture(first).width > 400
            assert [each.name for each in folder.iterdir()] == ["in.xlsx"]
            reading = words(await client.call_tool("read", {"file": "in.xlsx"}))
            assert reading == read(folder / "in.xlsx").rstrip("\n")
            for each in (reading, recipe):
                last = await client.call_tool(
                    "design", {"file": "in.xlsx", "output": "out.xlsx", "recipe": each}
                )
                assert words(last).startswith("Wrote out.xlsx.\nP&L: ")
            assert picture(last).tobytes() != picture(first).tobytes()
            return words(await client.call_tool("check", {"file": "out.xlsx", "recipe": recipe}))

    assert asyncio.run(loop()) == "Nothing to mend."
    (folder / "r.toml").write_text(recipe)
    assert (folder / "out.xlsx").read_bytes() == design(folder / "in.xlsx", recipe=folder / "r.toml").workbook
    assert load((folder / "out.xlsx").read_bytes(), "P&L").page_setup.orientation == "landscape"


def test_check_review_and_render_answer_as_the_commands_do(call, folder):
    (folder / "bad.xlsx").write_bytes(make(lambda _, s: s.write("D2", "=B2/0", None, "#DIV/0!"), A1=FRUIT))
    assert "#DIV/0!" in words(call("review", file="bad.xlsx")) and "P&L" in words(call("check"))
    assert picture(call("render", range="A1:B2", headings=False, output="a.png")).height < 60
    assert words(call("render", output="a.pdf")) == "Wrote a.pdf, of 2 pages."
    assert "Coffee" in PdfReader(folder / "a.pdf").pages[0].extract_text() and (folder / "a.png").exists()


def test_replies_and_pictures_stay_small_for_a_large_workbook(call, folder):
    def more(book, _):
        for n in range(60):
            book.add_worksheet(f"A sheet with a long name {n}").write_row("A1", ["Far too long a heading", 1])

    (folder / "big.xlsx").write_bytes(make(more, A1=[FRUIT[0], *FRUIT[1:] * 500]))
    reply = call("design", file="big.xlsx")
    assert len(words(reply)) < 4100 and "more lines" in words(reply) and picture(reply).height < 1200


def test_nothing_outside_the_folders_is_read_or_written(call, folder):
    private = folder.with_name("reports-private")
    (folder / "link").symlink_to(private)
    (folder / "pay.xlsx").symlink_to(private / "pay.xlsx")
    (folder / "new.xlsx").symlink_to(private / "new.xlsx")
    (folder / "r.toml").write_text('theme = "../reports-private/pay.xlsx"')
    names = "../reports-private/pay.xlsx", str(private / "pay.xlsx"), "link/pay.xlsx", "pay.xlsx"
    replies = [call(tool, file=name) for tool in ("read", "render") for name in names]
    replies += [call("design", output=name) for name in ("../x.xlsx", "link/x.xlsx", "new.xlsx")]
    replies += [call("check", recipe=each) for each in ("link/r.toml", "r.toml", 'theme = "link/pay.xlsx"')]
    assert all(each.is_error and "is outside" in words(each) for each in replies)
    assert [each.name for each in private.iterdir()] == ["pay.xlsx"]


def test_only_its_own_unchanged_outputs_are_replaced(call, folder):
    original = (folder / "in.xlsx").read_bytes()
    (folder / "theirs.xlsx").write_bytes(original)
    (folder / "alias.xlsx").symlink_to("in.xlsx")
    assert not call("design", output="out.xlsx").is_error
    assert "same file" in words(call("design", file="out.xlsx", output="out.xlsx"))
    (folder / "out.xlsx").write_bytes(original)
    for name in ("in.xlsx", "alias.xlsx", "theirs.xlsx", "out.xlsx", "script.sh"):
        assert call("design", output=name).is_error
    assert all(each.read_bytes() == original for each in folder.iterdir())


def test_a_recipes_theme_is_found_beside_it(call, folder):
    (folder / "house").mkdir()
    (folder / "house" / "brand.toml").write_text('[colours]\naccent = "#C8102E"')
    (folder / "house" / "r.toml").write_text('theme = "brand.toml"')
    assert not call("design", recipe="house/r.toml", output="out.xlsx").is_error
    expected = design(folder / "in.xlsx", theme=folder / "house" / "brand.toml").workbook
    assert (folder / "out.xlsx").read_bytes() == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"file": "none.xlsx"}, "no file none.xlsx"), ({"recipe": "colour = 1"}, "`colour` is not a key")],
)
def test_a_refusal_names_its_cause(call, arguments, cause):
    assert (reply := call("design", **arguments)).is_error and cause in words(reply)


def test_the_command_prints_the_skill_and_refuses_a_missing_folder(capsys, tmp_path):
    assert exit_status("mcp", "--skill") == 0 and capsys.readouterr().out.startswith(
        "---\nname: sheetdesigner"
    )
    assert exit_status("mcp", tmp_path / "none") == 2


def test_the_hook_takes_workbooks_and_passes_only_finished_ones(folder):
    hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    names = ["a/b.xlsx", "B.XLSM", "a/~$b.xlsx", "notes.xls", "b.xlsx.json"]
    taken = [
        each for each in names if re.search(hook["files"], each) and not re.search(hook["exclude"], each)
    ]
    assert taken == names[:2]
    design(folder / "in.xlsx", folder / "done.xlsx")
    assert [exit_status(*hook["entry"].split()[1:], folder / each) for each in ("in.xlsx", "done.xlsx")] == [
        1,
        0,
    ]
