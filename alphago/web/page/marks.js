// What is drawn on the board's points. Each function returns the elements for one kind of mark.

import { label, svg } from "./elements.js";
import { colourOf, compact, opponent, pointsOf, toPoint, unescaped } from "./notation.js";

const MOST_CANDIDATES = 8;
const FEWEST_VISITS = 5;
const LONGEST_LINE = 12;
const SHAPES = {
  TR: "M0-.3.27.18H-.27Z",
  SQ: "M-.22-.22H.22V.22H-.22Z",
  CR: "M-.25 0a.25.25 0 1 0 .5 0a.25.25 0 1 0-.5 0",
  MA: "M-.2-.2.2.2M.2-.2-.2.2",
};

/** @type {(point: number, size: number, attributes: object, ...children: SVGElement[]) => SVGElement} */
export function at(point, size, attributes, ...children) {
  const transform = `translate(${point % size} ${Math.floor(point / size)})`;
  return svg("g", { transform, ...attributes }, ...children);
}

/** @type {(point: number, size: number, colour: Colour, look?: string) => SVGElement} */
export function stone(point, size, colour, look = "") {
  const shadow = svg("circle", { class: "shadow", cx: 0.035, cy: 0.06, r: 0.54 });
  const disc = svg("circle", { class: `stone ${colour}`, r: 0.475 });
  return at(point, size, { class: look }, ...(look ? [] : [shadow]), disc);
}

/** @type {(scene: Scene, size: number) => SVGElement[]} */
export function marksOf(scene, size) {
  const played = scene.played && scene.played !== "pass" ? [toPoint(scene.played, size)] : [];
  const cross = played.map((point) =>
    at(point, size, { class: "played" }, svg("path", { d: SHAPES.MA })),
  );
  if (scene.line) return [...line(scene.line, scene.to_play, size), ...cross];
  const last = toPoint(scene.last ?? "pass", size);
  const ring = svg("circle", { class: `last ${colourOf(scene.stones[last])}`, r: 0.21 });
  const forks = scene.forks
    .filter((vertex) => vertex !== "pass")
    .map((vertex) => toPoint(vertex, size));
  return [
    ...(scene.stones[last] ? [at(last, size, {}, ring)] : []),
    ...owners(scene.count?.territory ?? scene.ownership ?? [], scene.stones, size),
    ...priors(scene.priors ?? [], size),
    ...candidates(scene.candidates ?? [], size),
    ...forks.map((point) => at(point, size, { class: "fork" }, svg("circle", { r: 0.46 }))),
    ...recorded(scene, size),
  ];
}

/** @type {(scene: Scene, size: number) => SVGElement[]} The record's own marks and labels. */
function recorded({ properties, stones }, size) {
  /** @type {(point: number, mark: SVGElement) => SVGElement} */
  const on = (point, mark) => {
    const look = { class: `markup ${stones[point] ? colourOf(stones[point]) : "empty"}` };
    return at(point, size, look, ...(stones[point] ? [] : [svg("circle", { r: 0.38 })]), mark);
  };
  const shapes = Object.entries(SHAPES).flatMap(([name, d]) =>
    (properties[name] ?? [])
      .flatMap((value) => pointsOf(value, size))
      .map((point) => on(point, svg("path", { d }))),
  );
  const labels = (properties.LB ?? []).flatMap((value) =>
    pointsOf(value.slice(0, 2), size).map((point) =>
      on(point, label({}, unescaped(value.slice(3)).slice(0, 3))),
    ),
  );
  return [...shapes, ...labels];
}

/** @type {(ownership: number[], stones: number[], size: number) => SVGElement[]} */
function owners(ownership, stones, size) {
  return ownership.flatMap((share, point) => {
    if (Math.abs(share) < 0.1 || share * stones[point] > 0) return [];
    const width = 0.38 * Math.sqrt(Math.abs(share));
    const square = { x: -width / 2, y: -width / 2, width, height: width, rx: 0.05 };
    const look = { class: `owner ${colourOf(share)}`, opacity: 0.35 + 0.6 * Math.abs(share) };
    return at(point, size, look, svg("rect", square));
  });
}

/** @type {(all: number[], size: number) => SVGElement[]} */
function priors(all, size) {
  const most = Math.max(...all);
  return all.flatMap((prior, point) => {
    if (prior < 0.002) return [];
    const weight = Math.sqrt(prior / most);
    const isLabelled = prior >= 0.015;
    const r = isLabelled ? 0.3 + 0.16 * weight : 0.06 + 10 * prior;
    const disc = svg("circle", { r, opacity: isLabelled ? 0.62 + 0.38 * weight : 0.5 });
    const text = isLabelled ? [label({}, Math.round(100 * prior))] : [];
    return at(point, size, { class: "prior" }, disc, ...text);
  });
}

/** @type {(all: Candidate[], size: number) => SVGElement[]} */
function candidates(all, size) {
  const [best] = all;
  return all.slice(0, MOST_CANDIDATES).flatMap(({ move, visits, win_rate }, order) => {
    const isAGuess = visits < Math.min(FEWEST_VISITS, best.visits / 20);
    if (move === "pass" || isAGuess) return [];
    const mark = at(
      toPoint(move, size),
      size,
      {
        class: order ? "candidate" : "candidate best",
        opacity: Math.min(0.8 + Math.sqrt(visits / best.visits), 1),
      },
      svg("circle", { r: 0.45 }),
      label({ class: "rate", y: -0.1 }, Math.round(100 * win_rate)),
      label({ class: "visits", y: 0.19 }, compact(visits)),
    );
    const merit = Math.min(Math.max(1 - (best.win_rate - win_rate) / 0.2, 0), 1);
    mark.style.setProperty("--merit", `${100 * merit}%`);
    return mark;
  });
}

/** @type {(vertices: string[], first: Colour, size: number) => SVGElement[]} */
function line(vertices, first, size) {
  return vertices.slice(0, LONGEST_LINE).flatMap((vertex, i) => {
    if (vertex === "pass") return [];
    const colour = i % 2 ? opponent(first) : first;
    const numbered = stone(toPoint(vertex, size), size, colour);
    numbered.append(label({ class: `order ${colour}` }, i + 1));
    return numbered;
  });
}
