// A steady, bounded load of requests whose right replies are known, and a record of those that went wrong.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Agent } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { send } from "../support/client.mjs";
import { until } from "../support/service.mjs";

/** @typedef {import("../support/client.mjs").Request} Request */

const PAUSE_MS = 10;

/** @type {Request} */
export const SMALL_FIT = { path: "/v1/gmm/fit", body: readFileSync("examples/faithful.json") };

/** About 1 MB each way, far more than HAProxy can hold in order to send it again. @type {Request} */
export const LARGE_FIT = {
  path: "/v1/gmm/fit?components=1&include=log_density",
  body: JSON.stringify(Array.from({ length: 25_000 }, (_, row) => [Math.sin(row), Math.cos(3 * row)])),
};

const STREAMED_FIT = { ...SMALL_FIT, headers: { accept: "text/event-stream" } };

/**
 * A reply's body, less the progress events, whose number depends on timing.
 * @param {string} body
 */
const resultOf = (body) => body.replace(/^event: progress\n.*\n\n/gm, "");

export class Load {
  /** The requests that did not get their right reply. @type {{begun: number, cause: string}[]} */
  lost = [];
  #served = 0;
  #running = true;
  /** @type {Promise<void>[]} */
  #clients = [];

  /**
   * Starts clients of each kind of request, both on kept connections and on new ones.
   * @param {string} url
   * @param {string} referenceUrl A replica, whose replies are the right ones.
   */
  async start(url, referenceUrl) {
    for (const request of [SMALL_FIT, LARGE_FIT, STREAMED_FIT]) {
      const { status, body } = await send(referenceUrl, request);
      assert.equal(status, 200, body);
      for (const keepAlive of [true, false]) this.#clients.push(this.#repeat(url, request, resultOf(body), keepAlive));
    }
    await this.flowing();
  }

  /** Waits until some more requests have been served. */
  async flowing() {
    const enough = this.#served + 10 * this.#clients.length;
    await until("the load to flow", () => this.#served >= enough);
  }

  async stop() {
    this.#running = false;
    await Promise.all(this.#clients);
  }

  /**
   * @param {string} url
   * @param {Request} request
   * @param {string} expected
   * @param {boolean} keepAlive
   */
  async #repeat(url, request, expected, keepAlive) {
    const agent = new Agent({ keepAlive });
    while (this.#running) {
      const begun = performance.now();
      try {
        const { status, body } = await send(url, request, agent);
        if (status === 200 && resultOf(body) === expected) this.#served++;
        else this.lost.push({ begun, cause: `${status} ${body.slice(0, 200)}` });
      } catch (error) {
        this.lost.push({ begun, cause: String(error) });
      }
      await sleep(PAUSE_MS);
    }
    agent.destroy();
  }
}
