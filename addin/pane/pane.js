// The pane's flow: choose, design, look, act. The host is Excel or an ordinary browser.

import { browserHost } from "./browser.js";
import {
  chosenFields,
  dropFormats,
  listServersChoices,
  listSheets,
  scope,
  showThemeChoice,
  THIS_SHEET,
} from "./choices.js";
import { excelHost } from "./excel.js";
import { isLoaded, startCorrecting } from "./correcting.js";
import { find } from "./dom.js";
import { Outdated } from "./in-place.js";
import { dropRanges, hasCorrections, replaceRecipe } from "./recipe.js";
import { clearResults, freezeResults, hasResults, showResults } from "./results.js";
import * as server from "./server.js";

const HIDDEN_MACROS =
  "Excel handed over this workbook without any macros. If it has some, a new workbook will lack them, " +
  "and they may name any cell, so cells move only if you choose “Always rearrange”.";

const NO_CHOICES = "#file, #recipe-file, #pointing *, [name=zoom], [name=marks]";

const inExcel = location.pathname === "/excel";
/** @type {Host} */
let host;
/** @type {Offer} */
let offered = { actions: [] };
/** The way back from an Apply that failed. @type {Action | undefined} */
let kept;
/** The workbook that the pictures show, and whether its design moves any cell. */
let pictured = { file: /** @type {File | undefined} */ (undefined), moves: false };
let cancellation = new AbortController();
/** Settles when the actions that have been asked for are over. */
let idle = Promise.resolve();

/** @type {Action} */
const design = {
  label: "Design again",
  async run(progress) {
    const { signal } = (cancellation = new AbortController());
    if (hasResults()) offered = { actions: [design] }; // what stands if this fails
    try {
      progress("Reading the workbook…");
      const health = await server.health(signal);
      listServersChoices(health);
      listSheets(await host.sheetNames(health, signal));
      const workbook = await host.take(scope.value, health);
      const fields = await chosenFields(workbook, health);
      progress("Designing…");
      const plan = await server.plan(workbook.file, fields, signal);
      showResults(plan);
      const operations = plan.in_place.sheets.flatMap((each) => each.operations);
      pictured = { file: workbook.file, moves: operations.some(({ op }) => op === "move") };
      const offer = workbook.offer(plan, async (file, isApplied) =>
        server.plan(file, isApplied ? await chosenFields(workbook, health, true) : fields),
      );
      return { ...offer, problem: workbook.mayHideMacros ? HIDDEN_MACROS : "" };
    } catch (error) {
      if (signal.aborted) return { ...offered, problem: "", status: "Cancelled." };
      throw error;
    }
  },
};

/** One action at a time, with the controls locked meanwhile. @param {Action} action */
async function act(action) {
  const [trigger, wasSpent] = [document.activeElement, offered.spent];
  lock(true, action === design);
  show({ actions: [] });
  try {
    offered = await action.run((text, share) => {
      find("#status").textContent = text;
      if (share === undefined) find("#progress").removeAttribute("value");
      else find("#progress").setAttribute("value", String(share));
    });
  } catch (error) {
    offered = { ...offered, status: "", problem: /** @type {Error} */ (error).message };
    if (error instanceof Outdated) offered.actions = withDesignFirst();
  }
  lock(false, false);
  kept ??= offered.keep;
  if (offered.spent && !wasSpent) {
    freezeResults();
    dropFormats();
    if (pictured.moves) dropRanges();
  }
  showOffer();
  // Never onto a button that acts, which a second Enter would press unseen.
  const stays = trigger instanceof HTMLElement && trigger.isConnected && trigger;
  const messages = "#status:not(:empty), #problem:not(:empty)";
  const next = /** @type {HTMLElement | null} */ (
    (action.focus && find(action.focus)) || stays || find(messages)
  );
  next?.focus({ preventScroll: true });
}

const showOffer = () =>
  show({ ...offered, actions: [...new Set([...offered.actions, ...(kept ? [kept] : [])])] });

/** What still works on a workbook that has been edited since it was designed. */
const withDesignFirst = () => [design, ...offered.actions.filter(({ outlastsEdits }) => outlastsEdits)];

/** Applying a design edits the workbook too, and Excel may tell of that late. */
function workbookEdited() {
  if (!hasResults() || find("#results").inert || offered.spent) return;
  offered = { status: "The workbook has changed since it was designed.", actions: withDesignFirst() };
  showOffer();
}

/** @param {Action} action */
const ask = (action) => (idle = idle.then(() => act(action)));

/** @param {boolean} locked @param {boolean} cancellable */
function lock(locked, cancellable) {
  // The footer keeps its height meanwhile, or the page would shrink under the reader and jump.
  find("footer").style.minHeight = locked ? `${find("footer").offsetHeight}px` : "";
  find("#choices").toggleAttribute("disabled", locked);
  find("#results").inert = locked;
  find("#working").hidden = !locked;
  find("#cancel").hidden = !cancellable;
  if (cancellable) find("#cancel").focus({ preventScroll: true });
}

/** @param {Offer} offer */
function show({ status = "", problem = "", actions, spent }) {
  find("#status").textContent = status;
  find("#problem").textContent = problem;
  find("#design").classList.toggle("primary", !hasResults() && !problem);
  const buttons = actions.map((action, place) =>
    Object.assign(document.createElement("button"), {
      textContent: action.label,
      className: place === 0 && (problem || !spent) ? "primary" : "",
      onclick: () => ask(action),
    }),
  );
  find("#actions").replaceChildren(...buttons);
}

/** A file that is dropped while another is being designed takes its place.
 * @param {string} note @param {boolean} isAnother It is not a later version of the file before. */
function designNewFile(note, isAnother) {
  cancellation.abort();
  idle = idle.then(async () => {
    clearResults();
    offered = { actions: [] };
    if (isAnother) scope.value = "";
    if (isAnother && !isLoaded) {
      dropFormats();
      if (hasCorrections()) note += " The last workbook's corrections were set aside; Undo brings them back.";
      replaceRecipe({});
    }
    await act(design);
    if (note) find("#status").prepend(`${note} `);
  });
}

/** @param {Event} event */
function choiceChanged({ target }) {
  if (!(target instanceof Element) || target.matches(NO_CHOICES)) return;
  showThemeChoice();
  if (!hasResults()) return;
  offered = { status: "The pictures do not show this choice yet.", actions: [design] };
  showOffer();
}

async function start() {
  find("#not-started").remove();
  find("main").hidden = false;
  document.body.classList.toggle("excel", inExcel);
  find("#choices").toggleAttribute("disabled", true);
  host = inExcel ? await excelHost(workbookEdited) : browserHost(designNewFile);
  const dark = inExcel
    ? Office.context.officeTheme?.isDarkTheme
    : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.classList.toggle("dark", Boolean(dark));
  document.addEventListener("change", choiceChanged);
  find("#cancel").onclick = () => cancellation.abort();
  startCorrecting({
    ask,
    design,
    choiceChanged,
    inExcel,
    pictured: () => pictured.file,
    offered: () => offered,
  });
  find("#options").onsubmit = (event) => {
    event.preventDefault();
    ask(design);
  };
  if (inExcel) {
    scope.prepend(new Option("This sheet", THIS_SHEET, true, true));
    // Some hosts have no service workers.
    navigator.serviceWorker?.register("offline.js", { scope: "/excel" }).catch(() => {});
  }
  lock(false, false);
  const health = await server.health();
  listServersChoices(health);
  if (inExcel) {
    // Excel gives no names while a cell is being edited. The list then stays as it is.
    scope.onfocus = () => host.sheetNames(health).then(listSheets, () => {});
    await host.sheetNames(health).then(listSheets, () => {});
  }
}

start().catch((error) => show({ problem: error.message, actions: [] }));
