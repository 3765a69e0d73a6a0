// The page and the service together: large files, cancelling, tokens, and a page on another origin.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, rmSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { until, withService } from "../support/service.mjs";
import { download, exampleFile, pageTest, predictColumn, press, upload, withPage } from "./browser.mjs";
import { normals } from "./tables.mjs";
import { assertNear, fact, isRinged, numberIn, parameters, seriesOf, textOf } from "./look.mjs";

/**
 * A table of two round groups, which is quick to fit.
 * @param {number} count
 */
function twoGroups(count) {
  const normal = normals();
  const rows = Array.from({ length: count }, (_, row) => [0, 1].map(() => (8 * (row % 2) + normal()).toFixed(4)));
  return ["x,y", ...rows].join("\n");
}

pageTest("200,000 rows are drawn as a sample that says so, and are all fitted and labelled", async (page) => {
  await upload(page, twoGroups(200_000));
  assert.equal(await fact(page, "Rows"), 200_000);
  assert.match(await textOf(page, "#caption"), /sample of 5,000 of the 200,000 rows/);
  const [points] = await seriesOf(page, "picture");
  assertNear(points.filter(({ x }) => x > 4).length, 2500, 150);
  assert.equal((await download(page, "Download labelled CSV")).text.trim().split("\n").length, 200_001);
});

pageTest("relevance vectors are ringed even if the sample lacks them", async (page) => {
  await upload(page, twoGroups(20_000));
  await predictColumn(page, "y");
  const vectors = (await parameters(page)).slice(0, -1);
  assert.ok((await seriesOf(page, "picture"))[0].length > 5000);
  for (const [, ...cells] of vectors) {
    const [x, y] = cells.map(numberIn);
    assert.ok(await isRinged(page, x, y));
  }
});

pageTest("a long fit shows its progress, and Cancel frees the service", async (page, service) => {
  const busySlots = async () =>
    /^fitd_slots_busy (\d+)/m.exec(await (await fetch(`${service.url}/metrics`)).text())?.[1];
  await upload(page, twoGroups(100_000));
  await page.locator("summary:visible", { hasText: "More options" }).click();
  await page.getByLabel("Components", { exact: true }).fill("8");
  await page.getByLabel("Tolerance").fill("0");
  await page.getByLabel("Most iterations").fill("100000");
  await page.getByRole("button", { name: "Fit", exact: true }).click();
  await page.locator("#progress", { hasText: /step \d+ · log-likelihood −/ }).waitFor();
  assert.equal(await busySlots(), "1");

  await press(page, "Cancel");
  await until("the fit to stop", async () => (await busySlots()) === "0");
  assert.match(await textOf(page, '[data-notices="fit"]'), /^Cancelled\./);
  const box = await page.getByText("Cancelled.").boundingBox();
  assert.ok(box && box.y >= 0 && box.y + box.height <= 901, "the notice is in view");
  assert.match(await textOf(page, "#result .warning"), /earlier result/);
  assert.equal(await textOf(page, "#result-title"), "2 components");
  await press(page, /^Old Faithful/);
  assert.equal(await fact(page, "Rows"), 272);
});

test("the page asks for a token when the service does, and keeps it out of the curl command", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "fitd-token-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "token"), "open-sesame\n");
  await withService({ "token-file": join(folder, "token") }, ({ url }) =>
    withPage([url], async (page) => {
      const field = page.getByLabel("Token");
      assert.equal(await field.isVisible(), false);
      await press(page, /^Iris/);
      await field.fill("wrong");
      await press(page, "Use token");
      assert.match(await textOf(page, '#token-form [role="alert"]'), /token is missing or wrong; ask whoever/);

      await field.fill("“open-sesame”");
      await press(page, "Use token");
      assert.match(await textOf(page, '#token-form [role="alert"]'), /curly quote/);

      await field.fill("open-sesame");
      await press(page, "Use token");
      assert.equal(await fact(page, "Rows"), 150);
      const command = (await page.locator("#curl").textContent()) ?? "";
      assert.ok(command.includes("Bearer $FITD_TOKEN") && !command.includes("open-sesame"));
    }),
  );
});

test("the page says so when the service has gone", () =>
  withService({}, (service) =>
    withPage([service.url], async (page) => {
      await press(page, /^Iris/);
      await service.stop();
      await press(page, "Fit");
      assert.match(await page.getByRole("alert").innerText(), /cannot be reached/);
    }),
  ));

test("the guide's code works from an origin that is allowed, and from no other", async (context) => {
  const guide = /```js\n(.*?)```/s.exec(readFileSync("docs/web-page.md", "utf8"))?.[1] ?? "";
  /** @type {Record<string, string>} */
  const scripts = { "/client.js": readFileSync("src/web/service/client.js", "utf8") };
  const site = createServer(({ url = "" }, response) => {
    response
      .writeHead(200, { "Content-Type": url in scripts ? "text/javascript" : "text/html" })
      .end(scripts[url] ?? "");
  }).listen(0, "127.0.0.1");
  context.after(() => site.close());
  await once(site, "listening");
  const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (site.address()).port}`;

  /** Runs in the browser. @param {{script: string, text: string}} given */
  async function call({ script, text }) {
    const { labelRows } = await import(script);
    let events = 0;
    return labelRows(new File([text], "table.csv"), () => events++).then(
      async (/** @type {{components: number, csv: Blob}} */ { components, csv }) => ({
        components,
        lines: (await csv.text()).trim().split("\n").length,
        progressed: events > 0,
      }),
      (/** @type {{problem: object}} */ error) => error.problem,
    );
  }

  for (const allowed of [origin, "http://127.0.0.1:1"]) {
    await withService({ "cors-origin": allowed }, ({ url }) =>
      withPage([origin, url], async (page) => {
        scripts["/guide.js"] = guide.replace("http://localhost:8080", url);
        const label = (/** @type {string} */ text) => page.evaluate(call, { script: "/guide.js", text });
        const outcome = await label(exampleFile("faithful"));
        if (allowed !== origin) return assert.match(outcome.detail, /cannot be reached/);
        assert.deepEqual(outcome, { components: 2, lines: 273, progressed: true });
        assert.equal((await label("a,b\n1,2\n3,4,5\n")).status, 422);
      }),
    );
  }
});
