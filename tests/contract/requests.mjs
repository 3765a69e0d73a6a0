// Requests that between them use every route, every kind of body, and every member of a reply.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { send } from "../support/client.mjs";

/** @typedef {import("../support/client.mjs").Request} Request */

const BOUNDARY = "part";

/** @param {string} name */
const dataFile = (name) => readFileSync(`examples/data/${name}.csv`, "utf8");

/** @type {(path: string, type: string, body: string | Buffer) => Request} */
export const post = (path, type, body) => ({ path, headers: { "content-type": type }, body });

/** @type {(path: string, members: unknown) => Request} */
export const postJson = (path, members) => post(path, "application/json", JSON.stringify(members));

/** @type {(request: Request, headers: Record<string, string>) => Request} */
export const withHeaders = (request, headers) => ({ ...request, headers: { ...request.headers, ...headers } });

/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @type {(path: string, members: Record<string, unknown>) => Request} */
function postForm(path, members) {
  const parts = Object.entries(members).map(
    ([name, value]) => `--${BOUNDARY}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${asText(value)}\r\n`,
  );
  return post(path, `multipart/form-data; boundary=${BOUNDARY}`, `${parts.join("")}--${BOUNDARY}--\r\n`);
}

/**
 * A matrix as a .npy file.
 * @param {number[][]} rows
 */
function npyFile(rows) {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${rows.length}, ${rows[0].length}), }`.padEnd(117);
  const cells = Buffer.from(new Float64Array(rows.flat()).buffer);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, "latin1"), cells]);
}

/**
 * One table and its options, sent in each of the ways that a table can be.
 * @param {string} path
 * @param {string} csv With a header, and no quotes.
 * @param {Record<string, unknown>} options
 */
function everyBody(path, csv, options) {
  const [names, ...rows] = csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const records = rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])));
  const queryOf = (/** @type {Record<string, unknown>} */ members) =>
    `${path}?${new URLSearchParams(Object.entries(members).map(([name, each]) => [name, asText(each)]))}`;
  const query = queryOf(options);
  const byIndex = "target" in options ? { target: names.indexOf(String(options.target)) } : {};
  return [
    postJson(path, { data: records, ...options }),
    postJson(query, records),
    postForm(path, { data: csv, ...options }),
    post(query, "text/csv", csv),
    post(query, "application/x-ndjson", records.map((record) => JSON.stringify(record)).join("\n")),
    post(queryOf({ ...options, ...byIndex }), "application/x-npy", npyFile(rows.map((row) => row.map(Number)))),
  ];
}

/**
 * @param {string} url
 * @param {Request} request
 * @returns {Promise<any>} The reply's JSON.
 */
export async function result(url, request) {
  const { status, body } = await send(url, request);
  assert.equal(status, 200, body);
  return JSON.parse(body);
}

/**
 * Fits, predictions and samples whose models have categories, logs, point masses, heavy tails and a projection.
 * @param {string} url
 */
async function everyFamily(url) {
  const model = JSON.parse(readFileSync("tests/fixtures/gmm-v2-mixed.json", "utf8"));
  const sample = postJson("/v1/gmm/sample", { model, rows: 300 });
  const { body } = await send(url, withHeaders(sample, { accept: "text/csv" }));
  const wide = Array.from({ length: 80 }, (_, row) =>
    Array.from({ length: 70 }, (_cell, j) => Math.sin(row * ((j % 5) + 1)) + Math.sin(row * row * (j + 1)) / 9),
  );
  return [
    sample,
    post("/v1/gmm/fit?components=2&exclude=label&categorical=plan&tails=heavy&bootstrap=3", "text/csv", body),
    postForm("/v1/gmm/predict", { model, data: "age,spend,refund,plan\n30,20,0,\n,300,55,pro", include: "imputed" }),
    postJson("/v1/gmm/fit", { data: wide, components: 2 }),
    postJson("/v1/gmm/fit", { data: wide.slice(0, 20).map((row) => row.slice(0, 8)), components: 2 }),
  ];
}

/** @param {string} url */
async function mixtureRequests(url) {
  const [faithful, iris] = [dataFile("faithful"), dataFile("iris")];
  const plain = postJson("/v1/gmm/fit", JSON.parse(readFileSync("examples/faithful.json", "utf8")));
  const named = everyBody("/v1/gmm/fit", faithful, { components: 2 });
  const labelled = post("/v1/gmm/fit?known_labels=Species&components=4&covariance=diag&bootstrap=3", "text/csv", iris);
  const { model } = await result(url, named[0]);
  const include = ["labels", "responsibilities", "log_density", "tail_probability", "imputed"];
  return [
    plain,
    ...named,
    labelled,
    post("/v1/gmm/fit?components=2,3&covariance=auto&include=", "text/csv", iris),
    post("/v1/gmm/fit?components=2,3&include=labels,profile,candidate_models&bootstrap=3", "text/csv", iris),
    postJson("/v1/gmm/fit", { data: [1, 2, 4, 8], components: [1, 5], row_weights: [1, 2, 1, 1] }),
    postJson("/v1/gmm/fit", {
      data: { a: [1, 2, null, 8, 9, 11], constant: [3, 3, 3, 3, 3, 3] },
      init: {
        means: [
          [1, 3],
          [9, 3],
        ],
      },
      include: [...include, "trace"],
    }),
    ...everyBody("/v1/gmm/predict", "eruptions,waiting\n2,NA\n4.4,80", { model, include, decimals: 3 }),
    postJson("/v1/gmm/predict", { model: await result(url, labelled), data: [[5, 3.4, 1.5, 0.2]] }),
    ...(await everyFamily(url)),
    postJson("/v1/gmm/sample", { model, rows: 3, seed: 1 }),
    postForm("/v1/gmm/sample", { model: await result(url, plain), rows: 3 }),
  ];
}

/** @param {string} url */
async function rvmRequests(url) {
  const sine = everyBody("/v1/rvm/fit", dataFile("sine"), { target: "t", gamma: 11 });
  const fits = [
    ["mcycle", "target=accel"],
    ["mcycle", "target=accel&kernel=linear&solver=reestimate&noise_sd=40"],
    ["ripley-train", "target=yc&gamma=4"],
    ["iris", "target=Species&gamma=0.5"],
    ["iris", "target=Species&kernel=linear"],
    ["iris", "target=Petal.Width&kernel=polynomial&degree=2&transform=log&target_transform=log&missing=5"],
  ].map(([name, query]) => post(`/v1/rvm/fit?${query}`, "text/csv", dataFile(name)));

  const requests = [...sine, ...fits];
  for (const fit of fits) {
    const model = await result(url, fit);
    requests.push(postForm("/v1/rvm/predict", { model, data: fit.body }));
  }
  const { model } = await result(url, sine[0]);
  return [...requests, ...everyBody("/v1/rvm/predict", "x\n0.25\n2", { model, variance: "textbook" })];
}

/**
 * Requests that succeed, for each route under /v1.
 * @param {string} url The service, which makes the models that some of them hold.
 */
export async function goodRequests(url) {
  return [
    ...(await mixtureRequests(url)),
    ...(await rvmRequests(url)),
    postJson("/v1/table", { data: { size: { 0: 1, 1: 3 } } }),
    ...everyBody("/v1/table", "name,size\nant,1\nbee,\nfly,3", { max_rows: 2 }),
    postJson("/v1/table", [
      [1, null],
      [2, "two"],
    ]),
  ];
}
