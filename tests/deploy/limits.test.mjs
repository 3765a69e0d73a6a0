// The shipped HAProxy configuration at the limits: of a replica's memory, of a body, and of one client's share.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { Agent } from "node:http";
import { afterEach, beforeEach, describe, it } from "node:test";
import { ENDLESS_FIT, hold, open, send, sendRaw } from "../support/client.mjs";
import { until } from "../support/service.mjs";
import { assertBalancersProblem, Cluster } from "./cluster.mjs";
import { SMALL_FIT } from "./load.mjs";

const MEBIBYTE = 2 ** 20;

/** @param {number} mebibytes */
const paddedFit = (mebibytes) => ({ ...SMALL_FIT, body: String(SMALL_FIT.body).padEnd(mebibytes * MEBIBYTE) });

describe("replicas behind HAProxy", { timeout: 600_000 }, () => {
  /** @type {Cluster} */
  let cluster;
  /** @type {{destroy: () => void}[]} */
  let clients;

  beforeEach(() => {
    cluster = new Cluster();
    clients = [];
  });

  afterEach(() => {
    for (const client of clients) client.destroy();
    return cluster.stop();
  });

  /**
   * Makes a replica with 32 MiB hold most of that for an upload that never ends, until the balancer has noticed.
   * @param {number} index
   */
  async function fillMemory(index) {
    const head = `POST /v1/table HTTP/1.1\r\nHost: fitd\r\nContent-Length: ${26 * MEBIBYTE}\r\n\r\n`;
    clients.push(await sendRaw(cluster.replicas[index].url, head + " ".repeat(25 * MEBIBYTE)));
    const isDown = (/** @type {string} */ line) => /^Server with_capacity\/.* is DOWN.* 503/.test(line);
    await until("the balancer to notice", () => Number(cluster.balancer?.log.filter(isDown).length) > index);
  }

  it("get no request while their memory is full, unless all are so", async () => {
    await cluster.start(2, { "max-memory": "32M" });
    await fillMemory(0);
    for (let count = 0; count < 8; count++) assert.equal((await send(cluster.url, paddedFit(10))).status, 200);

    await fillMemory(1);
    assert.equal((await send(cluster.url, SMALL_FIT)).status, 200);
    assert.equal(JSON.parse((await send(cluster.url, paddedFit(10))).body).code, "memory_full");
  });

  it("have a small request that one refuses sent to another", async () => {
    await cluster.start(2, { queue: "0" });
    const [full] = cluster.replicas;
    for (let slot = 0; slot < 4; slot++) clients.push(await open(full.url, ENDLESS_FIT));
    for (let count = 0; count < 4; count++) assert.equal((await send(cluster.url, SMALL_FIT)).status, 200);
    await full.logged(/queue_full/);
  });

  it("have their 413 reach a client that is still sending", async () => {
    await cluster.start(1, { "max-body": "1M" });
    const input = Buffer.alloc(40 * MEBIBYTE, " ");
    const flags = ["--silent", "--noproxy", "*", "-H", "Expect:", "--data-binary", "@-", `${cluster.url}/v1/table`];
    for (let count = 0; count < 10; count++) {
      const chunked = count % 2 ? [] : ["-H", "Transfer-Encoding: chunked"];
      assert.match(String(spawnSync("curl", [...flags, ...chunked], { input }).stdout), /"code":"body_limit"/);
    }
  });

  it("serve other clients while one has all the requests that it may", async () => {
    await cluster.start(1);
    const held = [];
    while (held.length < 64) held.push(await hold(cluster.url, SMALL_FIT));

    const refusal = await send(cluster.url, SMALL_FIT);
    assertBalancersProblem(refusal, 429);
    assert.equal(refusal.headers["retry-after"], "1");
    assert.equal((await send(cluster.url, SMALL_FIT, new Agent({ localAddress: "127.0.0.2" }))).status, 200);

    for (const request of held) assert.equal((await request.finish()).status, 200);
    assert.equal((await send(cluster.url, SMALL_FIT)).status, 200);
  });

  it("serve other clients while one has all the connections that it may", async () => {
    await cluster.start(1, {}, { BALANCER_CLIENT_CONNECTIONS: "4" });
    while (clients.length < 4) {
      const socket = await sendRaw(cluster.url, "GET /healthz HTTP/1.1\r\nHost: fitd\r\n\r\n");
      await once(socket, "data");
      clients.push(socket);
    }
    await assert.rejects(send(cluster.url, SMALL_FIT));
    assert.equal((await send(cluster.url, SMALL_FIT, new Agent({ localAddress: "127.0.0.2" }))).status, 200);
  });
});
