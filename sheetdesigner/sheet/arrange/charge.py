"""What the ranker charges for moving a sheet's cells, which is the more the surer that they were placed."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from ...xlsx.address import Area, bounding_range
from ..job import Job
from ..model import Component, SheetModel

# These charges are in the ranker's points. A new layout gains about 2 on a scattered sheet.
_IN_ORDER, _SCATTERED = 4.0, 0.4
_AMONG_CHARTS = 0.65  # A sheet of several charts is there to be looked at, and less to be worked in.
_ON_REQUEST, _ON_REQUEST_IF_DESIGNED = 0.2, 3.0
_MOST_GAIN = 3.2  # No layout is sought under a higher charge, which spares most sheets the search.
_UNBEATEN = "no other arrangement is safe and clearly better"

_CORNER = Area(1, 1, 5, 3)  # What lies here starts the sheet.
_NEAR_ROWS, _NEAR_COLUMNS = 3, 2  # The blank lines across which one block follows on from another.
_SEEN_ROWS, _SEEN_COLUMNS = 25, 8  # Across more blank lines than these, two edges may agree by chance.
_SLIP_ROWS, _SLIP_COLUMNS = 2, 1  # By these a block may miss the edge that its author aimed at.
_FACING_ROWS = 8  # A block that starts within these of another's top or foot is seen with it.
_MOST_GROUPS = 60  # Nobody scatters more tables than this.
_DOUBTFUL = 0.4  # The charge falls from this much of a table astray, and is at its lowest from a whole one.
_SIDE_CALCULATIONS = 1 / 3  # An orderly sheet has this share of its tables astray, or else one.
_DOCUMENT = 1  # A document may have this many more blocks astray.
_COLLISION = 0.45  # A chart that hides something counts as this much of a table astray.


class Charge(NamedTuple):
    points: float
    reason: str  # why the cells stay, if they do
    is_scattered: bool = False  # so that blocks which happen to share columns say little of their order

    @property
    def is_prohibitive(self) -> bool:
        return self.points > _MOST_GAIN


class _Group(NamedTuple):
    """Blocks that are linked, or one that is linked to none."""

    frame: Area
    tables: list[Area]
    has_the_title: bool


def is_solid(component: Component) -> bool:
    """Says whether it is a table or a list of labelled values, and more than a line."""
    return component.form in ("table", "pairs") and min(component.area.rows, component.area.columns) > 1


def charge_for_cells(job: Job) -> Charge:
    settings, blocks = job.settings, job.structure.blocks
    designed = f"it looks designed: {job.kind.sign}"
    if not settings.arranges:
        return Charge(
            inf, "you asked to fit only" if settings.mode == "fit-only" else "you asked to skip arranging"
        )
    if settings.layout and blocks:
        return (
            Charge(_ON_REQUEST, _UNBEATEN)
            if settings.layout.rows
            else Charge(inf, "you asked to keep its layout")
        )
    if job.stays_because or not blocks:
        return Charge(inf, job.stays_because or "it has no cells to arrange")
    if settings.mode != "rearrange" and (job.kind.sign or job.sheet.hidden):
        return Charge(inf, designed if job.kind.sign else "it is hidden")
    groups = _groups(job.structure)
    collisions = job.before.defects.collisions if job.sheet.drawings else 0
    scatter = _scatter(groups) + _COLLISION * min(collisions, 2 + len(groups) // 4)
    scatter -= _DOCUMENT * _is_a_document(job.structure)
    doubt = min(max((scatter - _DOUBTFUL) / (1 - _DOUBTFUL), 0), 1)  # that the author meant this layout
    if settings.mode == "rearrange":
        if job.kind.is_a_design:
            return Charge(_ON_REQUEST_IF_DESIGNED, designed)
        return Charge(_ON_REQUEST, _UNBEATEN, doubt == 1)
    has_charts = sum(each.kind == "chart" for each in job.sheet.drawings) > 1
    most = _AMONG_CHARTS if has_charts and not job.is_finished else _IN_ORDER
    has_notes = sum(bool(each.tables) for each in groups) == 1 and len(groups) > 1
    in_order = "it is one table with its headings and notes" if has_notes else "it is already in order"
    charge = Charge(most - (most - _SCATTERED) * doubt, _UNBEATEN if doubt > 0.5 else in_order, doubt == 1)
    if charge.is_prohibitive:
        return charge
    if job.is_finished:
        return Charge(inf, "an earlier run finished it as it stands")
    return Charge(inf, "it has page breaks") if job.sheet.has_page_breaks else charge


def _is_a_document(structure: SheetModel) -> bool:
    """An invoice or a letter starts with its title and has one table, around which its facts are set out."""
    components, title = structure.components, structure.title
    is_plain = sum(each.form in ("table", "drawing") for each in components) == 1
    return is_plain and title is not None and _CORNER.meets(components[title].area)


def _groups(structure: SheetModel) -> list[_Group]:
    groups, heading = [], structure.heading
    for numbers in structure.linked_groups():
        if blocks := [each for n in numbers if (each := structure.components[n]).drawing is None]:
            frame = bounding_range(each.area for each in blocks)
            tables = [each.area for each in blocks if is_solid(each)]
            groups.append(_Group(frame, tables, heading in numbers))
    return groups


def _scatter(groups: Sequence[_Group]) -> float:
    """Counts the tables that line up with nothing, and such a title, beyond an orderly sheet's."""
    placed = [each for each in groups if each.tables or each.has_the_title]
    tables = [area for each in groups for area in each.tables]
    if len(placed) > _MOST_GROUPS or not tables:
        return -1
    astray = 0.0
    for group in placed:
        doubt = 1 - max([_at_the_edge(group.frame), *(_lined_up(group, b) for b in groups if b is not group)])
        # A title that lies under a table is lost, unless it stands at the foot of them all as a footer would.
        is_low = not group.tables and any(each.bottom < group.frame.top for each in tables)
        whole = bounding_range(tables)
        is_a_footer = group.frame.top > whole.bottom and group.frame.meets(whole.whole_columns)
        astray += doubt + (is_low and not is_a_footer)
    return astray - max(len(placed) * _SIDE_CALCULATIONS, 1)


def _at_the_edge(frame: Area) -> float:
    return 1 if _CORNER.meets(frame) else 0.5 * (1 in frame[:2])


def _lined_up(group: _Group, other: _Group) -> float:
    """Says how surely, from 0 to 1, the first was placed with an eye on the second."""
    a, b = group.frame, other.frame
    rows = max(a.top - b.bottom, b.top - a.bottom) - 1
    columns = max(a.left - b.right, b.left - a.right) - 1
    is_near = rows <= _NEAR_ROWS and columns <= _NEAR_COLUMNS
    is_seen = rows <= _SEEN_ROWS and columns <= _SEEN_COLUMNS
    has_text = not (group.tables and other.tables)
    if has_text and rows > _SEEN_ROWS:
        return 0.5 * (a.left == b.left == 1)
    if any(p.top == q.top or p.left == q.left for p in (a, *group.tables) for q in (b, *other.tables)):
        return 1 if is_near else 0.8 if is_seen and not has_text else 0.5
    is_under = columns < 0 and (
        abs(a.left - b.left) <= _SLIP_COLUMNS or has_text
    )  # A heading may be centred.
    is_beside = rows < 0 and abs(a.top - b.top) <= _SLIP_ROWS
    is_abreast = rows < 0 and abs(a.top - b.top) <= _FACING_ROWS
    if is_near and (is_under or is_beside or (min(rows, columns) < 0 and max(rows, columns) <= 1)):
        return 0.55
    return 0.35 * (
        is_seen and not has_text and (is_abreast or (is_under and rows <= _FACING_ROWS) or a.right == b.right)
    )
