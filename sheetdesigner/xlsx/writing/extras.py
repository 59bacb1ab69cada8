"""Writes what the extras add outside the cells: conditional formats, and the names of a table's columns."""

from __future__ import annotations

from ..markup import Element, add
from ..plan import SheetPlan
from ..sheet import Sheet
from ..styles.writer import StyleWriter
from ..worksheet.order import sheet_child
from .output import Output


def write_rules(root: Element, plan: SheetPlan, styles: StyleWriter) -> None:
    """The new rules come last, in the file and in priority, so that the author's win where both apply."""
    last = max((int(node.get("priority", 0)) for node in root.iter("{*}cfRule")), default=0)
    for priority, rule in enumerate(plan.rules, last + 1):
        earlier = root.findall("{*}conditionalFormatting")
        if earlier:
            earlier[-1].addnext(group := add(root, "conditionalFormatting"))
        else:
            group = sheet_child(root, "conditionalFormatting")
        group.set("sqref", " ".join(map(str, rule.areas)))
        look = str(styles.rule_format(rule.look))
        node = add(group, "cfRule", type="expression", dxfId=look, priority=str(priority))
        add(node, "formula").text = rule.formula


def rename_table_columns(sheet: Sheet, plan: SheetPlan, output: Output) -> None:
    """Excel repairs a table whose columns are not named exactly as its headings."""
    for table in (each for each in sheet.tables if each.kind == "table" and each.header_rows):
        for retype in plan.retypes:
            offset = retype.column - table.area.left
            if table.area.top in retype.rows and 0 <= offset < table.area.columns:
                name = str(retype.values[retype.rows.index(table.area.top)])
                output.tree(table.part).findall("{*}tableColumns/*")[offset].set("name", name)
