"""Runs `sheetdesigner poster IMAGE OUT` and `sheetdesigner poster TABLE FOLDER`."""

from __future__ import annotations

from itertools import product
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from ..core.errors import SheetDesignerError, UsageError
from ..core.files import require_distinct
from ..poster import design_poster
from ..poster.canvas import FORMATS
from ..poster.design import MAX_ROUNDS, MAX_VARIANTS, Approach, LookChoice, canvases_of
from ..poster.paint.delivery import FILE_FORMATS, FileFormat, format_named
from ..themes import WORKBOOK_ENDINGS, load_theme
from .options import BaseUrl, Trace, named_model
from .poster_files import Output, Tags, write_contact_sheet, write_posters, write_products
from .words import complain


def command(
    image: Annotated[Path, Argument(help="The picture, or an .xlsx table of products.")],
    out: Annotated[
        Path, Argument(help="The poster: .png, .jpg, .webp, .pdf or .html. For a table, a folder.")
    ],
    text: Annotated[list[str] | None, Option(help="The headline; repeat it for each further line.")] = None,
    price: Annotated[str | None, Option(help="A price, set large.")] = None,
    old_price: Annotated[str | None, Option(help="The price before, struck through beside it.")] = None,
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
    look: Annotated[
        LookChoice, Option(help="Text over the picture, on a card, or on a panel beside it.")
    ] = "auto",
    variants: Annotated[
        int, Option(min=1, max=MAX_VARIANTS, help="Write this many different posters, and a contact sheet.")
    ] = 1,
    focus: Annotated[
        str | None, Option(metavar="X,Y,W,H", help="A box to keep whole and clear, in the picture's pixels.")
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
    size_names = [each for listed in size or () for each in listed.split(",")]
    sizes = [canvas.size for canvas in canvases_of(size_names)]
    style = None if theme is None else load_theme(theme)
    shared: dict[str, Any] = {
        "price": price,
        "button": button,
        "small_print": small_print,
        "theme": style,
        "logo": logo,
        "font": font,
        "sizes": sizes,
    }
    named = (image, logo, font, mask, constraints, style and style.poster.logo)
    sources = [Path(each) for each in named if each]
    if image.suffix.lower() in WORKBOOK_ENDINGS:
        _refuse_for_a_table(
            text=text, html=html, report=report, mask=mask, learned_saliency=learned, constraints=constraints
        )
        _refuse_for_a_table(model=model, base_url=base_url, trace=trace, examples=examples)
        _refuse_for_a_table(old_price=old_price, focus=focus, variants=variants > 1)
        _refuse_for_a_table(look=look not in ("auto", "panel"))
        succeeded = write_products(
            image, out, _format_of(file_type or "jpg", "--type"), max_kb, sources, shared
        )
    else:
        if file_type:
            raise UsageError("--type is for a table of products; for one picture, the ending of OUT says it")
        outputs = [Output(out, _format_of(out.suffix, str(out)))]
        outputs += [Output(html, "html")] if html else []
        outputs += [Output(report, None)] if report else []
        tags = Tags(sizes=len(sizes) > 1, variants=variants > 1)
        sheet = out.with_name(f"{out.stem}-variants.jpg") if tags.variants else None
        paths = [
            each.tagged(tags, *which).path
            for which in product(sizes or [(0, 0)], range(1, variants + 1))
            for each in outputs
        ]
        for source in sources:
            require_distinct(source, *paths, *filter(None, [sheet]))
        errors: list[SheetDesignerError] = []
        posters = design_poster(
            image,
            text or [],
            old_price=old_price,
            look=look,
            variants=variants,
            focus=None if focus is None else _numbers(focus),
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
        errors += write_posters(posters, outputs, tags, max_kb)
        if sheet and posters:
            write_contact_sheet(posters, sheet)
        for error in errors:
            complain(error)
        succeeded = not errors
    if not succeeded:
        raise Exit(1)


def _refuse_for_a_table(**options: object) -> None:
    for name, value in options.items():
        if value:
            flag = "--" + name.replace("_", "-")
            raise UsageError(f"{flag} is for one picture, and cannot be used with a table of products")


def _numbers(focus: str) -> list[float]:
    try:
        return [float(each) for each in focus.split(",")]
    except ValueError:
        raise UsageError(f"--focus is four numbers, X,Y,W,H, and not {focus!r}") from None


def _format_of(ending: str, what: str) -> FileFormat:
    if not (file_format := format_named(ending)):
        raise UsageError(f"{what} must end in one of {', '.join('.' + each for each in FILE_FORMATS)}")
    return file_format
