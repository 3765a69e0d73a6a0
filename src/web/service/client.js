// Calling fitd from a browser. This file imports nothing at run time, so a page of your own can use it as it is.

/** @import {Problem, Progress} from "./types.js" */

/** @typedef {Record<string, unknown>} Parts A request's `data` and options. Those that are undefined are left out. */
/** @typedef {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} Watch */
/** @typedef {{signal?: AbortSignal, onBytes?: (received: number) => void}} DownloadWatch */

const CUT_OFF = "the connection to the service closed before the result came";

/** A refusal or a failure, in the service's words where it gave any. */
export class ServiceError extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export class Client {
  /**
   * @param {string | URL} base Where the service is, such as "http://localhost:8080/".
   * @param {string} [token]
   */
  constructor(base, token = "") {
    this.base = base;
    this.token = token;
  }

  /**
   * Posts a request and returns its JSON reply. With `onProgress`, a fit reports as it goes. Aborting `signal`
   * hangs up, which stops the work in the service.
   * @param {string} route Such as "v1/gmm/fit".
   * @param {Parts} parts
   * @param {Watch} [watch]
   * @returns {Promise<any>}
   */
  async json(route, parts, { signal, onProgress } = {}) {
    const response = await this.#post(route, parts, onProgress ? "text/event-stream" : "application/json", signal);
    return (onProgress ? followEvents(response, onProgress) : response.json()).catch((error) => cutOff(error, signal));
  }

  /**
   * Posts a request and returns its per-row results as a CSV file.
   * @param {string} route
   * @param {Parts} parts
   * @param {DownloadWatch} [watch]
   */
  async csv(route, parts, { signal, onBytes } = {}) {
    const { body, headers } = await this.#post(route, parts, "text/csv", signal);
    let received = 0;
    const counter = new TransformStream({
      transform(chunk, controller) {
        received += chunk.length;
        onBytes?.(received);
        controller.enqueue(chunk);
      },
    });
    return new Response(body?.pipeThrough(counter), { headers }).blob().catch((error) => cutOff(error, signal));
  }

  /**
   * @param {string} route
   * @param {Parts} parts
   * @param {string} accept
   * @param {AbortSignal} [signal]
   */
  async #post(route, parts, accept, signal) {
    if (/[^ -~]/.test(this.token)) {
      const detail = "the token has a character that no token can, such as a curly quote; copy it again";
      throw new ServiceError({ status: 401, detail });
    }
    const headers = new Headers({ Accept: accept });
    if (this.token) headers.set("Authorization", `Bearer ${this.token}`);
    const body = new FormData();
    for (const [name, value] of Object.entries(parts)) {
      if (value !== undefined) body.append(name, value instanceof Blob ? value : partText(value));
    }
    const response = await fetch(new URL(route, this.base), { method: "POST", headers, body, signal }).catch(
      (error) => {
        signal?.throwIfAborted();
        throw new ServiceError({ detail: `the service cannot be reached, or the file has changed (${error.message})` });
      },
    );
    if (!response.ok) throw new ServiceError(await problemOf(response));
    return response;
  }
}

/**
 * Rethrows what stopped a reply from being read. A browser's own words for a broken connection tell a user nothing.
 * @param {unknown} error
 * @param {AbortSignal} [signal]
 * @returns {never}
 */
function cutOff(error, signal) {
  signal?.throwIfAborted();
  throw error instanceof ServiceError ? error : new ServiceError({ detail: CUT_OFF });
}

/**
 * An option as the text of a form's part.
 * @param {unknown} value
 */
export function partText(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * A proxy in front of the service may refuse with a page of its own.
 * @param {Response} response
 * @returns {Promise<Problem>}
 */
async function problemOf(response) {
  if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) return response.json();
  return {
    status: response.status,
    detail: `the request failed with status ${response.status} ${response.statusText}`,
  };
}

/**
 * Reads events until the last, and returns its reply. The browser's EventSource cannot post, so it is no help here.
 * @param {Response} response
 * @param {(progress: Progress) => void} onProgress
 */
async function followEvents(response, onProgress) {
  let event = "";
  for await (const line of linesOf(response)) {
    if (line.startsWith("event: ")) event = line.slice("event: ".length);
    if (!line.startsWith("data: ")) continue;
    const data = JSON.parse(line.slice("data: ".length));
    if (event === "result") return data;
    if (event === "error") throw new ServiceError(data);
    if (event === "progress") onProgress(data);
  }
  throw new ServiceError({ detail: CUT_OFF });
}

/** @param {Response} response */
async function* linesOf(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}
