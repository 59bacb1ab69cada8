// Applies a plan to the open workbook: check, change, read back.

import { address, corners, holds } from "./address.js";
import { perform } from "./operations.js";
import { readGrids, readOutline } from "./snapshot.js";

/** @typedef {import("./snapshot.js").Cell} Cell */

/** A failure after the workbook has begun to change. */
export class Interrupted extends Error {}

/** @param {InPlace} plan @param {import("./snapshot.js").Snapshot} snapshot @param {boolean} oneUndoStep
 * @param {(text: string, share?: number) => void} progress */
export function applyInPlace({ sheets, volatile }, snapshot, oneUndoStep, progress) {
  const options = { delayForCellEdit: true, ...(oneUndoStep && { mergeUndoGroup: true }) };
  progress("Checking the workbook. If you are editing a cell, finish first.");
  return Excel.run(options, async (context) => {
    const sameOutline = (await readOutline(context)).outline === snapshot.outline;
    const before = sameOutline && (await readGrids(context, snapshot.grids.keys()));
    if (!before || entered(before) !== entered(snapshot.grids)) {
      throw new Error(
        "The workbook has changed since it was designed, so nothing was applied. Design it again.",
      );
    }
    const steps = sheets.flatMap(({ name, operations }) =>
      operations.map((operation) => ({ name, operation })),
    );
    let doing = "Starting";
    try {
      context.workbook.worksheets.getActiveWorksheet().getRange("A1").select(); // a selected chart stops a merge
      for (const [done, { name, operation }] of steps.entries()) {
        doing = `Step ${done + 1} of ${steps.length} (${operation.op.replace("_", " ")} on ${name})`;
        progress("Applying…", done / steps.length);
        await perform(context.workbook.worksheets.getItem(name), operation);
        if (operation.op === "move") follow(before.get(name) ?? [], operation);
      }
      doing = "Reading the values back";
      progress(`${doing}…`);
      for (const [name, cells] of await readGrids(context, before.keys())) {
        requireSame(name, before.get(name) ?? [], cells, volatile);
      }
    } catch (error) {
      throw new Interrupted(`${doing} failed: ${/** @type {Error} */ (error).message}`);
    }
  });
}

/** What was typed, without the results that follow from it. @param {Map<string, Cell[]>} grids */
function entered(grids) {
  const typed = [...grids.values()].map((cells) => cells.filter(({ formula }) => formula !== ""));
  return JSON.stringify(typed, ["row", "column", "formula"]);
}

/** @param {Cell[]} cells @param {Move} move */
function follow(cells, { source, target }) {
  const [from, [goal]] = [corners(source), corners(target)];
  const [first] = from;
  for (const cell of cells.filter((each) => holds(from, each))) {
    cell.row += goal.row - first.row;
    cell.column += goal.column - first.column;
  }
}

/** @param {string} sheet @param {Cell[]} expected @param {Cell[]} found @param {boolean} volatile */
function requireSame(sheet, expected, found, volatile) {
  const [wanted, actual] = [expected, found].map(
    (cells) => new Map(cells.map((cell) => [address(cell), essence(cell, volatile)])),
  );
  for (const name of [...wanted.keys(), ...actual.keys()]) {
    if (wanted.get(name) !== actual.get(name))
      throw new Error(`${sheet}!${name} does not hold what it should.`);
  }
}

/** A formula's text changes with its references, so its result stands for it. @param {Cell} cell @param {boolean} volatile */
function essence({ formula, value }, volatile) {
  const calculated = formula !== value;
  const shifting = volatile && calculated && value !== "#REF!";
  return JSON.stringify([calculated, shifting ? null : value]);
}
