// Replicas behind the shipped HAProxy configuration: what passes through, and what survives a restart or a crash.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, describe, it } from "node:test";
import { ENDLESS_FIT, hold, open, send, sendRaw } from "../support/client.mjs";
import { until } from "../support/service.mjs";
import { assertBalancersProblem, Cluster } from "./cluster.mjs";
import { LARGE_FIT, Load, SMALL_FIT } from "./load.mjs";

describe("three replicas behind HAProxy", { timeout: 600_000 }, () => {
  /** @type {Cluster} */
  let cluster;
  /** @type {Load} */
  let load;

  beforeEach(async () => {
    cluster = new Cluster();
    load = new Load();
    await cluster.start(3);
  });

  afterEach(async () => {
    await Promise.all([cluster.stop(), load.stop()]);
  });

  /** Leaves each replica holding one half-sent request: the balancer gives each to a replica that has none. */
  async function holdOneOnEach() {
    const held = [];
    while (held.length < cluster.replicas.length) held.push(await hold(cluster.url, SMALL_FIT));
    return held;
  }

  /** @param {import("../support/service.mjs").Service} replica */
  function closedItsPort(replica) {
    const refused = () => send(replica.url, { path: "/healthz" }).then(() => false, Boolean);
    return until("the replica to stop listening", refused);
  }

  /**
   * Waits until a replica logs the end of a request, and returns the status. 499 is a client's hang-up.
   * @param {string} id
   */
  async function loggedStatus(id) {
    const find = () => cluster.replicas.flatMap(({ log }) => log).find((line) => line.includes(`"id":"${id}"`));
    return JSON.parse(await until(`the request ${id} to end`, find)).status;
  }

  it("lose no request in a rolling restart", async () => {
    const expected = await send(cluster.replicas[0].url, SMALL_FIT);
    const held = await holdOneOnEach();
    await load.start(cluster.url, cluster.replicas[0].url);

    for (const [index, replica] of cluster.replicas.entries()) {
      const exit = replica.stop("SIGTERM");
      await closedItsPort(replica);
      for (const request of held.splice(0)) assert.equal((await request.finish()).body, expected.body);
      assert.equal(await exit, 0);
      await cluster.inRotation(await cluster.startReplica(index));
      await load.flowing();
    }

    await load.stop();
    assert.deepEqual(load.lost, []);
  });

  it("lose only what a killed replica held, and a retry gives the same bytes", async () => {
    const victim = cluster.replicas[0];
    const expected = await send(victim.url, SMALL_FIT);
    const held = await holdOneOnEach();
    await load.start(cluster.url, victim.url);

    await victim.stop("SIGKILL");
    const death = performance.now();
    await load.flowing();
    await load.stop();
    assert.deepEqual(
      load.lost.filter(({ begun }) => begun > death),
      [],
    );

    const lost = await Promise.race(held.map(({ reply }) => reply));
    assertBalancersProblem(lost, 502);
    assert.equal(JSON.parse(lost.body).code, "replica_lost");
    const replies = await Promise.all(held.map((request) => request.finish()));
    assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 200, 502]);
    for (const reply of replies) if (reply !== lost) assert.equal(reply.body, expected.body);
    assert.equal((await send(cluster.url, SMALL_FIT)).body, expected.body);
  });

  it("predict with each other's models", async () => {
    const [fitter, ...others] = cluster.replicas;
    const fit = JSON.parse((await send(fitter.url, SMALL_FIT)).body);
    assert.equal(fit.labels.length, 272);
    await fitter.stop();

    const body = JSON.stringify({ model: fit.model, data: JSON.parse(String(SMALL_FIT.body)).data });
    for (const url of [...others.map((replica) => replica.url), cluster.url]) {
      const prediction = JSON.parse((await send(url, { path: "/v1/gmm/predict", body })).body);
      assert.deepEqual(prediction.labels, fit.labels);
      assert.deepEqual(prediction.responsibilities, fit.responsibilities);
    }
  });

  it("are joined by a fourth as soon as its name is known", async () => {
    await cluster.inRotation(await cluster.startReplica(3));
  });

  it("take a body of 64 MB", async () => {
    const expected = await send(cluster.replicas[0].url, LARGE_FIT);
    const reply = await send(cluster.url, { ...LARGE_FIT, body: String(LARGE_FIT.body).padEnd(64e6) });
    assert.equal(reply.status, 200);
    assert.equal(reply.body, expected.body);
  });

  it("stream progress while a fit runs, and stop the fit when its client hangs up", async () => {
    const id = "endless";
    const stream = await open(cluster.url, { ...ENDLESS_FIT, headers: { ...ENDLESS_FIT.headers, "x-request-id": id } });
    let events = "";
    stream.on("data", (bytes) => (events += bytes));
    await until("two progress events", () => events.split("event: progress").length > 2);

    stream.destroy();
    assert.equal(await loggedStatus(id), 499);
  });

  it("stop a silent fit when its client hangs up", async () => {
    const id = "silent";
    const request = await hold(cluster.url, { ...ENDLESS_FIT, headers: { "x-request-id": id } });
    const reply = request.finish();
    await cluster.metricReaches("fitd_slots_busy", 1);

    request.hangUp();
    await assert.rejects(reply);
    assert.equal(await loggedStatus(id), 499);
  });

  it("stop a fit whose head and body came in one packet when its client hangs up", async () => {
    const body = JSON.stringify(Array.from({ length: 2000 }, (_, row) => Math.round(999 * Math.sin(row))));
    const head = `POST ${ENDLESS_FIT.path} HTTP/1.1\r\nHost: fitd\r\nX-Request-Id: whole\r\n`;
    const socket = await sendRaw(cluster.url, `${head}Content-Length: ${body.length}\r\n\r\n${body}`);
    await cluster.metricReaches("fitd_slots_busy", 1);

    socket.destroy();
    assert.equal(await loggedStatus("whole"), 499);
  });

  it("keep their metrics from clients, however the path is spelt", async () => {
    for (const path of ["/metrics", "/metrics?a", "/%6detrics", "/metrics%00%", "http://fitd%2fmetrics%00/a"]) {
      const request = `GET ${path} HTTP/1.1\r\nHost: fitd%2fmetrics%00\r\nConnection: close\r\n\r\n`;
      assert.match(await text(await sendRaw(cluster.url, request)), /^HTTP\/1.1 40[04] /, path);
    }
    assertBalancersProblem(await send(cluster.url, { path: "/metrics" }), 404);
    assert.equal((await send(cluster.url, { ...SMALL_FIT, path: "/v1/gmm/fit?seed=%31" })).status, 200);
  });

  it("get every head that they would take themselves, and name the limit on a larger one", async () => {
    const withSeed = (/** @type {number} */ digits) => `/healthz?seed=${"0".repeat(digits)}`;
    const headers = Object.fromEntries(Array.from({ length: 190 }, (_, index) => [`x-${index}`, "1"]));
    assert.equal((await send(cluster.url, { path: withSeed(32_000) })).status, 200);
    assert.equal((await send(cluster.url, { path: "/healthz", headers })).status, 200);
    assert.equal(JSON.parse((await send(cluster.url, { path: withSeed(33_000) })).body).code, "header_limit");
  });

  it("keep queries out of the balancer's log", async () => {
    await send(cluster.url, {
      path: "/v1/gmm/fit?columns=salary",
      headers: { "x-request-id": "private" },
      body: "[1]",
    });
    const [line] = (await cluster.balancer?.logged(/.* private$/)) ?? [];
    assert.match(String(line), / POST \/v1\/gmm\/fit 422 /);
  });

  it("leave the balancer to send a problem document when none is left", async () => {
    await Promise.all(cluster.replicas.map((replica) => replica.stop("SIGKILL")));
    const reply = await send(cluster.url, SMALL_FIT);
    assertBalancersProblem(reply, 503);
    assert.equal(reply.headers["retry-after"], "1");
    assert.equal(JSON.parse(reply.body).code, "no_replica");
  });
});
