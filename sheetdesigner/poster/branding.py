"""Holds what all the posters of one call share: the house style, the fonts and the logo."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..core.errors import UsageError
from ..core.files import Source
from ..core.house_style import HouseStyle, PosterStyle
from ..themes import ThemeSource, load_theme
from .layout.brief import Slot
from .paint.scheme import Scheme, brand_schemes, photo_schemes
from .picture.logo import Logo
from .picture.photo import Photo
from .text.fonts import Typefaces, installed_family, load_face
from .text.roles import LINE_ROLES, Role
from .text.typeset import Text

MAX_TEXTS = 8
_OFFER_ROLES: tuple[Role, ...] = ("price", "old-price", "button", "small-print")


class Offer(NamedTuple):
    """Holds the words that follow a poster's texts."""

    price: str | None = None
    old_price: str | None = None
    button: str | None = None
    small_print: str | None = None


class Branding:
    def __init__(self, theme: ThemeSource | None, font: Source | None, logo: Source | None) -> None:
        """A font or a logo that is given here goes before the theme's."""
        self.style = None if theme is None else load_theme(theme)
        self.notes: list[str] = []  # for the user, about what could not be done as asked
        files = self.style.poster if self.style else PosterStyle()
        logo = files.logo if logo is None else logo
        self.logo = None if logo is None else Logo(logo)
        self.typefaces = self._typefaces(font, self.style, files)

    def schemes(self, photo: Photo) -> list[Scheme]:
        """Returns the colours of a poster, and then those of its variants."""
        return brand_schemes(self.style) if self.style else photo_schemes(photo, self.logo)

    def slots(self, texts: Sequence[str], offer: Offer) -> list[Slot]:
        """Returns the elements of a poster with these words, in reading order."""
        if offer.old_price is not None and offer.price is None:
            raise UsageError("an old price needs a new one beside it; give the price too")
        if not 1 <= len(texts) <= MAX_TEXTS:
            raise UsageError(f"give 1 to {MAX_TEXTS} texts with --text, the headline first")
        named: list[tuple[str, Role, str | None]] = [
            (f"text{index + 1}", LINE_ROLES[min(index, len(LINE_ROLES) - 1)], words)
            for index, words in enumerate(texts)
        ]
        named += [(role, role, words) for role, words in zip(_OFFER_ROLES, offer, strict=True)]
        slots = [
            Slot(name, "text", Text(words, role, self.typefaces))
            for name, role, words in named
            if words is not None
        ]
        return [*slots, Slot("logo1", "logo")] if self.logo else slots

    def _typefaces(self, font: Source | None, style: HouseStyle | None, files: PosterStyle) -> Typefaces:
        if font is not None:
            return Typefaces(load_face(font, bold=True), load_face(font, bold=False))
        family = None
        if style and style.font and not files.font and not (family := installed_family(style.font)):
            self.notes.append(
                f"the theme's font {style.font} is not installed, so Inter stands in; "
                "install it, or name its file under [poster]"
            )
        family, bold_file = family or Typefaces(), files.headline_font or files.font
        return Typefaces(
            load_face(bold_file, bold=True) if bold_file else family.bold,
            load_face(files.font, bold=False) if files.font else family.regular,
            only=bool(files.font),
        )
