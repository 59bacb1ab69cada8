"""`sheetdesigner poster IMAGE OUT`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import UsageError
from ..core.files import require_distinct, write_files
from ..poster import design_poster
from ..poster.design import MAX_ROUNDS, Approach
from ..poster.framing import FORMATS, parse_size
from ..poster.pictures import encoded
from .options import BaseUrl, Trace, named_model

_KINDS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".html": "HTML"}


def command(
    image: Annotated[Path, Argument(help="The picture.")],
    out: Annotated[Path, Argument(help="The poster: .png, .jpg or .html.")],
    text: Annotated[list[str], Option(help="The headline; repeat it for each further line.")],
    logo: Annotated[Path | None, Option(help="A logo, best with a transparent ground.")] = None,
    size: Annotated[
        list[str] | None, Option(help=f"WxH or one of {', '.join(FORMATS)}; repeat it for several.")
    ] = None,
    font: Annotated[Path | None, Option(help="A TrueType or OpenType file for all text.")] = None,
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
    """Set text and a logo on a picture, clear of its subject."""
    if not (kind := _KINDS.get(out.suffix.lower())):
        raise UsageError(f"{out} must end in one of {', '.join(_KINDS)}")
    sizes = list(dict.fromkeys(parse_size(each) for listed in size or () for each in listed.split(",")))
    tags = [f"-{width}x{height}" for width, height in sizes] if len(sizes) > 1 else [""]
    wanted = [(path, what) for path, what in ((out, kind), (html, "HTML"), (report, "JSON")) if path]
    outputs = [
        [(path.parent / f"{path.stem}{tag}{path.suffix}", what) for path, what in wanted] for tag in tags
    ]
    paths = [path for each in outputs for path, _ in each]
    for source in filter(None, (image, logo, font, mask, constraints)):
        require_distinct(source, *paths)

    posters = design_poster(
        image,
        text,
        logo=logo,
        sizes=sizes,
        font=font,
        mask=mask,
        learned=learned,
        constraints=constraints,
        model=named_model(model, base_url=base_url, trace=trace),
        method=method,
        rounds=rounds,
        examples=examples,
    )
    files = {}
    for poster, targets in zip(posters, outputs, strict=True):
        for path, what in targets:
            if what == "JSON":
                files[path] = json.dumps(poster.report, indent=1).encode()
            else:
                files[path] = poster.html().encode() if what == "HTML" else encoded(poster.image, what)
    write_files(files)
    for poster, targets in zip(posters, outputs, strict=True):
        width, height = poster.report["canvas"]
        print(f"{width}x{height}, laid out by {poster.report['proposer']}:", *(path for path, _ in targets))
