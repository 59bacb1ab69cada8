"""What a drawing looks like: its shapes, text boxes, pictures and charts, with groups taken apart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.colours import mix
from ...core.geometry import Box
from ..cells.strings import TextRun
from ..markup import Element, is_true, link_id, local_name, to_number
from ..package.archive import Package
from ..styles.colours import drawing_colour
from ..styles.model import BLACK, WHITE, Font
from ..units import EMU_PER_PIXEL, ONE_DEGREE, WHOLE_SHARE
from .anchors import Drawing

_MEMBERS = ("{*}sp", "{*}cxnSp", "{*}pic", "{*}grpSp", "{*}graphicFrame")
_FILLS = ("{*}noFill", "{*}solidFill", "{*}gradFill", "{*}pattFill")
_FRAME_LABELS = {"slicer": "Slicer", "timeslicer": "Timeline", "diagram": "SmartArt", "chartex": "Chart"}
_PATH_COMMANDS = {"moveTo": "M", "lnTo": "L", "cubicBezTo": "C", "quadBezTo": "Q", "close": "Z"}
_INSETS = {"lIns": 91_440, "tIns": 45_720, "rIns": 91_440, "bIns": 45_720}  # the defaults, in EMU

# A step of an outline: an SVG path command, and its points as shares of the figure's width and height.
PathStep = tuple[str, list[tuple[float, float]]]


class Paragraph(NamedTuple):
    runs: list[TextRun]
    horizontal: str  # "left", "center" or "right"


class Outline(NamedTuple):
    colour: str
    pixels: float
    dashed: bool
    arrows: tuple[bool, bool]  # at its start and at its end


@dataclass(frozen=True)
class Figure:
    box: Box  # before it is turned
    turn: float = 0  # in degrees clockwise
    flips: tuple[bool, bool] = (False, False)  # left to right, and top to bottom


@dataclass(frozen=True)
class Shape(Figure):
    preset: str = "rect"  # DrawingML's name for its geometry
    path: Sequence[PathStep] = ()  # of a freeform
    fill: str | None = None
    opacity: float = 1
    outline: Outline | None = None
    paragraphs: Sequence[Paragraph] = ()
    vertical: str = "top"
    insets: Box = field(default=Box(0, 0, 0, 0))
    wrap: bool = True


@dataclass(frozen=True)
class Picture(Figure):
    part: str = ""
    crop: Box = field(default=Box(0, 0, 0, 0))


@dataclass(frozen=True)
class Frame(Figure):
    """A chart, or an object that only its own program can draw."""

    label: str = "Object"
    chart: str = ""  # the chart's part
    skips_hidden: bool = True  # the chart leaves out hidden rows and columns


def read_figures(drawing: Drawing, box: Box, font: Font, palette: Sequence[str]) -> list[Figure]:
    """Returns the visible figures from back to front, laid out in `box`. `font` is the workbook's own."""
    node = next(drawing.node.iter(*_MEMBERS), None)
    reader = _Reader(drawing.package, drawing.part, font, palette)
    return [] if node is None else list(reader.figures(node, box, anchored=True))


def read_text_boxes(package: Package, chart: Frame, font: Font, palette: Sequence[str]) -> list[Shape]:
    """Returns the text boxes and other shapes inside a chart. Their corners are shares of its size."""
    box = chart.box
    figures: list[Figure] = []
    for part in package.linked(chart.chart, "chartUserShapes"):
        for anchor in package.xml(part):
            (left, top), (right, bottom) = (
                [to_number(anchor.findtext(f"{{*}}{end}/{{*}}{axis}")) or 0 for axis in "xy"]
                for end in ("from", "to")
            )
            own = Box(left * box.width, top * box.height, right * box.width, bottom * box.height)
            if (size := anchor.find("{*}ext")) is not None:
                own = Box.sized(*own[:2], *(each / EMU_PER_PIXEL for each in _numbers(size, "cx", "cy")))
            for node in anchor.iterchildren(*_MEMBERS):
                figures += _Reader(package, part, font, palette).figures(node, own.shifted(*box[:2]))
    return [each for each in figures if isinstance(each, Shape)]


def _numbers(node: Element | None, *names: str) -> list[float]:
    return [0 if node is None else float(node.get(name, "0").rstrip("%")) for name in names]


def _transform(node: Element) -> Element | None:
    return next((each for path in ("{*}xfrm", "*/{*}xfrm") for each in node.iterfind(path)), None)


def _stated_box(transform: Element | None, corner: str, size: str) -> Box:
    parts = [None if transform is None else transform.find("{*}" + name) for name in (corner, size)]
    return Box.sized(*_numbers(parts[0], "x", "y"), *_numbers(parts[1], "cx", "cy"))


class _Reader:
    def __init__(self, package: Package, part: str, font: Font, palette: Sequence[str]) -> None:
        self._package, self._palette = package, palette
        self._font = Font(font.name)
        self._targets = {link.id: link.part for link in package.links(part)}

    def figures(self, node: Element, box: Box, anchored: bool = False) -> Iterator[Figure]:
        if any(is_true(each.get("hidden")) for each in node.iterfind("*/{*}cNvPr")):
            return
        transform = _transform(node)
        settings = {} if transform is None else dict(transform.items())
        turn = float(settings.get("rot", 0)) / ONE_DEGREE % 360
        if anchored and 45 <= turn % 180 < 135:  # the anchors hold such a shape as if it lay on its side
            slack = (box.width - box.height) / 2
            box = Box(box.left + slack, box.top - slack, box.right - slack, box.bottom + slack)
        place = box, turn, (is_true(settings.get("flipH")), is_true(settings.get("flipV")))
        match local_name(node):
            case "grpSp":
                yield from self._members(node, box)
            case "graphicFrame":
                yield self._frame(node, box)
            case "pic":
                ids = (
                    value
                    for blip in node.iter("{*}blip")
                    for key, value in blip.items()
                    if key.endswith("}embed")
                )
                crop = (
                    share / WHOLE_SHARE for share in _numbers(node.find("*/{*}srcRect"), "l", "t", "r", "b")
                )
                yield Picture(*place, self._targets.get(next(ids, ""), ""), Box(*crop))
            case _:
                yield self._with_text(self._painted(Shape(*place), node), node)

    def _members(self, group: Element, box: Box) -> Iterator[Figure]:
        """A group states its members' boxes in units of its own."""
        inner = _stated_box(_transform(group), "chOff", "chExt")
        across, down = box.width / (inner.width or 1), box.height / (inner.height or 1)
        for node in group.iterchildren(*_MEMBERS):
            own = _stated_box(_transform(node), "off", "ext").shifted(-inner.left, -inner.top)
            scaled = Box(own.left * across, own.top * down, own.right * across, own.bottom * down)
            yield from self.figures(node, scaled.shifted(box.left, box.top))

    def _frame(self, node: Element, box: Box) -> Frame:
        kind = next((each.get("uri", "").rpartition("/")[2] for each in node.iter("{*}graphicData")), "")
        chart = next((self._targets.get(link_id(each), "") for each in node.iter("{*}chart")), "")
        if not chart:
            return Frame(box, label=_FRAME_LABELS.get(kind, "Object"))
        switches = self._package.xml(chart).iter("{*}plotVisOnly")
        return Frame(
            box, label="Chart", chart=chart, skips_hidden=all(is_true(n.get("val", "1")) for n in switches)
        )

    def _colour(self, owner: Element | None, shape: Element, reference: str) -> str | None:
        """Returns the colour that the owner states, or else the one that the shape's style refers to."""
        fill = None if owner is None else next(owner.iterchildren(*_FILLS), None)
        if fill is None:
            fill = next((n for n in shape.iterfind("{*}style/{*}" + reference) if n.get("idx") != "0"), None)
        return drawing_colour(fill, self._palette)

    def _painted(self, shape: Shape, node: Element) -> Shape:
        line = node.find("{*}spPr/{*}ln")

        def states(name: str, attribute: str, usual: str) -> bool:
            return line is not None and any(
                n.get(attribute, usual) != usual for n in line.iterfind("{*}" + name)
            )

        outline = None
        if colour := self._colour(line, node, "lnRef"):
            arrows = states("headEnd", "type", "none"), states("tailEnd", "type", "none")
            pixels = max(_numbers(line, "w")[0] / EMU_PER_PIXEL, 1)
            outline = Outline(colour, pixels, states("prstDash", "val", "solid"), arrows)
        alphas = node.iterfind("{*}spPr/{*}solidFill/*/{*}alpha")
        return replace(
            shape,
            preset=next((each.get("prst", "") for each in node.iterfind("{*}spPr/{*}prstGeom")), "rect"),
            path=[step for path in node.iterfind("{*}spPr/{*}custGeom/*/{*}path") for step in _steps(path)],
            fill=self._colour(node.find("{*}spPr"), node, "fillRef"),
            opacity=next((_numbers(each, "val")[0] / WHOLE_SHARE for each in alphas), 1),
            outline=outline,
        )

    def _with_text(self, shape: Shape, node: Element) -> Shape:
        body = next((dict(each.items()) for each in node.iterfind("{*}txBody/{*}bodyPr")), {})
        return replace(
            shape,
            paragraphs=[self._paragraph(each, node) for each in node.iterfind("{*}txBody/{*}p")],
            vertical={"ctr": "center", "b": "bottom"}.get(body.get("anchor", ""), "top"),
            insets=Box(*(float(body.get(name, usual)) / EMU_PER_PIXEL for name, usual in _INSETS.items())),
            wrap=body.get("wrap") != "none",
        )

    def _paragraph(self, paragraph: Element, shape: Element) -> Paragraph:
        runs = [
            TextRun(
                "\n" if local_name(run) == "br" else run.findtext("{*}t") or "", self._run_font(run, shape)
            )
            for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br")
        ]
        side = next((each.get("algn", "") for each in paragraph.iterfind("{*}pPr")), "")
        return Paragraph(runs or [TextRun("", self._font)], {"ctr": "center", "r": "right"}.get(side, "left"))

    def _run_font(self, run: Element, shape: Element) -> Font:
        node = run.find("{*}rPr")
        stated = {} if node is None else dict(node.items())
        face = next((each.get("typeface", "") for each in run.iterfind("{*}rPr/{*}latin")), "")
        colour = self._colour(node, shape, "fontRef") or BLACK
        opacity = next(
            (_numbers(each, "val")[0] / WHOLE_SHARE for each in run.iterfind("*/{*}solidFill/*/{*}alpha")), 1
        )
        return Font(
            face if face and not face.startswith("+") else self._font.name,  # "+mn-lt" is the theme's
            max(float(stated.get("sz", 1100)) / 100, 1),
            is_true(stated.get("b")),
            is_true(stated.get("i")),
            mix(WHITE, colour, min(max(opacity, 0), 1)),  # a watermark stays pale
            frozenset({("u", "single")} if stated.get("u", "none") != "none" else ()),
        )


def _steps(path: Element) -> Iterator[PathStep]:
    """A freeform whose points are formulas gives no steps, and is drawn as its box."""
    width, height = (size or 1 for size in _numbers(path, "w", "h"))
    if all(value.lstrip("-").isdigit() for point in path.iter("{*}pt") for value in point.values()):
        for step in path:
            if command := _PATH_COMMANDS.get(local_name(step)):
                points = (_numbers(point, "x", "y") for point in step)
                yield command, [(x / width, y / height) for x, y in points]
