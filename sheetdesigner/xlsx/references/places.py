"""Every place outside the cells that holds an address."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from ..address import Area, bounding_range
from ..markup import Element, link_id, local_name, rule_ranges
from ..package.archive import links_part
from ..workbook import PRINT_AREA, PRINT_TITLES, Workbook
from .sheet_wide_rules import sheet_wide_rules


class Role(IntEnum):
    """What an address is for, which decides what it demands of a move."""

    FORMULA = 0  # A cell's formula. It picks one cell from a range that stands in place of a value.
    SOURCE = 1  # A formula that takes ranges whole, such as an array formula or the data of a chart.
    RULE = 2  # A formula that is filled over the cells of a conditional format or validation.
    CELLS = 3  # The cells that something is attached to.
    PRINT_AREA = 4
    SHEET_WIDE_RULE = 5  # A part of a rule that stays where it is. See sheet_wide_rules.py.
    OWN_WAY = 6  # It holds nothing in place, and the module that writes it keeps it right.


TEXT = None  # In place of an attribute's name, it stands for the element's text.
_FILTERS: dict[tuple[str, str | None], Role] = {
    ("autoFilter", "ref"): Role.CELLS,
    ("sortState", "ref"): Role.CELLS,
    ("sortCondition", "ref"): Role.CELLS,
}
_LINKS = ("Link", "Range", "Group", "Txbx", "Pict")
# For each kind of part, the role of each element and attribute that holds an address.
PLACES: dict[str, dict[tuple[str, str | None], Role]] = {
    "worksheet": {
        **_FILTERS,
        **{(name, "sqref"): Role.CELLS for name in ("conditionalFormatting", "dataValidation")},
        **{(name, "sqref"): Role.CELLS for name in ("protectedRange", "scenarios")},
        **{(name, "r"): Role.CELLS for name in ("inputCells", "cellWatch", "cellSmartTags")},
        **{(name, TEXT): Role.RULE for name in ("formula", "formula1", "formula2", "f")},
        ("cfvo", "val"): Role.RULE,
        ("sqref", TEXT): Role.CELLS,
        ("hyperlink", "ref"): Role.CELLS,
        ("hyperlink", "location"): Role.SOURCE,
        ("dataRef", "ref"): Role.SOURCE,
        ("webPublishItem", "sourceRef"): Role.CELLS,
        ("controlPr", "linkedCell"): Role.SOURCE,
        ("controlPr", "listFillRange"): Role.SOURCE,
        **{(name, "sqref"): Role.OWN_WAY for name in ("selection", "ignoredError")},
        **{(name, "ref"): Role.OWN_WAY for name in ("dimension", "mergeCell")},
    },
    "workbook": {("oleSize", "ref"): Role.OWN_WAY, ("f", TEXT): Role.SOURCE},
    "table": {
        **_FILTERS,
        ("table", "ref"): Role.CELLS,
        ("calculatedColumnFormula", TEXT): Role.SOURCE,
        ("totalsRowFormula", TEXT): Role.SOURCE,
    },
    "queryTable": _FILTERS,
    "tableSingleCells": {("singleXmlCell", "r"): Role.CELLS},
    "drawing": {
        **{(name, "textlink"): Role.SOURCE for name in ("sp", "cxnSp")},
        ("cameraTool", "cellRange"): Role.SOURCE,
    },
    "chartUserShapes": {("sp", "textlink"): Role.SOURCE},
    "chart": {("f", TEXT): Role.SOURCE, ("sqref", TEXT): Role.SOURCE},
    "chartEx": {("f", TEXT): Role.SOURCE, ("nf", TEXT): Role.SOURCE},
    "comments": {("comment", "ref"): Role.CELLS},
    "threadedComment": {("threadedComment", "ref"): Role.CELLS},
    "vmlDrawing": {("Fmla" + name, TEXT): Role.SOURCE for name in _LINKS},
    "ctrlProp": {("formControlPr", "fmla" + name): Role.SOURCE for name in _LINKS},
    "pivotTable": {("location", "ref"): Role.CELLS, ("autoFilter", "ref"): Role.OWN_WAY},
    "pivotCacheDefinition": {
        (name, "ref"): Role.SOURCE
        for name in ("worksheetSource", "rangeSet", "pivotCacheDynamicArray", "pivotCacheDataSource")
    },
    "namedSheetView": {**_FILTERS, ("nsvFilter", "ref"): Role.CELLS},
    "connections": {("parameter", "cell"): Role.SOURCE},
    "chartsheet": {},
}
# A part of a kind that is in neither list pins the sheets that it may refer to.
WITHOUT_ADDRESSES = set(
    """styles theme themeOverride sharedStrings calcChain sheetMetadata externalLink printerSettings image
    hdphoto hyperlink package oleObject control chartStyle chartColorStyle pivotCacheRecords slicer
    slicerCache timeline timelineCache person vbaProject xlMacrosheet xlIntlMacrosheet dialogsheet xmlMaps
    richValueRel rdRichValue rdRichValueStructure rdRichValueTypes rdArray rdRichValueWebImage richStyles
    rdSupportingPropertyBag rdSupportingPropertyBagStructure FeaturePropertyBag diagramLayout diagramData
    diagramColors diagramQuickStyle diagramDrawing powerPivotData attachedToolbars""".split()
)
_RULE_OWNERS = ("{*}conditionalFormatting", "{*}dataValidation")
_NAME_ROLES = {PRINT_AREA: Role.PRINT_AREA, PRINT_TITLES: Role.OWN_WAY}


@dataclass(frozen=True)
class Mention:
    """An address or formula in an attribute or in the text of an element."""

    role: Role
    home: str | None  # The sheet that an address without a sheet is on.
    part: str
    node: Element
    attribute: str | None
    lead: str = ""  # What stands before the address, such as the "#" of a link.
    cells: Area | None = None  # The cells of the rule that it belongs to.

    @property
    def element(self) -> str:
        return local_name(self.node)

    @property
    def text(self) -> str:
        whole = self.node.get(self.attribute) if self.attribute else self.node.text
        return (whole or "").removeprefix(self.lead)

    def write(self, text: str) -> None:
        if self.attribute:
            self.node.set(self.attribute, self.lead + text)
        else:
            self.node.text = text


@dataclass(frozen=True)
class UnknownPart:
    """A part or element that may hold an address, and that the table does not know."""

    name: str
    kind: str
    part: str
    home: str | None


def find_mentions(book: Workbook) -> Iterator[Mention | UnknownPart]:
    """Visits the defined names, and then every part that the workbook leads to."""
    for name in book.names:
        if (role := _NAME_ROLES.get(name.name, Role.SOURCE)) is not Role.OWN_WAY:
            yield Mention(role, name.scope, book.part, name.node, TEXT)
    sheets = {sheet.part: sheet for sheet in book.sheets.values()}
    vml = {part: each for sheet in sheets.values() for part, each in sheet.vml.items()}
    pending: list[tuple[str, str, str | None]] = [("workbook", book.part, None)]
    seen = {book.part}
    for kind, part, home in pending:
        if kind not in PLACES:
            yield UnknownPart(part, kind, part, home)
            continue
        staying: set[Element] = set()
        if part in sheets:
            home, root = sheets[part].name, sheets[part].root
            staying = {node for rule in sheet_wide_rules(sheets[part]) for node in rule.iter()}
        elif kind != "vmlDrawing":
            root = book.package.xml(part)
        elif part in vml:
            root = vml[part].root
        else:
            continue  # It is a chart sheet's header picture.
        for each in _in_part(kind, part, home, root):
            if isinstance(each, Mention) and each.node in staying:
                each = replace(each, role=Role.SHEET_WIDE_RULE)
            yield each
        if links := book.package.links(part):
            for node in book.package.xml(links_part(part)):
                if node.get("Target", "").startswith("#"):
                    yield Mention(Role.SOURCE, home, links_part(part), node, "Target", "#")
        for link in links:
            if link.part and link.part not in seen and link.kind not in WITHOUT_ADDRESSES:
                seen.add(link.part)
                pending.append((link.kind, link.part, home))


def _in_part(kind: str, part: str, home: str | None, root: Element) -> Iterator[Mention | UnknownPart]:
    places = PLACES[kind]
    attributes: dict[str, list[str | None]] = {}
    for name, attribute in places:
        attributes.setdefault(name, []).append(attribute)
    for node in root.iter(*("{*}" + name for name in attributes)) if attributes else ():
        for attribute in attributes[name := local_name(node)]:
            role, text = places[name, attribute], node.get(attribute) if attribute else node.text
            if not text or text.isspace() or role is Role.OWN_WAY:
                continue
            if attribute in ("ref", "location") and role is Role.SOURCE and link_id(node):
                continue  # It is an address in another file.
            if attribute == "location" and re.search(r"(^|!)R[0-9]+C[0-9]+", text):
                yield UnknownPart("a link in R1C1 style", kind, part, None if "!" in text else home)
            cells = _rule_cells(node) if role is Role.RULE else None
            if role is Role.RULE and not cells:
                role = Role.SOURCE  # It is a sparkline's data.
            yield Mention(role, node.get("sheet", home), part, node, attribute, cells=cells)
    # Any other element with such an attribute is a feature that is newer than the table.
    for attribute in ("ref", "sqref") if home and kind not in ("chart", "chartEx", "drawing") else ():
        for node in root.iterfind(f".//*[@{attribute}]"):
            if (local_name(node), attribute) not in places:
                yield UnknownPart(f"<{local_name(node)}>", kind, part, home)


def _rule_cells(node: Element) -> Area | None:
    for owner in node.iterancestors(*_RULE_OWNERS):
        if areas := [Area.parse(name) for name in rule_ranges(owner) if "#" not in name]:
            return bounding_range(areas)
    return None
