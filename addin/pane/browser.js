// The host in an ordinary browser: a chosen file comes in, and a download goes out.

import { requireSmall } from "./server.js";

/** @param {HTMLInputElement} input @returns {Host} */
export function browserHost(input) {
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    if (!event.dataTransfer?.files.length || input.matches(":disabled")) return;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  return async (sheet, health) => {
    const chosen = input.files?.[0];
    if (!chosen) throw new Error("Choose a workbook first.");
    requireSmall(chosen.size, health);
    const bytes = await chosen.arrayBuffer().catch(() => {
      input.value = "";
      throw new Error(`${chosen.name} cannot be read, or has changed since you chose it. Choose it again.`);
    });
    const name = chosen.name.replace(/(\.[^.]*)?$/, "-designed$1");
    return { file: new File([bytes], chosen.name), sheet, offer: (plan) => offer(plan, name) };
  };
}

/** @param {Plan} plan @param {string} name @returns {Offer} */
function offer(plan, name) {
  /** @type {Action} */
  const download = {
    label: "Download",
    async run() {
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
