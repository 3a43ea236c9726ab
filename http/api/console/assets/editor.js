// A text area that holds requests in the form of OpenSearch's docs: a line such as "GET /index/_search", then a body.

import { reported } from "./dom.js";

const REQUEST_LINE = /^\s*(GET|POST|PUT|DELETE|HEAD)\s+(\S.*?)\s*$/i;
const COMMENT_LINE = /^\s*(#|\/\/)/;

/** The request that starts last before the character at `cursor`, or else the first. */
export function requestAt(text, cursor) {
  const requests = [];
  let offset = 0;
  let quoted = false;
  for (const line of text.split("\n")) {
    const start = !quoted && REQUEST_LINE.exec(line);
    if (start) requests.push({ offset, method: start[1].toUpperCase(), path: start[2], lines: [] });
    else if (quoted || !COMMENT_LINE.test(line)) requests.at(-1)?.lines.push(line);
    if (line.split('"""').length % 2 === 0) quoted = !quoted;
    offset += line.length + 1;
  }
  const request = requests.findLast((candidate) => candidate.offset <= cursor) ?? requests[0];
  if (!request) throw new Error('A request starts with a line such as "GET /index/_search".');
  const body = request.lines.join("\n").replace(/"""([^]*?)"""/g, (_, raw) => JSON.stringify(raw)).trim();
  return { method: request.method, path: request.path, body: body && `${body}\n` };
}

/** Calls `run` with the request at the cursor when asked to. The text is kept for as long as the tab is open. */
export function attachEditor(panel, example, run) {
  const area = panel.querySelector("textarea");
  area.value = sessionStorage.getItem(panel.id) ?? example;
  area.setSelectionRange(0, 0);
  const submit = reported(() => run(requestAt(area.value, area.selectionStart)));
  area.oninput = () => sessionStorage.setItem(panel.id, area.value);
  area.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit();
  };
  panel.querySelector("button").onclick = submit;
}
