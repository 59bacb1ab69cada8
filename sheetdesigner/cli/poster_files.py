"""Names and writes the files of `sheetdesigner poster`, so that none replaces an input or another poster."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import OutputError, SheetDesignerError, UsageError
from ..core.files import write_files
from ..poster import Poster
from ..poster.contact_sheet import contact_sheet
from ..poster.paint.delivery import FileFormat, encoded, format_named
from ..text.plain import printable
from .model_words import usage_lines
from .words import complain

_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')


class Tags(NamedTuple):
    """Says whether there are several of each, so that a file's name must tell them apart."""

    sizes: bool
    variants: bool = False


class Output(NamedTuple):
    path: Path
    file_format: FileFormat | None  # None: the report

    def tagged(self, tags: Tags, size: Sequence[int], variant: int = 1) -> Output:
        tag = f"-{variant}" * tags.variants + f"-{size[0]}x{size[1]}" * tags.sizes
        return self._replace(path=self.path.parent / f"{self.path.stem}{tag}{self.path.suffix}")


def write_posters(
    posters: Iterable[Poster],
    outputs: Sequence[Output],
    tags: Tags,
    max_kb: float | None,
    label: str = "",
) -> list[SheetDesignerError]:
    """Writes each poster's files and says so. It gives back the errors of those that are over the cap."""
    files: dict[Path, bytes] = {}
    written, errors = [], list[SheetDesignerError]()
    for poster in posters:
        own = [output.tagged(tags, poster.report["canvas"], poster.report["variant"]) for output in outputs]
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


def write_contact_sheet(posters: Sequence[Poster], path: Path) -> None:
    write_files({path: encoded(contact_sheet(posters), "jpg")})
    print("The variants side by side:", path)


def _contents(poster: Poster, file_format: FileFormat | None, max_kb: float | None) -> bytes:
    return poster.encode(file_format, max_kb) if file_format else json.dumps(poster.report, indent=1).encode()


def write_products(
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
    table, failures, tags = read_products(path), 0, Tags(sizes=len(options["sizes"]) > 1)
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
                _claim([output.tagged(tags, each.report["canvas"]).path for each in posters], taken, row)
                errors += write_posters(posters, [output], tags, max_kb, f"row {row}, ")
        except OutputError as error:
            errors.append(error)
        for each in errors:
            complain(f"row {row}: {each}")
        failures += bool(errors)
    print(f"{len(table.products) - failures} of {len(table.products)} rows done")
    return not failures


def _product_output(folder: Path, name: str, usual: FileFormat) -> Output:
    """A name that ends in a format has that format. The folder is made if it is missing."""
    if _NOT_IN_FILE_NAMES.search(name):
        raise OutputError(f'{name!r} cannot be a file name; leave out / \\ : * ? " < > | and a leading dot')
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}; choose another") from error
    own = format_named(Path(name).suffix)
    return Output(folder / (name if own else f"{name}.{usual}"), own or usual)


def _claim(paths: Sequence[Path], taken: dict[str, str], row: int) -> None:
    """Refuses a file that is an input, or another row's poster."""
    keys = {str(path.resolve()).lower(): path for path in paths}
    for key, path in keys.items():
        if key in taken:
            raise OutputError(
                f"{path} is {taken[key]}; give this row another File name, or choose another folder"
            )
    taken |= dict.fromkeys(keys, f"the poster of row {row}")
