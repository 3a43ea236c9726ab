import { indexNames, latestOnly, send, withParameter } from "./api.js";
import { charts } from "./charts.js";
import { element, heading, note, number, table } from "./dom.js";
import { attachEditor } from "./editor.js";

const MOST_FIELDS = 6;
const LONGEST_CELL = 200;

function cell(value) {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
}

function hitsTable({ hits, total }) {
  if (!hits?.length) return [];
  const documents = hits.map((hit) => ({ ...hit._source, ...hit.fields }));
  const fields = [...new Set(documents.flatMap(Object.keys))].slice(0, MOST_FIELDS);
  const rows = hits.map((hit, i) => [hit._id, hit._score, ...fields.map((field) => cell(documents[i][field]))]);
  const count = total?.value === undefined ? "" : ` of ${total.relation === "gte" ? "at least " : ""}${number(total.value)}`;
  return [heading(`${hits.length}${count} hits`), table(["_id", "_score", ...fields], rows)];
}

export async function open(panel) {
  const [index = "_all"] = await indexNames().catch(() => []);
  const example = `GET /${index}/_search\n{\n  "query": {"match_all": {}}\n}\n\nGET /_cat/indices?v\n`;
  const nextSignal = latestOnly();
  attachEditor(panel, example, async ({ method, path, body }) => {
    const start = performance.now();
    const response = await send(method, /[?&]pretty\b/.test(path) ? path : withParameter(path, "pretty"), body, nextSignal());
    // The server's own text is shown, since parsing would round large numbers.
    const text = await response.text();
    const answer = text && response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : {};
    panel.querySelector(".output").replaceChildren(
      note(`${response.status} ${response.statusText} in ${number(performance.now() - start)} ms`),
      ...charts(answer.aggregations ?? {}),
      ...hitsTable(answer.hits ?? {}),
      heading("Response"),
      element("pre", {}, text),
    );
  });
}
