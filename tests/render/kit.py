"""Ways to look at a picture as a viewer does."""

import io

from lxml import etree
from PIL import Image

from sheetdesigner import render
from sheetdesigner.xlsx.address import Area

from ..books import make

WHITE, BLACK = (255, 255, 255), (0, 0, 0)


class Seen:
    """A workbook's first sheet, drawn. The arguments are those of `make`, or the workbook itself."""

    def __init__(self, more=None, range=None, **blocks):
        self.picture = render(more if isinstance(more, bytes) else make(more, **blocks), range=range)
        self.texts, self.svg = self.picture.texts, self.picture.svg
        self.words = [each.strip() for each in etree.fromstring(self.svg.encode()).itertext() if each.strip()]
        self._image = None

    @property
    def image(self):
        self._image = self._image or Image.open(io.BytesIO(self.picture.png())).convert("RGB")
        return self._image

    def box(self, cells):
        return self.picture.cells_box(Area.parse(cells))

    def colour(self, cell, across=0.1):
        box = self.box(cell)
        return self.image.getpixel((box.left + box.width * across, box.top + 3))

    def colours(self, box):
        return {colour for _, colour in self.image.crop(box).getcolors(10**6)}

    def ink(self, cells):
        """The box round the dark pixels in the cells, from their corner."""
        return (
            self.image.crop(self.box(cells)).convert("L").point(lambda level: 255 * (level < 150)).getbbox()
        )


def write(cell, value, **style):
    return lambda book, sheet: sheet.write(cell, value, book.add_format(style))
