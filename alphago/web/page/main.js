// Start here. It joins the parts: `Study` acts, and the others draw what it knows.

import { Board } from "./board.js";
import { $, choose, find, showMessage } from "./elements.js";
import { drawGraph } from "./graph.js";
import { COLOURS, colourOf, toPoint, toVertex } from "./notation.js";
import { drawPanel } from "./panel.js";
import { byMove, mistakesOf, Review, standingOf } from "./review.js";
import { ask } from "./server.js";
import { buildSetup } from "./setup.js";
import { Shelf } from "./shelf.js";
import { complain, Study } from "./study.js";
import { Thinking } from "./thinking.js";
import { Variations } from "./variations.js";

/** @type {View[]} */
const VIEWS = ["search", "priors", "ownership", "hidden"];
const LARGEST_UPLOAD = 1_000_000;

/** @type {PlayerInfo} */
const player = await ask("player");
const shelf = new Shelf();
const review = new Review(showMistake);
const study = new Study(
  shelf,
  () => player.levels > 0 && shelf.view !== "hidden" && !review.isRunning,
  draw,
);
const board = new Board((point) => study.click(point), onPoint);
const thinking = new Thinking(
  draw,
  (move) => study.change(undefined, { path: [...(study.focus.path ?? []), move] }),
  (depth) => study.change(undefined, { path: study.focus.path?.slice(0, depth) }),
);
const variations = new Variations(
  (node) => study.goTo(node),
  (text) => {
    shelf.game.node.write("C", text);
    shelf.game.touch();
    shelf.store();
  },
);

function draw() {
  const [{ game, view }, { known, focus, tool }] = [shelf, study];
  if (!known) return;
  const [path, node] = [focus.path ?? [], game.node];
  const analysis = view === "hidden" || known.count ? null : known.analysis;
  const candidates = view === "search" ? analysis?.candidates : undefined;
  const hovered = candidates?.find(
    ({ move }) => board.point >= 0 && toPoint(move, board.size) === board.point,
  );
  const previewed =
    analysis?.candidates[thinking.previewed ?? -1] ?? (tool === "play" ? hovered : undefined);
  board.draw({
    ...known.board,
    last: path.at(-1) ?? game.vertexOf(node),
    ghost:
      tool === "play" ? (study.objection ? null : known.board.to_play) : tool === "E" ? null : tool,
    properties: path.length ? {} : node.properties,
    forks:
      node.children.length > 1 && !path.length
        ? node.children.flatMap((each) => game.vertexOf(each) ?? [])
        : [],
    count: known.count,
    line: focus.better?.line ?? previewed?.line,
    played: focus.better?.played,
    candidates,
    priors: view === "priors" && !path.length ? analysis?.priors : undefined,
    ownership: view === "ownership" && !path.length ? known.ownership : null,
  });
  drawPanel(game, known, path);
  variations.draw(game);
  thinking.draw(analysis, path);
  review.draw(game);
  choose("views", view);
  choose("tools", tool);
  const standings = byMove(node.line()).map((each) =>
    view === "hidden" ? undefined : standingOf(each),
  );
  drawGraph(
    standings,
    mistakesOf(game).map(({ number }) => number),
    byMove(node.path()).length - 1,
    goToMove,
  );
}

/** @type {(point: number, byKeys: boolean) => void} */
function onPoint(point, byKeys) {
  if (byKeys) {
    const stone = study.known?.board.stones[point];
    $("spoken").textContent =
      `${toVertex(point, board.size)}, ${stone ? COLOURS[colourOf(stone)] : "empty"}`;
  }
  draw();
}

/** @param {number} number */
function goToMove(number) {
  const nodes = byMove(shelf.game.node.line());
  study.goTo(nodes[Math.min(Math.max(number, 0), nodes.length - 1)]);
}

/** @param {number} step */
function goToSibling(step) {
  const fork = shelf.game.node
    .path()
    .findLast((node) => node.parent && node.parent.children.length > 1);
  study.goTo(fork?.parent?.children[fork.parent.children.indexOf(fork) + step]);
}

/**
 * The position before it, with the move crossed and the better line laid out.
 * @param {import("./review.js").Mistake} mistake
 */
function showMistake({ node, line }) {
  shelf.game.goTo(node);
  study.goTo(node.parent, { better: { played: shelf.game.vertexOf(node) ?? "pass", line } });
}

function showNextMistake() {
  const [all, shown] = [mistakesOf(shelf.game), byMove(shelf.game.node.path()).length - 1];
  const next = all.find(({ number }) => number > shown + (study.focus.better ? 1 : 0)) ?? all[0];
  if (next) showMistake(next);
}

async function toggleReview() {
  if (review.isRunning) return review.stop();
  if (shelf.view === "hidden") shelf.view = "search";
  const running = review.run(shelf.game, draw).catch(complain);
  study.change();
  await running;
  if (!study.known?.isChoosing) study.change(undefined, study.focus);
}

/** @param {View} view */
function setView(view) {
  const wasHidden = shelf.view === "hidden";
  shelf.view = view;
  shelf.store();
  if (study.known?.isChoosing || wasHidden === (view === "hidden")) draw();
  else study.change(undefined, study.focus);
}

/** @param {() => void} choice Puts another game on the board. */
function switchGame(choice) {
  review.stop();
  study.tool = "play";
  study.change(choice);
}

/** @param {Choices} choices */
async function start(choices) {
  const { size, komi, handicap } = choices;
  /** @type {{black: string[]}} */
  const { black } = await ask("new", { size, komi, handicap });
  switchGame(() => shelf.begin(choices, black, player.name === "search" ? "alphago" : player.name));
}

/** @param {File} file */
async function load(file) {
  try {
    if (file.size > LARGEST_UPLOAD) throw new Error("it is larger than 1 MB");
    /** @type {{games: {nodes: FlatTree, notes: string[]}[], faults: string[]}} */
    const { games, faults } = await ask("open", await file.arrayBuffer());
    showMessage("");
    switchGame(() =>
      shelf.add(
        file.name,
        games.map(({ nodes }) => nodes),
      ),
    );
    const news = [$("message").textContent, ...games[0].notes];
    if (faults.length) news.unshift(`Left out ${faults.slice(0, 3).join("; ")}.`);
    showMessage(news.join(" ").trim(), faults.length ? "fault" : "news");
  } catch (error) {
    showMessage(`Cannot load ${file.name}: ${error instanceof Error ? error.message : error}`);
  }
}

/** @type {Record<string, () => unknown>} By the id of its button. */
const CLICKS = {
  first: () => study.goTo(shelf.game.root),
  back: () => study.goTo(shelf.game.node.parent),
  forward: () => study.goTo(shelf.game.node.next),
  last: () => study.goTo(shelf.game.node.line().at(-1)),
  pass: () => study.click(-1),
  undo: () => study.undo(),
  resign: () => study.resign(),
  count: () => study.toggleCount(),
  ask: () => study.askForMove(),
  turn: () => study.passTheTurn(),
  promote: () => study.change(() => shelf.game.promote()),
  remove: () => study.change(() => shelf.game.remove()),
  restore: () => study.change(() => shelf.game.restore()),
  review: toggleReview,
  mistake: showNextMistake,
  load: () => $("file").click(),
  save: () => shelf.save(),
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowLeft: CLICKS.back,
  ArrowRight: CLICKS.forward,
  ArrowUp: () => goToSibling(-1),
  ArrowDown: () => goToSibling(1),
  Home: CLICKS.first,
  End: CLICKS.last,
  Escape: () => study.change(),
  b: () => board.takeKeys(),
  e: showNextMistake,
  v: () => setView(VIEWS[(VIEWS.indexOf(shelf.view) + 1) % VIEWS.length]),
  ...Object.fromEntries(
    Object.entries({ n: "new", p: "pass", u: "undo", c: "count", m: "ask" }).map(([key, id]) => [
      key,
      () => $(id).click(),
    ]),
  ),
};

/**
 * The keys are the game's wherever the focus is, except where they write.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  const action = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (event.key === "Escape") $("comment").blur();
  if (event.target === $("comment")) return;
  if (
    !action ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    find("setup", HTMLDialogElement).open
  )
    return;
  event.preventDefault();
  action();
}

function connectControls() {
  const [slider, file] = ["slider", "file"].map((id) => find(id, HTMLInputElement));
  const games = find("games", HTMLSelectElement);
  const chosenIn = (/** @type {Event} */ { target }) =>
    target instanceof HTMLInputElement ? target.value : "";
  for (const [id, onclick] of Object.entries(CLICKS)) $(id).onclick = onclick;
  slider.oninput = () => goToMove(slider.valueAsNumber);
  games.onchange = () => switchGame(() => shelf.pick(games.selectedIndex));
  $("views").onchange = (event) => setView(/** @type {View} */ (chosenIn(event)));
  $("tools").onchange = (event) => {
    study.tool = /** @type {Tool} */ (chosenIn(event));
  };
  file.onchange = async () => {
    if (file.files?.length) await load(file.files[0]);
    file.value = "";
  };
  document.onkeydown = onKey;
}

$("thinking").hidden = $("history").hidden = !player.levels;
connectControls();
const remembered = buildSetup(player.levels, (choices) => start(choices).catch(complain));
if (shelf.games.length) study.change(() => shelf.draw());
else start(remembered).catch(complain);
