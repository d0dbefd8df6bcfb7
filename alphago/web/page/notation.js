// How points, colours and numbers are written.

export const COLUMNS = "ABCDEFGHJKLMNOPQRST";
export const COLOURS = { B: "Black", W: "White" };
/** @type {Colour[]} */
export const SIDES = ["B", "W"];
const A = "a".charCodeAt(0);

/** @type {(colour: string) => Colour} */
export const opponent = (colour) => (colour === "B" ? "W" : "B");
/** @type {(sign: number) => Colour} */
export const colourOf = (sign) => (sign > 0 ? "B" : "W");
/** @type {(rate: number, digits?: number) => string} */
export const percent = (rate, digits = 0) => `${(100 * rate).toFixed(digits)}%`;
/** @type {(x: number | null, digits: number) => string} */
export const signed = (x, digits) =>
  x === null ? "–" : (Number(x.toFixed(digits)) < 0 ? "−" : "+") + Math.abs(x).toFixed(digits);
/** @type {(lead: number, digits?: number) => string} */
export const leadOf = (lead, digits = 1) =>
  `${lead < 0 ? "W" : "B"}+${Math.abs(lead).toFixed(digits)}`;
export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** @type {(point: number, size: number) => string} A pass is -1. */
export const toVertex = (point, size) =>
  point < 0 ? "pass" : COLUMNS[point % size] + (size - Math.floor(point / size));

/** @type {(vertex: string, size: number) => number} */
export const toPoint = (vertex, size) =>
  vertex === "pass" ? -1 : (size - Number(vertex.slice(1))) * size + COLUMNS.indexOf(vertex[0]);

/** @type {(point: number, size: number) => string} As SGF writes it. */
export const toLetters = (point, size) =>
  point < 0 ? "" : String.fromCharCode(A + (point % size), A + Math.floor(point / size));

/**
 * The points of an SGF value: one, a rectangle such as "aa:cc", or none for a pass.
 * @param {string} value
 * @param {number} size
 */
export function pointsOf(value, size) {
  const letters = value.toLowerCase().replace(/[\s\\]/g, "");
  if (!/^[a-s]{2}(:[a-s]{2})?$/.test(letters)) return [];
  const lines = [0, 1].map((axis) => {
    const ends = [axis, letters.length - 2 + axis].map((at) => letters.charCodeAt(at) - A);
    return [...Array(size).keys()].filter((i) => i >= Math.min(...ends) && i <= Math.max(...ends));
  });
  return lines[1].flatMap((row) => lines[0].map((column) => row * size + column));
}

/** @type {(value: string) => string} */
export const unescaped = (value) =>
  value.replace(/\r\n?/g, "\n").replace(/\\(.)/gs, (_, next) => (next === "\n" ? "" : next));
/** @type {(text: string) => string} */
export const escaped = (text) => text.replace(/[\\\]]/g, "\\$&");

/**
 * Puts an SGF result such as "W+2.5" into words.
 * @param {string} result
 */
export function describeResult(result) {
  const [, winner, how] = result.match(/^([BW])\+(.*)$/i) ?? [];
  if (!winner) return result === "0" ? "A draw" : `Result: ${result}`;
  const wins = `${/b/i.test(winner) ? "Black" : "White"} wins`;
  if (/^R/i.test(how)) return `${wins} by resignation`;
  return Number(how) ? `${wins} by ${Number(how)}` : wins;
}
