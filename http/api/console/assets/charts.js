// Draws the aggregations of a search response, knowing only their shape.

import { bar, element, heading, note, number, percent, table } from "./dom.js";

const MOST_ROWS = 100;

const labelOf = (bucket) => String(bucket.key_as_string ?? (typeof bucket.key === "object" ? Object.values(bucket.key).join(", ") : bucket.key));

function bucketsOf(aggregation) {
  if (Array.isArray(aggregation.buckets)) return aggregation.buckets.map((bucket, place) => ({ key: place, ...bucket }));
  return Object.entries(aggregation.buckets).map(([key, bucket]) => ({ ...bucket, key }));
}

/** Buckets are measured by their first single-valued metric, or else by their documents. */
function bucketChart(name, aggregation) {
  const buckets = bucketsOf(aggregation);
  if (buckets.length === 0) return [heading(name), note("No buckets.")];
  const metric = Object.keys(buckets[0]).find((key) => key !== "key" && buckets[0][key]?.value !== undefined);
  const valueOf = (bucket) => (metric ? bucket[metric]?.value : bucket.doc_count) ?? 0;
  const greatest = buckets.reduce((most, bucket) => Math.max(most, Math.abs(valueOf(bucket))), 0);
  const measure = metric ?? "documents";
  const isHistogram = aggregation.sum_other_doc_count === undefined && typeof buckets[0].key === "number" && buckets.length > 8;
  if (!isHistogram) {
    const rows = buckets.slice(0, MOST_ROWS).map((bucket) => [labelOf(bucket), number(valueOf(bucket)), bar(valueOf(bucket), greatest)]);
    return [heading(buckets.length > MOST_ROWS ? `${name}: the first ${MOST_ROWS}` : name), table(["key", measure, ""], rows)];
  }
  const columns = buckets.map((bucket) =>
    element("div", { title: `${labelOf(bucket)}: ${number(valueOf(bucket))}`, style: { height: percent(Math.abs(valueOf(bucket)), greatest) } }),
  );
  return [
    heading(`${name}: ${measure}, up to ${number(greatest)}`),
    element("div", { className: "columns", style: { gap: buckets.length > 200 ? "0" : "" } }, ...columns),
    element("div", { className: "ends" }, ...[buckets[0], buckets.at(-1)].map((bucket) => element("span", {}, labelOf(bucket)))),
  ];
}

export function charts(aggregations, prefix = "") {
  return Object.entries(aggregations).flatMap(([key, aggregation]) => {
    const name = prefix + key;
    if (typeof aggregation !== "object" || key === "meta") return [];
    if (aggregation.buckets) return bucketChart(name, aggregation);
    if (aggregation.doc_count !== undefined) return charts(aggregation, `${name} > `);
    const figures = Object.entries(aggregation.values ?? aggregation).filter(([, value]) => typeof value === "number");
    return figures.length === 0 ? [] : [heading(name), table(figures.map(([label]) => label), [figures.map(([, value]) => number(value))])];
  });
}
