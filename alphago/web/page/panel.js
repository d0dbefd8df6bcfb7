// All that stands beside the board: players, status, candidates and messages.

import { $, COLOURS, compact, describeResult, percent } from "./notation.js";

const ROWS = 5;
const MESSAGE_SECONDS = 6;
let messageTimer;

export function showMessage(text) {
  $("message").textContent = text;
  clearTimeout(messageTimer);
  if (text) messageTimer = setTimeout(showMessage, 1000 * MESSAGE_SECONDS, "");
}

/** The rows stay while their text changes, so that focus and hover outlast an update. */
export function buildCandidates(onPreview) {
  for (let order = 0; order < ROWS; order++) {
    const row = $("candidates").insertRow();
    for (let column = 0; column < 5; column++) row.insertCell();
    row.onpointerenter = row.onfocus = () => onPreview(order);
    row.onpointerleave = (event) => {
      if (event.pointerType !== "touch") onPreview(null);
    };
    row.onblur = () => onPreview(null);
  }
}

export function drawCandidates(analysis) {
  $("visits").textContent = analysis ? `${analysis.visits.toLocaleString("en")} visits` : "";
  [...$("candidates").rows].forEach((row, order) => {
    const found = analysis?.candidates[order];
    const texts = found
      ? [
          found.move,
          percent(found.win_rate, 1),
          compact(found.visits),
          percent(found.prior),
          found.line.slice(1).join(" "),
        ]
      : [];
    [...row.cells].forEach((cell, column) => {
      cell.textContent = texts[column] ?? "";
    });
    if (found) row.tabIndex = 0;
    else row.removeAttribute("tabindex");
  });
}

export function drawPanel(game, { board, count, task }) {
  const hasEnded = board.is_over || (game.atEnd && game.result !== "");
  const { komi, handicap } = game.record;
  for (const colour of "BW") {
    const card = $(`player-${colour}`);
    const given = colour === "W" ? komi + handicap : 0;
    const captured = `${board.captures[colour]} captured`;
    card.classList.toggle("to-play", !hasEnded && game.toPlay === colour);
    card.querySelector("b").textContent = card.title = game.names[colour];
    card.querySelector("small").textContent = count
      ? `${count.area[colour]}${given ? ` + ${given}` : ""} points`
      : captured + (given ? ` · ${given > 0 ? "+" : ""}${given}` : "");
  }
  const status = describeTurn(game, hasEnded, count, task);
  if ($("status").textContent !== status) $("status").textContent = status;
  $("status").classList.toggle("busy", task !== null);

  Object.assign($("slider"), { max: game.length, value: game.shown });
  $("number").textContent = `${game.shown} / ${game.length}`;
  $("first").disabled = $("back").disabled = game.shown === 0;
  $("last").disabled = $("forward").disabled = game.atEnd;
  $("pass").disabled = $("ask").disabled = hasEnded || task === "move";
  $("pass").disabled ||= !game.isHumansTurn;
  $("resign").disabled = hasEnded || !game.atEnd;
  $("undo").disabled = game.undoTarget < 0;
  $("count").setAttribute("aria-pressed", count !== null);
  $("review").setAttribute("aria-pressed", task === "review");
  for (const choice of $("views").querySelectorAll("input"))
    choice.checked = choice.value === game.view;
}

function describeTurn(game, hasEnded, count, task) {
  if (task === "review") return "Rating every move…";
  if (count && !(game.atEnd && game.result === count.result)) {
    return `Counted as it stands: ${describeResult(count.result).replace("A draw", "a draw")}`;
  }
  if (hasEnded) return game.result ? describeResult(game.result) : "The game is over";
  const [colour, vertex] = game.lastMove ?? [];
  const last = colour
    ? `${COLOURS[colour]} ${vertex === "pass" ? "passed" : `played ${vertex}`}. `
    : "";
  if (task === "move") return `${last}Thinking…`;
  return last + (game.human === game.toPlay ? "Your move" : `${COLOURS[game.toPlay]} to play`);
}
