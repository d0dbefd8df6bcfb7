// The dialog that starts a game.

import { $ } from "./notation.js";

const USUAL_SIZES = [9, 13, 19];
const OTHER_SIZES = [...Array(20).keys()].filter(
  (size) => size >= 2 && !USUAL_SIZES.includes(size),
);

/** Calls `onStart` with the choices: size, komi, handicap, human and strength. */
export function buildSetup(strengths, onStart) {
  const form = $("setup").querySelector("form");
  const { size, handicap, komi } = form.elements;
  size.append(...[...USUAL_SIZES, ...OTHER_SIZES].map((n) => new Option(`${n} × ${n}`, n)));

  $("strengths").hidden = !strengths.length;
  for (const value of strengths) {
    const label = document.createElement("label");
    const input = document.createElement("input");
    label.append(
      Object.assign(input, { type: "radio", name: "strength", value, checked: true }),
      value,
    );
    $("strengths").lastElementChild.append(label);
  }

  handicap.onchange = () => {
    komi.value = handicap.value === "0" ? 7.5 : 0.5;
  };
  size.onchange = () => {
    const [lines, before] = [Number(size.value), Number(handicap.value)];
    const most = lines < 7 ? 0 : lines % 2 && lines > 7 ? 9 : 4;
    const stones = [...Array(most + 1).keys()].filter((n) => n !== 1);
    handicap.replaceChildren(...stones.map((n) => new Option(n || "None", n)));
    handicap.value = Math.min(before, most);
    if (before && !most) handicap.onchange();
  };
  size.onchange();

  const choices = () => {
    const { human, strength = "full" } = Object.fromEntries(new FormData(form));
    return { size: +size.value, komi: +komi.value, handicap: +handicap.value, human, strength };
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    $("setup").close();
    onStart(choices());
  };
  $("cancel").onclick = () => $("setup").close();
  $("new").onclick = () => $("setup").showModal();
  return choices();
}
