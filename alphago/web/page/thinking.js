// The search's candidates, in a player's terms or in the paper's, and the way down its tree.

import { $, find, html, say } from "./elements.js";
import { compact, percent, signed } from "./notation.js";

const ROWS = 6;

/** @param {number | null} rate */
const asResult = (rate) => (rate === null ? null : 2 * rate - 1);

/** @typedef {[heading: string, meaning: string, text: (each: Candidate) => string][]} Columns */
/** @type {Columns} */
const PLAIN = [
  ["Move", "", (each) => each.move],
  ["Win", "The mover's chance of winning", (each) => percent(each.win_rate, 1)],
  ["Lead", "The mover's lead in points", (each) => signed(each.score_lead, 1)],
  ["Visits", "", (each) => compact(each.visits)],
  ["Main line", "", (each) => each.line.slice(1).join(" ")],
];
/** @type {Columns} */
const PAPER = [
  ["a", "The move", (each) => each.move],
  ["P", "The policy network's prior", (each) => percent(each.prior)],
  ["N", "Visits", (each) => compact(each.visits)],
  ["Wv/Nv", "The value network's mean verdict", (each) => signed(asResult(each.value_rate), 2)],
  ["Wr/Nr", "The rollouts' mean result", (each) => signed(asResult(each.rollout_rate), 2)],
  ["Q", "Those two, mixed by λ", (each) => signed(asResult(each.win_rate), 2)],
  ["u", "c_puct P √ΣN / (1 + N)", (each) => each.u?.toFixed(2) ?? "–"],
  [
    "Q + u",
    "The next descent takes the largest",
    ({ u, win_rate }) => signed(u === null ? u : 2 * win_rate - 1 + u, 2),
  ],
];

export class Thinking {
  /** @type {number | null} The row whose line is shown on the board. */
  previewed = null;
  #columns = PLAIN;
  #body = find("candidates", HTMLTableSectionElement);
  #path = "?";

  /**
   * @param {() => void} redraw
   * @param {(move: string) => void} onDown
   * @param {(depth: number) => void} onUp
   */
  constructor(redraw, onDown, onUp) {
    this.redraw = redraw;
    this.onDown = onDown;
    this.onUp = onUp;
    $("paper").onclick = () => {
      this.#columns = this.#columns === PLAIN ? PAPER : PLAIN;
      this.#build();
      redraw();
    };
    this.#build();
  }

  /** The rows stay while their text changes, so that focus, hover and a click outlast an update. */
  #build() {
    const isPaper = this.#columns === PAPER;
    $("paper").setAttribute("aria-pressed", String(isPaper));
    $("thinking").classList.toggle("paper", isPaper);
    $("headings").replaceChildren(
      ...this.#columns.map(([text, title]) => Object.assign(html("th", text), { title })),
    );
    this.#body.replaceChildren();
    const preview = (/** @type {number | null} */ order) => {
      this.previewed = order;
      this.redraw();
    };
    for (let order = 0; order < ROWS; order++) {
      const row = this.#body.insertRow();
      row.append(...this.#columns.map(() => html("td")));
      const walk = () => {
        this.previewed = null;
        if (row.cells[0].textContent) this.onDown(row.cells[0].textContent);
      };
      row.onpointerenter = () => preview(order);
      row.onfocus = () => row.matches(":focus-visible") && preview(order);
      row.onpointerleave = row.onblur = () => preview(null);
      row.onclick = walk;
      row.onkeydown = ({ key }) => {
        if (key === "Enter") walk();
      };
    }
  }

  /** @type {(analysis: Analysis | null, path: string[]) => void} */
  draw(analysis, path) {
    say($("visits"), analysis ? `${analysis.visits.toLocaleString("en")} visits` : "");
    [...this.#body.rows].forEach((row, order) => {
      const found = analysis?.candidates[order];
      this.#columns.forEach(([, , text], column) => {
        say(row.cells[column], found ? text(found) : "");
      });
      if (found) row.tabIndex = 0;
      else row.removeAttribute("tabindex");
    });
    if (this.#path === String(path)) return;
    this.#path = String(path);
    const steps = ["Root", ...path].map((text, depth) =>
      Object.assign(html("button", text), { className: "quiet", onclick: () => this.onUp(depth) }),
    );
    $("path").replaceChildren(
      ...(path.length ? steps : ["Click a row to walk down the search’s tree."]),
    );
  }
}
