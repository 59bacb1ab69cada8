// Each of the server's operations as calls on Excel.

import { corners } from "./address.js";
import { styleChart } from "./charts.js";

const RANGES_AT_ONCE = 200; // Excel on the web caps a request at 5 MB
const SIDES = /** @type {const} */ ({
  left: "EdgeLeft",
  right: "EdgeRight",
  top: "EdgeTop",
  bottom: "EdgeBottom",
});
/** The file format's lines as the API's style and weight.
 * @type {Record<string, [Excel.RangeBorder["style"], Excel.RangeBorder["weight"]]>} */
const LINES = {
  hair: ["Continuous", "Hairline"],
  thin: ["Continuous", "Thin"],
  medium: ["Continuous", "Medium"],
  thick: ["Continuous", "Thick"],
  double: ["Double", "Thick"],
  dotted: ["Dot", "Thin"],
  dashed: ["Dash", "Thin"],
  dashDot: ["DashDot", "Thin"],
  dashDotDot: ["DashDotDot", "Thin"],
  mediumDashed: ["Dash", "Medium"],
  mediumDashDot: ["DashDot", "Medium"],
  mediumDashDotDot: ["DashDotDot", "Medium"],
  slantDashDot: ["SlantDashDot", "Medium"],
};

/** The API's name for an alignment or a paper is the file format's, with a capital. @param {string} name @returns {any} */
const apiName = (name) =>
  name === "centerContinuous" ? "CenterAcrossSelection" : name[0].toUpperCase() + name.slice(1);

/** How much wider this Excel's columns are than the server took them to be. A digit of Calibri 11 is
 * 5.25 points on Windows, but 6 on a Mac. @param {Excel.Worksheet} sheet @param {Gauge} gauge */
export async function widthScale(sheet, { column, points }) {
  const format = sheet.getRange(column).format.load("columnWidth");
  await sheet.context.sync();
  return points && format.columnWidth ? format.columnWidth / points : 1;
}

/** @param {Excel.Worksheet} sheet @param {Operation} operation @param {number} scale */
export async function perform(sheet, operation, scale) {
  if ("ranges" in operation) {
    for (const [place, address] of operation.ranges.entries()) {
      onRange(sheet, address, operation, scale);
      if ((place + 1) % RANGES_AT_ONCE === 0) await sheet.context.sync();
    }
  } else if ("source" in operation) await move(sheet, operation);
  else if ("cell" in operation) await place(sheet, operation, scale);
  else if (operation.op === "style_chart") await styleChart(sheet, operation);
  else if (operation.op === "remove_filter") sheet.autoFilter.remove();
  else if (operation.op === "unfreeze") sheet.freezePanes.unfreeze();
  else if (operation.op === "page") page(sheet.pageLayout, operation);
  else sheet.showGridlines = false;
  await sheet.context.sync();
}

/** @param {Excel.Worksheet} sheet @param {string} address @param {OnRanges} operation @param {number} scale */
function onRange(sheet, address, operation, scale) {
  const range = sheet.getRange(address);
  switch (operation.op) {
    case "format":
      return format(range, operation.look);
    case "border":
      return border(range, address, operation);
    case "merge":
      return (range.unmerge(), range.merge());
    case "width":
      return (range.format.columnWidth = operation.points * scale);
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
    case "break_above":
      return void sheet.horizontalPageBreaks.add(range);
    case "break_before":
      return void sheet.verticalPageBreaks.add(range);
  }
}

/** @param {Excel.Range} range @param {Look} look */
function format(range, look) {
  const { format } = range;
  if (look.font !== null) format.font.name = look.font;
  if (look.size !== null) format.font.size = look.size;
  if (look.bold !== null) format.font.bold = look.bold;
  if (look.italic !== null) format.font.italic = look.italic;
  if (look.colour !== null) format.font.color = `#${look.colour}`;
  if (look.fill === "none") format.fill.clear();
  else if (look.fill !== null) format.fill.color = `#${look.fill}`;
  if (look.horizontal !== null) format.horizontalAlignment = apiName(look.horizontal);
  if (look.vertical !== null) format.verticalAlignment = apiName(look.vertical);
  if (look.indent !== null) format.indentLevel = look.indent;
  if (look.wrap !== null) format.wrapText = look.wrap;
  if (look.number_format !== null) range.numberFormat = [[look.number_format]]; // one value fills a range
}

/** That side of every cell is the range's own edge and the lines inside it that run the same way.
 * @param {Excel.Range} range @param {string} address @param {Border} operation */
function border(range, address, { side, line, colour }) {
  const [first, , , last] = corners(address);
  const upright = side === "left" || side === "right";
  const borders = [range.format.borders.getItem(SIDES[side])];
  if (upright ? first.column < last.column : first.row < last.row)
    borders.push(range.format.borders.getItem(upright ? "InsideVertical" : "InsideHorizontal"));
  const [style, weight] = LINES[line] ?? LINES.thin;
  for (const each of borders)
    each.set(line === "none" ? { style: "None" } : { style, weight, color: `#${colour}` });
}

/** @param {Excel.PageLayout} layout @param {Page} operation */
function page(layout, { paper, orientation, fit, scale, margins, footer }) {
  if (paper) layout.paperSize = apiName(paper);
  if (orientation) layout.orientation = apiName(orientation);
  if (fit) layout.zoom = { horizontalFitToPages: fit[0], verticalFitToPages: fit[1] };
  if (scale) layout.zoom = { scale };
  if (margins) layout.setPrintMargins("Inches", margins);
  if (footer) layout.headersFooters.defaultForAllPages.set({ leftFooter: footer[0], rightFooter: footer[1] });
}

/** @param {Excel.Worksheet} sheet @param {Move} operation */
async function move(sheet, { source, target }) {
  const taken = sheet.getRange(target).getUsedRangeOrNullObject(true).load("address");
  await sheet.context.sync();
  if (!taken.isNullObject) throw new Error(`${taken.address} is not empty.`);
  sheet.getRange(source).moveTo(sheet.getRange(target));
}

/** Measures from a cell, since Excel's own rows may be a little taller or shorter than the plan's.
 * @param {Excel.Worksheet} sheet @param {Place} operation @param {number} scale */
async function place(sheet, { op, name, cell, left, top, width, height }, scale) {
  const corner = sheet.getRange(cell).load("left,top");
  const shape = op === "place_shape" ? sheet.shapes.getItem(name).load("lockAspectRatio") : null;
  await sheet.context.sync();
  const locked = shape?.lockAspectRatio;
  if (locked) shape.lockAspectRatio = false;
  Object.assign(shape ?? sheet.charts.getItem(name), {
    left: corner.left + left * scale,
    top: corner.top + top,
    width: shape ? width : width * scale, // a chart keeps to its columns, and a picture to its shape
    height,
  });
  if (locked) shape.lockAspectRatio = true;
}
