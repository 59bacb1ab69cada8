// Shows the server's results view, and keeps its pins, layouts and page settings in step with the recipe.

import { find, findAll } from "./dom.js";
import { currentRecipe, replaceRecipe, said, withKey } from "./recipe.js";

const results = find("#results");

export const hasResults = () => results.hasChildNodes();
export const clearResults = () => results.replaceChildren();

/** The server has escaped the workbook's words, and an image can run no script. @param {Plan} plan */
export function showResults({ view, pictures }) {
  const zoom = findAll("[name=zoom]:checked", results)[0]?.value;
  const opened = findAll("details[open][id]", results).map(({ id }) => id);
  const scrolled = findAll(".scroller", results).map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
  results.innerHTML = view;
  for (const image of /** @type {HTMLImageElement[]} */ (findAll("img[data-sheet]", results))) {
    const { before, after } = pictures[Number(image.dataset.sheet)];
    image.src = `data:image/svg+xml,${encodeURIComponent(image.dataset.side === "after" ? after : before)}`;
  }
  results.querySelector(`[name=zoom][value=${zoom}]`)?.setAttribute("checked", "");
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  findAll(".scroller", results).forEach((each, n) =>
    each.scrollTo(scrolled[n]?.[0] ?? 0, scrolled[n]?.[1] ?? 0),
  );
  for (const control of controls()) control.onchange = () => take(control);
  showRecipe();
  for (const box of findAll("[name=pins]:checked", results)) box.closest("details")?.setAttribute("open", "");
}

/** The pictures no longer show the open workbook, so nothing can be corrected in them. */
export function freezeResults() {
  for (const control of findAll("[data-recipe], .correct", results)) control.disabled = true;
  for (const canvas of findAll(".canvas.pointable", results)) canvas.classList.remove("pointable");
}

/** Returns the recipe with a sheet's layout kept as it is shown. @param {Recipe} recipe @param {string} sheet */
export function withShownLayout(recipe, sheet) {
  const box = controls().find((each) => each.name === "layout" && each.dataset.recipe === sheet);
  const moves = box && box.value !== "[]";
  return moves && !box.checked ? withKey(recipe, sheet, "layout", JSON.parse(box.value)) : recipe;
}

/** Each has the name of a recipe's key, and its sheet in `data-recipe`. Its value is JSON. */
const controls = () => findAll("[data-recipe]", results);

/** @param {HTMLInputElement} control */
function take(control) {
  const { name, value, checked, type } = control;
  const sheet = control.dataset.recipe ?? "";
  let next = value && (checked || type !== "checkbox") ? JSON.parse(value) : undefined;
  if (name === "pins")
    next = [...(said(sheet).pins ?? []).filter(differsFrom(value)), ...(checked ? [next] : [])];
  replaceRecipe(withKey(currentRecipe(), sheet, name, next));
}

/** @param {string} json */
const differsFrom = (json) => (/** @type {unknown} */ entry) =>
  JSON.stringify(entry) !== JSON.stringify(JSON.parse(json));

function showRecipe() {
  for (const control of controls()) {
    const value = said(control.dataset.recipe ?? "")[control.name];
    if (control.name === "pins") control.checked = !(value ?? []).every(differsFrom(control.value));
    else if (control.type === "checkbox") control.checked = value !== undefined;
    else control.value = JSON.stringify(value) ?? "";
  }
}

document.addEventListener("recipe", showRecipe);
