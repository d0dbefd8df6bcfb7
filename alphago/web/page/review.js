// A review: asking for one, keeping it in the tree as `alphago analyze` does, and listing it.

import { $, button, find, html, say } from "./elements.js";
import { COLOURS } from "./notation.js";
import { follow } from "./server.js";

/** @import { Game } from "./game.js" */
/** @import { GameNode } from "./tree.js" */
/** @typedef {{node: GameNode, number: number, points: number, line: string[]}} Mistake */

const SIGNATURE = "alphago: ";

/**
 * The node for each number of moves of a line, from 0.
 * @param {GameNode[]} line
 */
export const byMove = (line) => [line[0], ...line.filter((node) => node.colour)];

/**
 * A review's figures, or else those of a search in this tab, or else Sabaki's.
 * @param {GameNode} node
 * @returns {Standing | undefined}
 */
export function standingOf(node) {
  const [win, lead] = node.text("AGS").split(" ").map(Number.parseFloat);
  const blank = { visits: 0, lead: null, value: null, rollout: null };
  if (Number.isFinite(win + lead)) return { ...blank, ...node.rated, win, lead };
  const sabakis = Number.parseFloat(node.text("SBKV")) / 100;
  return node.rated ?? (Number.isFinite(sabakis) ? { ...blank, win: sabakis } : undefined);
}

/**
 * Those of the line under the cursor, in the order of play.
 * @param {Game} game
 * @returns {Mistake[]}
 */
export function mistakesOf(game) {
  return byMove(game.node.line()).flatMap((node, number) => {
    const [points, ...line] = node.text("AGM").split(" ");
    const isSound =
      number && Number(points) > 0 && line.every((move) => /^([A-T]\d\d?|pass)$/.test(move));
    return isSound ? { node, number, points: Number(points), line } : [];
  });
}

export class Review {
  /** @type {AbortController | null} */
  #work = null;
  #listed = "";
  /** @type {Mistake[]} */
  #mistakes = [];

  /** @param {(mistake: Mistake) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
  }

  get isRunning() {
    return this.#work !== null;
  }

  stop() {
    this.#work?.abort();
  }

  /**
   * Reviews the line under the cursor. The person may step through it meanwhile.
   * @param {Game} game
   * @param {() => void} onProgress
   */
  async run(game, onProgress) {
    const line = game.node.line();
    const [nodes, bar] = [byMove(line), find("progress", HTMLProgressElement)];
    /** @param {{number: number, properties?: Properties, mistakes: Record<number, Properties>, summary: string[]}} told */
    const hear = ({ number, properties, mistakes, summary }) => {
      if (properties) {
        Object.assign(nodes[number].properties, properties);
        bar.value = (number + 1) / nodes.length;
      } else {
        nodes.forEach((node, each) => {
          delete node.properties.AGM;
          Object.assign(node.properties, mistakes[each]);
        });
        game.summary = summary;
        game.touch();
      }
      onProgress();
    };
    [this.#work, bar.value] = [new AbortController(), 0];
    try {
      await follow("review", { line: game.describe(line) }, this.#work.signal, hear);
    } finally {
      this.#work = null;
    }
  }

  /** @param {Game} game */
  draw(game) {
    button("review").setAttribute("aria-pressed", String(this.isRunning));
    say(button("review"), this.isRunning ? "Stop" : "Review");
    $("progress").hidden = !this.isRunning;
    const remarks = game.root
      .text("C")
      .split("\n")
      .filter((each) => each.startsWith(SIGNATURE));
    const written = remarks
      .map((each) => each.slice(SIGNATURE.length))
      .filter((each) => !each.startsWith("Move "));
    say($("summary"), (game.summary.length ? game.summary : written).join("\n"));

    this.#mistakes = mistakesOf(game).sort((one, other) => other.points - one.points);
    button("mistake").hidden = !this.#mistakes.length;
    const texts = this.#mistakes.map(({ node, number, points, line }) => [
      `${number}`,
      `${COLOURS[node.colour ?? "B"]} ${game.vertexOf(node)}`,
      `−${points.toFixed(1)} points`,
      `better ${line[0]}`,
    ]);
    if (this.#listed === String(texts)) return;
    this.#listed = String(texts);
    const rows = texts.map((parts, place) => {
      const row = html("button", ...parts.map((part) => html("span", part)));
      row.onclick = () => this.onPick(this.#mistakes[place]);
      return html("li", row);
    });
    $("mistakes").replaceChildren(...rows);
  }
}
