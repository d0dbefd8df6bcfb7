// Finding and making elements. Strings among their children become text, never markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const $ = (id) => find(id, HTMLElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/**
 * @param {string} name
 * @param {Record<string, unknown>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {(Node | string)[]} children
 */
export function html(name, ...children) {
  const element = document.createElement(name);
  element.append(...children);
  return element;
}

/**
 * Text that is centred on its `y`. Browsers round their own centring at a board's font sizes.
 * @type {(attributes: Record<string, unknown>, text: string | number) => SVGElement}
 */
export const label = (attributes, text) =>
  svg("text", { dy: ".36em", ...attributes }, String(text));

/**
 * Leaves the element alone if it says that already: a click on text that is replaced is lost.
 * @type {(element: Element, text: string) => void}
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(drawing: SVGSVGElement, event: MouseEvent) => DOMPoint} In the drawing's units. */
export const under = (drawing, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM()?.inverse());

/** @type {(group: string, value: string) => void} */
export function choose(group, value) {
  for (const choice of $(group).querySelectorAll("input")) choice.checked = choice.value === value;
}

const MESSAGE_SECONDS = 7;
let messageTimer = 0;

/** @type {(text: string, kind?: "fault" | "news") => void} */
export function showMessage(text, kind = "fault") {
  $("message").textContent = text;
  $("message").className = kind;
  clearTimeout(messageTimer);
  if (text) messageTimer = setTimeout(showMessage, 1000 * MESSAGE_SECONDS, "");
}
