// The game's tree, drawn with a column for each depth, and the comment under its cursor.

import { $, button, find, svg, under } from "./elements.js";

/** @import { Game } from "./game.js" */
/** @import { GameNode } from "./tree.js" */

const STEP = 22;
const drawing = find("tree", SVGSVGElement);
const comment = find("comment", HTMLTextAreaElement);

/**
 * Each line takes the first row that is free from its fork onwards.
 * @param {GameNode} root
 */
function layOut(root) {
  /** @type {Map<GameNode, number[]>} */
  const places = new Map();
  /** @type {number[]} By column: the first free row. */
  const free = [];
  for (const first of root.walk()) {
    if (places.has(first)) continue;
    const line = [first];
    for (let node = first; node.children.length; node = node.children[0])
      line.push(node.children[0]);
    const column = first.parent ? (places.get(first.parent)?.[0] ?? 0) + 1 : 0;
    const row = line.reduce((lowest, _, i) => Math.max(lowest, free[column + i] ?? 0), 0);
    line.forEach((node, i) => {
      places.set(node, [column + i, row]);
      free[column + i] = row + 1;
    });
    if (column) free[column - 1] = Math.max(free[column - 1], row);
  }
  return places;
}

export class Variations {
  /** @type {Map<GameNode, number[]>} */
  #places = new Map();
  /** @type {unknown[]} */
  #drawn = [];
  /** @type {GameNode | undefined} */
  #node;
  #cursor = svg("rect", { class: "here", width: STEP, height: STEP, rx: 6 });

  /**
   * @param {(node: GameNode) => void} onPick
   * @param {(text: string) => void} onComment
   */
  constructor(onPick, onComment) {
    drawing.onclick = (event) => {
      const { x, y } = under(drawing, event);
      const wanted = `${Math.floor(x / STEP)},${Math.floor(y / STEP)}`;
      for (const [node, place] of this.#places) if (String(place) === wanted) onPick(node);
    };
    comment.oninput = () => onComment(comment.value);
  }

  /** @param {Game} game */
  draw(game) {
    if (this.#drawn[0] !== game || this.#drawn[1] !== game.revision) this.#drawTree(game);
    button("promote").disabled = game.isOnMainLine;
    button("remove").disabled = !game.node.parent;
    button("restore").hidden = !game.removed.length;
    if (this.#node !== game.node) comment.value = game.node.text("C");
    const [x, y] = (this.#places.get(game.node) ?? [0, 0]).map((i) => i * STEP);
    this.#cursor.setAttribute("transform", `translate(${x} ${y})`);
    const frame = $("tree-frame");
    if (this.#node !== game.node)
      frame.scrollTo(x - frame.clientWidth / 2, y - frame.clientHeight / 2);
    this.#node = game.node;
  }

  /**
   * A path for each kind of node keeps a large tree light.
   * @param {Game} game
   */
  #drawTree(game) {
    [this.#drawn, this.#places] = [[game, game.revision], layOut(game.root)];
    const paths = { links: "", B: "", W: "", setup: "", remarked: "", mistaken: "" };
    let [width, height] = [0, 0];
    for (const [node, place] of this.#places) {
      const [x, y] = place.map((i) => (i + 0.5) * STEP);
      [width, height] = [Math.max(width, x + STEP / 2), Math.max(height, y + STEP / 2)];
      const above = node.parent && this.#places.get(node.parent)?.map((i) => (i + 0.5) * STEP);
      if (above) paths.links += `M${above}V${Math.max(above[1], y - STEP)}L${x} ${y}`;
      const disc = `M${x - 7} ${y}a7 7 0 1 0 14 0a7 7 0 1 0-14 0`;
      paths[node.colour ?? "setup"] += node.colour ? disc : `M${x} ${y - 7}l7 7-7 7-7-7Z`;
      if (node.properties.AGM || node.properties.BM) paths.mistaken += disc;
      if (/^(?!alphago: )./m.test(node.text("C"))) paths.remarked += `M${x} ${y}h0`;
    }
    drawing.setAttribute("width", String(width));
    drawing.setAttribute("height", String(height));
    drawing.replaceChildren(
      this.#cursor,
      ...Object.entries(paths).map(([name, d]) => svg("path", { class: name, d })),
    );
  }
}
