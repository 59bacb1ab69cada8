// The actions on the recipe: correct, undo, save and load.

import { chosenFields, scope, takeRecipe, THIS_SHEET } from "./choices.js";
import { download, find, read } from "./dom.js";
import { BLOCK_ROLES, startPointing, TEXT_ROLES } from "./pointing.js";
import { currentRecipe, replaceRecipe, undo } from "./recipe.js";
import { hasResults, withShownLayout } from "./results.js";
import * as server from "./server.js";

/** @type {Pane} */
let pane;
/** A recipe that was loaded is meant for whichever workbook comes next. */
export let isLoaded = false;

/** @param {Pane} started */
export function startCorrecting(started) {
  pane = started;
  startPointing((correction, section) => pane.ask(correct(correction, section)));
  find("#undo").onclick = (event) => {
    if (find("#undo").ariaDisabled === "true") return;
    undo();
    pane.choiceChanged(event);
  };
  /** @type {HTMLInputElement} */
  const recipeFile = find("#recipe-file");
  find("#save").onclick = () => pane.ask(saveRecipe);
  find("#load").onclick = () => recipeFile.click();
  recipeFile.onchange = () => {
    if (recipeFile.files?.length) pane.ask(loadRecipe(recipeFile.files[0]));
    recipeFile.value = "";
  };
}

/** A correction of rows or figures also keeps the layout that is shown, so that only that part changes.
 * @param {Correction} correction @param {string} section The id of its sheet in the view. @returns {Action} */
const correct = (correction, section) => ({
  label: "Correct",
  focus: `#${section} .correct`,
  async run(progress) {
    progress("Correcting…");
    const fields = Object.entries({ recipe: currentRecipe(), correction });
    const { recipe } = await server.recipe(
      fields.map(([name, value]) => [name, JSON.stringify(value)]),
      pane.pictured(),
    );
    const changesBlocks = [...BLOCK_ROLES, ...TEXT_ROLES, "leave"].includes(correction.key);
    replaceRecipe(changesBlocks ? recipe : withShownLayout(recipe, correction.sheet));
    const offer = await pane.design.run(progress);
    return { ...offer, status: `Corrected. ${offer.status}`, actions: [...offer.actions, undoCorrection] };
  },
});

/** @type {Action} */
const undoCorrection = {
  label: "Undo the correction",
  run: (progress) => (undo(), pane.design.run(progress)),
};

/** @type {Action} */
const saveRecipe = {
  label: "Save recipe",
  async run() {
    const sheet = scope.value === THIS_SHEET ? "" : scope.value;
    const { toml } = await server.recipe(await chosenFields({ sheet }, await server.health()));
    const name = (pane.pictured()?.name ?? "recipe").replace(/(\.[^.]*)?$/, ".toml");
    download(toml, name);
    // Some versions of Excel let a pane download nothing.
    Object.assign(find("#recipe-text"), { value: toml, hidden: !pane.inExcel });
    const status = pane.inExcel
      ? `If ${name} was not downloaded, copy it from the box.`
      : `Downloaded ${name}.`;
    return { ...pane.offered(), problem: "", status };
  },
};

/** @param {File} file @returns {Action} */
const loadRecipe = (file) => ({
  label: "Load recipe",
  async run(progress) {
    takeRecipe((await server.recipe([["recipe", await read(file)]])).recipe);
    isLoaded = true;
    const offer = hasResults() ? await pane.design.run(progress) : { actions: [] };
    return { ...offer, status: `Loaded ${file.name}. ${offer.status ?? ""}` };
  },
});
