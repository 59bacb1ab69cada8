"""Reads the JSON that gives a task, and refuses what is plainly impossible."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...core.errors import InputError
from ...core.files import Source
from ...core.geometry import Box
from ..boxes import rounded, scaled
from ..picture.files import name_of, read_source
from ..text.roles import LINE_ROLES, MIN_SIZE
from .brief import DRIFT, THIRDS, Brief, Relation, Slot
from .elements import MAX_ELEMENTS, Element, Kind

MAX_BYTES = 2**20
Place = Annotated[float, Field(ge=-1e6, le=1e6)]
Length = Annotated[float, Field(ge=1e-6, le=1e6)]
RelationName = Literal["top", "bottom", "left", "right", "center", "smaller", "equal", "larger"]
Model = TypeVar("Model", bound=BaseModel)


class Given(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: Kind
    size: tuple[Length, Length] | None = None
    box: tuple[Place, Place, Length, Length] | None = None


class Constraints(BaseModel):
    model_config = ConfigDict(extra="forbid")

    task: Literal["categories", "sizes", "completion", "refinement", "relationships"]
    canvas: tuple[Length, Length] | None = None  # the unit of the numbers; by default the poster's pixels
    elements: list[Given] = Field([], max_length=MAX_ELEMENTS)
    relations: list[tuple[str, RelationName, str]] = Field([], max_length=200)


def read_json(shape: type[Model], source: Source | Mapping[str, Any], role: str) -> Model:
    """Reads and validates a JSON file. An error names the file and the first wrong key."""
    source = json.dumps(source, default=str).encode() if isinstance(source, Mapping) else source
    try:
        return shape.model_validate_json(read_source(source, role, MAX_BYTES).removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        parts = name_of(source, role), ".".join(map(str, first["loc"])), first["msg"]
        raise InputError(": ".join(filter(None, parts))) from None


def constrained(brief: Brief, source: Source | Mapping[str, Any]) -> Brief:
    """Adds a task to a brief. The n-th text listed is the n-th `--text`; ids are text1, text2, logo1."""
    constraints = read_json(Constraints, source, "constraints")
    slots, listed = {slot.id: slot for slot in brief.slots}, Counter[str]()
    for given in constraints.elements:
        listed[given.type] += 1
        name = f"{given.type}{listed[given.type]}"
        if given.type in ("text", "logo") and name not in slots:
            raise _impossible(f"they list {name}, but there is no --{given.type} for it")
        slots[name] = _as_given(slots.get(name, Slot(name, given.type)), given, constraints, brief)
    if constraints.task != "completion" and (constraints.elements or constraints.task != "relationships"):
        # A price, a button and small print have no place in the list, and are added to what it holds.
        listable = (slot for slot in brief.slots if not slot.text or slot.text.role in LINE_ROLES)
        for kind, count in Counter(slot.kind for slot in listable).items():
            if listed[kind] < count:
                raise _impossible(f"they list {listed[kind]} of type {kind}, but the poster has {count}")
    relations = [Relation(*each) for each in constraints.relations]
    brief = replace(brief, slots=list(slots.values()), relations=relations, task=constraints.task)
    _check_slots(brief)
    _check_relations(brief)
    return brief


def _as_given(slot: Slot, given: Given, constraints: Constraints, brief: Brief) -> Slot:
    """Returns the slot with the size or box that the file gives it, in the poster's pixels."""
    is_draft = constraints.task == "refinement"
    if (given.size and given.box) or (is_draft and not given.box):
        raise _impossible(f"{slot.id} needs a box and no size")
    (width, height), units = brief.canvas.size, constraints.canvas or brief.canvas.size
    across, down = width / units[0], height / units[1]
    if given.size:
        return replace(slot, size=(round(given.size[0] * across), round(given.size[1] * down)))
    if given.box:
        box = rounded(scaled(Box.sized(*given.box), across, down))
        return replace(slot, near=box) if is_draft else replace(slot, box=box)
    return slot


def _check_slots(brief: Brief) -> None:
    canvas, solid_area = brief.canvas.box, 0.0
    if sum(not slot.text or slot.text.role in LINE_ROLES for slot in brief.slots) > MAX_ELEMENTS:
        raise _impossible(f"a poster has at most {MAX_ELEMENTS} elements")
    for slot in brief.slots:
        box = slot.box or slot.near or (slot.size and Box(0, 0, *slot.size))
        if not box:
            continue
        slack = 2 * DRIFT if slot.near else 0
        width, height = box.width + slack * canvas.width, box.height + slack * canvas.height
        if min(box.width, box.height) < 1:
            raise _impossible(f'{slot.id} is thinner than a pixel; for shares, add "canvas": [1, 1]')
        if slot.size and (width > canvas.width or height > canvas.height):
            raise _impossible(f"{slot.id} is larger than the canvas, {brief.canvas}")
        if slot.text and not slot.text.fitted(width, height):
            raise _impossible(f"{slot.id} is too small for its text at {MIN_SIZE} pixels")
        solid_area += box.area * (slot.kind != "underlay" and not slot.near)
    if solid_area > canvas.area:
        raise _impossible("together the elements are larger than the canvas")
    for clash in brief.clashes([Element(slot.kind, slot.box, slot.id) for slot in brief.slots if slot.box]):
        raise _impossible(clash)


def _check_relations(brief: Brief) -> None:
    kinds = {slot.id: slot.kind for slot in brief.slots}
    for relation in brief.relations:
        subject, name, other = relation
        if subject not in kinds or other not in (*kinds, "canvas") or subject == other:
            raise _impossible(f"'{relation}' must relate two of {', '.join(kinds)}, or one to the canvas")
        if other == "canvas" and name not in THIRDS:
            raise _impossible(f"'{relation}': against the canvas, use {', '.join(THIRDS)}")
        if other != "canvas" and name == "center" and [kinds[subject], kinds[other]].count("underlay") != 1:
            raise _impossible(f"'{relation}' asks for an overlap, and only an underlay lies under another")
    for before, after in (("top", "bottom"), ("left", "right"), ("smaller", "larger")):
        order = TopologicalSorter[str]()
        for subject, name, other in brief.relations:
            if name in (before, after) and other != "canvas":
                order.add(*((other, subject) if name == before else (subject, other)))
        try:
            order.prepare()
        except CycleError as error:
            circle = ", ".join(error.args[1])
            raise _impossible(f"the {before} and {after} relations go in a circle: {circle}") from None


def _impossible(cause: str) -> InputError:
    return InputError(f"the constraints cannot be met: {cause}")
