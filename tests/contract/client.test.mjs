// A TypeScript client that is generated from openapi.yaml compiles, and works against the real service.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import openapiTS, { astToString } from "openapi-typescript";
import { startService } from "../support/service.mjs";
import { compile } from "../support/typescript.mjs";

describe("a generated TypeScript client", () => {
  /** @type {import("../support/service.mjs").Service} */
  let service;
  /** @type {any} */
  let client;

  before(async () => {
    const types = await openapiTS(pathToFileURL("openapi.yaml"), { defaultNonNullable: false });
    const folder = compile({
      "fitd.ts": astToString(types),
      "client.ts": readFileSync("tests/contract/client.ts", "utf8"),
    });
    client = await import(pathToFileURL(`${folder}/client.js`).href);
    service = await startService();
  });

  after(() => service?.stop());

  it("fits Old Faithful to its known optimum, and labels a short and a long eruption", async () => {
    const { data } = JSON.parse(readFileSync("examples/faithful.json", "utf8"));
    const { logLikelihood, labels } = await client.cluster(service.url, data, [
      [2, 55],
      [4.5, 80],
    ]);
    assert.equal(logLikelihood.toFixed(2), "-1130.26");
    assert.deepEqual(labels, [0, 1]);
  });

  it("fits a sine, and predicts between its points", async () => {
    const records = Array.from({ length: 60 }, (_, row) => ({ x: row / 10, t: Math.sin(row / 10) }));
    const x = [0.55, 1.55, 4.05];
    const means = await client.regress(service.url, records, x);
    x.forEach((value, row) => assert.ok(Math.abs(means[row] - Math.sin(value)) < 0.02, `${means}`));
  });

  it("has types that refuse what the service refuses", async () => {
    assert.deepEqual(await client.makeMistakes(service.url), ["n_components", "criterion"]);
  });
});
