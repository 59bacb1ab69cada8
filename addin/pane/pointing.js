// Correcting by pointing: a click in either picture, or the sheet's button, asks what those cells are.

import { address, corners } from "./address.js";
import { find, findAll } from "./dom.js";
import { ROLES } from "./recipe.js";

const ROW_ROLES = ["header", "section", "total", "subtotal", "grand_total", "data"];
export const TEXT_ROLES = ["title", "caption", "text"];
export const BLOCK_ROLES = ["table", "form", "key_figures"];
/** @type {Record<string, string>} */
const KINDS = {
  amount: "amounts",
  count: "counts",
  percent: "percentages (0.25 is 25%)",
  "scaled percent": "percentages (25 is 25%)",
  number: "plain numbers",
  year: "years",
  code: "codes",
};
/** The roles that each sort of target can have. */
const OFFERED = {
  row: [...ROW_ROLES, ...TEXT_ROLES],
  column: ["labels"],
  block: [...BLOCK_ROLES, ...TEXT_ROLES],
  cells: [...BLOCK_ROLES, ...ROW_ROLES, ...TEXT_ROLES, "labels"],
  chart: [],
};
/** What the field for a value is called, by the key that it is for. @type {Record<string, string>} */
const VALUES = { formats: "Format", chart_titles: "Title" };

const dialog = /** @type {HTMLDialogElement} */ (find("#pointing"));
const [where, what] = /** @type {HTMLSelectElement[]} */ (["#where", "#what"].map((id) => find(id)));
const [cells, value] = /** @type {HTMLInputElement[]} */ (["#cells", "#value"].map((id) => find(id)));

/** The sheet that the dialog is about, and what it lists. @type {{ section: HTMLElement, targets: Target[] }} */
let open;

/** @param {(correction: Correction, section: string) => void} onCorrected */
export function startPointing(onCorrected) {
  find("#results").addEventListener("click", (event) => {
    const clicked = /** @type {HTMLElement} */ (event.target);
    const section = /** @type {HTMLElement | null} */ (clicked.closest("[data-targets]"));
    const canvas = /** @type {HTMLElement | null} */ (clicked.closest(".canvas.pointable"));
    if (!section || !(canvas || clicked.matches(".correct"))) return;
    /** @type {Target[]} */
    const all = JSON.parse(section.dataset.targets ?? "");
    const doubtsFirst = [...all.filter(({ doubt }) => doubt), ...all.filter(({ doubt }) => !doubt)];
    const targets = canvas ? under(event, canvas, all) : doubtsFirst;
    if (targets.length) ask(section, targets);
  });
  where.onchange = showTarget;
  cells.oninput = () => listChoices("cells");
  what.onchange = showValue;
  dialog.onclose = () => highlight();
  find("#close").onclick = () => dialog.close();
  find("#pointing form").onsubmit = () => {
    const [key, kind] = what.value.split("=");
    const sheet = open.section.dataset.name ?? "";
    onCorrected({ sheet, cells: cells.value.trim(), key, value: kind ?? value.value }, open.section.id);
  };
}

/** Lists what lies under the pointer. A chart covers the cells, and a row is meant more often than its block.
 * @param {MouseEvent} event @param {HTMLElement} canvas @param {Target[]} targets */
function under(event, canvas, targets) {
  const image = /** @type {HTMLImageElement} */ (canvas.querySelector("img"));
  const frame = image.getBoundingClientRect();
  const scale = Number(image.getAttribute("width")) / frame.width;
  const [x, y] = [(event.clientX - frame.left) * scale, (event.clientY - frame.top) * scale];
  const hit = targets.filter(({ boxes }) => {
    const [left, top, right, bottom] = boxes[sideOf(canvas)];
    return left <= x && x < right && top <= y && y < bottom;
  });
  const [row, column] = ["row", "column"].map((sort) => hit.find((each) => each.sort === sort));
  if (row && column) hit.push(crossing(row, column));
  return ["chart", "row", "column", "cells", "block"].flatMap((sort) =>
    hit.filter((each) => each.sort === sort),
  );
}

/** @param {Target} row @param {Target} column @returns {Target} */
function crossing(row, column) {
  const cells = address({ ...corners(row.cells)[0], column: corners(column.cells)[0].column });
  const boxes = column.boxes.map(([left, , right], side) => [
    left,
    row.boxes[side][1],
    right,
    row.boxes[side][3],
  ]);
  return { sort: "cells", name: `Cell ${cells}`, cells, reading: "", doubt: null, boxes };
}

/** @param {HTMLElement} canvas */
const sideOf = (canvas) => Number(canvas.querySelector("img")?.dataset.side === "after");

/** @param {HTMLElement} section @param {Target[]} targets */
function ask(section, targets) {
  open = { section, targets };
  where.replaceChildren(...targets.map(({ name, doubt }) => new Option(doubt ? `? ${name}` : name)));
  value.value = "";
  showTarget();
  dialog.showModal();
  // The dialog stands at the foot of the window, and must not hide what it asks about.
  const marks = findAll(".chosen", section).map((each) => each.getBoundingClientRect());
  const seen = marks.filter(({ top }) => top >= 0 && top < innerHeight).map(({ top }) => top);
  const hidden = seen.length && Math.min(...seen) + 60 - dialog.getBoundingClientRect().top;
  if (hidden > 0) scrollBy(0, hidden);
}

function showTarget() {
  const target = open.targets[where.selectedIndex];
  const reading = ROLES[target.reading] ?? KINDS[target.reading];
  const doubt = target.doubt ? ` It may be ${ROLES[target.doubt]}.` : "";
  find("#reading").textContent = reading ? `Read as ${reading}.${doubt}` : "";
  cells.value = target.cells;
  find("#cells-field").hidden = target.sort === "chart";
  listChoices(target.sort);
  what.value = target.doubt ?? "";
  showValue();
  highlight(target);
}

/** @param {keyof typeof OFFERED} sort */
function listChoices(sort) {
  const chosen = what.value;
  /** @param {string} words @param {string} key */
  const option = (words, key) => new Option(words[0].toUpperCase() + words.slice(1), key);
  const figures = Object.assign(document.createElement("optgroup"), { label: "Its figures" });
  figures.append(
    ...Object.entries(KINDS).map(([kind, words]) => option(words, `kinds=${kind}`)),
    option("a number format…", "formats"),
  );
  what.replaceChildren(
    new Option("Choose…", ""),
    ...OFFERED[sort].map((role) => option(ROLES[role], role)),
    option("leave this alone", "leave"),
    sort === "chart" ? option("a title…", "chart_titles") : figures,
  );
  what.value = [...what.options].some((each) => each.value === chosen) ? chosen : "";
}

function showValue() {
  const name = VALUES[what.value];
  find("#value-field").hidden = !(value.required = Boolean(name));
  find("#value-name").textContent = name;
  value.placeholder = what.value === "formats" ? "#,##0.0" : "";
}

/** Outlines a target in both pictures. @param {Target} [target] */
function highlight(target) {
  for (const mark of findAll(".chosen")) mark.remove();
  if (!target) return;
  for (const canvas of findAll(".canvas", open.section)) {
    const [left, top, right, bottom] = target.boxes[sideOf(canvas)];
    const mark = Object.assign(document.createElement("span"), { className: "chosen" });
    mark.style.cssText = `--x: ${left}; --y: ${top}; --w: ${right - left}; --h: ${bottom - top}`;
    canvas.append(mark);
  }
}
