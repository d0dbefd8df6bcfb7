// Questions for the server. A refusal becomes an Error that carries its reason.

async function send(route, question, signal) {
  const body = question instanceof Blob ? question : JSON.stringify(question);
  let response;
  try {
    response = await fetch(`api/${route}`, { method: body ? "POST" : "GET", body, signal });
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new Error("The server does not answer. Is alphago play still running?");
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? response.statusText);
}

export async function ask(route, question, signal) {
  return (await send(route, question, signal)).json();
}

export async function download(route, question, name) {
  const href = URL.createObjectURL(await (await send(route, question)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Yields each message of an answer that comes line by line. */
export async function* follow(route, question, signal) {
  const response = await send(route, question, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      signal.throwIfAborted();
      const message = JSON.parse(line);
      if (message.error) throw new Error(message.error);
      yield message;
    }
  }
}
