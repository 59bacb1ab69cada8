// The host in an ordinary browser: a chosen file comes in, and a download goes out.

import { find } from "./results.js";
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

/** A browser refuses to read a file that has been saved again since it was chosen. @param {File} source */
async function read(source) {
  const bytes = await source.arrayBuffer().catch(() => {
    throw new Error(`${source.name} cannot be read, or has changed since you chose it. Choose it again.`);
  });
  return new File([bytes], source.name);
}

/** @param {Plan} plan @param {File} source @returns {Offer} */
function offer(plan, source) {
  const name = source.name.replace(/(\.[^.]*)?$/, "-designed$1");
  /** @type {Action} */
  const download = {
    label: "Download",
    async run() {
      await read(source); // the design of an older version would lack the latest edits
      const text = atob(plan.workbook);
      const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return { status: `Downloaded ${name}.`, actions: [download] };
    },
  };
  return { status: "The design is ready.", actions: [download] };
}
