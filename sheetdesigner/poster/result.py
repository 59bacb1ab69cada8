"""Holds a finished poster, and encodes it as a file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from PIL import Image

from .layout.elements import Layout
from .paint.delivery import FileFormat, encoded, within_cap
from .paint.render import render
from .picture.logo import Logo
from .picture.scene import Scene


@dataclass(frozen=True)
class Poster:
    scene: Scene
    layout: Layout
    logo: Logo | None
    report: dict[str, Any]

    @cached_property
    def image(self) -> Image.Image:
        return render(self.scene, self.layout, self.logo)

    def without_text(self) -> Image.Image:
        """Paints everything but the letters."""
        return render(self.scene, self.layout, self.logo, with_text=False)

    def html(self) -> str:
        """Gives one self-contained page in which the text is still text."""
        return self.encode("html").decode()

    def encode(self, file_format: FileFormat, max_kb: float | None = None) -> bytes:
        """Gives the bytes of a png, jpg, webp, pdf or html file, at the best quality that the cap allows."""
        if file_format == "html":
            from .paint.page import page_writer  # Jinja2 and fontTools are slow to import

            return within_cap(page_writer(self.scene, self.layout, self.logo), file_format, max_kb)
        if file_format == "pdf":
            from .paint.pdf import pdf_writer

            return within_cap(pdf_writer(self.scene, self.layout, self.logo), file_format, max_kb)
        dpi = self.scene.canvas.dpi
        return within_cap(lambda quality: encoded(self.image, file_format, quality, dpi), file_format, max_kb)
