"""The options that more than one command takes."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, get_app_dir

from ..core.errors import UsageError
from ..options import Method, parse_formats
from ..sheet.assist.method import PARTS
from ..sheet.passes import EXTRAS, PASSES

if TYPE_CHECKING:
    from ..models import ModelSettings

Keywords = dict[str, Any]  # of `design`
Command = Callable[..., None]

_MODEL_FLAGS = {"base_url": "--base-url", "trace": "--trace", "timeout": "--model-timeout"}

Sheets = Annotated[
    list[str] | None, Option("--sheet", metavar="NAME", help="Only this sheet. May be repeated.")
]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="NAME",
        help="Let this model check the reading and propose layouts. It sees excerpts.",
    ),
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The model's OpenAI-compatible address.")
]
Trace = Annotated[Path | None, Option(metavar="DIR", help="Keep the model's prompts and replies.")]


def design_options(
    recipe: Annotated[
        Path | None,
        Option(
            metavar="R.toml", readable=False, help="Saved options and corrections; `read` prints one to edit."
        ),
    ] = None,
    skip: Annotated[
        list[str] | None, Option(metavar="PASS,...", help=f"Turn off any of {', '.join(PASSES)}.")
    ] = None,
    also: Annotated[
        list[str] | None, Option(metavar="EXTRA,...", help=f"Turn on any of {', '.join(EXTRAS)}.")
    ] = None,
    theme: Annotated[
        str | None,
        Option(
            metavar="STYLE",
            help="navy (default), forest, paper, none, a colour such as '#C8102E', brand.toml or like.xlsx.",
        ),
    ] = None,
    restyle: Annotated[
        bool, Option("--restyle", help="Replace the author's decoration too. Highlights and formats stay.")
    ] = False,
    formats: Annotated[
        list[str] | None,
        Option(
            "--format",
            metavar="WHERE=CODE",
            help="A number format for a heading or a range, as in 'Var %=0.0%'. May be repeated.",
        ),
    ] = None,
    paper: Annotated[
        str | None, Option(metavar="SIZE", help="For sheets that name no paper: a4, letter and others.")
    ] = None,
    sheets: Sheets = None,
    fit_only: Annotated[
        bool, Option("--fit-only", help="Only mend what is cut off. Move nothing, and add no styling.")
    ] = False,
    rearrange: Annotated[
        bool, Option("--rearrange", help="Move whatever may safely move, on designed sheets too.")
    ] = False,
    pins: Annotated[
        list[str] | None,
        Option(
            "--pin",
            metavar="RANGE",
            help="Keep what is in this range in place, as in Budget!B2:F20. May be repeated.",
        ),
    ] = None,
) -> Keywords:
    return {
        "sheets": tuple(sheets or ()),
        "fit_only": fit_only,
        "rearrange": rearrange,
        "theme": theme,
        "restyle": restyle,
        "formats": parse_formats(formats or ()),
        "paper": paper,
        "pins": tuple(pins or ()),
        "skip": tuple(skip or ()),
        "also": tuple(also or ()),
        "recipe": recipe,
    }


def model_options(
    model: Model = None,
    base_url: BaseUrl = None,
    trace: Trace = None,
    model_timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="For one reply; 300 if not given.")
    ] = None,
    placements: Annotated[int, Option(metavar="N", help="Layouts asked of the model.")] = Method.placements,
    populations: Annotated[int, Option(metavar="N", help="Sets of sizes asked of it.")] = Method.populations,
    rounds: Annotated[int, Option(metavar="N", help="The most revisions asked of it.")] = Method.rounds,
    threshold: Annotated[
        float, Option(metavar="X", help="The model gets advice on a criterion that scores below this.")
    ] = Method.threshold,
    exemplars: Annotated[
        Path | None, Option(metavar="DIR", help="Your own pictures of good sheets, named by topic.")
    ] = None,
    without: Annotated[
        list[str] | None, Option(metavar="PART", help=f"Leave out {', '.join(PARTS)}. May be repeated.")
    ] = None,
) -> Keywords:
    return {
        "method": Method(placements, populations, rounds, threshold, exemplars, without or ()),
        "model": named_model(model, base_url=base_url, trace=trace, timeout=model_timeout),
    }


def named_model(name: str | None, **settings: Any) -> "ModelSettings | None":
    """Makes the settings of the named model, and prints where its prompts will go before any is sent."""
    given = {field: value for field, value in settings.items() if value is not None}
    if name is None:
        if given:
            raise UsageError(f"{_MODEL_FLAGS[next(iter(given))]} needs --model")
        return None
    from ..models import ModelSettings

    model = ModelSettings(name, **given)
    print(model.destination, file=sys.stderr, flush=True)
    return model


def with_options(*groups: Callable[..., Keywords]) -> Callable[[Command], Command]:
    """Gives a command the parameters of each group, and passes it their results as its `options`.

    Typer reads a command's options from its signature, and has no other way to share them.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def call(**values: Any) -> None:
            options: Keywords = {}
            for group in groups:
                options |= group(**{name: values.pop(name) for name in signature(group).parameters})
            command(**values, options=options)

        parameters = [
            parameter.replace(kind=Parameter.KEYWORD_ONLY)
            for function in (command, *groups)
            for parameter in signature(function).parameters.values()
            if parameter.name != "options"
        ]
        call.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
        call.__annotations__ = {each.name: each.annotation for each in parameters}
        return call

    return decorate


def app_folder() -> Path:
    """Returns the folder that keeps the certificate and the manifest."""
    return Path(get_app_dir("sheetdesigner", roaming=False))
