// The host in Excel: takes the open workbook, and offers the ways to use its design.

import { applyInPlace, Interrupted } from "./in-place.js";
import { requireSmall } from "./server.js";
import { takeSnapshot } from "./snapshot.js";

export const THIS_SHEET = "this";
const ELSEWHERE = `Save it, open ${location.origin} in a browser and drop the file there.`;

/** @param {string} version */
const supports = (version) => Office.context.requirements.isSetSupported("ExcelApi", version);

/** @returns {Promise<Host>} */
export async function excelHost() {
  if (typeof Office === "undefined") {
    throw new Error("Microsoft's add-in library did not load. Connect to the internet and reopen the pane.");
  }
  const { host } = await Office.onReady();
  if (host !== Office.HostType.Excel)
    throw new Error(`This page is for Excel. In a browser, open ${location.origin}.`);
  if (!supports("1.8")) throw new Error(`This Excel is too old to design the open workbook. ${ELSEWHERE}`);
  return async (scope, health) => {
    const { name, sheet, snapshot } = await Excel.run(async (context) => {
      const book = context.workbook.load("name");
      const active = book.worksheets.getActiveWorksheet().load("name");
      await context.sync();
      const sheet = scope === THIS_SHEET ? active.name : "";
      // Before the file is taken, so that an edit between the two counts as a change.
      const snapshot = supports("1.11")
        ? await takeSnapshot(context, health.in_place_cells, active.name)
        : null;
      return { name: book.name, sheet, snapshot };
    }).catch((error) => {
      const editing = error.code === Excel.ErrorCodes.invalidOperationInCellEditMode;
      throw new Error(
        editing ? "Finish editing the cell, then try again." : `Excel refused: ${error.message}`,
      );
    });
    const file = new File(await slices(health), name);
    // Excel may hand over such a workbook as a plain .xlsx. A zip file lists its parts at its end.
    const mayHideMacros =
      /\.xl(s[mb]?|[at]m)$/i.test(name) && !(await file.slice(-(2 ** 22)).text()).includes("vbaProject.bin");
    return { file, sheet, mayHideMacros, offer: (plan) => offer(plan, file, snapshot) };
  };
}

/** @template T @param {(done: (result: Office.AsyncResult<T>) => void) => void} call @returns {Promise<T>} */
function awaited(call) {
  return new Promise((resolve, reject) =>
    call((result) =>
      result.status === Office.AsyncResultStatus.Succeeded ? resolve(result.value) : reject(result.error),
    ),
  ).catch((error) => {
    throw new Error(`This Excel cannot hand over the workbook (${error.message}). ${ELSEWHERE}`);
  });
}

/** @param {Health} health */
async function slices(health) {
  /** @type {Office.File} */
  const file = await awaited((done) =>
    Office.context.document.getFileAsync(Office.FileType.Compressed, done),
  );
  try {
    requireSmall(file.size, health);
    const parts = [];
    for (let place = 0; place < file.sliceCount; place++) {
      /** @type {Office.Slice} */
      const slice = await awaited((done) => file.getSliceAsync(place, done));
      parts.push(new Uint8Array(slice.data));
    }
    return parts;
  } finally {
    await new Promise((done) => file.closeAsync(done)); // Excel lends only two at a time
  }
}

/** @param {File} file @returns {Promise<string>} */
function base64(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve) => (reader.onload = () => resolve(String(reader.result).split(",")[1])));
}

/** @param {string} label @param {() => Promise<string>} content @param {() => Offer} next @returns {Action} */
function opening(label, content, next) {
  return {
    label,
    async run(progress) {
      progress("Opening a new workbook…");
      await Excel.createWorkbook(await content()).catch((error) => {
        throw new Error(`Excel could not open a new workbook (${error.message}). ${ELSEWHERE}`);
      });
      return next();
    },
  };
}

/** @param {Plan} plan @param {File} original @param {import("./snapshot.js").Snapshot | null} snapshot @returns {Offer} */
function offer(plan, original, snapshot) {
  const { sheets, refusal } = plan.in_place;
  const oneUndoStep = supports("1.20");
  const opened = () => ({ ...current, status: "Opened as a new workbook." });
  const asNew = opening("Open as a new workbook", async () => plan.workbook, opened);
  const restore = opening("Open the original", () => base64(original), opened);
  /** @type {Offer} */
  let current = { actions: [asNew] };

  const notInPlace = (/** @type {string} */ why) => ({
    ...current,
    status: `${why} Open the design as a new workbook.`,
  });
  if (refusal) return notInPlace(`Not safe to apply in place. ${refusal}`);
  if (!sheets.length) return { ...current, status: "There is nothing to change." };
  if (!snapshot) return notInPlace("This Excel is too old to move cells in place.");
  if (sheets.some(({ name }) => !snapshot.grids.has(name)))
    return notInPlace("The workbook is too large to check in place.");

  const undo = (/** @type {boolean} */ grouped) =>
    grouped ? "Undo takes it all back" : "Undo may not take it back in this Excel";
  /** @type {Action} */
  const apply = {
    label: "Apply in place",
    async run(progress) {
      let grouped;
      try {
        grouped = await applyInPlace(plan.in_place, snapshot, oneUndoStep, progress);
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
        const problem = `${error.message} The workbook may be partly changed. Use Undo, or open the original.`;
        return (current = { problem, actions: [restore, asNew], spent: true });
      }
      current = { actions: [asNew, restore], spent: true };
      return { ...current, status: `Applied, and the values were read back and match. ${undo(grouped)}.` };
    },
  };
  current = { actions: oneUndoStep ? [apply, asNew] : [asNew, apply] };
  return {
    ...current,
    status: oneUndoStep ? "The design is ready." : `If you apply it in place, ${undo(false)}.`,
  };
}
