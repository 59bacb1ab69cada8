// Talks to the server that served this page.

const SERVE = `sheetdesigner serve${location.protocol === "http:" ? " --http" : ""} --port ${location.port}`;

/** The server understood the request and will not do it. */
export class Refusal extends Error {}

/** @param {string} path @param {RequestInit} init */
async function ask(path, init) {
  const response = await fetch(path, init).catch((error) => {
    if (init.signal?.aborted) throw error;
    throw new Error(`The SheetDesigner server is not running. Start it with “${SERVE}”, then try again.`);
  });
  if (response.ok) return response.json();
  const body = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  throw new Refusal(body.detail);
}

/** @param {AbortSignal} [signal] @returns {Promise<Health>} */
export const health = (signal) => ask("/v1/health", { signal });

/** Empty fields are left out.
 * @param {string} path @param {File | undefined} file @param {[string, string | File][]} fields
 * @param {AbortSignal} [signal] */
function post(path, file, fields, signal) {
  const body = new FormData();
  if (file) body.append("file", file);
  for (const [name, value] of fields) if (name && value) body.append(name, value);
  return ask(path, { method: "POST", body, signal });
}

/** @param {File} file @param {[string, string | File][]} fields @param {AbortSignal} [signal] @returns {Promise<Plan>} */
export const plan = (file, fields, signal) => post("/v1/plan", file, fields, signal);

/** Only a correction needs the workbook. @param {[string, string | File][]} fields @param {File} [file]
 * @returns {Promise<{ recipe: Recipe, toml: string }>} */
export const recipe = (fields, file) => post("/v1/recipe", file, fields);

/** @param {File} file @param {AbortSignal} [signal] @returns {Promise<string[]>} */
export const sheetNames = async (file, signal) => (await post("/v1/sheets", file, [], signal)).sheets;

/** @param {File} file @param {string} sheet @returns {Promise<{pdf: string, notes: string[]}>} */
export const printed = (file, sheet) => post("/v1/pdf", file, [["sheet", sheet]]);

/** A browser reports an upload that is cut short as a dead server, so the size is checked first.
 * @param {number} bytes @param {Health} limits */
export function requireSmall(bytes, { size_limit }) {
  if (bytes > size_limit * 2 ** 20) {
    throw new Refusal(`The workbook is larger than the server's limit of ${size_limit} MB.`);
  }
}
