// Searchkit, which turns the requests of InstantSearch's widgets into searches, against the server at TROUPE_URL.

import assert from "node:assert/strict";
import process from "node:process";
import { before, test } from "node:test";

import { Client } from "@opensearch-project/opensearch";
import Searchkit from "searchkit";

const index = "wares";
const wares = [
  { name: "Garden hose", brand: "Brook", price: 20, at: "52.5,13.4", offers: [{ shop: "north" }] },
  { name: "Garden chair", brand: "Oakley", price: 45, at: "48.9,2.3", offers: [{ shop: "north" }, { shop: "south" }] },
  { name: "Garden table", brand: "Oakley", price: 120, at: "52.4,13.1", offers: [{ shop: "south" }] },
  { name: "Kitchen table", brand: "Birch", price: 90, at: "37.6,127.0", offers: [] },
];
const searchkit = new (Searchkit.default ?? Searchkit)({
  connection: { host: process.env.TROUPE_URL },
  search_settings: {
    search_attributes: [{ field: "name", weight: 3 }],
    result_attributes: ["name", "price"],
    highlight_attributes: ["name"],
    facet_attributes: [
      { attribute: "brand", field: "brand", type: "string" },
      { attribute: "price", field: "price", type: "numeric" },
      { attribute: "offers.shop", field: "shop", type: "string", nestedPath: "offers" },
    ],
    geo_attribute: "at",
    sorting: { default: { field: "_score", order: "desc" }, _dearest: { field: "price", order: "desc" } },
  },
});

async function ask(params, request = {}) {
  const { results } = await searchkit.handleInstantSearchRequests([{ indexName: index, params, ...request }]);
  return results[0];
}

const names = (result) => result.hits.map((hit) => hit.name);

before(async () => {
  const client = new Client({ node: process.env.TROUPE_URL });
  const offers = { type: "nested", properties: { shop: { type: "keyword" } } };
  const properties = { name: { type: "text" }, brand: { type: "keyword" }, at: { type: "geo_point" }, offers };
  await client.indices.create({ index, body: { mappings: { properties } } });
  await client.bulk({ index, refresh: true, body: wares.flatMap((ware, n) => [{ index: { _id: String(n) } }, ware]) });
  await client.close();
});

test("a misspelt query finds hits with highlights and facets", async () => {
  const result = await ask({ query: "gardan", facets: ["*"], highlightPreTag: "[", highlightPostTag: "]" });
  assert.equal(result.nbHits, 3);
  assert.equal(result.hits[0]._highlightResult.name.value, "[Garden] hose");
  assert.deepEqual(result.facets.brand, { Oakley: 2, Brook: 1 });
  assert.deepEqual(result.facets["offers.shop"], { north: 2, south: 2 });
  assert.deepEqual([result.facets_stats.price.min, result.facets_stats.price.max], [20, 120]);
});

test("facets, ranges and an area narrow the hits", async () => {
  assert.deepEqual(names(await ask({ facetFilters: [["brand:Oakley"]], numericFilters: ["price<=100"] })), ["Garden chair"]);
  assert.deepEqual(names(await ask({ facetFilters: [["offers.shop:south"]] })), ["Garden chair", "Garden table"]);
  assert.deepEqual(names(await ask({ aroundLatLng: "52.5,13.4", aroundRadius: 50_000 })), ["Garden hose", "Garden table"]);
});

test("hits are sorted and paged", async () => {
  const page = await ask({ page: 1, hitsPerPage: 2 }, { indexName: `${index}_dearest` });
  assert.deepEqual([names(page), page.nbPages], [["Garden chair", "Garden hose"], 2]);
});

test("a facet's values are searched", async () => {
  const { facetHits } = await ask({ facetName: "brand", facetQuery: "b" }, { type: "facet" });
  assert.deepEqual(facetHits.map(({ value, count }) => [value, count]), [["Birch", 1], ["Brook", 1]]);
});
