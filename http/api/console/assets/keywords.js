import { ask, indexNames, latestOnly } from "./api.js";
import { bar, element, note, number, reported, table } from "./dom.js";

const SHOWN = 20;
/** A keyword that was not among this many in the period before counts as new. */
const REMEMBERED = 200;
const HOUR = 3_600_000;
const NUMBER_TYPES = ["long", "integer", "short", "byte", "unsigned_long", "double", "float", "half_float", "scaled_float"];

/** Each choice is a value and its label. What was chosen stays so. */
function fill(select, choices) {
  const chosen = select.value;
  select.replaceChildren(...choices.map(([value, label = value]) => element("option", { value }, label)));
  if (chosen && choices.some(([value]) => value === chosen)) select.value = chosen;
}

async function fillFields(form, signal) {
  const { fields } = await ask("GET", `${encodeURIComponent(form.index.value)}/_field_caps?fields=*`, null, signal);
  const named = (types) => Object.keys(fields).filter((name) => !name.startsWith("_") && types.some((type) => fields[name][type]?.aggregatable)).sort();
  const isLikely = (name) => Number(/query|keyword.|term|search/i.test(name));
  fill(form.field, named(["keyword"]).sort((a, b) => isLikely(b) - isLikely(a)).map((name) => [name]));
  fill(form.weight, [["", "Count"], ...named(NUMBER_TYPES).map((name) => [name, `Sum of ${name}`])]);
  fill(form.time, [...named(["date", "date_nanos"]).map((name) => [name]), ["", "None"]]);
}

function movement(rank, rankBefore) {
  if (rankBefore < 0) return element("span", { className: "up" }, "new");
  if (rankBefore === rank) return element("span", { className: "quiet" }, "–");
  const rose = rank < rankBefore;
  return element("span", { className: rose ? "up" : "down" }, `${rose ? "▲" : "▼"} ${Math.abs(rankBefore - rank)}`);
}

async function ranking(form, signal) {
  if (!form.field.value) return [note(form.index.value ? "This index has no keyword field." : "There is no index yet.")];
  const search = async (body) => (await ask("POST", `${encodeURIComponent(form.index.value)}/_search`, { size: 0, track_total_hits: false, ...body }, signal)).aggregations;
  const weight = form.weight.value;
  const leaders = async (size, query) => {
    const terms = { field: form.field.value, size, order: weight ? { total: "desc" } : { _count: "desc" } };
    const { top } = await search({ query, aggs: { top: { terms, aggs: weight ? { total: { sum: { field: weight } } } : {} } } });
    return top.buckets.map((bucket) => ({ key: bucket.key, value: weight ? bucket.total.value : bucket.doc_count }));
  };

  // The period ends at the newest document, so that a log from last year ranks as well as a live one.
  const time = form.period.value && form.time.value;
  const end = time ? (await search({ aggs: { newest: { max: { field: time } } } })).newest.value : null;
  const length = form.period.value * HOUR;
  const upTo = (last) => ({ range: { [time]: { gt: last - length, lte: last, format: "epoch_millis" } } });
  const [now, before] = await Promise.all(end === null ? [leaders(SHOWN), []] : [leaders(SHOWN, upTo(end)), leaders(REMEMBERED, upTo(end - length))]);

  const greatest = Math.max(...now.map(({ value }) => Math.abs(value)));
  const rows = now.map(({ key, value }, rank) => {
    const moved = before.length === 0 ? "" : movement(rank, before.findIndex((old) => old.key === key));
    return [rank + 1, key, moved, number(value), bar(value, greatest)];
  });
  const minute = (millis) => new Date(millis).toISOString().slice(0, 16).replace("T", " ");
  return [
    note(end === null ? "All documents." : `${minute(end - length)} to ${minute(end)} UTC, against the period before.`),
    table(["Rank", "Keyword", "Movement", weight || "Count", ""], rows),
  ];
}

export async function open(panel) {
  const form = panel.querySelector("form").elements;
  const nextSignal = latestOnly();
  const draw = async (withFields) => {
    const signal = nextSignal();
    if (withFields && form.index.value) await fillFields(form, signal);
    panel.querySelector(".output").replaceChildren(...(await ranking(form, signal)));
  };
  let drawn = Promise.resolve();
  panel.onchange = (event) => {
    drawn = reported(draw)(event.target === form.index);
  };
  return async (justShown) => {
    await drawn;
    if (justShown) fill(form.index, (await indexNames()).map((name) => [name]));
    if (justShown || form.live.checked) await draw(justShown);
  };
}
