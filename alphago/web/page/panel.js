// The players, the status, and which buttons can be pressed.

import { $, button, find, say } from "./elements.js";
import { COLOURS, describeResult, SIDES } from "./notation.js";

/** @import { Game } from "./game.js" */

/** @type {(game: Game, board: BoardState) => boolean} */
export const hasEnded = (game, board) =>
  board.is_over || (game.isLive && game.isAtTheEnd && game.result !== "");

/** @type {(game: Game, known: Known, path: string[]) => void} */
export function drawPanel(game, known, path) {
  const { board, count, isChoosing } = known;
  const isOver = hasEnded(game, board);
  for (const colour of SIDES) {
    const card = $(`player-${colour}`);
    card.classList.toggle("to-play", !isOver && board.to_play === colour);
    card.title = game.nameOf(colour);
    say(card.children[1], card.title);
    say(card.children[2], `${board.captures[colour]} captured`);
  }
  say(
    $("status"),
    path.length ? `In the search’s tree, after ${path.join(" ")}` : describeTurn(game, known),
  );
  $("status").classList.toggle("busy", isChoosing);
  say($("sums"), count ? describeSums(count) : "");
  const facts = [
    `${board.rules} rules, komi ${board.komi}`,
    game.fact("DT"),
    game.fact("EV"),
    game.isLive ? "" : game.result,
  ];
  say($("facts"), facts.filter(Boolean).join(" · "));

  const [line, sofar] = [game.node.line(), game.node.path()];
  const [shown, length] = [sofar, line].map((nodes) => nodes.filter((node) => node.colour).length);
  Object.assign(find("slider", HTMLInputElement), { max: length, value: shown });
  say($("number"), `${shown} / ${length}`);
  button("first").disabled = button("back").disabled = !game.node.parent;
  button("last").disabled = button("forward").disabled = !game.node.next;
  button("ask").disabled = isOver || isChoosing || path.length > 0;
  button("pass").disabled = button("ask").disabled || !game.human.includes(board.to_play);
  button("resign").disabled = isOver || !game.isAtTheEnd || game.result !== "";
  button("undo").disabled = !game.undoTarget && !game.hasResigned;
  button("count").setAttribute("aria-pressed", String(count !== null));
}

/** @param {Count} count */
function describeSums({ sums, is_rough }) {
  const hint = "Click a group to turn it dead or alive.";
  if (!sums) return `The game is not finished. ${is_rough ? "" : hint}`;
  const lines = SIDES.map((colour) => {
    const parts = Object.entries(sums[colour]);
    const total = parts.reduce((sum, [, points]) => sum + points, 0);
    return `${COLOURS[colour]}: ${parts.map(([name, points]) => `${points} ${name}`).join(" + ")} = ${total}`;
  });
  return [...lines, hint].join("\n");
}

/** @type {(game: Game, known: Known) => string} */
function describeTurn(game, { board, count, isChoosing }) {
  if (count?.is_estimate) {
    const lead = describeResult(count.result).replace(" wins by", " leads by about");
    return `Estimate: ${lead.replace("A draw", "an even game")}`;
  }
  if (count) return describeResult(count.result);
  if (hasEnded(game, board)) return game.result ? describeResult(game.result) : "The game is over";
  const [colour, vertex] = [game.node.colour, game.vertexOf(game.node)];
  const last = colour
    ? `${COLOURS[colour]} ${vertex === "pass" ? "passed" : `played ${vertex}`}. `
    : "";
  if (isChoosing) return `${last}Thinking…`;
  return last + (game.human === board.to_play ? "Your move" : `${COLOURS[board.to_play]} to play`);
}
