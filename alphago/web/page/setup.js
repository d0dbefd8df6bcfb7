// The dialog that starts a game. It remembers the last choices.

import { $, find } from "./elements.js";

const KEY = "alphago-choices";
const USUAL_SIZES = [9, 13, 19];
const OTHER_SIZES = [...Array(20).keys()].filter(
  (size) => size >= 2 && !USUAL_SIZES.includes(size),
);
/** @type {Record<string, number>} */
const USUAL_KOMI = { Japanese: 6.5, NZ: 7 };

/** @returns {Partial<Choices>} */
function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

/**
 * Returns the choices that it opens with.
 * @param {number} levels How many the player has.
 * @param {(choices: Choices) => void} onStart
 */
export function buildSetup(levels, onStart) {
  const [dialog, form] = [find("setup", HTMLDialogElement), find("choices", HTMLFormElement)];
  const [size, handicap, rules, level] = ["size", "handicap", "rules", "level"].map((id) =>
    find(id, HTMLSelectElement),
  );
  const komi = find("komi", HTMLInputElement);
  size.append(...[...USUAL_SIZES, ...OTHER_SIZES].map((n) => new Option(`${n} × ${n}`, `${n}`)));
  for (let n = 1; n <= levels; n++)
    level.append(new Option(n > 1 ? `Level ${n}` : "Level 1, beginner", `${n}`));
  $("levels").hidden = !levels;

  const suggestKomi = () => {
    komi.valueAsNumber = handicap.value === "0" ? (USUAL_KOMI[rules.value] ?? 7.5) : 0.5;
  };
  const offerHandicaps = () => {
    const [lines, before] = [Number(size.value), Number(handicap.value)];
    const most = lines < 7 ? 0 : lines % 2 && lines > 7 ? 9 : 4;
    const stones = [...Array(most + 1).keys()].filter((n) => n !== 1);
    handicap.replaceChildren(...stones.map((n) => new Option(n ? `${n}` : "None", `${n}`)));
    handicap.value = `${Math.min(before, most)}`;
    if (before && !most) suggestKomi();
  };
  handicap.onchange = rules.onchange = suggestKomi;
  size.onchange = offerHandicaps;
  offerHandicaps();
  for (const [name, value] of Object.entries(remembered())) {
    Object.assign(form.elements.namedItem(name) ?? {}, { value });
    if (name === "size") offerHandicaps();
  }

  /** @returns {Choices} */
  const choices = () => ({
    size: Number(size.value),
    handicap: Number(handicap.value),
    komi: komi.valueAsNumber,
    rules: rules.value,
    level: Number(level.value),
    human: String(new FormData(form).get("human")),
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    onStart(choices());
    try {
      localStorage.setItem(KEY, JSON.stringify(choices()));
    } catch {
      // The form itself remembers them, until a reload.
    }
  };
  $("cancel").onclick = () => dialog.close();
  $("new").onclick = () => dialog.showModal();
  return choices();
}
