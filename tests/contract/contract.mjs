// Holds real requests and replies to openapi.yaml, and keeps count of what in it they have borne out.
//
// The specification leaves replies open, so that clients put up with members that later releases add. Here every
// object is closed, so that a member which is sent and not declared fails.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parse } from "yaml";
import { parseEvents } from "../support/client.mjs";

/** @typedef {import("../support/client.mjs").Request} Request */
/** @typedef {import("../support/client.mjs").Reply} Reply */
/** @typedef {any} Node A part of the specification. */

/** @type {Node} */
export const specification = parse(readFileSync("openapi.yaml", "utf8"));

// Headers for the transport, caches and browsers, which no client of the API reads.
const PLUMBING = new Set([
  ...["connection", "content-length", "content-type", "date", "transfer-encoding"],
  ...["cache-control", "content-security-policy", "x-accel-buffering", "x-content-type-options"],
]);

/**
 * @param {Node} node
 * @returns {Node} What it refers to, or itself.
 */
export function resolve(node) {
  if (!node.$ref) return node;
  const steps = /** @type {string[]} */ (node.$ref.split("/").slice(1));
  return steps.reduce((parent, step) => parent[step], specification);
}

/** Each path has one operation. @type {{path: string, method: string, operation: Node}[]} */
export const operations = Object.entries(specification.paths).flatMap(([path, item]) =>
  Object.entries(item).map(([method, operation]) => ({ path, method: method.toUpperCase(), operation })),
);

/**
 * A copy of a schema that allows no undeclared member. A part of an `allOf` stays open to the other parts' members, and
 * so does a named schema, which may be such a part; each is closed where it is used.
 * @param {Node} schema
 * @param {boolean} [isPart]
 * @returns {Node}
 */
function closed(schema, isPart = false) {
  if (typeof schema !== "object") return schema;
  const copy = { ...schema };
  if (schema.$ref) copy.$ref = schema.$ref.split("/").at(-1);
  for (const key of ["items", "additionalProperties"]) if (key in schema) copy[key] = closed(schema[key]);
  for (const key of ["allOf", "anyOf", "oneOf"])
    if (key in schema) copy[key] = schema[key].map((/** @type {Node} */ each) => closed(each, key === "allOf"));
  if (schema.properties)
    copy.properties = Object.fromEntries(Object.entries(schema.properties).map(([name, each]) => [name, closed(each)]));
  return isPart ? copy : { unevaluatedProperties: false, ...copy };
}

const ajv = new Ajv2020({ strictTypes: false, validateFormats: false });
for (const [name, schema] of Object.entries(specification.components.schemas))
  ajv.addSchema(closed(schema, true), name);

/** @type {Map<Node, import("ajv").ValidateFunction>} */
const validators = new Map();

/**
 * @param {Node} schema
 * @param {unknown} value
 * @param {string} what
 */
export function validate(schema, value, what) {
  const validator = validators.get(schema) ?? ajv.compile(closed(schema));
  validators.set(schema, validator);
  if (validator(value)) return;
  const faults = validator.errors?.map((each) => `${each.instancePath} ${each.message} ${JSON.stringify(each.params)}`);
  assert.fail(`${what}:\n${faults?.join("\n")}\nin ${JSON.stringify(value).slice(0, 2000)}`);
}

/** @param {string | undefined} contentType */
const mediaType = (contentType) => contentType?.split(";")[0];

/**
 * Every object that a schema declares, however deep.
 * @param {Node} schema
 * @param {(object: Node, value: any) => void} visit
 * @param {any} [value] If given, only those objects that it has are visited.
 */
function visitObjects(schema, visit, value) {
  if (value !== undefined && (typeof value !== "object" || value === null)) return;
  const parts = [schema.allOf, schema.anyOf, schema.oneOf, schema.$ref && resolve(schema)].flat().filter(Boolean);
  for (const part of parts) visitObjects(part, visit, value);
  if (schema.items && (value === undefined || Array.isArray(value)))
    for (const item of value ?? [undefined]) visitObjects(schema.items, visit, item);
  if (!schema.properties) return;
  visit(schema, value);
  for (const [name, member] of Object.entries(schema.properties))
    if (value === undefined || name in value) visitObjects(member, visit, value?.[name]);
}

export class Contract {
  /** The parts of the specification that a real exchange has had. @type {Set<Node>} */
  #seen = new Set();

  /**
   * Fails unless the reply is as declared, and, if it is a success, the request too.
   * @param {Request} request
   * @param {Reply} reply
   */
  check(request, reply) {
    const url = new URL(request.path, "http://fitd");
    const { operation } = operations.find(({ path }) => path === url.pathname) ?? assert.fail(`${url.pathname}?`);
    const what = `${url.pathname} ${reply.status}`;
    const declared = operation.responses[reply.status] ?? assert.fail(`${what} is not declared: ${reply.body}`);
    this.#seen.add(declared);
    this.#checkHeaders(resolve(declared).headers, reply, what);
    this.#checkBody(resolve(declared).content, reply, what);
    if (reply.status === 200 && operation.requestBody) this.#checkRequest(operation, request, url, what);
  }

  /**
   * @param {Record<string, Node>} declared
   * @param {Reply} reply
   * @param {string} what
   */
  #checkHeaders(declared, { headers }, what) {
    const names = Object.keys(declared).map((name) => name.toLowerCase());
    for (const name of Object.keys(headers))
      assert.ok(names.includes(name) || PLUMBING.has(name), `${what}: the header ${name} is not declared`);
    for (const [name, header] of Object.entries(declared)) {
      const { required, schema } = resolve(header);
      const text = headers[name.toLowerCase()];
      assert.ok(text !== undefined || !required, `${what}: the header ${name} is missing`);
      if (text === undefined) continue;
      this.#seen.add(resolve(header));
      validate(schema, schema.type === "integer" ? Number(text) : text, `${what} ${name}`);
    }
  }

  /**
   * @param {Node} content
   * @param {Reply} reply
   * @param {string} what
   */
  #checkBody(content, { headers, body }, what) {
    if (!content) return assert.equal(body, "", what);
    const type = String(mediaType(headers["content-type"]));
    const media = content[type] ?? assert.fail(`${what}: ${type} is not declared`);
    this.#seen.add(media);

    const events = resolve(media.schema).contentSchema;
    const schema = events ?? media.schema;
    const value = events ? parseEvents(body) : type.endsWith("json") ? JSON.parse(body) : body;
    validate(schema, value, what);
    const note = (/** @type {Node} */ object, /** @type {object} */ members) =>
      Object.keys(members).forEach((name) => this.#seen.add(object.properties[name]));
    visitObjects(schema, note, value);
  }

  /**
   * @param {Node} operation
   * @param {Request} request
   * @param {URL} url
   * @param {string} what
   */
  #checkRequest(operation, { headers, body }, url, what) {
    const type = String(mediaType(headers?.["content-type"]));
    const media = operation.requestBody.content[type] ?? assert.fail(`${what}: a body of ${type} is not declared`);
    this.#seen.add(media);
    if (type === "application/json") validate(media.schema, JSON.parse(String(body)), `${what}: the request`);
    const names = operation.parameters.map((/** @type {Node} */ each) => resolve(each).name);
    for (const name of url.searchParams.keys()) assert.ok(names.includes(name), `${what}: ${name} is not declared`);
  }

  /** The statuses, headers, kinds of body and members of replies that are declared, and that no exchange has had. */
  unseen() {
    /** @type {Map<Node, string>} */
    const declared = new Map();
    const addAll = (/** @type {Node} */ parts, /** @type {string} */ where) =>
      Object.entries(parts ?? {}).forEach(([name, part]) => declared.set(part, `${where} ${name}`));
    for (const { path, operation } of operations) {
      addAll(operation.requestBody?.content, `${path} request`);
      addAll(operation.responses, path);
      for (const [status, response] of Object.entries(operation.responses)) {
        const { headers, content = {} } = resolve(response);
        for (const [name, header] of Object.entries(headers)) declared.set(resolve(header), `header ${name}`);
        addAll(content, `${path} ${status}`);
        for (const { schema } of Object.values(content))
          visitObjects(resolve(schema).contentSchema ?? schema, (object) =>
            addAll(object.properties, `${path} member`),
          );
      }
    }
    return [...declared].filter(([part]) => !this.#seen.has(part)).map(([, name]) => name);
  }
}
