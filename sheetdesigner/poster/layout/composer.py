"""Proposes layouts of free elements: it places a lockup, then frames the photo to suit.

It revises by the ranker's advice: a lost subject makes it give the photo more room, and small type the text.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Literal, NamedTuple

from ...core.geometry import Axis, Box, bounds
from ...core.loop import Feedback
from ..boxes import rounded
from ..paint.finish import finish
from ..picture.framing import frame
from ..picture.photo import Photo
from ..picture.scene import Panel, Scene
from ..text.fonts import is_right_to_left
from .brief import Brief
from .elements import TREATMENTS, Design, Element, Treatment, boxes
from .lockup import Lockup, best_lockup
from .typography import PRESENCE, text_share

Side = Literal["left", "top", "right", "bottom"]
SIDES: tuple[Side, ...] = ("left", "top", "right", "bottom")  # in the order of a box's edges

_DEPTH_STEP = 0.05
_DEPTHS = (0.2, 0.88)  # the least and the most of the canvas that the text's zone may take
_FIRST_DEPTH_BESIDE, _FIRST_DEPTH_ABOVE, _FIRST_DEPTH_ON_STRIP = 0.45, 0.35, 0.72  # before any revision
_NARROWING = 0.8  # A revision may cut the lines to this share of their width.
_THINNEST_PANEL = 0.24
_DEEPEST_FOR_PHOTO = (0.88, 0.66)  # beside the photo and above or below it, where spare panel looks empty
_PANE_SLACKS = (1.05, 1.4)  # A pane may be this much longer than the photo's own shape, and lose little.
# What it costs to mount the photo on the panel's colour, and more for each share of the pane given up.
_MOUNT_COST, _SHRUNK_PANE, _OFF_CENTRE_MOUNT = 0.1, 0.8, 0.1
_MOUNT_FOR_PRODUCT = 0.05  # A product that is cut looks worse than a small one.
_CORNER = (0.5, 0.56)  # the depth and the measure of a lockup that keeps to one corner
_CARD_PADDING = 0.85  # in margins
_NEARLY_FULL = 0.8  # A card with more of the width takes all of it, so that its two margins are equal.
_TALL = 1.5  # a canvas this many times as high as it is wide has no room for text beside the photo
_WIDE = 1.85  # and one this wide has none above or below it


class Recipe(NamedTuple):
    """Says where the text goes: in a zone along one side of the canvas."""

    side: Side
    depth: float  # the zone's share of the canvas, across that side
    along: float = 0  # the lockup's place along the side, from 0 at the left or top to 1 at the other end
    measure: float = 1  # the share of the zone's width that the lockup may take
    is_filled: bool = False  # whether a panel takes the whole zone, even if its lockup needs less

    @property
    def axis(self) -> Axis:
        """Returns the axis along which the zone and the photo follow each other."""
        return Axis(SIDES.index(self.side) % 2)

    @property
    def is_first(self) -> bool:
        return self.side in ("left", "top")

    @property
    def align(self) -> float:
        return self.along if self.axis is Axis.Y else 0

    def deepened(self, steps: int) -> Recipe:
        return self._replace(depth=round(self.depth + steps * _DEPTH_STEP, 2))


class Designer:
    """Makes designs from recipes for one photo and brief. The composers of all treatments share its work."""

    def __init__(self, photo: Photo, brief: Brief) -> None:
        self.photo, self.brief = photo, brief
        self._lockups: dict[tuple[float, float, float], Lockup | None] = {}
        self._on_photo: dict[tuple[Box, ...], Scene] = {}

    def design(self, recipe: Recipe, treatment: Treatment) -> Design | None:
        if not (lockup := self.lockup(recipe, treatment)):
            return None
        if treatment == "panel":
            return on_panel(self.photo, self.brief, recipe, lockup, panel_depth(self.brief, recipe, lockup))
        return self._design_on_photo(recipe, lockup, treatment)

    def lockup(self, recipe: Recipe, treatment: Treatment) -> Lockup | None:
        inset = 2 * self._padding(treatment)
        width, height = room_for(self.brief, recipe)
        # A card gives the text an edge of its own, so it need not be ragged on the left.
        align = 0 if treatment == "card" and recipe.align == 1 else recipe.align
        key = width - inset, height - inset, align
        if key not in self._lockups:
            self._lockups[key] = best_lockup(self.brief, *key)
        return self._lockups[key]

    def deep_enough(self, recipe: Recipe, treatment: Treatment) -> Recipe:
        """Deepens a zone until the text fits, and by a few steps more if that gives it enough presence."""
        while not self.lockup(recipe, treatment) and recipe.depth < _DEPTHS[1]:
            recipe = recipe.deepened(1)
        for deeper in (recipe.deepened(steps) for steps in range(5 if treatment == "card" else 3)):
            lockup = self.lockup(deeper, treatment) if deeper.depth <= _DEPTHS[1] else None
            if lockup and text_share(self.brief.canvas, lockup.elements) >= PRESENCE:
                return deeper
        return recipe

    def _padding(self, treatment: Treatment) -> int:
        return round(_CARD_PADDING * self.brief.canvas.margin) if treatment == "card" else 0

    def _design_on_photo(self, recipe: Recipe, lockup: Lockup, treatment: Treatment) -> Design | None:
        canvas, padding = self.brief.canvas, self._padding(treatment)
        edge = 0 if recipe.is_first else 1
        place = (edge, recipe.along) if recipe.axis is Axis.X else (recipe.along, edge)
        room = canvas.safe.grown(-padding)
        spans = treatment == "card" and lockup.width > _NEARLY_FULL * room.width
        elements = _placed(
            self.brief, lockup, room, (0, place[1]) if spans and recipe.along != 0.5 else place
        )
        card = bounds(boxes(elements)).grown(padding)
        card = card._replace(left=canvas.safe.left, right=canvas.safe.right) if spans else card
        cards = [Element("underlay", card)] if treatment == "card" else []
        covered = tuple(boxes(cards) or (box.grown(canvas.padding) for box in boxes(elements)))
        if covered not in self._on_photo:
            outline = bounds(covered)
            cut = outline.end(recipe.axis) if recipe.is_first else outline.start(recipe.axis)
            stage = _stage(canvas.visible, _split(canvas.box, recipe, cut)[1])
            framing = frame(self.photo, canvas, canvas.box, stage, covered)
            self._on_photo[covered] = Scene(self.photo, canvas, framing)
        scene = self._on_photo[covered]
        if scene.framing.harms_a_head:
            return None
        design = finish(scene, self.brief, [*cards, *elements], treatment)
        return design if is_as_intended(design) else None


class Composer:
    name = "search"
    rounds = 4
    patience = 1

    def __init__(self, designer: Designer, treatment: Treatment) -> None:
        self._designer, self._treatment = designer, treatment
        self._tried: set[Recipe] = set()
        self.recipes: dict[Design, Recipe] = {}

    def propose(self) -> Iterator[Design]:
        first = [self._designer.deep_enough(each, self._treatment) for each in self._first_recipes()]
        yield from self._designs([*first, *(self._photo_sized(first) if self._treatment == "panel" else ())])
        # Where no panel can stand in, smaller type is better than a refusal.
        while not self.recipes and first and "panel" not in self._designer.brief.looks:
            first = [each.deepened(-1) for each in first if each.depth > _DEPTHS[0]]
            yield from self._designs(first)

    def revise(self, feedback: Feedback[Design]) -> Iterator[Design]:
        """Changes the two best recipes in the ways that the advice calls for, and in no others."""
        low = {criterion.name for criterion in feedback.advice}
        for ranked in feedback.best[:2]:
            yield from self._designs(_revisions(self.recipes[ranked.candidate], low))

    def _first_recipes(self) -> Iterator[Recipe]:
        canvas, on_panel = self._designer.brief.canvas, self._treatment == "panel"
        width, height = canvas.size
        if height < _TALL * width:
            depth = _FIRST_DEPTH_ON_STRIP if canvas.is_strip else _FIRST_DEPTH_BESIDE
            for side in SIDES[::2]:
                yield from (Recipe(side, depth, along) for along in ([0.5] if on_panel else [0.5, 0, 1]))
        if width < _WIDE * height:
            for side, hidden in (("top", canvas.visible.top), ("bottom", height - canvas.visible.bottom)):
                # The zone is deeper on a wide canvas, and where an app's controls take part of it.
                depth = round(_FIRST_DEPTH_ABOVE * max(width / height, 1) ** 0.3 + 0.5 * hidden / height, 2)
                yield from (Recipe(side, depth, along) for along in (0, 0.5))
                if not on_panel and height < _TALL * width:
                    yield from (Recipe(side, _CORNER[0], along, _CORNER[1]) for along in (0, 1))

    def _photo_sized(self, recipes: Sequence[Recipe]) -> Iterator[Recipe]:
        """Where a pane would be too long for the photo, the panel takes the length that it cannot fill."""
        canvas, photo = self._designer.brief.canvas.size, self._designer.photo.picture.size
        for recipe, slack in product(recipes, _PANE_SLACKS):
            along = recipe.axis
            photo_share = slack * photo[along] / photo[1 - along] * canvas[1 - along] / canvas[along]
            depth = round(min(1 - photo_share, _DEEPEST_FOR_PHOTO[along]), 2)
            if depth > recipe.depth:
                yield recipe._replace(depth=depth, is_filled=True)

    def _designs(self, recipes: Iterable[Recipe]) -> Iterator[Design]:
        for recipe in recipes:
            if recipe not in self._tried:
                self._tried.add(recipe)
                if design := self._designer.design(recipe, self._treatment):
                    self.recipes[design] = recipe
                    yield design


def is_as_intended(design: Design) -> bool:
    """Says whether a design kept its look. Where no fade is enough, it gets a card or an outline."""
    return design.treatment in TREATMENTS[design.look] and not any(each.outline for each in design.layout)


def _revisions(recipe: Recipe, low: set[str]) -> Iterator[Recipe]:
    if low & {"presence", "hierarchy", "breaks"} and recipe.depth < _DEPTHS[1]:
        yield recipe.deepened(1)
    if low & {"framing", "clearance", "calm", "underlays", "photo"} and recipe.depth > _DEPTHS[0]:
        yield recipe.deepened(-1)
    if low & {"clearance", "calm"}:
        narrower = round(recipe.measure * _NARROWING, 2) if recipe.axis is Axis.Y else 1
        yield from (recipe._replace(along=along, measure=narrower) for along in (0, 1))


def room_for(brief: Brief, recipe: Recipe) -> tuple[float, float]:
    """Returns the width and height that a recipe leaves for the lockup."""
    depth = round(recipe.depth * brief.canvas.size[recipe.axis])
    room = brief.canvas.inside_margins(_zone_and_rest(brief, recipe, depth)[0])
    return round(room.width * recipe.measure), room.height


def panel_depth(brief: Brief, recipe: Recipe, lockup: Lockup) -> int:
    """A panel is only as deep as its lockup needs, so that the photo gets the rest."""
    side, room = brief.canvas.size[recipe.axis], room_for(brief, recipe)
    spare = room[recipe.axis] - (lockup.width, lockup.height)[recipe.axis]
    most = round(recipe.depth * side)
    return most if recipe.is_filled else round(min(max(most - spare, _THINNEST_PANEL * side), most))


def on_panel(photo: Photo, brief: Brief, recipe: Recipe, lockup: Lockup, depth: int) -> Design:
    """Returns the split layout: the lockup on a plain panel, and the photo in the rest of the canvas."""
    scene = split_scene(photo, brief, recipe, depth)
    elements = _placed(brief, lockup, scene.safe, (recipe.align, 0.5))
    return finish(scene, brief, elements, "panel")


def split_scene(photo: Photo, brief: Brief, recipe: Recipe, depth: int) -> Scene:
    canvas = brief.canvas
    panel, pane = _zone_and_rest(brief, recipe, depth)
    framing = frame(photo, canvas, pane, _stage(canvas.visible, pane))
    mount = _MOUNT_FOR_PRODUCT if photo.is_product else _MOUNT_COST
    mount += _OFF_CENTRE_MOUNT * (recipe.axis is Axis.Y and recipe.align != 0.5)
    for inner in _mounted_panes(photo, brief, recipe, pane) if framing.cost > mount else ():
        other = frame(photo, canvas, inner, inner)
        cost = other.cost + mount + _SHRUNK_PANE * (1 - inner.area / pane.area)
        framing = other._replace(cost=cost) if cost < framing.cost else framing
    return Scene(photo, canvas, framing, Panel(panel, brief.scheme.panel.ground))


def _mounted_panes(photo: Photo, brief: Brief, recipe: Recipe, pane: Box) -> Iterator[Box]:
    """Yields smaller panes, nearer to the photo's own shape, with the panel's colour all round them."""
    edges, inner_side = list(pane.grown(-brief.canvas.margin)), SIDES.index(recipe.side)
    edges[inner_side] = pane[inner_side]  # The panel has its own margin there.
    room = Box(*edges)
    if min(room.width, room.height) < 1:
        return
    stretch = room.width / room.height * photo.picture.height / photo.picture.width
    for nearness in (0.5, 1):
        width, height = room.width / max(stretch**nearness, 1), room.height * min(stretch**nearness, 1)
        left, top = room.centre(Axis.X) - width / 2, room.centre(Axis.Y) - height / 2
        yield rounded(Box.sized(left, top, max(width, 1), max(height, 1)))


def _zone_and_rest(brief: Brief, recipe: Recipe, depth: int) -> tuple[Box, Box]:
    side = brief.canvas.size[recipe.axis]
    return _split(brief.canvas.box, recipe, depth if recipe.is_first else side - depth)


def _split(box: Box, recipe: Recipe, cut: float) -> tuple[Box, Box]:
    """Cuts a box in two, and gives the part on the recipe's side first."""
    if recipe.axis is Axis.X:
        first, second = box._replace(right=cut), box._replace(left=cut)
    else:
        first, second = box._replace(bottom=cut), box._replace(top=cut)
    return (first, second) if recipe.is_first else (second, first)


def _stage(visible: Box, rest: Box) -> Box:
    """Says where the subject should stand.

    A story's controls are small, so it may reach halfway under them.
    """
    top = (rest.top + max(rest.top, visible.top)) / 2
    bottom = (rest.bottom + min(rest.bottom, visible.bottom)) / 2
    return Box(rest.left, top, max(rest.right, rest.left + 1), max(bottom, top + 1))


def _placed(brief: Brief, lockup: Lockup, room: Box, place: tuple[float, float]) -> Sequence[Element]:
    """Moves a lockup to a place in a room, given in shares. For a right-to-left headline it is mirrored."""
    headline = brief.slots[0].text
    assert headline
    left = room.left + int((room.width - lockup.width) * place[0])
    top = room.top + int((room.height - lockup.height) * place[1])
    elements: Iterable[Element] = lockup.elements
    if is_right_to_left(headline.words):
        elements = (_mirrored(each, lockup.width) for each in elements)
    return [replace(each, box=each.box.shifted(left, top)) for each in elements]


def _mirrored(element: Element, width: float) -> Element:
    box = element.box._replace(left=width - element.box.right, right=width - element.box.left)
    return replace(element, box=box, align=1 - element.align)
