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
import { clearResults, dropPins, find, hasResults, pins, showResults } from "./results.js";
import * as server from "./server.js";

const HIDDEN_MACROS =
  "Excel handed over this workbook without any macros. If it has some, a new workbook will lack them, " +
  "and they may name any cell, so cells move only if you choose “Always rearrange”.";

const inExcel = location.pathname === "/excel";
/** @type {Host} */
let host;
/** @type {Offer} */
let offered = { actions: [] };
/** The way back from an Apply that failed. @type {Action | undefined} */
let kept;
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
      const onceApplied = await chosenFields(workbook, health, true);
      progress("Designing…");
      const plan = await server.plan(workbook.file, fields, signal);
      showResults(plan);
      const offer = workbook.offer(plan, (file, isApplied) =>
        server.plan(file, isApplied ? onceApplied : fields),
      );
      return { ...offer, problem: workbook.mayHideMacros ? HIDDEN_MACROS : "" };
    } catch (error) {
      if (signal.aborted) return { ...offered, problem: "", status: "Cancelled." };
      const { message } = /** @type {Error} */ (error);
      // A pin names its sheet, which may have been renamed or deleted since.
      if (error instanceof server.Refusal && pins.size && message.includes("no worksheet")) forget();
      throw error;
    }
  },
};

/** One action at a time, with the controls locked meanwhile. @param {Action} action */
async function act(action) {
  const trigger = document.activeElement;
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
  }
  lock(false, false);
  kept ??= offered.keep;
  if (offered.spent) {
    dropPins();
    dropFormats();
  }
  show({ ...offered, actions: [...new Set([...offered.actions, ...(kept ? [kept] : [])])] });
  // Never onto a button that acts, which a second Enter would press unseen.
  const stays = trigger instanceof HTMLElement && trigger.isConnected;
  (stays ? trigger : find("#status:not(:empty), #problem:not(:empty)"))?.focus({ preventScroll: true });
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

function forget() {
  dropPins();
  clearResults();
  offered = { actions: [] };
}

/** A file that is dropped while another is being designed takes its place.
 * @param {string} note @param {boolean} isAnother It is not a later version of the file before. */
function designNewFile(note, isAnother) {
  cancellation.abort();
  idle = idle.then(async () => {
    forget();
    if (isAnother) {
      dropFormats();
      scope.value = "";
    }
    await act(design);
    if (note) find("#status").prepend(`${note} `);
  });
}

/** @param {Event} event */
function choiceChanged({ target }) {
  if (!(target instanceof Element) || target.matches("#file, [name=zoom], [name=marks]")) return;
  showThemeChoice();
  if (!hasResults()) return;
  offered = { status: "The pictures do not show this choice yet.", actions: [design] };
  show({ ...offered, actions: kept ? [design, kept] : [design] });
}

async function start() {
  find("#not-started").remove();
  find("main").hidden = false;
  document.body.classList.toggle("excel", inExcel);
  find("#choices").toggleAttribute("disabled", true);
  host = inExcel ? await excelHost() : browserHost(designNewFile);
  const dark = inExcel
    ? Office.context.officeTheme?.isDarkTheme
    : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.classList.toggle("dark", Boolean(dark));
  document.addEventListener("change", choiceChanged);
  find("#cancel").onclick = () => cancellation.abort();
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
