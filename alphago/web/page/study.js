// What happens on the board. Every change goes through `change`, which stops the thinking about the
// old position, fetches the new board, and starts whatever the new position calls for.

import { showMessage } from "./elements.js";
import { opponent, toVertex } from "./notation.js";
import { hasEnded } from "./panel.js";
import { ask, follow } from "./server.js";

/** @import { Shelf } from "./shelf.js" */
/** @import { GameNode } from "./tree.js" */
/** @typedef {(known: Known, signal: AbortSignal) => Promise<void>} Task */

/** A position that is only stepped past is not searched. */
const MILLISECONDS_BEFORE_ANALYSIS = 120;

/** @param {unknown} error */
export function complain(error) {
  if (error instanceof Error && error.name !== "AbortError") showMessage(error.message);
}

export class Study {
  /** @type {Known | null} Of the position on the board. */
  known = null;
  /** @type {Focus} */
  focus = {};
  /** @type {Tool} */
  tool = "play";
  #work = new AbortController();
  /** @type {Promise<unknown>} Settles once `known` is of the node under the cursor. */
  #fetched = Promise.resolve();
  /** @type {Promise<unknown>} Clicks wait for those before them. */
  #clicked = Promise.resolve();

  /**
   * @param {Shelf} shelf
   * @param {() => boolean} mayAnalyse
   * @param {() => void} draw
   */
  constructor(shelf, mayAnalyse, draw) {
    this.shelf = shelf;
    this.mayAnalyse = mayAnalyse;
    this.draw = draw;
  }

  get game() {
    return this.shelf.game;
  }

  /** The reason why a click would play no stone, if there is one. */
  get objection() {
    if (!this.known || hasEnded(this.game, this.known.board)) return "The game is over";
    const isOurs = this.game.human.includes(this.known.board.to_play) && !this.known.isChoosing;
    return isOurs ? "" : "It is not your turn";
  }

  /**
   * @param {() => unknown} edit
   * @param {Focus} focus
   * @param {Task} next
   */
  async change(
    edit = () => {},
    focus = {},
    next = (known, signal) => this.#carryOn(known, signal),
  ) {
    this.#work.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    edit();
    this.focus = focus;
    this.shelf.store();
    const fetching = this.#fetchBoard(signal);
    this.#fetched = fetching.catch(() => {});
    try {
      await next(await fetching, signal);
    } catch (error) {
      if (!signal.aborted) complain(error);
    }
    if (signal.aborted) return;
    if (this.known) this.known.isChoosing = false;
    this.draw();
  }

  /** @type {(node: GameNode | null | undefined, focus?: Focus) => void} */
  goTo(node, focus) {
    if (node) this.change(() => this.game.goTo(node), focus);
  }

  /** @param {number} point What it does there depends on the tool, and on any count. */
  click(point) {
    this.#clicked = this.#clicked.then(() => this.#click(point)).catch(complain);
  }

  undo() {
    if (this.game.hasResigned) this.change(() => this.game.conclude(""));
    else this.goTo(this.game.undoTarget);
  }

  resign() {
    const loser = this.game.isLive ? this.game.human : this.known?.board.to_play;
    if (loser) this.change(() => this.game.conclude(`${opponent(loser)}+R`));
  }

  toggleCount() {
    this.change(undefined, this.known?.count ? {} : { turned: [] });
  }

  askForMove() {
    this.change(undefined, {}, (known, signal) => this.#engineMoves(known, signal));
  }

  passTheTurn() {
    const turn = opponent(this.known?.board.to_play ?? "B");
    const { game } = this;
    this.change(() => game.setUp({ ...(game.isEditable ? game.node.properties : {}), PL: [turn] }));
  }

  /** @param {number} point */
  async #click(point) {
    for (let waited; waited !== this.#fetched; await waited) waited = this.#fetched;
    const { game, known, focus } = this;
    if (!known) return;
    const [node, vertex] = [game.node, toVertex(point, game.size)];
    if (focus.path?.length) return void this.change(undefined, { path: [...focus.path, vertex] });
    if (this.tool !== "play" && point >= 0) return this.#setUp(point, known.board);
    if (known.count && known.board.stones[point]) {
      return void this.change(undefined, { turned: [...(focus.turned ?? []), vertex] });
    }
    if (this.objection) return showMessage(this.objection);
    // The server judges first, so an illegal move leaves the game and the thinking alone.
    await ask("board", { line: game.describe(), play: vertex });
    if (this.game.node !== node) return;
    showMessage("");
    const play = () => game.play(known.board.to_play, vertex);
    this.change(play, {}, (after, signal) => this.#carryOn(after, signal, true));
  }

  /**
   * A click on a stone of the tool's own colour takes it off.
   * @param {number} point
   * @param {BoardState} board
   */
  async #setUp(point, { stones, to_play }) {
    const { game } = this;
    const isThere = stones[point] === (this.tool === "B" ? 1 : -1);
    const properties = {
      PL: [to_play],
      ...game.withStone(isThere ? "AE" : `A${this.tool}`, point),
    };
    const before = game.describe().slice(0, game.node.path().length - Number(game.isEditable));
    await ask("board", { line: [...before, properties] });
    this.change(() => game.setUp(properties));
  }

  /** @param {AbortSignal} signal */
  async #fetchBoard(signal) {
    const { game, focus } = this;
    /** @type {BoardState} */
    let board = await ask("board", { line: game.describe() }, signal);
    if (focus.path?.length) {
      const sides = [board.to_play, opponent(board.to_play)];
      const moves = focus.path.map((vertex, i) => game.move(sides[i % 2], vertex));
      board = await ask("board", { line: [...game.describe(), ...moves] }, signal);
    }
    this.known = { board, analysis: null, ownership: null, count: null, isChoosing: false };
    this.draw();
    return this.known;
  }

  /** @type {(known: Known, signal: AbortSignal, hasPlayed?: boolean) => Promise<void>} */
  async #carryOn(known, signal, hasPlayed = false) {
    const { game, focus } = this;
    if (!focus.path?.length) {
      if (known.board.is_over || focus.turned) return this.#count(known, signal);
      const isAwaited =
        hasPlayed ||
        (!game.node.next && !game.removed.some(({ node }) => node.parent === game.node));
      const isEngines = !game.human.includes(known.board.to_play) && !hasEnded(game, known.board);
      if (isAwaited && isEngines) return this.#engineMoves(known, signal);
    }
    await new Promise((resume) => setTimeout(resume, MILLISECONDS_BEFORE_ANALYSIS));
    if (this.mayAnalyse()) await this.#watch(known, "analysis", { path: focus.path }, signal);
  }

  /** @type {Task} */
  async #count(known, signal) {
    const { game } = this;
    /** @type {Count} */
    const count = await ask("count", { line: game.describe(), turned: this.focus.turned }, signal);
    known.count = count;
    const isOurs = !game.result || (game.isLive && this.focus.turned?.length);
    if (known.board.is_over && game.isAtTheEnd && isOurs) game.conclude(count.result);
    this.shelf.store();
  }

  /** @type {Task} */
  async #engineMoves(known, signal) {
    const [{ game }, colour] = [this, known.board.to_play];
    known.isChoosing = true;
    this.draw();
    const move = await this.#watch(known, "move", { level: game.level || null }, signal);
    if (move !== "resign") this.change(() => move && game.play(colour, move));
    else if (game.isLive && game.isAtTheEnd)
      this.change(() => game.conclude(`${opponent(colour)}+R`));
    else showMessage("alphago would resign here.", "news");
  }

  /**
   * Shows a search as it grows, and returns its move if it makes one.
   * @type {(known: Known, route: string, options: object, signal: AbortSignal) => Promise<string>}
   */
  async #watch(known, route, options, signal) {
    const { node } = this.game;
    let chosen = "";
    /** @param {{move?: string, analysis?: Analysis, ownership?: number[]}} message */
    const hear = ({ move, analysis, ownership }) => {
      chosen = move ?? chosen;
      known.analysis = analysis ?? known.analysis;
      known.ownership = ownership ?? known.ownership;
      if (analysis && !this.focus.path?.length && analysis.visits >= (node.rated?.visits ?? 0)) {
        node.rated = forBlack(analysis, known.board.to_play === "B" ? 1 : -1);
      }
      this.draw();
    };
    await follow(route, { line: this.game.describe(), ...options }, signal, hear);
    return chosen;
  }
}

/** @type {(analysis: Analysis, side: number) => Standing} */
function forBlack({ visits, win_rate, score_lead, value_rate, rollout_rate }, side) {
  const turned = (/** @type {number} */ rate) => 0.5 + side * (rate - 0.5);
  const [value, rollout] = [value_rate, rollout_rate].map((rate) =>
    rate === null ? rate : turned(rate),
  );
  return { visits, win: turned(win_rate), lead: score_lead && side * score_lead, value, rollout };
}
