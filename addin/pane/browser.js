// The host in an ordinary browser: a chosen file comes in, and a download goes out.

import { download, find, read } from "./dom.js";
import { requireSmall, sheetNames } from "./server.js";

/** @param {(note: string, isAnother: boolean) => void} onChosen @returns {Host} */
export function browserHost(onChosen) {
  /** @type {HTMLInputElement} */
  const input = find("#file");
  /** @type {File | undefined} */
  let chosen;

  /** @param {FileList | null | undefined} files */
  function choose(files) {
    if (!files?.length) return;
    const note = files.length > 1 ? `Only ${files[0].name} was taken; drop one workbook at a time.` : "";
    const isAnother = Boolean(chosen) && chosen?.name !== files[0].name;
    chosen = files[0];
    input.value = ""; // or choosing the same file again, after editing it, would count as no change
    find("#file-name").textContent = chosen.name;
    onChosen(note, isAnother);
  }
  input.onchange = () => choose(input.files);
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (event.target === find("#theme-file")) return;
    event.preventDefault();
    choose(event.dataTransfer?.files);
  });

  /** @param {Health} health */
  function current(health) {
    if (!chosen) throw new Error("Choose a workbook first.");
    requireSmall(chosen.size, health);
    return chosen;
  }
  return {
    sheetNames: async (health, signal) => sheetNames(await read(current(health)), signal),
    async take(sheet, health) {
      const source = current(health);
      return { file: await read(source), sheet, offer: (plan) => offer(plan, source) };
    },
  };
}

/** @param {Plan} plan @param {File} source @returns {Offer} */
function offer(plan, source) {
  const name = source.name.replace(/(\.[^.]*)?$/, "-designed$1");
  /** @type {Action} */
  const save = {
    label: "Download",
    async run() {
      await read(source); // the design of an older version would lack the latest edits
      const text = atob(plan.workbook);
      const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
      download(bytes, name);
      return { status: `Downloaded ${name}.`, actions: [save] };
    },
  };
  return { status: "The design is ready.", actions: [save] };
}
