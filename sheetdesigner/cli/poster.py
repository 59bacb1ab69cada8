"""`sheetdesigner poster IMAGE OUT`, and `sheetdesigner poster TABLE FOLDER`."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument, Exit, Option

from ..core.errors import OutputError, SheetDesignerError, UsageError
from ..core.files import require_distinct, write_files
from ..poster import Poster, design_poster
from ..poster.canvas import FORMATS, Size
from ..poster.design import MAX_ROUNDS, Approach, canvases_of
from ..poster.paint.delivery import FILE_FORMATS, FileFormat, format_named
from ..text.plain import printable
from ..themes import WORKBOOK_ENDINGS, load_theme
from .model_words import usage_lines
from .options import BaseUrl, Trace, named_model
from .words import complain

_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')


class _Output(NamedTuple):
    path: Path
    file_format: FileFormat | None  # None: the report

    def at_size(self, size: Sequence[int], several: bool) -> _Output:
        tag = f"-{size[0]}x{size[1]}" if several else ""
        return self._replace(path=self.path.parent / f"{self.path.stem}{tag}{self.path.suffix}")


def command(
    image: Annotated[Path, Argument(help="The picture, or an .xlsx table of products.")],
    out: Annotated[
        Path, Argument(help="The poster: .png, .jpg, .webp, .pdf or .html. For a table, a folder.")
    ],
    text: Annotated[list[str] | None, Option(help="The headline; repeat it for each further line.")] = None,
    price: Annotated[str | None, Option(help="A price, set large.")] = None,
    button: Annotated[str | None, Option(help="A call to action, set on a button.")] = None,
    small_print: Annotated[str | None, Option(help="Terms, set small and last.")] = None,
    theme: Annotated[
        str | None,
        Option(metavar="STYLE", help="A house style, as for sheets. Default: the photo's colours."),
    ] = None,
    logo: Annotated[Path | None, Option(help="A logo, best with a transparent ground.")] = None,
    size: Annotated[
        list[str] | None, Option(help=f"WxH or one of {', '.join(FORMATS)}; repeat it for several.")
    ] = None,
    font: Annotated[Path | None, Option(help="A TrueType or OpenType file for all text.")] = None,
    max_kb: Annotated[float | None, Option(min=1, help="Keep each poster's file within this size.")] = None,
    file_type: Annotated[
        str | None,
        Option("--type", metavar="ENDING", help="For a table: jpg (the default), png, webp, pdf or html."),
    ] = None,
    html: Annotated[Path | None, Option(help="Also write an editable page.")] = None,
    report: Annotated[Path | None, Option(help="Also write the layout and its scores as JSON.")] = None,
    mask: Annotated[Path | None, Option(help="A picture that is white where the subject is.")] = None,
    learned: Annotated[bool, Option("--learned-saliency", help="Find the subject with DINOv2.")] = False,
    constraints: Annotated[Path | None, Option(help="A JSON file of rules for the layout.")] = None,
    model: Annotated[str | None, Option(help="Let this model propose too; it sees the picture.")] = None,
    base_url: BaseUrl = None,
    trace: Trace = None,
    method: Annotated[Approach, Option(help="How the model is asked.")] = "both",
    rounds: Annotated[int, Option(help="At most this many rounds of self-correction.")] = MAX_ROUNDS,
    examples: Annotated[Path | None, Option(help="A folder of example layouts for the model.")] = None,
) -> None:
    """Set text and a logo on a picture, clear of its subject and of faces."""
    sizes = [
        canvas.size for canvas in canvases_of([each for listed in size or () for each in listed.split(",")])
    ]
    style = None if theme is None else load_theme(theme)
    shared: dict[str, Any] = {"price": price, "button": button, "small_print": small_print}
    shared |= {"theme": style, "logo": logo, "font": font, "sizes": sizes}
    named = (image, logo, font, mask, constraints, style and style.poster.logo)
    sources = [Path(each) for each in named if each]
    if image.suffix.lower() in WORKBOOK_ENDINGS:
        for_one: dict[str, object] = {"text": text, "html": html, "report": report, "mask": mask}
        for_one |= {"learned-saliency": learned, "trace": trace}
        for_one |= {"constraints": constraints, "model": model, "base-url": base_url, "examples": examples}
        if wrong := next((name for name, value in for_one.items() if value), None):
            raise UsageError(f"--{wrong} is for one picture, and cannot be used with a table of products")
        succeeded = _write_products(
            image, out, _format_of(file_type or "jpg", "--type"), max_kb, sources, shared
        )
    else:
        if file_type:
            raise UsageError("--type is for a table of products; for one picture, the ending of OUT says it")
        outputs = [_Output(out, _format_of(out.suffix, str(out)))]
        outputs += [_Output(html, "html")] if html else []
        outputs += [_Output(report, None)] if report else []
        _require_no_overwriting(sources, outputs, sizes)
        errors: list[SheetDesignerError] = []
        posters = design_poster(
            image,
            text or [],
            mask=mask,
            learned=learned,
            constraints=constraints,
            model=named_model(model, base_url=base_url, trace=trace),
            method=method,
            rounds=rounds,
            examples=examples,
            on_error=errors.append,
            **shared,
        )
        errors += _write(posters, outputs, len(sizes) > 1, max_kb)
        for error in errors:
            complain(error)
        succeeded = not errors
    if not succeeded:
        raise Exit(1)


def _format_of(ending: str, what: str) -> FileFormat:
    if not (file_format := format_named(ending)):
        raise UsageError(f"{what} must end in one of {', '.join('.' + each for each in FILE_FORMATS)}")
    return file_format


def _require_no_overwriting(
    sources: Iterable[Path], outputs: Sequence[_Output], sizes: Sequence[Size]
) -> None:
    paths = [each.at_size(size, len(sizes) > 1).path for size in sizes or [(0, 0)] for each in outputs]
    for source in sources:
        require_distinct(source, *paths)


def _write(
    posters: Iterable[Poster],
    outputs: Sequence[_Output],
    several: bool,
    max_kb: float | None,
    label: str = "",
) -> list[SheetDesignerError]:
    """Writes each poster's files and says so. It gives back the errors of those that are over the cap."""
    files: dict[Path, bytes] = {}
    written, errors = [], list[SheetDesignerError]()
    for poster in posters:
        own = [output.at_size(poster.report["canvas"], several) for output in outputs]
        try:
            files |= {each.path: _contents(poster, each.file_format, max_kb) for each in own}
            written.append((poster, own))
        except OutputError as error:
            errors.append(OutputError(f"{poster.scene.canvas}: {error}"))
    write_files(files)
    for poster, own in written:
        heading = f"{label}{poster.scene.canvas}"
        print(f"{heading}, laid out by {poster.report['proposer']}:", *(each.path for each in own))
        for line in usage_lines(poster.report["model"]) if "model" in poster.report else ():
            print(printable(line))
        for warning in poster.report["warnings"]:
            print(f"{heading}: {printable(warning)}", file=sys.stderr)
    return errors


def _contents(poster: Poster, file_format: FileFormat | None, max_kb: float | None) -> bytes:
    return poster.encode(file_format, max_kb) if file_format else json.dumps(poster.report, indent=1).encode()


def _write_products(
    path: Path,
    folder: Path,
    usual: FileFormat,
    max_kb: float | None,
    sources: list[Path],
    options: dict[str, Any],
) -> bool:
    """Writes a poster for each row of a table, and says whether every one succeeded."""
    from ..poster.product_table import read_products
    from ..poster.products import design_products

    if format_named(folder.suffix):
        raise UsageError(
            f"a table gives many posters, so OUT is a folder, not {folder}; --type sets their kind"
        )
    table, failures, several = read_products(path), 0, len(options["sizes"]) > 1
    if table.unused_headings:
        print("Columns left off the posters:", printable(", ".join(table.unused_headings)))
    # Names are compared without case, since on Windows and macOS such names are one file.
    taken = {str(each.resolve()).lower(): "an input" for each in sources}
    taken |= {
        str(each.picture.resolve()).lower(): f"the picture of row {each.row}"
        for each in table.products
        if each.picture
    }
    for row, name, posters, errors in design_products(table, **options):
        try:
            if posters:
                output = _product_output(folder, name, usual)
                _claim([output.at_size(each.report["canvas"], several).path for each in posters], taken, row)
                errors += _write(posters, [output], several, max_kb, f"row {row}, ")
        except OutputError as error:
            errors.append(error)
        for each in errors:
            complain(f"row {row}: {each}")
        failures += bool(errors)
    print(f"{len(table.products) - failures} of {len(table.products)} rows done")
    return not failures


def _product_output(folder: Path, name: str, usual: FileFormat) -> _Output:
    """A name that ends in a format has that format. The folder is made if it is missing."""
    if _NOT_IN_FILE_NAMES.search(name):
        raise OutputError(f'{name!r} cannot be a file name; leave out / \\ : * ? " < > | and a leading dot')
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}; choose another") from error
    own = format_named(Path(name).suffix)
    return _Output(folder / (name if own else f"{name}.{usual}"), own or usual)


def _claim(paths: Sequence[Path], taken: dict[str, str], row: int) -> None:
    """Refuses a file that is an input, or another row's poster."""
    keys = {str(path.resolve()).lower(): path for path in paths}
    for key, path in keys.items():
        if key in taken:
            raise OutputError(
                f"{path} is {taken[key]}; give this row another File name, or choose another folder"
            )
    taken |= dict.fromkeys(keys, f"the poster of row {row}")
