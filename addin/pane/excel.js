// The host in Excel: takes the open workbook, and offers the ways to use its design.

import { THIS_SHEET } from "./choices.js";
import { fingerprint } from "./fingerprint.js";
import { applyInPlace, Interrupted, Outdated } from "./in-place.js";
import { requireSmall } from "./server.js";
import { takeSnapshot } from "./snapshot.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

const ELSEWHERE = `Save it, open ${location.origin} in a browser and drop the file there.`;

/** @param {string} version */
const supports = (version) => Office.context.requirements.isSetSupported("ExcelApi", version);

/** @param {() => void} onEdited @returns {Promise<Host>} */
export async function excelHost(onEdited) {
  if (typeof Office === "undefined") {
    throw new Error("Microsoft's add-in library did not load. Connect to the internet and reopen the pane.");
  }
  const { host } = await Office.onReady();
  if (host !== Office.HostType.Excel)
    throw new Error(`This page is for Excel. In a browser, open ${location.origin}.`);
  if (!supports("1.8")) throw new Error(`This Excel is too old to design the open workbook. ${ELSEWHERE}`);
  // Without this event, an edit is still found before a design is applied.
  await Excel.run((context) => {
    context.workbook.worksheets.onChanged.add(async () => onEdited());
    return context.sync();
  }).catch(() => {});
  return { sheetNames: async () => (await readTabs()).visible, take };
}

function readTabs() {
  return Excel.run(async (context) => {
    const book = context.workbook.load("name");
    const sheets = book.worksheets.load("items/name,items/visibility");
    const active = book.worksheets.getActiveWorksheet().load("name");
    await context.sync();
    const visible = sheets.items.filter(({ visibility }) => visibility === "Visible").map(({ name }) => name);
    return { name: book.name, active: active.name, visible };
  }).catch((error) => {
    const editing = error.code === Excel.ErrorCodes.invalidOperationInCellEditMode;
    throw new Error(editing ? "Finish editing the cell, then try again." : `Excel refused: ${error.message}`);
  });
}

/** @param {string} scope @param {Health} health @returns {Promise<Workbook>} */
async function take(scope, health) {
  const { name, active } = await readTabs();
  const sheet = scope === THIS_SHEET ? active : scope;
  // Before the file is taken, so that an edit between the two counts as a change.
  const snapshot = supports("1.11")
    ? await Excel.run((context) => takeSnapshot(context, health.in_place_cells, sheet || active)).catch(
        (error) =>
          `Excel did not let the cells be read (${error.message}), so they cannot be checked in place.`,
      )
    : "This Excel is too old to move cells in place.";
  const takeFile = async () => (await readTabs(), new File(await slices(health), name));
  const file = await takeFile();
  // Excel may hand over such a workbook as a plain .xlsx. A zip file lists its parts at its end.
  const mayHideMacros =
    /\.xl(s[mb]?|[at]m)$/i.test(name) && !(await file.slice(-(2 ** 22)).text()).includes("vbaProject.bin");

  /** @param {Plan} plan @param {Designer} redesign */
  const offerFor = (plan, redesign) =>
    offer(plan, file, snapshot, async (isApplied) => {
      const now = await takeFile();
      return (await fingerprint(now)) === (await fingerprint(file)) ? plan : redesign(now, isApplied);
    });
  return { file, sheet, mayHideMacros, offer: offerFor };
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

/** @param {string} content */
const openWorkbook = (content) =>
  Excel.createWorkbook(content).catch((error) => {
    throw new Error(`Excel could not open a new workbook (${error.message}). ${ELSEWHERE}`);
  });

/** @param {InPlace} plan @param {Snapshot} snapshot */
function whyNotInPlace({ sheets, refusal, left_out }, snapshot) {
  if (refusal) return `Not safe to apply in place. ${refusal}`;
  if (!sheets.length && left_out) return `Only a new workbook gets ${left_out}.`;
  return sheets.every(({ name }) => snapshot.grids.has(name))
    ? ""
    : "The workbook is too large to check in place.";
}

/** `snapshot` is a sentence if none could be taken. `latest` gives the design of the workbook as it is now.
 * @param {Plan} plan @param {File} original @param {Snapshot | string} snapshot
 * @param {(isApplied: boolean) => Promise<Plan>} latest @returns {Offer} */
function offer(plan, original, snapshot, latest) {
  const { sheets, refusal, left_out } = plan.in_place;
  const mayGroup = supports("1.20");
  /** @type {Action} */
  const asNew = {
    label: "Open as a new workbook",
    outlastsEdits: true,
    async run(progress) {
      progress("Opening a new workbook…");
      const now = await latest(Boolean(current.spent));
      await openWorkbook(now.workbook);
      const edits = now === plan ? "" : ", designed anew with any edits that you have made since";
      return { ...current, status: `Opened as a new workbook${edits}.` };
    },
  };
  /** @param {string} label @param {() => Promise<string>} content @returns {Action} */
  const fromBefore = (label, content) => ({
    label,
    async run(progress) {
      progress("Opening a new workbook…");
      await openWorkbook(await content());
      return {
        ...current,
        status: "Opened as a new workbook. It has no edit made since you pressed Design.",
      };
    },
  });
  const restore = fromBefore("Open the original", () => base64(original));
  /** @type {Offer} */
  let current = { actions: [asNew] };

  if (!sheets.length && !refusal && !left_out) return { ...current, status: "There is nothing to change." };
  const obstacle = typeof snapshot === "string" ? snapshot : whyNotInPlace(plan.in_place, snapshot);
  if (obstacle || typeof snapshot === "string")
    return { ...current, status: `${obstacle} Open the design as a new workbook.` };

  const lacking = left_out ? ` Only a new workbook gets ${left_out}.` : "";
  /** @type {Action} */
  const apply = {
    label: "Apply in place",
    async run(progress) {
      progress("Checking the workbook…");
      // The snapshot holds no formats, but a new highlight, say, leads to other operations.
      if (JSON.stringify((await latest(false)).in_place) !== JSON.stringify(plan.in_place))
        throw new Outdated();
      try {
        const { grouped, unstyled } = await applyInPlace(plan.in_place, snapshot, mayGroup, progress);
        const undo = grouped ? "Undo takes it all back." : "Undo may not take it all back in this Excel.";
        current = { actions: [asNew, restore], spent: true };
        const refused = unstyled.length
          ? ` Excel refused some of the new look of ${unstyled.join(", ")}.`
          : "";
        const status = `Applied, and the values were read back and match. ${undo}${lacking}${refused}`;
        return { ...current, status };
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
        const problem = `${error.message} The workbook may be partly changed. Use Undo, or open the original.`;
        const designed = fromBefore("Open the original's design", async () => plan.workbook);
        return (current = { problem, actions: [restore, designed], spent: true, keep: restore });
      }
    },
  };
  current = { actions: mayGroup && !left_out ? [apply, asNew] : [asNew, apply] };
  const caution = mayGroup ? "" : " If you apply it in place, Undo may not take it back in this Excel.";
  return { ...current, status: `The design is ready.${lacking}${caution}` };
}
