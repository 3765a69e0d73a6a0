// Real replies of every route and status are as openapi.yaml declares, and it declares nothing that is never sent.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, it } from "node:test";
import { deflateSync } from "node:zlib";
import { ENDLESS_FIT, hold, open, parseEvents, send } from "../support/client.mjs";
import { until, withService } from "../support/service.mjs";
import { Contract, operations } from "./contract.mjs";
import { goodRequests, post, postJson, withHeaders } from "./requests.mjs";

/** @typedef {import("../support/client.mjs").Request} Request */

const pathsOf = (/** @type {string} */ method) =>
  operations.filter((each) => each.method === method).map(({ path }) => path);
const [ROUTES, PAGES] = [pathsOf("POST"), pathsOf("GET")];

describe("the service's replies", { timeout: 600_000 }, () => {
  const contract = new Contract();

  /**
   * @param {number} status
   * @param {string} url
   * @param {Request} request
   */
  async function expect(status, url, request) {
    const reply = await send(url, request);
    assert.equal(reply.status, status, `${request.path.slice(0, 100)}: ${reply.body}`);
    contract.check(request, reply);
    return reply;
  }

  it("to good requests, as JSON, as CSV, as arrays and as events", () =>
    withService({}, async ({ url }) => {
      for (const request of await goodRequests(url)) {
        await expect(200, url, request);
        await expect(200, url, withHeaders(request, { accept: "text/event-stream, application/json" }));
        await expect(200, url, withHeaders(request, { accept: "application/x-npz" }));
        if (!request.path.endsWith("include=")) await expect(200, url, withHeaders(request, { accept: "text/csv" }));
      }
    }));

  it("for pages, fresh and cached", () =>
    withService({}, async ({ url }) => {
      for (const path of PAGES) {
        const { etag } = (await expect(200, url, { path })).headers;
        if (etag) await expect(304, url, { path, headers: { "if-none-match": etag } });
      }
    }));

  it("to bad requests", () =>
    withService({ "max-body": "1K" }, async ({ url }) => {
      for (const path of PAGES) await expect(405, url, postJson(path, {}));
      for (const path of ROUTES) {
        await expect(400, url, post(path, "application/json", '{"rows": [1,'));
        await expect(403, url, withHeaders(postJson(path, {}), { "sec-fetch-site": "cross-site" }));
        await expect(405, url, { path });
        await expect(413, url, postJson(path, Array(1000).fill(1)));
        await expect(415, url, { path, body: deflateSync("1,2\n3,4\n") });
        await expect(422, url, postJson(path, { colour: "red" }));
        await expect(431, url, postJson(`${path}?${"a&".repeat(300)}`, {}));
      }
      await expect(422, url, post("/v1/gmm/fit", "text/csv", "x,y\n1,2\n3,four\n5,6\n"));
    }));

  it("to a fit that fails after its stream has opened", () =>
    withService({}, async ({ url }) => {
      for (const path of ["/v1/gmm/fit", "/v1/rvm/fit"]) {
        const { body } = await expect(200, url, withHeaders(postJson(path, []), { accept: "text/event-stream" }));
        assert.equal(parseEvents(body).at(-1)?.event, "error");
      }
    }));

  it("without the token", async () => {
    const folder = mkdtempSync(join(tmpdir(), "fitd-"));
    writeFileSync(join(folder, "token"), "made-up-for-this-test\n");
    await withService({ "token-file": join(folder, "token") }, async ({ url }) => {
      rmSync(folder, { recursive: true });
      for (const path of ROUTES) await expect(401, url, postJson(path, {}));
      for (const path of PAGES) await expect(200, url, { path });
    });
  });

  it("when the queue is full", () =>
    withService({ threads: 1, queue: 0 }, async ({ url }) => {
      const streams = [];
      do streams.push(await open(url, ENDLESS_FIT));
      while (streams.at(-1)?.statusCode === 200 && streams.length < 100);
      for (const path of ROUTES) await expect(503, url, postJson(path, {}));
      for (const stream of streams) stream.destroy();
    }));

  it("when time runs out", () =>
    withService({ timeout: 0.5 }, async ({ url }) => {
      const neverFinished = ROUTES.map(async (path) => {
        const request = postJson(path, {});
        const reply = await (await hold(url, request)).reply;
        assert.equal(reply.status, 504);
        contract.check(request, reply);
      });
      await Promise.all(neverFinished);
    }));

  it("while it stops", () =>
    withService({}, async (service) => {
      const request = { path: "/readyz" };
      service.stop("SIGTERM");
      const reply = await until("readiness to fail", async () => {
        const each = await send(service.url, request);
        return each.status !== 200 && each;
      });
      contract.check(request, reply);
      await expect(503, service.url, { path: "/readyz/capacity" });
    }));

  it("have by now had every status, header, kind of body and member that is declared", () => {
    assert.deepEqual(contract.unseen(), []);
  });

  it("would fail with a member or header that is not declared, at any depth", () =>
    withService({}, async ({ url }) => {
      const request = postJson("/v1/gmm/fit", { data: { x: [1, 2, 4, 8], name: ["a", "b", "c", "d"] } });
      const reply = await expect(200, url, request);
      for (const opening of ["", '"model":', '"candidates":[', '"warnings":[']) {
        const body = reply.body.replace(`${opening}{`, '$&"extra":1,');
        assert.throws(() => contract.check(request, { ...reply, body }), /"extra"/, opening);
      }
      const headers = { ...reply.headers, extra: "1" };
      assert.throws(() => contract.check(request, { ...reply, headers }), /header extra/);
    }));
});
