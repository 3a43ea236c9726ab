import { ask } from "./api.js";
import { element, heading, note, number, reported, table } from "./dom.js";

function catTable(rows, none) {
  return rows.length === 0 ? note(none) : table(Object.keys(rows[0]), rows.map(Object.values));
}

export async function open(panel) {
  const draw = async () => {
    const [health, nodes, shards, { tasks }] = await Promise.all(
      ["_cluster/health", "_cat/nodes?format=json", "_cat/shards?format=json&s=index,shard", "_tasks?detailed&group_by=none"].map((path) => ask("GET", path)),
    );
    const taskRow = (task) => {
      const id = `${task.node}:${task.id}`;
      const onclick = reported(() => ask("POST", `_tasks/${encodeURIComponent(id)}/_cancel`).then(draw));
      const action = task.cancelled ? "cancelled" : task.cancellable ? element("button", { onclick }, "Cancel") : "";
      return [task.action, task.description?.slice(0, 300), `${number(task.running_time_in_nanos / 1e9)} s`, action];
    };
    const running = Object.values(tasks).filter((task) => !task.action.startsWith("cluster:monitor"));
    panel.querySelector(".output").replaceChildren(
      heading(`Nodes of ${health.cluster_name}, which is ${health.status}`),
      catTable(nodes, "No nodes."),
      heading("Running tasks"),
      running.length === 0 ? note("Nothing is running.") : table(["action", "description", "running for", ""], running.map(taskRow)),
      heading("Shards"),
      catTable(shards, "No shards."),
    );
  };
  return draw;
}
