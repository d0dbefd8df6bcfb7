// Questions for the server. A refusal becomes an Error that carries its reason. While the server is
// away, a question is asked again and again, so that the page goes on after a restart.

import { $ } from "./elements.js";

const MILLISECONDS_BETWEEN_TRIES = 500;

/** @param {AbortSignal} [signal] */
async function waitForServer(signal) {
  signal?.throwIfAborted();
  $("offline").hidden = false;
  await new Promise((resume) => setTimeout(resume, MILLISECONDS_BETWEEN_TRIES));
}

/** @type {(route: string, question?: object, signal?: AbortSignal) => Promise<Response>} */
async function send(route, question, signal) {
  const body = question instanceof ArrayBuffer ? question : JSON.stringify(question);
  for (; ; await waitForServer(signal)) {
    const options = { method: body ? "POST" : "GET", body, signal };
    const response = await fetch(`api/${route}`, options).catch(() => null);
    if (!response) continue;
    $("offline").hidden = true;
    if (response.ok) return response;
    const refusal = await response.json().catch(() => ({}));
    throw new Error(refusal.error ?? response.statusText);
  }
}

/**
 * @template T
 * @param {string} route
 * @param {object} [question]
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function ask(route, question, signal) {
  const answer = await (await send(route, question, signal)).json();
  signal?.throwIfAborted();
  return answer;
}

/**
 * Hands on each message of an answer that comes line by line. One that breaks off begins again.
 * @template T
 * @param {string} route
 * @param {object} question
 * @param {AbortSignal} signal
 * @param {(message: T) => void} hear
 */
export async function follow(route, question, signal, hear) {
  for (; ; await waitForServer(signal)) {
    const { body } = await send(route, question, signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    const read = () => reader?.read().catch(() => null);
    let rest = "";
    for (let chunk = await read(); chunk; chunk = await read()) {
      signal.throwIfAborted();
      if (chunk.done) return;
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const message of lines.map((line) => JSON.parse(line))) {
        if (message.error) throw new Error(message.error);
        hear(message);
      }
    }
  }
}
