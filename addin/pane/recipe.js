// The recipe in the making: the user's corrections, their list, and the way back through them.

import { find } from "./dom.js";

/** What each of a recipe's keys says of the cells that it names. @type {Record<string, string>} */
export const ROLES = {
  header: "a header",
  section: "a section heading",
  total: "a total or subtotal",
  subtotal: "a subtotal",
  grand_total: "the bottom line",
  data: "ordinary data",
  table: "a table",
  form: "labels with values",
  key_figures: "key figures",
  title: "the title",
  caption: "a caption",
  text: "a note",
  labels: "row labels",
  leave: "left alone",
  pins: "pinned",
};
/** @type {Record<string, string>} */
const PAIRS = { formats: "has the format", kinds: "is of the kind", chart_titles: "has the title" };
/** @type {Record<string, string>} */
const SETTINGS = {
  orientation: "Orientation",
  pages_wide: "Pages across",
  pages_tall: "Pages down",
  skip: "Skipped",
};

/** The part of the recipe that the form has no control for. @type {Recipe} */
let recipe = {};
/** @type {Recipe[]} */
const earlier = [];

export const currentRecipe = () => recipe;
export const hasCorrections = () => entries().length > 0;

/** @param {Recipe} next */
export function replaceRecipe(next) {
  if (JSON.stringify(next) === JSON.stringify(recipe)) return;
  earlier.push(recipe);
  recipe = next;
  showRecipe();
}

export function undo() {
  recipe = earlier.pop() ?? recipe;
  showRecipe();
}

/** A recipe's section may spell a sheet's name in another case. @param {Recipe} of @param {string} sheet */
const sectionOf = (of, sheet) =>
  Object.keys(of.sheets ?? {}).find((name) => name.trim().toLowerCase() === sheet.trim().toLowerCase());

/** @param {string} sheet @returns {Section} */
export function said(sheet) {
  const name = sectionOf(recipe, sheet);
  return name === undefined ? {} : (recipe.sheets?.[name] ?? {});
}

/** Returns a recipe with one key of a sheet set, or with undefined taken away.
 * @param {Recipe} old @param {string} sheet @param {string} key @param {unknown} value @returns {Recipe} */
export function withKey(old, sheet, key, value) {
  const name = sectionOf(old, sheet);
  const section = { ...(name === undefined ? {} : old.sheets?.[name]), [key]: value };
  return { ...old, sheets: { ...old.sheets, [name ?? sheet]: section } };
}

/** Once cells have moved in the open workbook, a range no longer names them. Labels and what stayed put do. */
export function dropRanges() {
  /** @param {unknown} entry */
  const isARange = (entry) =>
    typeof entry === "string" && /^([A-Z]{1,3}\d*|\d+)(:[A-Z]*\d*)?$/.test(entry) && /[:\d]/.test(entry);
  const next = structuredClone(recipe);
  for (const section of Object.values(next.sheets ?? {})) {
    delete section.layout;
    for (const [key, value] of Object.entries(section)) {
      if (key in PAIRS) for (const where of Object.keys(value).filter(isARange)) delete value[where];
      else if (key in ROLES && key !== "leave" && key !== "pins")
        section[key] = value.filter((/** @type {unknown} */ entry) => !isARange(entry));
    }
  }
  replaceRecipe(next);
}

/** @param {any} place @returns {string} */
function inWords(place) {
  if (typeof place === "string") return place;
  if (place.last_row_of) return `The last row of ${place.last_row_of}`;
  if (place.label) return `${place.label} under ${place.after}`;
  const end = place.to ? ` to ${place.to}` : place.before ? ` to before ${place.before}` : "";
  return `From ${place.from}${end}${place.columns ? ` in ${place.columns}` : ""}`;
}

/** Each entry in words, with the path to it in the recipe. */
function entries() {
  /** @type {{ where: string, words: string, path: (string | number)[] }[]} */
  const found = [];
  /** @param {string} where @param {Section} section @param {string[]} path */
  function list(where, section, path) {
    /** @param {string} words @param {(string | number)[]} rest */
    const add = (words, ...rest) => found.push({ where, words, path: [...path, ...rest] });
    for (const [key, value] of Object.entries(section)) {
      if (value === undefined) continue;
      if (key in ROLES)
        for (const [n, place] of value.entries()) add(`${inWords(place)}: ${ROLES[key]}`, key, n);
      if (key in PAIRS) for (const name in value) add(`${name} ${PAIRS[key]} ${value[name]}`, key, name);
      if (key in SETTINGS) add(`${SETTINGS[key]}: ${value}`, key);
      if (key === "layout") add("The layout is kept", key);
      if (key === "only") add(`Only ${value.join(", ")}`, key);
    }
  }
  list("All sheets", recipe, []);
  for (const [name, section] of Object.entries(recipe.sheets ?? {})) list(name, section, ["sheets", name]);
  return found;
}

/** @param {(string | number)[]} path */
function remove(path) {
  const next = structuredClone(recipe);
  const holder = path.slice(0, -1).reduce((inner, key) => inner[key], /** @type {any} */ (next));
  if (Array.isArray(holder)) holder.splice(Number(path[path.length - 1]), 1);
  else delete holder[path[path.length - 1]];
  replaceRecipe(next);
  find("#recipe summary").focus();
  find("#recipe").dispatchEvent(new Event("change", { bubbles: true }));
}

function showRecipe() {
  const items = entries().map(({ where, words, path }) => {
    const item = document.createElement("li");
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Remove" });
    button.setAttribute("aria-label", `Remove ${words}`);
    button.onclick = () => remove(path);
    const text = Object.assign(document.createElement("span"), { textContent: words });
    text.append(Object.assign(document.createElement("small"), { textContent: where }));
    item.append(text, button);
    return item;
  });
  find("#entries").replaceChildren(...items);
  find("#entry-count").textContent = items.length ? ` (${items.length})` : "";
  find("#undo").setAttribute("aria-disabled", String(!earlier.length)); // A disabled button would lose the focus.
  document.dispatchEvent(new Event("recipe"));
}
