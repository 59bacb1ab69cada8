"""Makes one poster for each row of a table of products."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError, SheetDesignerError, UsageError
from ..core.files import PathName, Source
from ..core.house_style import DEFAULT_THEME, THEMES
from ..themes import ThemeSource
from .branding import Branding, Offer
from .canvas import Canvas, Size
from .design import canvases_of, load_photo
from .layout.brief import Brief, Slot
from .layout.search import does_not_fit
from .layout.series import plan_series
from .paint.scheme import brand_schemes
from .picture.photo import Photo
from .product_table import Product, ProductTable, read_products
from .report import poster_report
from .result import Poster

DEFAULT_SIZE = "square"
_SAMPLES = 6  # the photos on which the layout is chosen


class ProductPosters(NamedTuple):
    """Holds what one row of the table gave."""

    row: int
    name: str  # from its File name cell, or else its picture's name without the ending
    posters: list[Poster]  # one for each size that succeeded
    errors: list[SheetDesignerError]


def design_products(
    table: PathName | ProductTable,
    *,
    price: str | None = None,
    button: str | None = None,
    small_print: str | None = None,
    theme: ThemeSource | None = None,
    logo: Source | None = None,
    sizes: Sequence[str | Size] = (),
    font: Source | None = None,
) -> Iterator[ProductPosters]:
    """Yields each row's posters in turn, all in one layout. A bad row yields its error, and the rest go on.

    `price`, `button` and `small_print` serve the rows that have none of their own. Nothing is written.
    """
    canvases, branding = canvases_of(sizes or [DEFAULT_SIZE]), Branding(theme, font, logo)
    products = (table if isinstance(table, ProductTable) else read_products(table)).products
    # The photos differ, so none of them may set the colours.
    scheme = brand_schemes(branding.style or THEMES[DEFAULT_THEME])[0]
    slots, faults = {}, {}
    for product in products:
        try:
            slots[product.row] = _slots(product, branding, Offer(price, None, button, small_print))
        except (InputError, UsageError) as error:
            faults[product.row] = error
    briefs = [{row: Brief(canvas, slots[row], scheme, branding.logo) for row in slots} for canvas in canvases]
    samples = _sample_photos([each for each in products if each.row in slots], canvases)
    plans = [plan_series(each, list(samples.values())) if samples else None for each in briefs]

    for product in products:
        name = product.file or (product.picture.stem if product.picture else "")
        result = ProductPosters(product.row, name, [], [])
        try:
            if product.row in faults:
                raise faults[product.row]
            photo = _photo(product, canvases, samples)
        except SheetDesignerError as error:
            yield result._replace(errors=[error])
            continue
        for plan, brief in zip(plans, (each[product.row] for each in briefs), strict=True):
            if plan and product.row in plan.lockups:
                ranked = plan.design(product.row, photo, brief)
                report = poster_report(brief, ranked, branding.notes) | {"saliency": "built-in", "variant": 1}
                result.posters.append(
                    Poster(ranked.candidate.scene, ranked.candidate.layout, brief.logo, report)
                )
            else:
                result.errors.append(does_not_fit(brief))
        yield result


def _slots(product: Product, branding: Branding, usual: Offer) -> list[Slot]:
    if product.fault:
        raise InputError(product.fault)
    if not product.picture:
        raise InputError("it names no picture; put the file's path in the Picture column")
    if not product.texts[0]:
        raise InputError("it has no headline; add one")
    price = product.price or usual.price
    # A row that is not reduced often repeats its price in both columns.
    old_price = None if product.old_price == price else product.old_price
    offer = Offer(price, old_price, product.button or usual.button, product.small_print or usual.small_print)
    return branding.slots(product.texts, offer)


def _photo(product: Product, canvases: Sequence[Canvas], loaded: Mapping[Path, Photo]) -> Photo:
    assert product.picture
    photo = loaded.get(product.picture) or load_photo(product.picture, canvases)
    photo.is_product = True
    return photo


def _sample_photos(products: Sequence[Product], canvases: Sequence[Canvas]) -> dict[Path, Photo]:
    """Loads a few photos from all over the table. One that cannot be read is reported in its row's turn."""
    step = max(len(products) // _SAMPLES, 1)
    samples: dict[Path, Photo] = {}
    for product in [*products[::step], *products]:
        if len(samples) < _SAMPLES and product.picture:
            with suppress(InputError):
                samples[product.picture] = _photo(product, canvases, samples)
    return samples
