// The pane's flow: choose, design, look, act. The host is Excel or an ordinary browser.

import { browserHost } from "./browser.js";
import { excelHost, THIS_SHEET } from "./excel.js";
import { find, sentence, sheetSection } from "./results.js";
import * as server from "./server.js";

const HIDDEN_MACROS =
  "Excel handed over this workbook without any macros. If it has some, a new workbook will lack them, " +
  "and they may name any cell, so cells move only if you choose “Always rearrange”.";

const inExcel = location.pathname === "/excel";
const [scope, mode, theme] = /** @type {HTMLSelectElement[]} */ (
  ["#scope", "#mode", "#theme"].map((id) => find(id))
);
/** @type {HTMLInputElement} */
const file = find("#file");
const results = find("#results");
/** @type {Host} */
let host;
/** @type {Offer} */
let offered = { actions: [] };
let cancellation = new AbortController();

/** @type {Action} */
const design = {
  label: "Design again",
  async run(progress) {
    const { signal } = (cancellation = new AbortController());
    const pins = [...results.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    if (results.firstChild) offered = { actions: [design] }; // what stands if this fails
    try {
      progress("Reading the workbook…");
      const workbook = await host(scope.value, showHealth(await server.health(signal)));
      const cautious = workbook.mayHideMacros && !mode.value;
      const fields = [
        ["sheet", workbook.sheet],
        ["theme", theme.value],
        [cautious ? "fit_only" : mode.value, "true"],
      ];
      progress("Designing…");
      const plan = await server.plan(workbook.file, [...fields, ...pins.map((pin) => ["pin", pin])], signal);
      const { sheets } = plan.report;
      results.replaceChildren(
        ...sheets.map((sheet, place) => sheetSection(sheet, plan.pictures[place], pins)),
      );
      if (!inExcel && !workbook.sheet) listSheets(sheets.map(({ name }) => name));
      return { ...workbook.offer(plan), problem: workbook.mayHideMacros ? HIDDEN_MACROS : "" };
    } catch (error) {
      if (signal.aborted) return { ...offered, problem: "", status: "Cancelled." };
      if (error instanceof server.Refusal) forget(); // one of the pins may be the cause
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
  if (offered.spent) results.replaceChildren(); // its addresses no longer describe the workbook
  show(offered);
  // Never onto a button that acts, which a second Enter would press unseen.
  (trigger instanceof HTMLElement && trigger.isConnected
    ? trigger
    : find("#status:not(:empty), #problem:not(:empty)")
  )?.focus();
}

/** @param {boolean} locked @param {boolean} cancellable */
function lock(locked, cancellable) {
  find("#choices").toggleAttribute("disabled", locked);
  results.inert = locked;
  find("#working").hidden = !locked;
  find("#cancel").hidden = !cancellable;
  if (cancellable) find("#cancel").focus();
}

/** @param {Offer} offer */
function show({ status = "", problem = "", actions, spent }) {
  find("#status").textContent = status;
  find("#problem").textContent = problem;
  find("#design").classList.toggle("primary", !results.firstChild && !problem);
  const buttons = actions.map((action, place) => {
    const className = place === 0 && (problem || !spent) ? "primary" : "";
    return Object.assign(document.createElement("button"), {
      textContent: action.label,
      className,
      onclick: () => act(action),
    });
  });
  find("#actions").replaceChildren(...buttons);
}

function forget() {
  results.replaceChildren();
  if (!offered.spent) offered = { actions: [] };
}

/** @param {string[]} names */
function listSheets(names) {
  scope.replaceChildren(scope.options[0], ...names.map((name) => new Option(name, name)));
}

/** @param {Health} health */
function showHealth(health) {
  if (theme.length === 1)
    theme.append(...[...health.themes, "none"].map((name) => new Option(sentence(name), name)));
  find("#model").hidden = !health.model;
  find("#model").textContent = `Excerpts of the workbook are sent to the model ${health.model}.`;
  return health;
}

/** @param {Event} event */
function changed({ target }) {
  if (target === file) {
    find("#file-name").textContent = file.files?.[0]?.name ?? "Drop a workbook here, or choose one";
    forget();
    listSheets([]);
    if (file.files?.length) act(design);
    else show(offered);
  } else if (results.firstChild) {
    show((offered = { status: "The pictures do not show this choice yet.", actions: [design] }));
  }
}

async function start() {
  find("#not-started").remove();
  find("main").hidden = false;
  document.body.classList.toggle("excel", inExcel);
  find("#choices").toggleAttribute("disabled", true);
  host = inExcel ? await excelHost() : browserHost(file);
  const dark = inExcel
    ? Office.context.officeTheme?.isDarkTheme
    : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.classList.toggle("dark", Boolean(dark));
  if (inExcel) {
    scope.prepend(new Option("This sheet", THIS_SHEET, true, true));
    navigator.serviceWorker?.register("offline.js", { scope: "/excel" }).catch(() => {}); // some hosts have none
  }
  document.addEventListener("change", changed);
  find("#cancel").onclick = () => cancellation.abort();
  find("#options").onsubmit = (event) => {
    event.preventDefault();
    act(design);
  };
  lock(false, false);
  showHealth(await server.health());
}

start().catch((error) => show({ problem: error.message, actions: [] }));
