"""The options that more than one command takes."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, get_app_dir

from ..core.errors import UsageError
from ..options import PAPER, Method, Options, parse_formats
from ..sheet.assist.method import PARTS

if TYPE_CHECKING:
    from ..models import ModelSettings

_MODEL_FLAGS = {"base_url": "--base-url", "trace": "--trace", "timeout": "--model-timeout"}

Sheets = Annotated[
    list[str] | None, Option("--sheet", metavar="NAME", help="Only this sheet. May be repeated.")
]
FitOnly = Annotated[bool, Option("--fit-only", help="Set widths, heights and wrapping, and move nothing.")]
Rearrange = Annotated[
    bool, Option("--rearrange", help="Move whatever may safely move, on designed sheets too.")
]
ThemeName = Annotated[
    str | None,
    Option(
        "--theme",
        metavar="STYLE",
        help="navy (the default), forest, paper, none, a colour such as '#C8102E', brand.toml or like.xlsx.",
    ),
]
Restyle = Annotated[
    bool, Option("--restyle", help="Replace the author's decoration too. Highlights and formats stay.")
]
Formats = Annotated[
    list[str] | None,
    Option(
        "--format",
        metavar="WHERE=CODE",
        help="A number format for a heading or a range, as in 'Var %=0.0%'. May be repeated.",
    ),
]
Paper = Annotated[
    str | None,
    Option("--paper", metavar="SIZE", help="For sheets with no page set-up: a4, letter and others."),
]
Model = Annotated[
    str | None,
    Option("--model", metavar="NAME", help="Let this model propose layouts too. It is sent excerpts."),
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The model's OpenAI-compatible address.")
]
Trace = Annotated[Path | None, Option(metavar="DIR", help="Keep the model's prompts and replies.")]
Pins = Annotated[
    list[str] | None,
    Option(
        "--pin",
        metavar="RANGE",
        help="Keep what is in this range in place, as in Budget!B2:F20. May be repeated.",
    ),
]


def _options(
    sheets: Sheets = None,
    fit_only: FitOnly = False,
    rearrange: Rearrange = False,
    theme: ThemeName = None,
    restyle: Restyle = False,
    formats: Formats = None,
    paper: Paper = None,
    pins: Pins = None,
    model: Model = None,
    base_url: BaseUrl = None,
    trace: Trace = None,
    model_timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="For one reply; 300 if not given.")
    ] = None,
    placements: Annotated[int, Option(metavar="N", help="Layouts asked of the model.")] = PAPER.placements,
    populations: Annotated[int, Option(metavar="N", help="Sets of sizes asked of it.")] = PAPER.populations,
    rounds: Annotated[int, Option(metavar="N", help="The most revisions asked of it.")] = PAPER.rounds,
    threshold: Annotated[
        float, Option(metavar="X", help="A criterion below this earns the model advice.")
    ] = PAPER.threshold,
    exemplars: Annotated[
        Path | None, Option(metavar="DIR", help="Your own pictures of good sheets, named by topic.")
    ] = None,
    without: Annotated[
        list[str] | None, Option(metavar="PART", help=f"Leave out {', '.join(PARTS)}. May be repeated.")
    ] = None,
) -> Options:
    method = Method(placements, populations, rounds, threshold, exemplars, without or ())
    settings = named_model(model, base_url=base_url, trace=trace, timeout=model_timeout)
    return Options(
        sheets=tuple(sheets or ()),
        fit_only=fit_only,
        rearrange=rearrange,
        theme=theme,
        restyle=restyle,
        formats=parse_formats(formats or ()),
        paper=paper,
        pins=tuple(pins or ()),
        model=settings,
        method=method,
    )


def named_model(name: str | None, **settings: Any) -> "ModelSettings | None":
    """Says where the prompts will go, before any is sent."""
    given = {field: value for field, value in settings.items() if value is not None}
    if name is None:
        if given:
            raise UsageError(f"{_MODEL_FLAGS[next(iter(given))]} needs --model")
        return None
    from ..models import ModelSettings

    model = ModelSettings(name, **given)
    print(model.destination, file=sys.stderr, flush=True)
    return model


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the design options in place of the command's parameter `options`."""
    shared = signature(_options).parameters

    @wraps(command)
    def call(**values: Any) -> None:
        options = _options(**{name: values.pop(name) for name in shared})
        command(**values, options=options)

    own = [each for each in signature(command).parameters.values() if each.name != "options"]
    parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*own, *shared.values())]
    call.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    return call


def app_folder() -> Path:
    """Where the certificate and the manifest are kept."""
    return Path(get_app_dir("sheetdesigner", roaming=False))
