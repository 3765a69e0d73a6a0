// openapi.yaml is a sound document, its examples are real, and it is the one that the service serves.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { createConfig, lint } from "@redocly/openapi-core";
import { send } from "../support/client.mjs";
import { BINARY, withService } from "../support/service.mjs";
import { operations, resolve, specification, validate } from "./contract.mjs";
import { makeExamples } from "./examples.mjs";
import { postJson, result } from "./requests.mjs";

const ROUTES = operations.filter(({ method }) => method === "POST");

// On another kind of CPU a fit may stop an iteration sooner or later, a little way from where this one did.
const OF_THE_PATH = new Set(["iterations", "log_likelihood_history"]);
const near = (/** @type {number} */ a, /** @type {number} */ b) => Math.abs(a - b) <= 0.01 * Math.abs(b) + 0.0015;

/**
 * `actual`, with the value of `expected` wherever the two differ only as they may between CPUs.
 * @param {any} actual
 * @param {any} expected
 * @returns {unknown}
 */
function forgiving(actual, expected) {
  if (typeof actual === "number") return near(actual, expected) ? expected : actual;
  if (typeof actual !== "object" || !actual || !expected) return actual;
  if (Array.isArray(actual)) return actual.map((each, index) => forgiving(each, expected[index]));
  return Object.fromEntries(
    Object.entries(actual).map(([key, each]) => [
      key,
      OF_THE_PATH.has(key) ? expected[key] : forgiving(each, expected[key]),
    ]),
  );
}

it("the specification passes Redocly's strict rules", async () => {
  const problems = await lint({ ref: "openapi.yaml", config: await createConfig({ extends: ["recommended-strict"] }) });
  assert.deepEqual(
    problems.map(({ message, location }) => `${location[0].pointer}: ${message}`),
    [],
  );
});

it("the service serves this specification, which has its version", async () => {
  const { body } = await withService({}, ({ url }) => send(url, { path: "/openapi.yaml" }));
  assert.equal(body, readFileSync("openapi.yaml", "utf8"));
  assert.equal(String(execFileSync(BINARY, ["--version"])).trim(), `fitd ${specification.info.version}`);
});

it("the examples are what the service answers (make openapi-examples renews them)", async () => {
  const { examples } = specification.components;
  assert.deepEqual(forgiving(await withService({}, ({ url }) => makeExamples(url)), examples), examples);
});

it("each route has examples of its request and its reply, which fit their schemas", () => {
  for (const { path, operation } of ROUTES) {
    for (const { content } of [operation.requestBody, operation.responses[200]]) {
      const { schema, examples } = content["application/json"];
      for (const example of Object.values(examples)) validate(schema, resolve(example).value, path);
    }
  }
});

/**
 * The members of a request's schema, with those that it shares with others.
 * @param {any} schema
 * @returns {[string, any][]}
 */
function membersOf(schema) {
  const { properties, allOf = [] } = resolve(schema);
  return [...Object.entries(properties), ...allOf.flatMap(membersOf)];
}

it("each route's query takes the same options as its body, and writes the same ones with commas", () => {
  for (const { path, operation } of ROUTES) {
    const { schema: body, encoding = {} } = operation.requestBody.content["multipart/form-data"];
    const query = /** @type {any[]} */ (operation.parameters.map(resolve)).filter((each) => each.in === "query");
    const inQuery = query.map(({ name, schema, content }) => [name, schema ?? content["application/json"].schema]);
    const inBody = membersOf(body).filter(([name]) => name !== "data");
    assert.deepEqual(Object.fromEntries(inQuery), Object.fromEntries(inBody), path);
    const lists = query.filter(({ explode }) => explode === false).map(({ name }) => name);
    assert.deepEqual(Object.keys(encoding).sort(), lists.sort(), path);
  }
});

it("sending an option's stated default is the same as leaving it out", () =>
  withService({}, async ({ url }) => {
    for (const { path, operation } of ROUTES) {
      const { content } = operation.requestBody;
      const example = resolve(Object.values(content["application/json"].examples)[0]).value;
      for (const [name, schema] of membersOf(content["multipart/form-data"].schema)) {
        if (!("default" in resolve(schema))) continue;
        const reply = (/** @type {unknown} */ value) => result(url, postJson(path, { ...example, [name]: value }));
        assert.deepEqual(await reply(resolve(schema).default), await reply(undefined), `${path} ${name}`);
      }
    }
  }));
