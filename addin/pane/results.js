// Shows a plan. Whatever comes from a workbook is set as text, or as a picture that can run no script.

import { address, corners, holds } from "./address.js";

const MOST_LISTED = 200;

/** @template {Element} [T=HTMLElement] @param {string} selector @param {ParentNode} [within] @returns {T} */
export const find = (selector, within = document) => /** @type {T} */ (within.querySelector(selector));

/** @param {string} words */
export const sentence = (words) => words[0].toUpperCase() + words.slice(1).replaceAll("_", " ");

/** @param {string} id */
const copy = (id) => document.importNode(/** @type {HTMLTemplateElement} */ (find(id)).content, true);

/** @param {SheetReport} sheet @param {Pictures} pictures @param {string[]} pins */
export function sheetSection(sheet, pictures, pins) {
  const section = copy("#sheet");
  const { name, action, themed, reason, components, score_before: before, score_after: after } = sheet;
  find("h2", section).textContent = name;
  const score = components.length
    ? `\nScore ${before.total.toFixed(2)} → ${after.total.toFixed(2)} of 6`
    : "";
  find(".score", section).textContent = `${sentence(action)}${themed ? " and themed" : ""}${score}`;
  find(".verdict", section).textContent = reason && `Not rearranged: ${reason}.`;
  if (!components.length) section.querySelectorAll(".pictures, details").forEach((each) => each.remove());
  else {
    showPictures(
      section,
      name,
      action === "unchanged" ? [pictures.before] : [pictures.before, pictures.after],
    );
    addRows(find("tbody", section), before, after, 2);
    addRows(find("tbody", section), sheet.defects_before, sheet.defects_after, 0);
    find("ul", section).append(
      ...components.slice(0, MOST_LISTED).map((each) => componentItem(sheet, each, pins)),
    );
    if (components.length > MOST_LISTED)
      find(".parts summary", section).append(` (${MOST_LISTED} of ${components.length})`);
  }
  return section;
}

/** @param {ParentNode} section @param {string} name @param {string[]} pictures */
function showPictures(section, name, pictures) {
  section.querySelectorAll("figure").forEach((figure, place) => {
    if (!pictures[place]) return figure.remove();
    const [image, button] = [find("img", figure), find("button", figure)];
    image.setAttribute("src", `data:image/svg+xml,${encodeURIComponent(pictures[place])}`);
    image.setAttribute("alt", `${name}, ${place ? "after" : "before"}`);
    button.onclick = () =>
      button.setAttribute("aria-pressed", String(button.getAttribute("aria-pressed") === "false"));
  });
}

/** @param {HTMLTableSectionElement} table @param {Record<string, number>} before @param {Record<string, number>} after
 * @param {number} decimals */
function addRows(table, before, after, decimals) {
  for (const name of Object.keys(before)) {
    const row = table.insertRow();
    row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: sentence(name) }));
    for (const values of [before, after]) row.insertCell().textContent = values[name].toFixed(decimals);
  }
}

/** A pin holds whatever it touches, so it goes where no chart and table overlap.
 * @param {SheetReport} sheet @param {Component} component */
function pinOf({ name, components }, component) {
  const others = components.filter((each) => each !== component).map(({ source }) => corners(source));
  const own = corners(component.source).find((cell) => !others.some((other) => holds(other, cell)));
  return `'${name.replaceAll("'", "''")}'!${own ? address(own) : component.source}`;
}

/** @param {SheetReport} sheet @param {Component} component @param {string[]} pins */
function componentItem(sheet, component, pins) {
  const { description, source, target, pinned } = component;
  const item = copy("#component");
  find("strong", item).textContent = description;
  const where = source === target ? `Stays at ${source}` : `${source} → ${target}`;
  find(".where", item).textContent = where.replace(/\b(\w+):\1\b/g, "$1");
  find(".why", item).textContent = pinned && `Pinned: ${pinned}.`;
  /** @type {HTMLInputElement} */
  const box = find("input", item);
  box.value = pinOf(sheet, component);
  box.checked = pins.includes(box.value);
  box.setAttribute("aria-label", `Pin ${description} at ${source}`);
  return item;
}
