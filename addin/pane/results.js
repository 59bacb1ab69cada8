// Shows the server's results view, and remembers which parts the user has pinned.

/** @template {Element} [T=HTMLElement] @param {string} selector @returns {T} */
export const find = (selector) => /** @type {T} */ (document.querySelector(selector));

const results = find("#results");
/** The pins of every sheet, shown or not. @type {Set<string>} */
export const pins = new Set();

/** @returns {NodeListOf<HTMLInputElement>} */
const pinBoxes = () => results.querySelectorAll("[name=pin]");

export const hasResults = () => results.hasChildNodes();

/** The server has escaped the workbook's words, and an image can run no script. @param {Plan} plan */
export function showResults({ view, pictures }) {
  const zoom = /** @type {HTMLInputElement | null} */ (results.querySelector("[name=zoom]:checked"))?.value;
  results.innerHTML = view;
  for (const image of /** @type {NodeListOf<HTMLImageElement>} */ (
    results.querySelectorAll("img[data-sheet]")
  )) {
    const { before, after } = pictures[Number(image.dataset.sheet)];
    image.src = `data:image/svg+xml,${encodeURIComponent(image.dataset.side === "after" ? after : before)}`;
  }
  results.querySelector(`[name=zoom][value=${zoom}]`)?.setAttribute("checked", "");
  for (const box of pinBoxes()) {
    box.checked = pins.has(box.value);
    box.onchange = () => (box.checked ? pins.add(box.value) : pins.delete(box.value));
    if (box.checked) box.closest("details")?.setAttribute("open", "");
  }
}

export function dropPins() {
  pins.clear();
  for (const box of pinBoxes()) Object.assign(box, { checked: false, disabled: true });
}

export const clearResults = () => results.replaceChildren();
