"""The options that more than one command takes."""

from typing import Annotated

from typer import Option

Sheets = Annotated[
    list[str] | None, Option("--sheet", metavar="NAME", help="Only this sheet. May be repeated.")
]
FitOnly = Annotated[bool, Option("--fit-only", help="Set widths, heights and wrapping, and move nothing.")]
Rearrange = Annotated[
    bool, Option("--rearrange", help="Move whatever may safely move, on designed sheets too.")
]
ThemeName = Annotated[
    str | None,
    Option("--theme", metavar="NAME", help="For unstyled sheets: navy (the default), forest, paper or none."),
]
Model = Annotated[
    str | None,
    Option("--model", metavar="NAME", help="Let this model propose layouts too. It is sent excerpts."),
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The model's OpenAI-compatible address.")
]
Pins = Annotated[
    list[str] | None,
    Option(
        "--pin",
        metavar="RANGE",
        help="Keep what is in this range in place, as in Budget!B2:F20. May be repeated.",
    ),
]
