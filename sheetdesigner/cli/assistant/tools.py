"""The five tools. An assistant reads their docstrings and the descriptions of their arguments."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Image
from pydantic import Field

from ... import api, render_api
from ...core.errors import InputError
from ...core.files import read_bytes
from ...options import Options
from ...recipes import reader
from ...recipes.model import Recipe
from ...rendering import SheetPicture
from ...text.plain import printable
from ...themes import MAX_BYTES, WORKBOOK_ENDINGS, is_style_file, theme_from_bytes
from ..design import run_lines
from ..words import finding_lines
from .folders import Folders

LONGEST_REPLY, LONGEST_RECIPE = 4000, 12_000  # characters
_ROWS = 50  # Past this many, like rows are folded, so that a model need not shrink the picture to see it.
_LONGEST_SIDE, _SMALLEST_READABLE = 2000, 0.6  # pixels, and a scale

File = Annotated[str, Field(description="The path of an .xlsx or .xlsm workbook.")]
Sheets = Annotated[tuple[str, ...], Field(description="Only these sheets.")]
RecipeText = Annotated[str, Field(description="A recipe as TOML text, or the path of a .toml file.")]


class Tools:
    def __init__(self, folders: Folders) -> None:
        self._folders = folders

    def read(self, file: File, sheets: Sheets = ()) -> str:
        """Shows how the workbook is read: its tables, headers and totals, as a recipe to correct."""
        recipe = api.read(self._folders.to_read(file), sheets=sheets)
        return _short(recipe.splitlines(), LONGEST_RECIPE)

    def design(
        self,
        file: File,
        output: Annotated[str, Field(description="A new .xlsx, .xlsm or .pdf. Empty writes nothing.")] = "",
        recipe: RecipeText = "",
        show: Annotated[str, Field(description="The sheet to picture; else the first that changed.")] = "",
    ) -> list[str | Image]:
        """Finishes the workbook so that it is ready to send. Says what it did, and pictures the result."""
        source = self._folders.to_read(file)
        target = self._folders.to_write(output, (*WORKBOOK_ENDINGS, ".pdf"), source) if output else None
        result = api.design(source, target, recipe=self._recipe(recipe))
        if target:
            self._folders.note_written(target)
        done = f"Wrote {output}." if target else "Nothing was written; name an output to keep this."
        changed = (each.name for each in result.report.sheets if each.action != "unchanged")
        shown = show or next((name for name in changed if not result.original.sheets[name].hidden), None)
        words = _short([done, *run_lines(result.report)])
        try:
            return [words, *_pictured(render_api.render(result.workbook, sheet=shown, rows=_ROWS))]
        except InputError as error:  # The file is written all the same, so this is no failure.
            return [words, f"There is no picture, as {error}"]

    def check(self, file: File, recipe: RecipeText = "") -> str:
        """Lists what `design` would mend, such as cut text. It changes nothing."""
        findings, notes = api.check_with(Options(recipe=self._recipe(recipe)), self._folders.to_read(file))
        return _short([*notes, *(finding_lines(findings) if findings else ["Nothing to mend."])])

    def review(self, file: File, sheets: Sheets = ()) -> str:
        """Lists what only the author can mend, such as an error value or a sum that stops short."""
        concerns = api.review(self._folders.to_read(file), sheets=sheets)
        return _short(map(str, concerns)) or "Nothing found."

    def render(
        self,
        file: File,
        sheet: Annotated[str, Field(description="By default the first, or for a PDF all.")] = "",
        range: Annotated[str, Field(description="Only this range, table or defined name.")] = "",
        headings: Annotated[bool, Field(description="Show row numbers and column letters.")] = True,
        output: Annotated[str, Field(description="A new .png, .svg or .pdf. Empty writes nothing.")] = "",
    ) -> list[str | Image]:
        """Pictures a sheet or a range as it is, with long stretches folded, or prints it to a PDF."""
        source = self._folders.to_read(file)
        target = self._folders.to_write(output, (".png", ".svg", ".pdf"), source) if output else None
        if target and target.suffix.lower() == ".pdf":
            pdf = render_api.render_pdf(source, target, sheets=sheet or (), range=range or None)
            self._folders.note_written(target)
            return [_short([f"Wrote {output}, of {pdf.pages} page{'s' * (pdf.pages > 1)}.", *pdf.notes])]
        picture = render_api.render(
            source, target, sheet=sheet or None, range=range or None, headings=headings, rows=_ROWS
        )
        if target:
            self._folders.note_written(target)
        return [*[f"Wrote {output}."] * bool(target), *_pictured(picture)]

    def _recipe(self, given: str) -> Recipe:
        """The recipe is read as an upload is, so that its theme's file is opened only inside the folders."""
        is_a_path = given.lower().endswith(".toml") and "\n" not in given
        path = self._folders.to_read(given) if is_a_path else None
        data = read_bytes(path, reader.MAX_BYTES) if path else given.encode(errors="replace")
        recipe = reader.uploaded_recipe(data, given if path else "")
        if is_style_file(name := recipe.options.get("theme", "")):
            style = self._folders.to_read((path.parent if path else Path()) / name)
            theme = theme_from_bytes(read_bytes(style, MAX_BYTES), name)
            return replace(recipe, options={**recipe.options, "theme": theme})
        return recipe


def _pictured(picture: SheetPicture) -> list[str | Image]:
    scale = min(_LONGEST_SIDE / max(picture.width, picture.height), 1)
    advice = ["The picture is much reduced; render a range to read it."] * (scale < _SMALLEST_READABLE)
    return [*advice, Image(data=picture.png(scale), format="png")]


def _short(lines: Iterable[str], longest: int = LONGEST_REPLY) -> str:
    """Keeps the whole lines that fit, and says how many do not."""
    kept, rest = [], list(map(printable, lines))[::-1]
    while rest and (longest := longest - len(rest[-1]) - 1) >= 0:
        kept.append(rest.pop())
    return "\n".join([*kept, *[f"# {len(rest):,} more lines; ask for fewer sheets."] * bool(rest)])
