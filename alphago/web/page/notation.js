// How points, colours and numbers are written, and how elements are made.

export const COLUMNS = "ABCDEFGHJKLMNOPQRST";
export const COLOURS = { B: "Black", W: "White" };

export const $ = (id) => document.getElementById(id);
export const opponent = (colour) => (colour === "B" ? "W" : "B");
export const colourOf = (sign) => (sign > 0 ? "B" : "W");
export const toVertex = (point, size) => COLUMNS[point % size] + (size - Math.floor(point / size));
export const percent = (rate, digits = 0) => `${(100 * rate).toFixed(digits)}%`;
export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** A pass is -1. */
export function toPoint(vertex, size) {
  return vertex === "pass" ? -1 : (size - vertex.slice(1)) * size + COLUMNS.indexOf(vertex[0]);
}

/** Puts an SGF result such as "W+2.5" into words. */
export function describeResult(result) {
  const [, winner, how] = result.match(/^([BW])\+(.*)$/i) ?? [];
  if (!winner) return result === "0" ? "A draw" : `Result: ${result}`;
  const wins = `${COLOURS[winner.toUpperCase()]} wins`;
  if (/^R/i.test(how)) return `${wins} by resignation`;
  return Number(how) ? `${wins} by ${Number(how)}` : wins;
}

/** Text that is centred on its `y`. Browsers round their own centring at a board's font sizes. */
export const label = (attributes, text) => svg("text", { dy: ".36em", ...attributes }, text);

/** Strings among the children become text, never markup. */
export function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}
