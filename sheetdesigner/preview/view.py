"""Writes a comparison as HTML. The view has no script, so it works in a mail program and in a notebook."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files

from jinja2 import Template

from ..core.templates import template
from ..recipes.places import Places
from .comparison import Comparison, SheetComparison


def results_page(comparison: Comparison) -> str:
    """Makes one self-contained page, which fetches nothing."""
    style = files(__package__).joinpath("results.css").read_text("utf-8")
    return _template("page.html").render(comparison=comparison, style=style, in_pane=False, reword=str)


def pane_view(comparison: Comparison, places: Mapping[str, Places], reword: Callable[[str], str]) -> str:
    """Makes the same view with the controls for corrections, and with images for the pane to fill in."""
    from .pointing import Pointing

    def pointing(sheet: SheetComparison) -> Pointing:
        return Pointing(sheet, places[sheet.report.name])

    return _template("results.html").render(
        comparison=comparison, in_pane=True, reword=reword, pointing=pointing
    )


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def _data_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


@cache
def _template(name: str) -> Template:
    return template(__package__, name, sentence=_sentence, data_url=_data_url)
