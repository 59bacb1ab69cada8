// Reads the open workbook, to tell whether it has changed and whether its values survived.

const CELLS_AT_ONCE = 20_000; // Excel on the web caps a reply at 5 MB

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
    /** @type {Cell[]} */
    const cells = [];
    grids.set(name, cells);
    if (used.isNullObject) continue;
    const [end, step] = [used.rowIndex + used.rowCount, Math.ceil(CELLS_AT_ONCE / used.columnCount)];
    for (let top = used.rowIndex; top < end; top += step) {
      const rows = Math.min(step, end - top);
      const part = sheet
        .getRangeByIndexes(top, used.columnIndex, rows, used.columnCount)
        .load("formulas,values");
      await context.sync();
      const { formulas, values } = part;
      formulas.forEach((line, down) =>
        line.forEach((formula, across) => {
          const value = values[down][across];
          if (formula !== "" || value !== "")
            cells.push({ row: top + down, column: used.columnIndex + across, formula, value });
        }),
      );
    }
  }
  return grids;
}
