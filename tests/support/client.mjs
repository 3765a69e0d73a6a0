// An HTTP client for tests in Node. Unlike fetch, it can hold a request half sent, and it never tries one again.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";

/**
 * @typedef {object} Request
 * @property {string} path With its query.
 * @property {string} [method] By default POST if there is a body, and GET if not.
 * @property {Record<string, string>} [headers]
 * @property {string | Buffer} [body]
 */

/** @typedef {{status: number, headers: import("node:http").IncomingHttpHeaders, body: string}} Reply */

/** A fit that would take many minutes, so its client must hang up. @type {Request} */
export const ENDLESS_FIT = {
  path: "/v1/gmm/fit?components=8&tolerance=0&max_iterations=1000000&accelerate=false&starts=1",
  headers: { accept: "text/event-stream" },
  body: JSON.stringify(Array.from({ length: 50_000 }, (_, row) => Math.sin(row))),
};

/**
 * @param {string} url
 * @param {Request} request
 * @param {import("node:http").Agent | false} agent
 */
function begin(url, { path, body, method = body === undefined ? "GET" : "POST", headers }, agent) {
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  const outgoing = request(url + path, { method, headers: { ...length, ...headers }, agent });
  /** @type {Promise<import("node:http").IncomingMessage>} */
  const head = new Promise((resolve, reject) => outgoing.on("response", resolve).on("error", reject));
  return { outgoing, head };
}

/**
 * @param {import("node:http").IncomingMessage} incoming
 * @returns {Promise<Reply>}
 */
export async function readReply(incoming) {
  return { status: incoming.statusCode ?? 0, headers: incoming.headers, body: await text(incoming) };
}

/**
 * Sends a request and returns as soon as the reply begins. Destroying the result hangs up.
 * @param {string} url
 * @param {Request} message
 * @param {import("node:http").Agent | false} [agent] By default the request has a connection of its own.
 */
export function open(url, message, agent = false) {
  const { outgoing, head } = begin(url, message, agent);
  outgoing.end(message.body);
  return head;
}

/**
 * Sends a request and reads the whole reply.
 * @param {Parameters<typeof open>} parameters
 */
export async function send(...parameters) {
  return readReply(await open(...parameters));
}

/**
 * Sends a request's head and waits until the service asks for the body, which `finish` then sends.
 * @param {string} url
 * @param {Request} message
 */
export async function hold(url, message) {
  const { outgoing, head } = begin(url, { ...message, headers: { ...message.headers, expect: "100-continue" } }, false);
  const reply = head.then(readReply);
  await Promise.race([once(outgoing, "continue"), reply]);
  return {
    reply,
    hangUp: () => outgoing.destroy(),
    finish() {
      outgoing.end(message.body);
      return reply;
    },
  };
}

/**
 * Opens a bare socket and sends these bytes in one write.
 * @param {string} url
 * @param {string} bytes
 */
export async function sendRaw(url, bytes) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  await once(socket, "connect");
  socket.write(bytes);
  return socket;
}

/**
 * The events of a whole stream, with their data parsed.
 * @param {string} stream
 */
export function parseEvents(stream) {
  return stream
    .split("\n\n")
    .filter(Boolean)
    .map((block) => {
      const fields = block.match(/^event: (.*)\ndata: (.*)$/);
      if (!fields) throw new Error(`not an event with one line of data: ${block}`);
      return { event: fields[1], data: JSON.parse(fields[2]) };
    });
}
