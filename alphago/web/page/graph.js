// Black's win rate and lead by move, with the mistakes marked.

import { $, find, label, say, svg, under } from "./elements.js";
import { leadOf, percent } from "./notation.js";

/** @type {("rollout" | "value" | "lead" | "win")[]} */
const SERIES = ["rollout", "value", "lead", "win"];
const [LEFT, RIGHT, TOP, BOTTOM] = [32, 326, 6, 114];
const FEWEST_MOVES = 20;
const drawing = find("graph", SVGSVGElement);

/** @param {number} rate */
const y = (rate) => BOTTOM - rate * (BOTTOM - TOP);

/**
 * @param {(Standing | undefined)[]} standings By the number of moves.
 * @param {number[]} mistakes Their numbers.
 * @param {number} shown
 * @param {(number: number) => void} onPick
 */
export function drawGraph(standings, mistakes, shown, onPick) {
  const span = Math.max(standings.length - 1, FEWEST_MOVES);
  const x = (/** @type {number} */ number) => LEFT + (number / span) * (RIGHT - LEFT);
  const widest =
    10 * Math.ceil(Math.max(1, ...standings.map((each) => Math.abs(each?.lead ?? 0))) / 10);
  /** @type {(name: (typeof SERIES)[number], number: number) => number[][]} */
  const place = (name, number) => {
    const figure = standings[number]?.[name] ?? null;
    return figure === null
      ? []
      : [[x(number), y(name === "lead" ? 0.5 + figure / widest / 2 : figure)]];
  };

  const rules = [0, 0.5, 1].flatMap((rate) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(rate)}H${RIGHT}` }),
    label({ x: LEFT - 5, y: y(rate) }, percent(rate)),
    label(
      { class: "lead", x: RIGHT + 5, y: y(rate) },
      rate === 0.5 ? "0" : leadOf((2 * rate - 1) * widest, 0),
    ),
  ]);
  const curves = SERIES.flatMap((name) => {
    const now = standings[shown]?.[name] ?? null;
    say($(`rate-${name}`), now === null ? "–" : name === "lead" ? leadOf(now) : percent(now));
    const points = standings.flatMap((_, number) => place(name, number));
    const dots = place(name, shown).map(([cx, cy]) => svg("circle", { class: name, cx, cy, r: 3 }));
    return points.length ? [svg("polyline", { class: `curve ${name}`, points }), ...dots] : [];
  });
  const marks = mistakes.flatMap((number) => place("lead", number));
  drawing.replaceChildren(
    ...rules,
    svg("path", { class: "now", d: `M${x(shown)} ${TOP}V${BOTTOM}` }),
    ...curves,
    ...marks.map(([cx, cy]) => svg("circle", { class: "mistake", cx, cy, r: 4 })),
  );
  drawing.onpointerdown = (event) =>
    onPick(Math.round(((under(drawing, event).x - LEFT) / (RIGHT - LEFT)) * span));
}
