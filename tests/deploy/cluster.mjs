// Real replicas behind HAProxy with the shipped configuration, on loopback.
//
// As under Compose, the replicas share a port, each has its own address, and a name server lists them.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { delimiter } from "node:path";
import dns from "dns-packet";
import { send } from "../support/client.mjs";
import { startProgram, startService, until } from "../support/service.mjs";

/** @typedef {import("../support/service.mjs").Service} Service */

/**
 * Starts a name server that gives every name the same addresses.
 * @param {() => string[]} addresses
 */
async function startNameServer(addresses) {
  const socket = createSocket("udp4").on("message", (bytes, asker) => {
    const { id, questions = [] } = dns.decode(bytes);
    const answers = questions
      .filter(({ type }) => type === "A")
      .flatMap(({ name }) => addresses().map((data) => ({ type: /** @type {const} */ ("A"), name, data })));
    socket.send(dns.encode({ type: "response", id, questions, answers }), asker.port, asker.address);
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return socket;
}

/**
 * Asserts that a reply is a problem document which a page of any origin may read.
 * @param {import("../support/client.mjs").Reply} reply
 * @param {number} status
 */
export function assertBalancersProblem(reply, status) {
  assert.equal(reply.status, status);
  assert.equal(reply.headers["content-type"], "application/problem+json");
  assert.equal(reply.headers["access-control-allow-origin"], "*");
  assert.equal(JSON.parse(reply.body).status, status);
}

export class Cluster {
  /** @type {Service[]} */
  replicas = [];
  url = "";

  // A part of 127.0.0.0/8 to itself, where no other test can take the port while a replica restarts.
  #network = `127.${randomInt(1, 255)}.${randomInt(256)}`;
  #port = 0;
  /** @type {import("node:dgram").Socket | undefined} */
  #nameServer;
  /** @type {import("../support/service.mjs").Program | undefined} */
  balancer;

  /** @type {Record<string, string>} */
  #flags = {};

  /**
   * @param {number} count
   * @param {Record<string, string>} [flags] The replicas'.
   * @param {Record<string, string>} [environment] The balancer's.
   */
  async start(count, flags = {}, environment = {}) {
    this.#flags = flags;
    for (let index = 0; index < count; index++) await this.startReplica(index);
    this.#nameServer = await startNameServer(() => this.replicas.map(({ host }) => host));
    const address = `${this.#network}.200:${this.#port}`;
    this.url = `http://${address}`;
    this.balancer = startProgram("haproxy", ["-db", "-f", "docker/haproxy.cfg"], {
      PATH: `${process.env.PATH}${delimiter}/usr/sbin`,
      BALANCER_LISTEN: address,
      BALANCER_REPLICAS: `fitd:${this.#port}`,
      BALANCER_NAMESERVER: `127.0.0.1:${this.#nameServer.address().port}`,
      ...environment,
    });
    await this.balancer.logged(/valid DNS answer/);
    for (const replica of this.replicas) await this.inRotation(replica);
  }

  /**
   * Starts a replica, in the place of one that has ended or in a new one.
   * @param {number} index
   */
  async startReplica(index) {
    const host = `${this.#network}.${index + 1}`;
    const replica = await startService({ host, port: this.#port, threads: 1, ...this.#flags });
    this.#port = replica.port;
    this.replicas[index] = replica;
    return replica;
  }

  /**
   * Waits until the balancer passes requests to a replica.
   * @param {Service} replica
   */
  async inRotation(replica) {
    const id = `rotation-${randomInt(1e9)}`;
    await until(`the balancer to use ${replica.host}`, async () => {
      await send(this.url, { path: "/v1/gmm/fit", headers: { "x-request-id": id }, body: "[1,2,4]" });
      return replica.log.some((line) => line.includes(id));
    });
  }

  /**
   * Waits until a metric, summed over the replicas, has a value.
   * @param {string} name
   * @param {number} value
   */
  async metricReaches(name, value) {
    await until(`${name} to be ${value}`, async () => {
      const pages = await Promise.all(this.replicas.map(({ url }) => send(url, { path: "/metrics" })));
      const values = pages.map(({ body }) => Number(body.match(new RegExp(`^${name} (.*)$`, "m"))?.[1]));
      return values.reduce((sum, each) => sum + each) === value;
    });
  }

  async stop() {
    await this.balancer?.stop("SIGKILL");
    await Promise.all(this.replicas.map((replica) => replica.stop("SIGKILL")));
    this.#nameServer?.close();
  }
}
