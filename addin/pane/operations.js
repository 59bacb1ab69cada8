// Each of the server's operations as calls on Excel.

const RANGES_AT_ONCE = 200; // Excel on the web caps a request at 5 MB
const BORDERS = /** @type {const} */ ([
  "EdgeLeft",
  "EdgeRight",
  "EdgeTop",
  "EdgeBottom",
  "InsideVertical",
  "InsideHorizontal",
]);
const HORIZONTAL = /** @type {const} */ ({ left: "Left", center: "Center", right: "Right" });
const VERTICAL = /** @type {const} */ ({ top: "Top", center: "Center", bottom: "Bottom" });

/** @param {Excel.Worksheet} sheet @param {Operation} operation */
export async function perform(sheet, operation) {
  if ("ranges" in operation) {
    for (const [place, address] of operation.ranges.entries()) {
      onRange(sheet, sheet.getRange(address), operation);
      if ((place + 1) % RANGES_AT_ONCE === 0) await sheet.context.sync();
    }
  } else if ("source" in operation) await move(sheet, operation);
  else if ("cell" in operation) await place(sheet, operation);
  else if (operation.op === "remove_filter") sheet.autoFilter.remove();
  else if (operation.op === "unfreeze") sheet.freezePanes.unfreeze();
  else if (operation.op === "hide_gridlines") sheet.showGridlines = false;
  else {
    sheet.pageLayout.orientation = operation.op === "portrait" ? "Portrait" : "Landscape";
    sheet.pageLayout.zoom = { horizontalFitToPages: 1, verticalFitToPages: 0 };
  }
  await sheet.context.sync();
}

/** @param {Excel.Worksheet} sheet @param {Excel.Range} range @param {OnRanges} operation */
function onRange(sheet, range, operation) {
  switch (operation.op) {
    case "format":
      return format(range.format, operation.look);
    case "clear_borders":
      return BORDERS.forEach((side) => (range.format.borders.getItem(side).style = "None"));
    case "merge":
      return (range.unmerge(), range.merge());
    case "width":
      return (range.format.columnWidth = operation.points);
    case "height":
      return (range.format.rowHeight = operation.points);
    case "fit_rows":
      return range.format.autofitRows();
    case "reset_widths":
      return (range.format.useStandardWidth = true);
    case "hide_rows":
    case "show_rows":
      return (range.rowHidden = operation.op === "hide_rows");
    case "hide_columns":
    case "show_columns":
      return (range.columnHidden = operation.op === "hide_columns");
    case "add_filter":
      return sheet.autoFilter.apply(range);
    case "freeze":
      return sheet.freezePanes.freezeAt(range);
    case "print_area":
      return sheet.pageLayout.setPrintArea(range);
    case "repeat_rows":
      return sheet.pageLayout.setPrintTitleRows(range);
    case "repeat_columns":
      return sheet.pageLayout.setPrintTitleColumns(range);
  }
}

/** @param {Excel.RangeFormat} format @param {Look} look */
function format(format, look) {
  if (look.bold) format.font.bold = true;
  if (look.size) format.font.size = look.size;
  if (look.colour) format.font.color = `#${look.colour}`;
  if (look.fill) format.fill.color = `#${look.fill}`;
  if (look.horizontal) format.horizontalAlignment = HORIZONTAL[look.horizontal];
  if (look.vertical) format.verticalAlignment = VERTICAL[look.vertical];
  if (look.indent) format.indentLevel = look.indent;
  if (look.wrap) format.wrapText = true;
  const rules = {
    EdgeTop: look.rule_above,
    InsideHorizontal: look.rule_below ?? look.rule_above,
    EdgeBottom: look.rule_below,
  };
  for (const [side, colour] of Object.entries(rules)) {
    if (!colour) continue;
    const border = format.borders.getItem(/** @type {Excel.BorderIndex} */ (side));
    border.set({ style: "Continuous", weight: "Thin", color: `#${colour}` });
  }
}

/** @param {Excel.Worksheet} sheet @param {Move} operation */
async function move(sheet, { source, target }) {
  const taken = sheet.getRange(target).getUsedRangeOrNullObject(true).load("address");
  await sheet.context.sync();
  if (!taken.isNullObject) throw new Error(`${taken.address} is not empty.`);
  sheet.getRange(source).moveTo(sheet.getRange(target));
}

/** From its cell, since Excel's own rows may be a little taller or shorter than the plan's.
 * @param {Excel.Worksheet} sheet @param {Place} operation */
async function place(sheet, { op, name, cell, left, top, width, height }) {
  const corner = sheet.getRange(cell).load("left,top");
  const shape = op === "place_shape" ? sheet.shapes.getItem(name).load("lockAspectRatio") : null;
  await sheet.context.sync();
  const locked = shape?.lockAspectRatio;
  if (locked) shape.lockAspectRatio = false;
  Object.assign(shape ?? sheet.charts.getItem(name), {
    left: corner.left + left,
    top: corner.top + top,
    width,
    height,
  });
  if (locked) shape.lockAspectRatio = true;
}
