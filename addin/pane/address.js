// A1 names. Rows and columns count from 0, as in Excel's API.

/** @typedef {{ row: number, column: number }} Position */

/** The top-left, top-right, bottom-left and bottom-right cells. @param {string} range @returns {Position[]} */
export function corners(range) {
  const [first, last = first] = range.split(":").map((name) => {
    const letters = [...name.replace(/\d+/, "")];
    const column = letters.reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
    return { row: Number(name.slice(letters.length)) - 1, column };
  });
  return [first, { ...first, column: last.column }, { ...first, row: last.row }, last];
}

/** @param {Position[]} corners @param {Position} cell */
export function holds([first, , , last], { row, column }) {
  return first.row <= row && row <= last.row && first.column <= column && column <= last.column;
}

/** @param {Position} cell */
export function address({ row, column }) {
  let letters = "";
  for (let rest = column; rest >= 0; rest = Math.floor(rest / 26) - 1) {
    letters = String.fromCharCode(65 + (rest % 26)) + letters;
  }
  return letters + (row + 1);
}
