"""Chooses which part of the photo a pane shows: it zooms and shifts it, and keeps the subject whole."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.geometry import Axis, Box
from ..boxes import clearance, contains
from ..canvas import Canvas
from .field import Grid
from .photo import Photo

_ZOOMS_IN = (1, 1.12, 1.26, 1.45)  # 1 just fills the pane
_ZOOMS_PAST_THE_PHOTO = np.array([0.92, 0.84, 0.7])
_STEPS_ACROSS = np.linspace(0, 1, 17)
_STEPS_BEYOND = np.array([0.07, 0.14, 0.21, 0.29, 0.45])  # past a plain side, in shares of the pane
# The most of a pane that may be a continued edge. A studio's ground bears more, as it has nothing to smear.
_MOST_CONTINUED, _MOST_EVEN_GROUND = 0.3, 0.6
_SUBJECT = 3.6  # the cost of losing or covering all of it
_BREATHING_ROOM = 0.05  # the subject counts as kept only this far inside the pane
_CUT_WIDTH = 1 / 32  # of the line along a crop's edge in which a subject counts as cut
_WORST_CUT = 0.5  # a subject that fills the photo is cut by any crop, and bears it
_LOWEST_CHIN = 0.75  # a head that ends farther down the pane looks as if it were sinking
_WELL_FILLED = 0.62  # a subject that spans less of its room looks lost
_SHARP_UP_TO = 1.5  # times the photo's own size
_MINOR_HEAD = 0.4  # a head this much lower than the tallest belongs to a passer-by
_IMPOSSIBLE = 1000.0
_FORBIDDEN = 5.0
_CUT_WEIGHTS = (1, 1.4, 1, 0.8)  # for the left, top, right and bottom edges of a crop
_CUT_AT_THE_WAIST = 0.2  # the bottom edge's weight if the subject is a person
_CROWDING = (0.2, 1)  # the weight of a subject at the text's edge, by an estimate and by a mask
_CLUTTER = 2  # the weight of the clutter under the text
_MINOR_HEAD_CUT, _HEAD_UNDER_CONTROLS, _HEADS_LEFT_OUT = 0.05, 0.15, 0.5  # what each costs


class Framing(NamedTuple):
    pane: Box  # the part of the canvas that shows the photo
    crop: Box  # in shares of the photo's sides; past 0 or 1, the photo is continued
    cost: float = 0  # of what it loses, cuts and makes up

    @property
    def harms_a_head(self) -> bool:
        """Says whether even the best crop cuts a main head or the focus, or leaves one under the text."""
        return self.cost >= _FORBIDDEN

    def to_canvas(self, box: Box) -> Box:
        """Says where a box on the photo lies on the canvas."""
        return _mapped(box, self.crop, self.pane)

    def to_photo(self, box: Box) -> Box:
        """Says where a box on the canvas lies on the photo."""
        return _mapped(box, self.pane, self.crop)


def frame(
    photo: Photo, canvas: Canvas, pane: Box, stage: Box, covered: Sequence[Box] = (), fill: bool = False
) -> Framing:
    """Tries many crops at once. The subject goes towards `stage`, and out from under the `covered` boxes.

    With `fill`, the photo just covers the whole pane, whatever that cuts off.
    """
    crops = _crops(photo, pane, fill)
    options = Framing(pane, crops)
    visible = pane._replace(top=max(pane.top, canvas.visible.top))
    visible = visible._replace(bottom=max(min(pane.bottom, canvas.visible.bottom), visible.top))
    cost = (
        _subject_cost(photo, options, visible)
        + _cut_cost(photo, crops)
        + _heads_cost(photo, options, visible, covered)
        + _focus_cost(photo, options, visible, covered)
        + _placement_cost(photo, options, stage)
        + _made_up_cost(photo, crops, is_under_text=bool(covered))
        + _softness_cost(photo, options)
    )
    hindrance = 0  # It steers the crop, but is no part of its cost, since the ranker judges what is covered.
    if covered:
        under = [options.to_photo(box) for box in covered]
        clutter = sum(map(photo.clutter_sums.over, under)) / sum(box.area for box in under)
        hindrance = _CLUTTER * clutter + covering_cost(photo, options, covered)
        cost = cost + _crowding_cost(photo, options, covered, 0.4 * canvas.margin + 1)
    best = np.unravel_index((cost + hindrance).argmin(), cost.shape)
    crop = Box(*(float(np.broadcast_to(edge, cost.shape)[best]) for edge in crops))
    return Framing(pane, crop, float(cost[best]))


def covering_cost(photo: Photo, framing: Framing, covered: Sequence[Box]) -> Any:
    """Charges for the share of the subject that lies under these boxes, as much as for losing it."""
    under = sum(photo.features_sums.over(framing.to_photo(box)) for box in covered)
    return _share_cost(under)


def _share_cost(share: Any) -> Any:
    """Returns the cost of losing a share of the subject. The first part that is lost costs most."""
    return _SUBJECT * np.maximum(share, 0) ** 0.85


def enlargement(photo: Photo, framing: Framing) -> Any:
    """Says how many of the canvas's pixels one of the photo's becomes, along a side."""
    return framing.pane.width / (framing.crop.width * photo.picture.width)


def _mapped(box: Box, source: Box, target: Box) -> Box:
    across, down = target.width / source.width, target.height / source.height
    left, right = (target.left + (edge - source.left) * across for edge in (box.left, box.right))
    top, bottom = (target.top + (edge - source.top) * down for edge in (box.top, box.bottom))
    return Box(left, top, right, bottom)


def _crops(photo: Photo, pane: Box, fill: bool) -> Box:
    """Returns a box whose edges are arrays with three axes: the zoom, the step down and the step across."""
    ratio = pane.width * photo.picture.height / (pane.height * photo.picture.width)
    width, height = min(ratio, 1), min(1 / ratio, 1)
    whole_photo = min(width, height)  # the zoom at which all of it shows
    zooms_out = [*np.geomspace(1, whole_photo, 6)[1:], *(whole_photo * _ZOOMS_PAST_THE_PHOTO)]
    zooms = np.array([1.0] if fill else [*_ZOOMS_IN, *zooms_out])[:, None]
    left, top, right, bottom = (False,) * 4 if fill else photo.plain_sides
    lefts, tops = _starts(width / zooms, left, right), _starts(height / zooms, top, bottom)
    sizes: Any = width / zooms[..., None], height / zooms[..., None]
    return Box.sized(lefts[:, None, :], tops[:, :, None], *sizes)  # type: ignore[arg-type]


def _starts(lengths: Grid, plain_before: bool, plain_after: bool) -> Grid:
    spare = 1 - lengths
    starts = [spare * _STEPS_ACROSS]
    if plain_before:
        starts.append(np.minimum(spare, 0) - lengths * _STEPS_BEYOND)
    if plain_after:
        starts.append(np.maximum(spare, 0) + lengths * _STEPS_BEYOND)
    least_shown = np.minimum(lengths, 1) / 2
    return np.asarray(np.concatenate(starts, axis=1).clip(least_shown - lengths, 1 - least_shown))


def _kept_part(options: Framing, area: Box) -> Box:
    """Returns the part of the photo that lies well inside an area.

    A side that the crop leaves whole stays whole.
    """
    inner = options.to_photo(area.grown(-_BREATHING_ROOM * min(area.width, area.height)))
    left, top, right, bottom = options.to_photo(area)
    starts = (np.where(outer < 1e-6, 0, edge) for outer, edge in ((left, inner.left), (top, inner.top)))
    ends = (np.where(1 - outer < 1e-6, 1, edge) for outer, edge in ((right, inner[2]), (bottom, inner[3])))
    return Box(*starts, *ends)  # type: ignore[arg-type]


def _subject_cost(photo: Photo, options: Framing, visible: Box) -> Any:
    """Charges for the subject outside the crop, and less for what lies under an app's controls."""
    lost, hidden = (
        (1 - photo.subject_sums.over(_kept_part(options, area))).clip(0) for area in (options.pane, visible)
    )
    return _share_cost(lost) + 0.25 * (hidden - lost)


def _cut_cost(photo: Photo, crops: Box) -> Any:
    """Charges for each edge of the crop that runs through a subject, even if it only takes a tip off.

    The top is where an unseen head would be, and a person may end at the waist.
    """
    is_person = any(head.sure for head in photo.heads)
    weights = (*_CUT_WEIGHTS[:3], _CUT_AT_THE_WAIST) if is_person else _CUT_WEIGHTS
    cost: Any = 0.0
    for index, (edge, weight) in enumerate(zip(crops, weights, strict=True)):
        line = list(crops)
        line[index % 2], line[index % 2 + 2] = edge - _CUT_WIDTH / 2, edge + _CUT_WIDTH / 2
        is_inside = (edge > _CUT_WIDTH / 2) & (edge < 1 - _CUT_WIDTH / 2)
        length = (photo.body_sums.over(Box(*line)) / _CUT_WIDTH).clip(0)
        cost = cost + weight * is_inside * (0.5 * length + 0.3 * np.sqrt(length))
    return _WORST_CUT * np.tanh(cost / _WORST_CUT)


def _crowding_cost(photo: Photo, options: Framing, covered: Sequence[Box], margin: float) -> Any:
    """Charges for a subject that comes within a margin of the text."""
    around = [options.to_photo(box.grown(margin)) for box in covered]
    patch = options.to_photo(Box(0, 0, 2 * margin, 2 * margin)).area
    intrusion = np.max([photo.body_sums.over(box) for box in around], axis=0) / patch
    return _CROWDING[photo.is_masked] * np.sqrt(intrusion.clip(0, 4))


def _heads_cost(photo: Photo, options: Framing, visible: Box, covered: Sequence[Box]) -> Any:
    """No head is covered, and no main head is cut. One may be left out whole, at a price, but not all."""
    tallest = max((head.box.height for head in photo.heads if head.sure), default=0)
    cost: Any = 0.0
    shown = []
    for head in photo.heads:
        box = options.to_canvas(head.box)
        for text in covered:
            cost = cost + _FORBIDDEN * (clearance(box, text) < 0)
        cut = (clearance(box, options.pane) < 0) & ~contains(options.pane.grown(0.5), box)
        if head.sure and head.box.height >= _MINOR_HEAD * tallest:
            shown.append(contains(options.pane.grown(0.5), box))
            cost = (
                cost
                + _FORBIDDEN * cut
                + _HEAD_UNDER_CONTROLS * (shown[-1] & ~contains(visible.grown(0.5), box))
            )
            chin = (box.bottom - options.pane.top) / options.pane.height
            cost = cost + shown[-1] * np.maximum(chin - _LOWEST_CHIN, 0)
        else:
            cost = cost + _MINOR_HEAD_CUT * cut
    if shown:
        cost = cost + _HEADS_LEFT_OUT * (1 - np.mean(shown, axis=0)) + _FORBIDDEN * ~np.any(shown, axis=0)
    return cost


def _focus_cost(photo: Photo, options: Framing, visible: Box, covered: Sequence[Box]) -> Any:
    """The box that the user named is never cut and never covered."""
    if not photo.focus:
        return 0
    box = options.to_canvas(photo.focus)
    harms = sum((clearance(box, text) < 0 for text in covered), 1 - contains(options.pane.grown(0.5), box))
    return _FORBIDDEN * harms + _HEAD_UNDER_CONTROLS * ~contains(visible.grown(0.5), box)


def _placement_cost(photo: Photo, options: Framing, stage: Box) -> Any:
    """The subject should stand in the middle of its room, and fill a good part of it."""
    subject = options.to_canvas(photo.subject_box)
    off_x = (subject.centre(Axis.X) - stage.centre(Axis.X)) / stage.width
    off_y = (subject.centre(Axis.Y) - stage.centre(Axis.Y)) / stage.height
    spanned = np.maximum(subject.width / stage.width, subject.height / stage.height)
    return 0.55 * (off_x**2 + off_y**2) + 0.3 * (_WELL_FILLED - spanned).clip(0)


def _made_up_cost(photo: Photo, crops: Box, is_under_text: bool) -> Any:
    """A continued plain side hardly shows, least of all under text. No other side is continued."""
    beyond = (-crops.left, -crops.top, crops.right - 1, crops.bottom - 1)
    sides = (crops.width, crops.height) * 2
    left, top, right, bottom = gaps = [
        np.maximum(past, 0) / side for past, side in zip(beyond, sides, strict=True)
    ]
    made_up = 1 - (1 - left - right) * (1 - top - bottom)
    shows = made_up > (_MOST_EVEN_GROUND if photo.has_even_ground else _MOST_CONTINUED)
    for gap, plain in zip(gaps, photo.plain_sides, strict=True):
        shows = shows | ((gap > 1e-6) & (not plain))
    return (0.2 if is_under_text else 0.3) * sum(gaps) + _IMPOSSIBLE * shows


def _softness_cost(photo: Photo, options: Framing) -> Any:
    """Zooming in loses the photographer's composition, and on a small photo its sharpness too."""
    zoom = 1 / np.minimum(np.maximum(options.crop.width, options.crop.height), 1)
    return (zoom - 1) * (0.14 + 0.15 * (enlargement(photo, options) > _SHARP_UP_TO))
