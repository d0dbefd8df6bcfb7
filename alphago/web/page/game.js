// One game: its tree, the cursor in it, and who plays. No move is ever dropped but by `remove`.

import { COLOURS, opponent, pointsOf, toLetters, toPoint, toVertex } from "./notation.js";
import { GameNode } from "./tree.js";

/** The properties that decide a position and its count. */
const OF_THE_POSITION = ["SZ", "KM", "RU", "HA", "AP", "RE", "AB", "AW", "AE", "B", "W", "PL"];

/** @typedef {{nodes: FlatTree, file: string, source: number, at?: number, human?: string, level?: number, isSaved?: boolean, summary?: string[]}} Stored */

export class Game {
  /** @type {{node: GameNode, place: number}[]} */
  removed = [];
  /** Grows with each change to the tree's shape or marks. */
  revision = 0;

  /** @param {Stored} stored The games of one file have the same `source`. */
  constructor({
    nodes,
    file,
    source,
    at = 0,
    human = "BW",
    level = 0,
    isSaved = true,
    summary = [],
  }) {
    const all = GameNode.of(nodes);
    this.root = all[0];
    this.node = all[0];
    this.file = file;
    this.source = source;
    /** The colours that the person plays: "B", "W" or "BW". */
    this.human = human;
    this.level = level;
    this.isSaved = isSaved;
    this.summary = summary;
    this.goTo(all[at]);
  }

  /** @returns {Stored} */
  toJSON() {
    const { file, source, human, level, isSaved, summary } = this;
    const at = this.root.walk().indexOf(this.node);
    return { nodes: this.root.flat(), at, file, source, human, level, isSaved, summary };
  }

  /** Whether it is being played against the engine, which may then write its result. */
  get isLive() {
    return this.human !== "BW";
  }
  get result() {
    return this.fact("RE");
  }
  /** Whether the cursor is where the result belongs. */
  get isAtTheEnd() {
    return !this.node.next && this.isOnMainLine;
  }
  get isOnMainLine() {
    return this.node.path().every((node) => !node.parent || node.parent.children[0] === node);
  }
  get size() {
    return Number(this.fact("SZ").normalize("NFKC").match(/\d+/)?.[0] ?? 19);
  }

  /**
   * Some programs put the facts of a game into its second node, or its last.
   * @param {string} name
   */
  fact(name) {
    let node = this.root;
    while (!node.properties[name] && node.children.length) node = node.children[0];
    return node.text(name).trim();
  }

  /** @param {Colour} colour */
  nameOf(colour) {
    return `${this.fact(`P${colour}`) || COLOURS[colour]} ${this.fact(`${colour}R`)}`.trim();
  }

  /** @param {GameNode} node */
  vertexOf(node) {
    if (!node.colour) return undefined;
    return toVertex(pointsOf(node.properties[node.colour][0], this.size)[0] ?? -1, this.size);
  }

  /**
   * What the server needs to know of these nodes. The recorded next mover is to play.
   * @param {GameNode[]} nodes
   * @returns {Properties[]}
   */
  describe(nodes = this.node.path()) {
    const turn = nodes.at(-1)?.next?.colour;
    const line = nodes.map(({ properties }) =>
      Object.fromEntries(
        Object.entries(properties).filter(([name]) => OF_THE_POSITION.includes(name)),
      ),
    );
    line[0].SZ = [String(this.size)];
    return turn ? [...line, { PL: [turn] }] : line;
  }

  /** @type {(colour: Colour, vertex: string) => Properties} */
  move(colour, vertex) {
    return { [colour]: [toLetters(toPoint(vertex, this.size), this.size)] };
  }

  /** @param {GameNode} node */
  goTo(node) {
    for (const each of node.path()) if (each.parent) each.parent.chosen = each;
    this.node = node;
  }

  /**
   * Follows the move if it is there already. A new one is a variation, except in a live game,
   * where the earlier line becomes one.
   * @type {(colour: Colour, vertex: string) => void}
   */
  play(colour, vertex) {
    const known = this.node.children.find(
      (each) => each.colour === colour && this.vertexOf(each) === vertex,
    );
    this.goTo(known ?? this.node.add(this.move(colour, vertex)));
    if (!known) this.touch();
    if (this.isLive) this.promote();
  }

  /** Where Undo goes: to before the person's last move. */
  get undoTarget() {
    return this.node.path().findLast(({ colour }) => colour && this.human.includes(colour))?.parent;
  }

  get hasResigned() {
    return this.isLive && this.isAtTheEnd && this.result === `${opponent(this.human)}+R`;
  }

  /** @param {string} result */
  conclude(result) {
    this.root.write("RE", result);
    this.touch();
  }

  promote() {
    if (this.isOnMainLine) return;
    for (const node of this.node.path()) {
      if (node.parent)
        node.parent.children = [node, ...node.parent.children.filter((each) => each !== node)];
    }
    if (this.isLive) this.root.write("RE", "");
    this.touch();
  }

  /** Removes the node under the cursor, with all below it. */
  remove() {
    const { node } = this;
    if (!node.parent) return;
    const place = node.parent.children.indexOf(node);
    node.parent.children.splice(place, 1);
    this.removed.push({ node, place });
    this.node = node.parent;
    this.touch();
  }

  restore() {
    const { node, place = 0 } = this.removed.pop() ?? {};
    if (!node?.parent) return;
    node.parent.children.splice(place, 0, node);
    this.goTo(node);
    this.touch();
  }

  /** Whether set-up stones go into the node under the cursor. Otherwise they get a new one. */
  get isEditable() {
    return !this.node.colour && !this.node.next;
  }

  /**
   * The properties of that node, once the point holds what `name` says: AB, AW or AE.
   * @type {(name: string, point: number) => Properties}
   */
  withStone(name, point) {
    const properties = this.isEditable ? { ...this.node.properties } : {};
    for (const each of ["AB", "AW", "AE"]) {
      const points = (properties[each] ?? []).flatMap((value) => pointsOf(value, this.size));
      const kept = [
        ...points.filter((other) => other !== point),
        ...(each === name ? [point] : []),
      ];
      if (kept.length) properties[each] = kept.map((other) => toLetters(other, this.size));
      else delete properties[each];
    }
    return properties;
  }

  /**
   * From here on the person plays both sides.
   * @param {Properties} properties
   */
  setUp(properties) {
    if (this.isEditable) this.node.properties = properties;
    else this.goTo(this.node.add(properties));
    this.human = "BW";
    this.touch();
  }

  touch() {
    this.revision += 1;
    this.isSaved = false;
  }
}
