// The transports of winston and pino for OpenSearch, against the server at TROUPE_URL.

import assert from "node:assert/strict";
import { once } from "node:events";
import process from "node:process";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { Client } from "@opensearch-project/opensearch";
import pino from "pino";
import pinoOpenSearch from "pino-opensearch";
import winston from "winston";
import { OpensearchTransport } from "winston-opensearch";

const node = process.env.TROUPE_URL;
const client = new Client({ node });
const orders = Array.from({ length: 200 }, (_, order) => ({
  order,
  level: order % 10 === 0 ? "error" : "info",
  message: `order ${order} from "서울"`,
}));

after(() => client.close());

/** Waits for all orders to arrive, and gives their hits. */
async function arrived(index, orderField) {
  const body = { size: 2 * orders.length, sort: { [orderField]: { unmapped_type: "long" } } };
  for (let tries = 0; tries < 1200; ++tries, await setTimeout(50)) {
    await client.indices.refresh({ index, ignore_unavailable: true });
    const { hits } = (await client.search({ index, body, ignore_unavailable: true })).body.hits;
    if (hits.length >= orders.length) return hits;
  }
  assert.fail(`the logs never arrived in ${index}`);
}

async function logWithWinston(options, index) {
  const transport = new OpensearchTransport({ clientOpts: { node }, retryLimit: 1, ...options });
  const logger = winston.createLogger({ transports: [transport] });
  transport.on("warning", assert.ifError);
  for (const entry of orders) logger.log({ ...entry });
  const hits = await arrived(index, "fields.order");
  logger.end();
  const entries = hits.map(({ _source: { fields, severity, message } }) => ({ order: fields.order, level: severity, message }));
  assert.deepEqual(entries, orders);
  return hits;
}

test("winston logs to a data stream, which its own template makes", async () => {
  const [first] = await logWithWinston({ dataStream: true }, "logs-app-default");
  assert.match(first._index, /^\.ds-logs-app-default-/);
  await client.indices.deleteDataStream({ name: "logs-app-default" });
  await client.indices.deleteIndexTemplate({ name: "template_logs-app-default" });
});

test("winston logs to a daily index", async () => {
  const [first] = await logWithWinston({ indexPrefix: "shop" }, "shop-*");
  assert.match(first._index, /^shop-\d{4}\.\d\d\.\d\d$/);
  await client.indices.deleteIndexTemplate({ name: "template_shop" });
});

test("pino logs in bulks, with times that can be searched", async () => {
  const stream = pinoOpenSearch({ node, index: "pino", "flush-bytes": 5000 });
  const logger = pino(stream);
  for (const { order, level, message } of orders) logger[level]({ order }, message);
  stream.end();
  const [{ successful, failed }] = await once(stream, "insert");
  assert.deepEqual([successful, failed], [orders.length, 0]);
  const hits = await arrived("pino", "order");
  const entries = hits.map(({ _source: { order, level, msg } }) => ({ order, level: pino.levels.labels[level], message: msg }));
  assert.deepEqual(entries, orders);
  const filter = [{ term: { level: pino.levels.values.error } }, { range: { time: { gte: "now-1h" } } }];
  assert.equal((await client.count({ index: "pino", body: { query: { bool: { filter } } } })).body.count, 20);
});
