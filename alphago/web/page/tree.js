// A game tree that holds SGF as it was written. Nothing recurses, since a game may be long.

import { escaped, SIDES, unescaped } from "./notation.js";

export class GameNode {
  /** @type {GameNode[]} The first is the main line. */
  children = [];
  /** @type {GameNode | undefined} The child that stepping forward goes to, if not the first. */
  chosen;
  /** @type {Standing | undefined} From a search in this tab. */
  rated;

  /**
   * @param {Properties} properties
   * @param {GameNode | null} parent
   */
  constructor(properties, parent = null) {
    this.properties = properties;
    this.parent = parent;
  }

  /** @param {FlatTree} flat */
  static of(flat) {
    /** @type {GameNode[]} */
    const nodes = [];
    for (const [parent, properties] of flat) {
      nodes.push(parent < 0 ? new GameNode(properties) : nodes[parent].add(properties));
    }
    return nodes;
  }

  /** Who moves in this node, if anybody. */
  get colour() {
    return SIDES.find((side) => side in this.properties);
  }

  /** @returns {GameNode | undefined} */
  get next() {
    return this.chosen && this.children.includes(this.chosen) ? this.chosen : this.children[0];
  }

  /** @param {string} name */
  text(name) {
    return (this.properties[name] ?? []).map(unescaped).join("\n");
  }

  /**
   * @param {string} name
   * @param {string} text An empty one removes the property.
   */
  write(name, text) {
    if (text) this.properties[name] = [escaped(text)];
    else delete this.properties[name];
  }

  /** @param {Properties} properties */
  add(properties) {
    const child = new GameNode(properties, this);
    this.children.push(child);
    return child;
  }

  /** The nodes from the root to this one. */
  path() {
    /** @type {GameNode[]} */
    const nodes = [this];
    for (let above = this.parent; above; above = above.parent) nodes.push(above);
    return nodes.reverse();
  }

  /** The same, and on to the end. */
  line() {
    const nodes = this.path();
    for (let below = this.next; below; below = below.next) nodes.push(below);
    return nodes;
  }

  /** This node and all below it, each before its children. */
  walk() {
    const nodes = [];
    /** @type {GameNode[]} */
    const waiting = [this];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      nodes.push(node);
      waiting.push(...node.children.toReversed());
    }
    return nodes;
  }

  /** @returns {FlatTree} */
  flat() {
    const places = new Map(this.walk().map((node, place) => [node, place]));
    return [...places.keys()].map((node) => [
      (node.parent ? places.get(node.parent) : undefined) ?? -1,
      node.properties,
    ]);
  }

  /** The game below this root, as the text of a file. */
  sgf() {
    this.properties.CA = ["UTF-8"];
    let text = "";
    /** @type {(GameNode | string)[]} */
    const waiting = [")\n", this, "("];
    for (let item = waiting.pop(); item; item = waiting.pop()) {
      if (typeof item === "string") {
        text += item;
        continue;
      }
      const values = Object.entries(item.properties).map(
        ([name, all]) => `${name}[${all.join("][")}]`,
      );
      text += `;${values.join("")}\n`;
      const forks = item.children.length > 1;
      waiting.push(
        ...item.children.toReversed().flatMap((each) => (forks ? [")", each, "("] : [each])),
      );
    }
    return text;
  }
}
