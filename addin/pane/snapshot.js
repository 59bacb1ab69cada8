// Reads the open workbook, to tell whether it has changed and whether its values survived.

// Excel on the web caps a reply at 5 MB. A cell is read twice over, as its formula and its value.
const CELLS_AT_ONCE = 10_000;

/** @typedef {{ row: number, column: number, formula: unknown, value: unknown }} Cell */
/** @typedef {{ outline: string, grids: Map<string, Cell[]> }} Snapshot */

/** Every sheet's extent and objects, and the cells of as many sheets as fit the budget.
 * @param {Excel.RequestContext} context @param {number} budget @param {string} first @returns {Promise<Snapshot>} */
export async function takeSnapshot(context, budget, first) {
  const { outline, sizes } = await readOutline(context);
  const names = [];
  for (const { name, size } of sizes.sort((a, b) => +(b.name === first) - +(a.name === first))) {
    if (size > budget) continue;
    budget -= size;
    names.push(name);
  }
  return { outline, grids: await readGrids(context, names) };
}

/** @param {Excel.RequestContext} context */
export async function readOutline(context) {
  const sheets = context.workbook.worksheets.load("items/name");
  const names = context.workbook.names.load("items/name,items/formula");
  await context.sync();
  const box = "items/name,items/left,items/top,items/width,items/height";
  const found = sheets.items.map((sheet) => ({
    name: sheet.name,
    used: sheet.getUsedRangeOrNullObject(true).load("address,rowCount,columnCount,left,top,width,height"),
    rest: [
      sheet.protection.load("protected"),
      sheet.charts.load(box),
      sheet.shapes.load(box),
      sheet.tables.load("items/name"),
    ],
  }));
  await context.sync();
  return {
    outline: JSON.stringify([
      names,
      found.map(({ name, used, rest }) => [name, used.isNullObject || used, rest]),
    ]),
    sizes: found.map(({ name, used }) => ({
      name,
      size: used.isNullObject ? 0 : used.rowCount * used.columnCount,
    })),
  };
}

/** The cells that hold anything, sheet by sheet.
 * @param {Excel.RequestContext} context @param {Iterable<string>} names */
export async function readGrids(context, names) {
  /** @type {Map<string, Cell[]>} */
  const grids = new Map();
  for (const name of names) {
    const sheet = context.workbook.worksheets.getItem(name);
    const used = sheet.getUsedRangeOrNullObject(true).load("rowIndex,columnIndex,rowCount,columnCount");
    await context.sync();
    grids.set(name, used.isNullObject ? [] : await readBlock(context, name, used.toJSON()));
  }
  return grids;
}

/** Reads a block in halves if it has many cells, or if Excel finds their texts too long for one reply.
 * @param {Excel.RequestContext} context @param {string} name @param {Excel.Interfaces.RangeData} block
 * @returns {Promise<Cell[]>} */
async function readBlock(context, name, { rowIndex = 0, columnIndex = 0, rowCount = 1, columnCount = 1 }) {
  if (rowCount * columnCount <= CELLS_AT_ONCE) {
    const sheet = context.workbook.worksheets.getItem(name);
    const part = sheet
      .getRangeByIndexes(rowIndex, columnIndex, rowCount, columnCount)
      .load("formulas,values");
    try {
      await context.sync();
      const { formulas, values } = part;
      return formulas
        .flatMap((line, down) =>
          line.map((formula, across) => ({
            row: rowIndex + down,
            column: columnIndex + across,
            formula,
            value: values[down][across],
          })),
        )
        .filter(({ formula, value }) => formula !== "" || value !== "");
    } catch (error) {
      const { code } = /** @type {OfficeExtension.Error} */ (error);
      if (code !== Excel.ErrorCodes.responsePayloadSizeLimitExceeded || rowCount * columnCount === 1)
        throw error;
    }
  }
  const whole = { rowIndex, columnIndex, rowCount, columnCount };
  const [start, count] = /** @type {["rowIndex" | "columnIndex", "rowCount" | "columnCount"]} */ (
    rowCount > 1 ? ["rowIndex", "rowCount"] : ["columnIndex", "columnCount"]
  );
  const half = Math.floor(whole[count] / 2);
  const first = await readBlock(context, name, { ...whole, [count]: half });
  const rest = { ...whole, [start]: whole[start] + half, [count]: whole[count] - half };
  return first.concat(await readBlock(context, name, rest));
}
