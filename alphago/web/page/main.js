// Start here. Every change to the game goes through `change`, which stops the thinking about the
// old position, fetches the new board, and starts whatever the new position calls for.

import { Board } from "./board.js";
import { Game } from "./game.js";
import { drawGraph } from "./graph.js";
import { $, COLOURS, colourOf, opponent, toPoint, toVertex } from "./notation.js";
import { buildCandidates, drawCandidates, drawPanel, showMessage } from "./panel.js";
import { ask, download, follow } from "./server.js";
import { buildSetup } from "./setup.js";

const VIEWS = ["search", "priors", "ownership", "hidden"];
const SHORTCUTS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "first",
  End: "last",
  n: "new",
  p: "pass",
  u: "undo",
  c: "count",
  m: "ask",
};
const REVIEW_VISITS = 100;
const LARGEST_UPLOAD = 1_000_000;

let player;
let game;
/** What is known of the position on the board. `task` is "move", "review" or null. */
let known = null;
let previewed = null;
let work = new AbortController();
const board = new Board({ onPlay: (point) => play(toVertex(point, board.size)), onPoint });

function draw() {
  if (!known) return;
  const isHidden = game.view === "hidden";
  const analysis = isHidden || known.count ? null : known.analysis;
  const hovered =
    game.view === "search" &&
    analysis?.candidates.find(
      ({ move }) => board.point >= 0 && toPoint(move, board.size) === board.point,
    );
  board.draw({
    ...known.board,
    last: game.lastMove ? toPoint(game.lastMove[1], game.record.size) : -1,
    toPlay: game.toPlay,
    canPlay: canPlay(),
    count: known.count,
    line: (analysis?.candidates[previewed] || hovered || {}).line,
    candidates: game.view === "search" ? analysis?.candidates : null,
    priors: game.view === "priors" ? analysis?.priors : null,
    ownership: game.view === "ownership" ? known.ownership : null,
  });
  drawPanel(game, known);
  drawCandidates(analysis);
  drawGraph(isHidden ? [] : game.rates, game.length, game.shown, goTo);
}

function onPoint(point, byKeys) {
  if (byKeys) {
    const stone = known.board.stones[point];
    const what = stone ? COLOURS[colourOf(stone)] : "empty";
    $("spoken").textContent = `${toVertex(point, board.size)}, ${what}`;
  }
  draw();
}

function hasEnded() {
  return known.board.is_over || (game.atEnd && game.result !== "");
}

function canPlay() {
  return known.isCurrent && game.isHumansTurn && known.task !== "move" && !hasEnded();
}

function complain(error) {
  if (error.name !== "AbortError") showMessage(error.message);
}

/** Edits the game, shows its board, and goes on with `next`. */
async function change(edit, next = carryOn) {
  work.abort();
  const { signal } = (work = new AbortController());
  edit();
  game.store();
  if (known) known.isCurrent = false;
  try {
    const answer = await ask("board", { game: game.position() }, signal);
    known = {
      board: answer,
      isCurrent: true,
      analysis: null,
      ownership: null,
      count: null,
      task: null,
    };
    draw();
    await next(signal);
  } catch (error) {
    if (!signal.aborted) complain(error);
  }
  if (signal.aborted || !known) return;
  known.task = null;
  game.store();
  draw();
}

async function carryOn(signal) {
  if (known.board.is_over) return countBoard(signal);
  if (game.atEnd && !game.isHumansTurn && !hasEnded()) return engineMoves(signal);
  if (player.strengths.length && game.view !== "hidden") return watch("analysis", {}, signal);
}

/** Shows a search as it grows, and returns its move if it makes one. */
async function watch(route, options, signal) {
  for await (const message of follow(route, { game: game.position(), ...options }, signal)) {
    if (message.move) return message.move;
    Object.assign(known, message);
    if (message.analysis) game.rate(game.shown, message.analysis);
    draw();
  }
}

async function engineMoves(signal) {
  known.task = "move";
  draw();
  const move = await watch("move", { strength: game.strength }, signal);
  if (move) change(() => (move === "resign" ? game.resign(game.toPlay) : game.play(move)));
}

async function countBoard(signal) {
  known.count = await ask("count", { game: game.position() }, signal);
  if (known.board.is_over && game.atEnd) game.result ||= known.count.result;
}

async function review(signal) {
  known.task = "review";
  for (let number = 0; number <= game.length; number++) {
    if (game.rates[number]?.visits >= REVIEW_VISITS) continue;
    const question = { game: game.position(number), visits: REVIEW_VISITS };
    for await (const { analysis } of follow("analysis", question, signal)) {
      if (analysis) game.rate(number, analysis);
    }
    draw();
  }
  refresh();
}

/** The server judges the move first, so an illegal one leaves the game and the thinking alone. */
async function play(vertex) {
  if (!known.isCurrent) return;
  if (!canPlay()) return showMessage(hasEnded() ? "The game is over" : "It is not your turn");
  const before = known;
  try {
    await ask("board", { game: game.position(), play: vertex });
  } catch (error) {
    return complain(error);
  }
  if (!before.isCurrent) return;
  showMessage("");
  change(() => game.play(vertex));
}

const refresh = () => change(() => {});

function goTo(number) {
  const shown = Math.min(Math.max(number, 0), game.length);
  if (shown !== game.shown)
    change(() => {
      game.shown = shown;
    });
}

function setView(view) {
  const wasHidden = game.view === "hidden";
  game.view = view;
  game.store();
  if (known.task || known.count || wasHidden === (view === "hidden")) draw();
  else refresh();
}

async function start({ human, strength, ...rules }) {
  const record = await ask("new", rules);
  const engine = player.name === "search" ? "alphago" : player.name;
  const title = strength === "full" ? engine : `${engine} (${strength})`;
  const names = human === "BW" ? COLOURS : { [human]: "You", [opponent(human)]: title };
  change(() => {
    game = new Game({ record, human, strength, names, view: game?.view ?? "search" });
  });
}

async function load(file) {
  try {
    if (file.size > LARGEST_UPLOAD) throw new Error("it is larger than 1 MB");
    const { game: record, names, result } = await ask("load", file);
    for (const colour of "BW") names[colour] ||= COLOURS[colour];
    showMessage("");
    change(() => {
      game = new Game({ record, human: "BW", names, result, view: game.view });
    });
  } catch (error) {
    showMessage(`Cannot load ${file.name}: ${error.message}`);
  }
}

function save() {
  const { record, names, result } = game;
  download("save", { game: record, black: names.B, white: names.W, result }, "game.sgf").catch(
    complain,
  );
}

function onKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const belongsToInput = event.target.matches("input") && key.length > 1;
  if (event.ctrlKey || event.metaKey || event.altKey || belongsToInput || $("setup").open) return;
  if (key === "b") board.takeKeys();
  else if (key === "v") setView(VIEWS[(VIEWS.indexOf(game.view) + 1) % VIEWS.length]);
  else if (key in SHORTCUTS) $(SHORTCUTS[key]).click();
  else return;
  event.preventDefault();
}

function connectControls() {
  const clicks = {
    first: () => goTo(0),
    back: () => goTo(game.shown - 1),
    forward: () => goTo(game.shown + 1),
    last: () => goTo(game.length),
    pass: () => play("pass"),
    undo: () => game.undoTarget >= 0 && change(() => game.cut(game.undoTarget)),
    resign: () => change(() => game.resign(game.human === "BW" ? game.toPlay : game.human)),
    count: () => change(() => {}, known.count ? carryOn : countBoard),
    ask: () => change(() => {}, engineMoves),
    review: () => change(() => {}, known.task === "review" ? carryOn : review),
    load: () => $("file").click(),
    save,
  };
  for (const [id, onclick] of Object.entries(clicks)) $(id).onclick = onclick;
  $("slider").oninput = () => goTo($("slider").valueAsNumber);
  $("views").onchange = ({ target }) => setView(target.value);
  $("file").onchange = async ({ target }) => {
    if (target.files.length) await load(target.files[0]);
    target.value = "";
  };
  document.onkeydown = onKey;
  buildCandidates((order) => {
    previewed = order;
    draw();
  });
}

async function open() {
  player = await ask("player");
  $("thinking").hidden = $("history").hidden = !player.strengths.length;
  connectControls();
  const defaults = buildSetup(player.strengths, (choices) => start(choices).catch(complain));
  game = Game.restore();
  await (game ? refresh() : start(defaults));
}

open().catch(complain);
