// Applies a plan to the open workbook: check, change, read back.

import { address, corners, holds } from "./address.js";
import { perform, widthScale } from "./operations.js";
import { readGrids, readOutline } from "./snapshot.js";

/** @typedef {import("./snapshot.js").Cell} Cell */
/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

const NO_UNDO = "UndoNotSupported";
const WAIT_FOR_TYPING = { delayForCellEdit: true };

export class Outdated extends Error {
  message = "The workbook has changed since it was designed, so nothing was applied. Design it again.";
}
/** A failure after the workbook has begun to change. */
export class Interrupted extends Error {}

/** Resolves to whether the changes make one undo step, and to the charts whose new look Excel refused.
 * @param {InPlace} plan @param {Snapshot} snapshot @param {boolean} mayGroup @param {Progress} progress */
export async function applyInPlace({ sheets, volatile }, snapshot, mayGroup, progress) {
  progress("Checking the workbook. If you are editing a cell, finish first.");
  const { expected, steps } = await Excel.run(WAIT_FOR_TYPING, (context) =>
    prepare(context, sheets, snapshot),
  );
  let [done, begun, doing] = [0, false, "Starting"];
  /** @type {string[]} */
  const unstyled = [];

  /** Goes on from the first step that is not done. @param {Excel.RequestContext} context */
  async function carryOut(context) {
    context.workbook.worksheets.getActiveWorksheet().getRange("A1").select(); // a selected chart stops a merge
    await context.sync();
    for (begun = true; done < steps.length; done++) {
      const { name, operation, scale } = steps[done];
      doing = `Step ${done + 1} of ${steps.length} (${operation.op.replace("_", " ")} on ${name})`;
      progress("Applying…", done / steps.length);
      await perform(context.workbook.worksheets.getItem(name), operation, scale).catch((error) => {
        // A chart's look holds no data, so it is no reason to leave the rest undone.
        if (operation.op !== "style_chart" || error.code === NO_UNDO) throw error;
        unstyled.push(`${operation.name} on ${name}`);
      });
      if (operation.op === "move") follow(expected.get(name) ?? [], operation);
    }
  }

  /** Excel may refuse the group, or a call inside it. A refused call has changed nothing. */
  async function carryOutAsOne() {
    try {
      await Excel.run({ ...WAIT_FOR_TYPING, mergeUndoGroup: true }, carryOut);
      return true;
    } catch (error) {
      if (begun && /** @type {OfficeExtension.Error} */ (error).code !== NO_UNDO) throw error;
      return false;
    }
  }

  try {
    const grouped = mayGroup && (await carryOutAsOne());
    if (!grouped) await Excel.run(WAIT_FOR_TYPING, carryOut);
    progress(`${(doing = "Reading the values back")}…`);
    const found = await Excel.run(WAIT_FOR_TYPING, (context) => readGrids(context, expected.keys()));
    for (const [name, cells] of found) requireSame(name, expected.get(name) ?? [], cells, volatile);
    return { grouped, unstyled };
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw begun ? new Interrupted(`${doing} failed: ${message}`) : new Error(`Excel refused: ${message}`);
  }
}

/** Checks that the workbook is the one that was designed, and lists the steps.
 * @param {Excel.RequestContext} context @param {InPlace["sheets"]} sheets @param {Snapshot} snapshot */
async function prepare(context, sheets, snapshot) {
  const sameOutline = (await readOutline(context)).outline === snapshot.outline;
  const expected = sameOutline && (await readGrids(context, snapshot.grids.keys()));
  if (!expected || entered(expected) !== entered(snapshot.grids)) throw new Outdated();
  const steps = [];
  for (const { name, gauge, operations } of sheets) {
    const scale = await widthScale(context.workbook.worksheets.getItem(name), gauge);
    steps.push(...operations.map((operation) => ({ name, operation, scale })));
  }
  return { expected, steps };
}

/** What was typed, without the results that follow from it. @param {Map<string, Cell[]>} grids */
function entered(grids) {
  const typed = [...grids.values()].map((cells) => cells.filter(({ formula }) => formula !== ""));
  return JSON.stringify(typed, ["row", "column", "formula"]);
}

/** Shifts the expected cells as the move shifts the real ones. @param {Cell[]} cells @param {Move} move */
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
    (cells) => new Map(cells.map((cell) => [address(cell), comparable(cell, volatile)])),
  );
  for (const name of [...wanted.keys(), ...actual.keys()]) {
    if (wanted.get(name) !== actual.get(name))
      throw new Error(`${sheet}!${name} does not hold what it should.`);
  }
}

/** A formula's text changes with its references, so its result stands for it. @param {Cell} cell @param {boolean} volatile */
function comparable({ formula, value }, volatile) {
  const calculated = formula !== value;
  const shifting = volatile && calculated && value !== "#REF!";
  return JSON.stringify([calculated, shifting ? null : value]);
}
