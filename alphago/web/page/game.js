// The game of this tab. It lives in sessionStorage, so a reload keeps it and tabs do not share it.

import { opponent } from "./notation.js";

const KEY = "alphago-game";
const VERSION = 1;

export class Game {
  version = VERSION;
  /** The server's form of a game: size, komi, handicap, black, white, moves and to_play. */
  record;
  /** The colours that the person plays: "B", "W" or "BW". */
  human;
  strength = "full";
  names = { B: "Black", W: "White" };
  result = "";
  view = "search";
  /** The number of moves on the board that is shown. */
  shown;
  /** By move number: Black's win rate by the search, by the value network and by rollouts. */
  rates = [];

  constructor(fields) {
    Object.assign(this, { shown: fields.record.moves.length }, fields);
  }

  static restore() {
    try {
      const fields = JSON.parse(sessionStorage.getItem(KEY));
      return fields.version === VERSION ? new Game(fields) : null;
    } catch {
      return null;
    }
  }

  store() {
    try {
      sessionStorage.setItem(KEY, JSON.stringify(this));
    } catch {
      // A browser that forbids storage can still play.
    }
  }

  get length() {
    return this.record.moves.length;
  }
  get atEnd() {
    return this.shown === this.length;
  }
  get toPlay() {
    return this.position().to_play;
  }
  get lastMove() {
    return this.record.moves[this.shown - 1];
  }
  get isHumansTurn() {
    return this.human.includes(this.toPlay);
  }

  /** The record up to a move number. */
  position(number = this.shown) {
    const { moves, to_play } = this.record;
    return {
      ...this.record,
      moves: moves.slice(0, number),
      to_play: moves[number]?.[0] ?? to_play,
    };
  }

  /** Plays on the board that is shown. Other moves that came after it are dropped. */
  play(vertex) {
    const colour = this.toPlay;
    const isRetraced = this.record.moves[this.shown]?.[1] === vertex && this.human === "BW";
    if (!isRetraced) {
      this.cut(this.shown);
      this.record.moves.push([colour, vertex]);
      this.record.to_play = opponent(colour);
    }
    this.shown += 1;
  }

  resign(colour) {
    this.cut(this.shown);
    this.result = `${opponent(colour)}+R`;
  }

  /** The move number that Undo goes back to, or -1. A resignation is taken back first. */
  get undoTarget() {
    if (this.atEnd && this.human !== "BW" && this.result === `${opponent(this.human)}+R`) {
      return this.shown;
    }
    return this.position().moves.findLastIndex(([colour]) => this.human.includes(colour));
  }

  cut(number) {
    this.record = this.position(number);
    this.rates.length = Math.min(this.rates.length, number + 1);
    this.shown = number;
    this.result = "";
  }

  /** Keeps an analysis for the graph, unless a deeper one is there. */
  rate(number, { visits, win_rate, value_rate, rollout_rate }) {
    if (this.rates[number]?.visits > visits) return;
    const isBlack = this.position(number).to_play === "B";
    const [win, value, rollout] = [win_rate, value_rate, rollout_rate].map((rate) =>
      rate === null || isBlack ? rate : 1 - rate,
    );
    this.rates[number] = { visits, win, value, rollout };
  }
}
