// Draws the board and the thinking on it, and turns the pointer and the keys into points.

import { $, COLUMNS, colourOf, compact, label, opponent, svg, toPoint } from "./notation.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LARGEST_FOR_ONE_TAP = 9;
const MOST_CANDIDATES = 8;
const FEWEST_VISITS = 5;
const LONGEST_LINE = 12;

export class Board {
  size = 0;
  /** The point under the pointer or the keyboard's cursor, or -1. */
  point = -1;
  #byKeys = false;

  constructor({ onPlay, onPoint }) {
    const board = $("board");
    let isTouch = false;
    const aim = (point, byKeys = false) => {
      if (point === this.point && byKeys === this.#byKeys) return;
      [this.point, this.#byKeys] = [point, byKeys];
      onPoint(point, byKeys);
    };
    board.onpointerdown = (event) => {
      isTouch = event.pointerType === "touch";
    };
    board.onpointermove = (event) => {
      if (event.pointerType !== "touch") aim(this.#under(event));
    };
    board.onpointerleave = (event) => {
      if (event.pointerType !== "touch") aim(-1);
    };
    board.onblur = () => aim(-1);
    board.onfocus = () => {
      const middle = Math.floor(this.size / 2);
      if (board.matches(":focus-visible")) aim(middle * this.size + middle, true);
    };
    board.onclick = (event) => {
      const point = this.#under(event);
      // A finger covers several points of a large board, so its first tap only aims.
      if (isTouch && this.size > LARGEST_FOR_ONE_TAP && point !== this.point) return aim(point);
      aim(-1);
      if (point >= 0) onPlay(point);
    };
    board.onkeydown = (event) => {
      if (event.key === "Escape") return board.blur();
      if (!this.#byKeys || event.altKey || event.metaKey) return;
      if (event.key in ARROWS) aim(this.#beside(ARROWS[event.key]), true);
      else if (event.key === "Enter" || event.key === " ") onPlay(this.point);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
  }

  takeKeys() {
    $("board").blur();
    $("board").focus();
    $("board").onfocus();
  }

  /** Draws a scene: stones, stars, last, toPlay, canPlay, and any of line, count and the views. */
  draw(scene) {
    const size = Math.sqrt(scene.stones.length);
    if (size !== this.size) this.#drawGrid(size, scene.stars);
    const dead = new Set(scene.count?.dead.map((vertex) => toPoint(vertex, size)));
    $("stones").replaceChildren(
      ...scene.stones.flatMap((sign, point) =>
        sign ? this.#stone(point, colourOf(sign), dead.has(point) ? "dead" : "") : [],
      ),
    );
    $("marks").replaceChildren(...(scene.line ? this.#line(scene) : this.#marks(scene)));
    const isOpen = scene.canPlay && scene.stones[this.point] === 0 && !scene.line;
    const cursor = { class: "cursor", x: -0.5, y: -0.5, width: 1, height: 1, rx: 0.16 };
    $("pointer").replaceChildren(
      ...(isOpen ? [this.#stone(this.point, scene.toPlay, "ghost")] : []),
      ...(this.#byKeys ? [this.#at(this.point, {}, svg("rect", cursor))] : []),
    );
  }

  #drawGrid(size, stars) {
    [this.size, this.point, this.#byKeys] = [size, -1, false];
    const [far, font] = [size - 1, 0.11 + size * 0.0125];
    const margin = 0.55 + 1.7 * font;
    const lines = [...Array(size).keys()];
    const name = (x, y, text) => label({ x, y, "font-size": font }, text);
    const labels = [-0.5 - 0.85 * font, far + 0.5 + 0.85 * font].flatMap((edge) =>
      lines.flatMap((i) => [name(i, edge, COLUMNS[i]), name(edge, i, size - i)]),
    );
    $("board").setAttribute("viewBox", [-margin, -margin, far + 2 * margin, far + 2 * margin]);
    $("grid").replaceChildren(
      svg("path", { d: lines.map((i) => `M0 ${i}H${far}M${i} 0V${far}`).join("") }),
      svg("path", { class: "edge", d: `M0 0H${far}V${far}H0Z` }),
      ...stars.map((point) => this.#at(point, {}, svg("circle", { r: 0.04 + size * 0.003 }))),
      ...labels,
    );
  }

  #marks({ stones, last, count, ownership, priors, candidates }) {
    const marks = [];
    if (last >= 0 && stones[last]) {
      const ring = svg("circle", { class: `last ${colourOf(stones[last])}`, r: 0.21 });
      marks.push(this.#at(last, {}, ring));
    }
    if (count ?? ownership) marks.push(...this.#owners(count?.owners ?? ownership, stones));
    if (priors) marks.push(...this.#priors(priors));
    if (candidates) marks.push(...this.#candidates(candidates));
    return marks;
  }

  #owners(ownership, stones) {
    return ownership.flatMap((share, point) => {
      if (Math.abs(share) < 0.1 || share * stones[point] > 0) return [];
      const width = 0.38 * Math.sqrt(Math.abs(share));
      const square = { x: -width / 2, y: -width / 2, width, height: width, rx: 0.05 };
      const look = { class: `owner ${colourOf(share)}`, opacity: 0.35 + 0.6 * Math.abs(share) };
      return this.#at(point, look, svg("rect", square));
    });
  }

  #priors(priors) {
    const most = Math.max(...priors);
    return priors.flatMap((prior, point) => {
      if (prior < 0.002) return [];
      const weight = Math.sqrt(prior / most);
      const isLabelled = prior >= 0.015;
      const r = isLabelled ? 0.3 + 0.16 * weight : 0.06 + 10 * prior;
      const disc = svg("circle", { r, opacity: isLabelled ? 0.62 + 0.38 * weight : 0.5 });
      const text = isLabelled ? [label({}, Math.round(100 * prior))] : [];
      return this.#at(point, { class: "prior" }, disc, ...text);
    });
  }

  #candidates(candidates) {
    const [best] = candidates;
    return candidates.slice(0, MOST_CANDIDATES).flatMap(({ move, visits, win_rate }, order) => {
      const isAGuess = visits < Math.min(FEWEST_VISITS, best.visits / 20);
      if (move === "pass" || isAGuess) return [];
      const mark = this.#at(
        toPoint(move, this.size),
        {
          class: order ? "candidate" : "candidate best",
          opacity: Math.min(0.8 + Math.sqrt(visits / best.visits), 1),
        },
        svg("circle", { r: 0.45 }),
        label({ class: "rate", y: -0.1 }, Math.round(100 * win_rate)),
        label({ y: 0.19 }, compact(visits)),
      );
      const merit = Math.min(Math.max(1 - (best.win_rate - win_rate) / 0.2, 0), 1);
      mark.style.setProperty("--merit", `${100 * merit}%`);
      return mark;
    });
  }

  #line({ line, toPlay }) {
    return line.slice(0, LONGEST_LINE).flatMap((vertex, i) => {
      if (vertex === "pass") return [];
      const colour = i % 2 ? opponent(toPlay) : toPlay;
      const stone = this.#stone(toPoint(vertex, this.size), colour);
      stone.append(label({ class: `order ${colour}` }, i + 1));
      return stone;
    });
  }

  #stone(point, colour, look = "") {
    const shadow = svg("circle", { class: "shadow", cx: 0.035, cy: 0.06, r: 0.54 });
    const stone = svg("circle", { class: `stone ${colour}`, r: 0.475 });
    return this.#at(point, { class: look }, ...(look ? [] : [shadow]), stone);
  }

  #at(point, attributes, ...children) {
    const transform = `translate(${point % this.size} ${Math.floor(point / this.size)})`;
    return svg("g", { transform, ...attributes }, ...children);
  }

  #under({ clientX, clientY }) {
    const place = new DOMPoint(clientX, clientY).matrixTransform(
      $("board").getScreenCTM().inverse(),
    );
    const [column, row] = [Math.round(place.x), Math.round(place.y)];
    const isOnBoard = Math.min(column, row) >= 0 && Math.max(column, row) < this.size;
    return isOnBoard ? row * this.size + column : -1;
  }

  #beside([right, down]) {
    const within = (line) => Math.min(Math.max(line, 0), this.size - 1);
    const row = within(Math.floor(this.point / this.size) + down);
    return row * this.size + within((this.point % this.size) + right);
  }
}
