// What every part of the pane needs of the page.

/** @template {Element} [T=HTMLElement] @param {string} selector @returns {T} */
export const find = (selector) => /** @type {T} */ (document.querySelector(selector));

/** @template {Element} [T=HTMLInputElement] @param {string} selector @param {ParentNode} within @returns {T[]} */
export const findAll = (selector, within = document) =>
  /** @type {T[]} */ ([...within.querySelectorAll(selector)]);

/** @param {BlobPart} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A browser refuses to read a file that has been saved again since it was chosen. @param {File} source */
export async function read(source) {
  const bytes = await source.arrayBuffer().catch(() => {
    throw new Error(`${source.name} cannot be read, or has changed since you chose it. Choose it again.`);
  });
  return new File([bytes], source.name);
}
