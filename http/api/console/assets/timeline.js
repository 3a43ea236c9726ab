// One search from its profile: a lane for the coordinator, and one for each shard's query actor.

import { ask, indexNames, latestOnly, withParameter } from "./api.js";
import { element, heading, note, number, percent, table, track } from "./dom.js";
import { attachEditor } from "./editor.js";

const millis = (nanos) => `${number(nanos / 1e6)} ms`;
const visited = (profile) => profile.shards.reduce((sum, shard) => sum + shard.docs_visited, 0);

function lanes(profile, unbounded) {
  const end = profile.phases.at(-1).end_in_nanos;
  const span = ({ start_in_nanos: from, end_in_nanos: to }, label) =>
    element("div", { className: "span", title: `${label}: ${millis(to - from)}`, style: { left: percent(from, end), width: percent(to - from, end) } }, label);
  const marks = (shard) =>
    shard.bounds.map((bound, i) => {
      const isCutoff = bound.enough_hits && !shard.bounds[i - 1]?.enough_hits;
      return element("div", {
        className: isCutoff ? "cutoff" : "bound",
        title: `${isCutoff ? "Enough hits; " : ""}bottom ${JSON.stringify(bound.bottom)}, after ${number(bound.docs_visited)} documents`,
        style: { left: percent(Math.min(end, shard.start_in_nanos + bound.time_in_nanos), end) },
      });
    });
  const shardRow = (shard) => {
    const without = unbounded.shards.find((other) => other.id === shard.id)?.docs_visited;
    const name = shard.id.replace(/^\[.*?\]/, "");
    return [name, track(span(shard, shard.plan), ...marks(shard)), number(shard.docs_visited), without === undefined ? "" : number(without)];
  };
  const coordinator = ["coordinator", track(...profile.phases.map((phase) => span(phase, phase.name))), "", ""];
  return table(["Actor", `0 to ${millis(end)}`, "Visited", "Without bounds"], [coordinator, ...profile.shards.map(shardRow)]);
}

export async function open(panel) {
  const [index = "_all"] = await indexNames().catch(() => []);
  const nextSignal = latestOnly();
  attachEditor(panel, `GET /${index}/_search\n{\n  "query": {"match_all": {}}\n}\n`, async ({ path, body }) => {
    if (!/(^|\/)_search(\?|$)/.test(path)) throw new Error("Only a _search has a timeline.");
    const signal = nextSignal();
    const profiled = async (target) => (await ask("POST", target, { ...JSON.parse(body || "{}"), profile: true }, signal)).profile;
    const unbounded = await profiled(withParameter(path, "shard_bounds=false"));
    const profile = await profiled(path);
    panel.querySelector(".output").replaceChildren(
      heading(`${number(visited(profile))} documents visited, and ${number(visited(unbounded))} without bounds`),
      lanes(profile, unbounded),
      note("A blue mark is a bound that reached a shard; an orange one also says that enough hits are counted. Point at one for its value."),
    );
  });
}
