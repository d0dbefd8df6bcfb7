// Draws the board, and turns the pointer and the keys into points.

import { find, label, svg, under } from "./elements.js";
import { at, marksOf, stone } from "./marks.js";
import { COLUMNS, colourOf, toPoint } from "./notation.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LARGEST_FOR_ONE_TAP = 9;
const SMALLEST_LABEL = 10.5;
/** With fewer pixels between its lines, a board has labels on two sides, and plainer marks. */
const CRAMPED = 26;

const drawing = find("board", SVGSVGElement);
/** @param {string} id */
const layer = (id) => find(id, SVGGElement);

export class Board {
  size = 0;
  /** The point under the pointer or the keyboard's cursor, or -1. */
  point = -1;
  #byKeys = false;
  #drawn = "";
  /** @type {number[]} */
  #stars = [];

  /**
   * @param {(point: number) => void} onPick
   * @param {(point: number, byKeys: boolean) => void} onPoint
   */
  constructor(onPick, onPoint) {
    let isTouch = false;
    const aim = (/** @type {number} */ point, byKeys = false) => {
      if (point === this.point && byKeys === this.#byKeys) return;
      [this.point, this.#byKeys] = [point, byKeys];
      onPoint(point, byKeys);
    };
    drawing.onpointerdown = (event) => {
      isTouch = event.pointerType === "touch";
    };
    drawing.onpointermove = (event) => {
      if (event.pointerType !== "touch") aim(this.#under(event));
    };
    drawing.onpointerleave = (event) => {
      if (event.pointerType !== "touch") aim(-1);
    };
    drawing.onblur = () => aim(-1);
    drawing.onfocus = () => {
      const middle = Math.floor(this.size / 2);
      if (drawing.matches(":focus-visible")) aim(middle * this.size + middle, true);
    };
    drawing.onclick = (event) => {
      const point = this.#under(event);
      // A finger covers several points of a large board, so its first tap only aims.
      if (isTouch && this.size > LARGEST_FOR_ONE_TAP && point !== this.point) return aim(point);
      aim(-1);
      if (point >= 0) onPick(point);
    };
    drawing.onkeydown = (event) => {
      if (event.key === "Escape") return drawing.blur();
      if (!this.#byKeys || event.altKey || event.metaKey) return;
      if (event.key in ARROWS) aim(this.#beside(ARROWS[event.key]), true);
      else if (event.key === "Enter" || event.key === " ") onPick(this.point);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    new ResizeObserver(() => this.size && this.#drawGrid()).observe(drawing);
  }

  takeKeys() {
    drawing.blur();
    drawing.focus();
    drawing.dispatchEvent(new FocusEvent("focus"));
  }

  /** @param {Scene} scene */
  draw(scene) {
    const size = Math.sqrt(scene.stones.length);
    if (size !== this.size) {
      [this.size, this.#stars, this.point, this.#byKeys] = [size, scene.stars, -1, false];
      this.#drawGrid();
    }
    const dead = scene.count?.dead.map((vertex) => toPoint(vertex, size)) ?? [];
    if (this.#drawn !== `${scene.stones} ${dead}`) {
      this.#drawn = `${scene.stones} ${dead}`;
      layer("stones").replaceChildren(
        ...scene.stones.flatMap((sign, point) =>
          sign ? stone(point, size, colourOf(sign), dead.includes(point) ? "dead" : "") : [],
        ),
      );
    }
    layer("marks").replaceChildren(...marksOf(scene, size));
    const isOpen = scene.stones[this.point] === 0 && !scene.line;
    const cursor = { class: "cursor", x: -0.5, y: -0.5, width: 1, height: 1, rx: 0.16 };
    layer("pointer").replaceChildren(
      ...(isOpen && scene.ghost ? [stone(this.point, size, scene.ghost, "ghost")] : []),
      ...(this.#byKeys ? [at(this.point, size, {}, svg("rect", cursor))] : []),
    );
  }

  #drawGrid() {
    const { size } = this;
    const [far, spacing] = [size - 1, drawing.getBoundingClientRect().width / (size + 1)];
    const font = Math.max(0.11 + size * 0.0125, SMALLEST_LABEL / (spacing || 1));
    const [margin, isCramped] = [0.55 + 1.5 * font, spacing < CRAMPED];
    const lines = [...Array(size).keys()];
    const edges = [-0.5 - 0.75 * font, far + 0.5 + 0.75 * font].slice(0, isCramped ? 1 : 2);
    const labels = edges.flatMap((edge) =>
      lines.flatMap((i) => [
        label({ x: i, y: edge, "font-size": font }, COLUMNS[i]),
        label({ x: edge, y: i, "font-size": font }, size - i),
      ]),
    );
    const width = far + margin + (isCramped ? 0.65 : margin);
    drawing.setAttribute("viewBox", `${-margin} ${-margin} ${width} ${width}`);
    drawing.classList.toggle("cramped", isCramped);
    layer("grid").replaceChildren(
      svg("path", { d: lines.map((i) => `M0 ${i}H${far}M${i} 0V${far}`).join("") }),
      svg("path", { class: "edge", d: `M0 0H${far}V${far}H0Z` }),
      ...this.#stars.map((point) => at(point, size, {}, svg("circle", { r: 0.04 + size * 0.003 }))),
      ...labels,
    );
  }

  /** @param {MouseEvent} event */
  #under(event) {
    const { x, y } = under(drawing, event);
    const [column, row] = [Math.round(x), Math.round(y)];
    const isOnBoard = Math.min(column, row) >= 0 && Math.max(column, row) < this.size;
    return isOnBoard ? row * this.size + column : -1;
  }

  /** @param {number[]} step */
  #beside([right, down]) {
    const within = (/** @type {number} */ line) => Math.min(Math.max(line, 0), this.size - 1);
    const row = within(Math.floor(this.point / this.size) + down);
    return row * this.size + within((this.point % this.size) + right);
  }
}
