// The host in an ordinary browser: a chosen file comes in, and a download goes out.

import { download, find, read } from "./dom.js";
import { printed, requireSmall, sheetNames } from "./server.js";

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
      return { file: await read(source), sheet, offer: (plan) => offer(plan, source, sheet) };
    },
  };
}

/** @param {Plan} plan @param {File} source @param {string} sheet @returns {Offer} */
function offer(plan, source, sheet) {
  const name = source.name.replace(/(\.[^.]*)?$/, "-designed$1");
  /** @type {Action[]} */
  const actions = [
    {
      label: "Download",
      async run() {
        await read(source); // the design of an older version would lack the latest edits
        return { status: save(plan.workbook, name), actions };
      },
    },
    {
      label: "Get a PDF",
      async run(progress) {
        await read(source);
        progress("Printing…");
        const { pdf, notes } = await printed(new File([decoded(plan.workbook)], source.name), sheet);
        const status = save(pdf, source.name.replace(/(\.[^.]*)?$/, ".pdf"));
        return { status: [status, ...notes.map((note) => `${note}.`)].join(" "), actions };
      },
    },
  ];
  return { status: "The design is ready.", actions };
}

/** @param {string} base64 */
function decoded(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
}

/** Returns the words that say so. @param {string} base64 @param {string} name */
function save(base64, name) {
  download(decoded(base64), name);
  return `Downloaded ${name}.`;
}
