// The form's choices, and the fields that they become for the server.

import { find, findAll, read } from "./dom.js";
import { currentRecipe, replaceRecipe } from "./recipe.js";

// No sheet's or theme's name can hold a slash.
export const THIS_SHEET = "/this";
const [FROM_COLOUR, FROM_FILE] = ["/colour", "/file"];

export const [scope, mode, theme, paper] = /** @type {HTMLSelectElement[]} */ (
  ["#scope", "#mode", "#theme", "#paper"].map((id) => find(id))
);
const [colour, themeFile, restyle, formats] = /** @type {HTMLInputElement[]} */ (
  ["#colour", "#theme-file", "#restyle", "#formats"].map((id) => find(id))
);

/** @type {Record<string, string>} */
const TICKS = {
  numbers: "Numbers",
  look: "Look",
  filter: "Filter buttons",
  arrange: "Arranging",
  fit: "Fitting",
  charts: "Charts",
  print: "Print set-up",
  convert: "Convert text to numbers",
  headings: "Readable headings",
  round: "Round for a reader",
  signals: "Signal colours",
};

/** @param {string} value @param {boolean} checked */
function tick(value, checked) {
  const label = Object.assign(document.createElement("label"), { className: "tick" });
  label.append(
    Object.assign(document.createElement("input"), { type: "checkbox", value, checked }),
    TICKS[value],
  );
  return label;
}

/** @param {string} name */
const option = (name) => new Option(name[0].toUpperCase() + name.slice(1), name);

/** @param {Health} health */
export function listServersChoices({ themes, papers, passes, extras, model }) {
  if (paper.length === 1) {
    theme.options[0].after(...[...themes, "none"].map(option));
    paper.append(...papers.map(option));
    find("#passes").append(...passes.map((name) => tick(name, true)));
    find("#extras").append(...extras.map((name) => tick(name, false)));
  }
  find("#model").hidden = !model;
  find("#model").textContent = `Excerpts of the workbook are sent to the model ${model}.`;
}

/** The chosen sheet stays chosen if the workbook still has it. @param {string[]} names */
export function listSheets(names) {
  const [chosen, options] = [scope.value, [...scope.options]];
  const general = options.filter(({ value }) => value === "" || value === THIS_SHEET);
  const listed = options.slice(general.length).map(({ value }) => value);
  if (listed.join("/") === names.join("/")) return;
  scope.replaceChildren(...general, ...names.map((name) => new Option(name, name)));
  scope.value = [THIS_SHEET, ...names].includes(chosen) ? chosen : "";
}

export function showThemeChoice() {
  find("#colour-choice").hidden = theme.value !== FROM_COLOUR;
  find("#file-choice").hidden = theme.value !== FROM_FILE;
}

/** The number formats that the last design was made with. */
let usedFormats = "";

/** Formats name the cells of one workbook as it stood. Any that were typed since are meant for the next. */
export function dropFormats() {
  if (formats.value === usedFormats) formats.value = "";
}

/** `isApplied` is for a workbook that has had its design applied. It has its formats, and its cells have
 * moved from under their addresses, so it is only finished where it now stands.
 * @param {Pick<Workbook, "sheet" | "mayHideMacros">} workbook @param {Health} health
 * @returns {Promise<[string, string | File][]>} */
export async function chosenFields({ sheet, mayHideMacros }, { themes }, isApplied = false) {
  // Macros may name any cell, so nothing moves. "Fit only" has no theme of its own, so the default is named.
  const holdsStill = isApplied ? mode.value !== "fit_only" : mayHideMacros && !mode.value;
  const layout = holdsStill ? "fit_only" : mode.value;
  const lines = isApplied ? [] : (usedFormats = formats.value).split("\n").filter((line) => line.trim());
  return [
    ["sheet", sheet],
    [layout, "true"],
    holdsStill && !theme.value ? ["theme", themes[0]] : await themeField(),
    ["restyle", restyle.checked ? "true" : ""],
    ["paper", paper.value],
    ...lines.map((line) => /** @type {[string, string]} */ (["format", line.trim()])),
    ["skip", ticked("#passes :not(:checked)")],
    ["also", ticked("#extras :checked")],
    ["recipe", JSON.stringify(currentRecipe())],
  ];
}

/** @param {string} selector */
const ticked = (selector) =>
  findAll(`${selector}[value]`)
    .map(({ value }) => value)
    .join();

/** Sets the form to a recipe's options. The rest of it becomes the corrections. @param {Recipe} recipe */
export function takeRecipe(recipe) {
  const { version, fit_only, rearrange, skip = [], also = [], only, ...rest } = recipe;
  const {
    theme: style = "",
    paper: size = "",
    restyle: restyles,
    formats: codes = {},
    ...corrections
  } = rest;
  mode.value = fit_only ? "fit_only" : rearrange ? "rearrange" : "";
  const isAFile = /\.(toml|xl..)$/i.test(style);
  theme.value = isAFile ? FROM_FILE : style.toLowerCase();
  if (theme.selectedIndex < 0) {
    theme.value = FROM_COLOUR;
    colour.value = style;
  }
  paper.value = size;
  restyle.checked = Boolean(restyles);
  formats.value = Object.entries(codes)
    .map((pair) => pair.join("="))
    .join("\n");
  for (const box of findAll("#passes input")) box.checked = !skip.includes(box.value);
  for (const box of findAll("#extras input")) box.checked = also.includes(box.value);
  if (only) scope.value = "";
  showThemeChoice();
  replaceRecipe(only ? { only, ...corrections } : corrections);
}

/** @returns {Promise<[string, string | File]>} */
async function themeField() {
  if (theme.value !== FROM_FILE) return ["theme", theme.value === FROM_COLOUR ? colour.value : theme.value];
  const chosen = themeFile.files?.[0];
  if (!chosen) throw new Error("Choose a style file: a .toml file, or a workbook to take after.");
  const file = await read(chosen).catch((error) => {
    themeFile.value = "";
    throw error;
  });
  return ["theme_file", file];
}
