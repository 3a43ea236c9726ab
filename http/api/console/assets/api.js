/** Sends a request to this server, whatever `path` looks like. */
export function send(method, path, body, signal) {
  // A browser sends no body with GET, and every endpoint that takes one takes POST too.
  return fetch(`${location.origin}/${path.replace(/^\/+/, "")}`, {
    method: body && method === "GET" ? "POST" : method,
    headers: body ? { "content-type": "application/json" } : {},
    body: body || undefined,
    signal,
  });
}

/** The parsed answer. Throws the reason of an error. */
export async function ask(method, path, body, signal) {
  const response = await send(method, path, body && JSON.stringify(body), signal);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error?.root_cause?.[0]?.reason ?? answer.error?.reason ?? answer.error);
  return answer;
}

export const withParameter = (path, parameter) => `${path}${path.includes("?") ? "&" : "?"}${parameter}`;

/** Gives a function that returns a new abort signal, and aborts the last: an old answer never replaces a new one. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export async function indexNames() {
  return (await ask("GET", "_cat/indices?format=json&h=index&s=index")).map((row) => row.index);
}
