// The games of this tab. They live in sessionStorage, so a reload keeps them and tabs do not share
// them. A new game or a loaded file joins the others, and replaces none that has unsaved work.

import { find, showMessage } from "./elements.js";
import { Game } from "./game.js";
import { toLetters, toPoint } from "./notation.js";

const KEY = "alphago-games";
const MILLISECONDS_TO_STORE = 300;

export class Shelf {
  /** @type {Game[]} */
  games = [];
  /** @type {View} */
  view = "search";
  #current = 0;
  #timer = 0;

  constructor() {
    try {
      const { games, current, view } = JSON.parse(sessionStorage.getItem(KEY) ?? "");
      this.games = games.map((/** @type {import("./game.js").Stored} */ each) => new Game(each));
      [this.#current, this.view] = [current, view];
    } catch {
      // There is nothing to restore.
    }
    addEventListener("beforeunload", (event) => {
      if (!this.#write() && this.games.some((game) => !game.isSaved)) event.preventDefault();
    });
  }

  get game() {
    return this.games[this.#current];
  }

  /** @param {number} place */
  pick(place) {
    this.#current = place;
    this.draw();
  }

  /**
   * @param {string} file
   * @param {FlatTree[]} trees
   * @param {{human?: string, level?: number}} players
   */
  add(file, trees, players = {}) {
    const unsaved = new Set(this.games.filter((game) => !game.isSaved).map((game) => game.source));
    if (unsaved.has(this.game?.source))
      showMessage("The earlier game is kept in the list of games.", "news");
    const source = Math.max(0, ...unsaved) + 1;
    const kept = this.games.filter((game) => unsaved.has(game.source));
    this.games = [...kept, ...trees.map((nodes) => new Game({ nodes, file, source, ...players }))];
    this.pick(kept.length);
  }

  /**
   * @param {Choices} choices
   * @param {string[]} stones The vertices of the handicap.
   * @param {string} engine Its name.
   */
  begin({ size, komi, rules, human, level }, stones, engine) {
    /** @type {Properties} */
    const root = {
      FF: ["4"],
      GM: ["1"],
      AP: ["alphago"],
      SZ: [`${size}`],
      KM: [`${komi}`],
      RU: [rules],
    };
    root.DT = [new Date().toLocaleDateString("sv")];
    if (stones.length) {
      root.HA = [`${stones.length}`];
      root.AB = stones.map((vertex) => toLetters(toPoint(vertex, size), size));
    }
    this.add("game.sgf", [[[-1, root]]], { human, level });
    if (human === "BW") return;
    const title = level ? `${engine}, level ${level}` : engine;
    this.game.root.write("PB", human === "B" ? "You" : title);
    this.game.root.write("PW", human === "W" ? "You" : title);
    this.draw();
  }

  /** Saves the game, with the others of its file. */
  save() {
    const games = this.games.filter((game) => game.source === this.game.source);
    const text = games.map((game) => game.root.sgf()).join("");
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-go-sgf" }));
    Object.assign(document.createElement("a"), { href, download: this.game.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    for (const game of games) game.isSaved = true;
    this.store();
  }

  store() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), MILLISECONDS_TO_STORE);
  }

  draw() {
    const list = find("games", HTMLSelectElement);
    const titles = this.games.map(
      (game, place) => `${place + 1}. ${game.nameOf("B")} – ${game.nameOf("W")} ${game.result}`,
    );
    list.replaceChildren(...titles.map((title) => new Option(title.slice(0, 100))));
    list.selectedIndex = this.#current;
    list.hidden = titles.length < 2;
  }

  /** A browser that forbids storage, or has too little, can still play. */
  #write() {
    try {
      const { games, view } = this;
      sessionStorage.setItem(KEY, JSON.stringify({ games, current: this.#current, view }));
      return true;
    } catch {
      return false;
    }
  }
}
