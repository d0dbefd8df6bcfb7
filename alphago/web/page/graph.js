// Black's win rate by move: the search's, the value network's and the rollouts'.

import { $, label, percent, svg } from "./notation.js";

const SERIES = ["rollout", "value", "win"];
const [LEFT, RIGHT, TOP, BOTTOM] = [32, 356, 6, 114];
const FEWEST_MOVES = 20;

const y = (rate) => BOTTOM - rate * (BOTTOM - TOP);

export function drawGraph(rates, length, shown, onPick) {
  const span = Math.max(length, FEWEST_MOVES);
  const x = (number) => LEFT + (number / span) * (RIGHT - LEFT);
  const rules = [0, 0.5, 1].flatMap((rate) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(rate)}H${RIGHT}` }),
    label({ x: LEFT - 5, y: y(rate) }, percent(rate)),
  ]);
  const now = svg("path", { class: "now", d: `M${x(shown)} ${TOP}V${BOTTOM}` });
  const curves = SERIES.flatMap((name) => {
    const current = rates[shown]?.[name] ?? null;
    $(`rate-${name}`).textContent = current === null ? "–" : percent(current);
    const points = rates.flatMap((rate, i) =>
      rate?.[name] == null ? [] : [[x(i), y(rate[name])]],
    );
    if (!points.length) return [];
    const drawn = [svg("polyline", { class: `curve ${name}`, points })];
    if (name === "win") {
      const even = [points.at(-1), points[0]].map(([at]) => [at, y(0.5)]);
      drawn.push(svg("polygon", { class: "area", points: [...points, ...even] }));
    }
    if (current !== null)
      drawn.push(svg("circle", { class: name, cx: x(shown), cy: y(current), r: 3.5 }));
    return drawn;
  });
  $("graph").replaceChildren(...rules, now, ...curves);
  $("graph").onpointerdown = ({ clientX }) => {
    const at = new DOMPoint(clientX).matrixTransform($("graph").getScreenCTM().inverse()).x;
    onPick(Math.round(((at - LEFT) / (RIGHT - LEFT)) * span));
  };
}
