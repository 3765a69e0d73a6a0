// Data in, results out, and what the page says when something is wrong.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { choose, download, exampleFile, pageTest, predictColumn, press, settled, upload } from "./browser.mjs";
import { assertNear, fact, parameters, textOf } from "./look.mjs";

/** @import {Page} from "playwright-core" */

const FAITHFUL = exampleFile("faithful");
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/** @param {string} header */
const faithfulWith = (header) => FAITHFUL.replace("eruptions,waiting", header);

/** @param {Page} page */
async function assertFaithful(page) {
  await page.getByText("2 components", { exact: true }).waitFor();
  await settled(page);
  assertNear(await fact(page, "Log-likelihood"), -1130.26, 0.005);
  assert.equal((await parameters(page))[0][2], "2.036 ± 0.263");
}

/**
 * Copies the curl command, runs it in a folder with the given files, and returns the reply.
 * @param {Page} page
 * @param {Record<string, string>} files
 */
async function runCopiedCommand(page, files) {
  await page.getByText("Copy as curl").click();
  await page.getByText("Copied").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const cwd = mkdtempSync(join(tmpdir(), "fitd-curl-"));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const env = { ...process.env, no_proxy: "*" };
    return JSON.parse(execFileSync("sh", ["-c", command], { cwd, env, encoding: "utf8", stdio: "pipe" }));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

pageTest("an upload with semicolons and decimal commas is fitted without another click", async (page) => {
  await upload(page, FAITHFUL.replaceAll(",", ";").replaceAll(".", ","));
  await assertFaithful(page);
  assert.equal(await textOf(page, "#source-about"), "272 rows, 2 columns");
});

pageTest("the reading options settle a code for missing cells and a note below the table", async (page) => {
  await upload(page, `${FAITHFUL}3,-999\n4,-999\nSource: the park\n`);
  const settle = async (/** @type {string} */ words, /** @type {string} */ label, /** @type {string} */ value) => {
    await page.getByRole("alert").filter({ hasText: words }).waitFor();
    await page.getByLabel(label).fill(value);
    await page.getByLabel(label).press("Enter");
  };
  await settle("“Lines below”", "Lines below", "1");
  await settle("code for a missing cell", "Missing marks", "-999");
  await page.locator("#download-rows").waitFor();
  assert.equal(await textOf(page, "#source-about"), "274 rows, 2 columns");
});

pageTest("a dropped file of JSON rows, which has no names, is fitted and labelled", async (page) => {
  const json = `[[${FAITHFUL.trim().split("\n").slice(1).join("],[")}]]`;
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "rows.json"));
    return transfer;
  }, json);
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
  await assertFaithful(page);

  await page.getByRole("checkbox", { name: "column 0" }).uncheck();
  await press(page, "Fit");
  assert.match((await download(page, "Download labelled CSV")).text.split("\n")[1], /^3\.6,79,1,/);
});

pageTest(
  "cells can be pasted straight on the page",
  async (page) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), FAITHFUL.replaceAll(",", "\t"));
    await page.keyboard.press("ControlOrMeta+V");
    await assertFaithful(page);
  },
  CLIPBOARD,
);

pageTest("text can be pasted in the dialog", async (page) => {
  await press(page, "Paste");
  await page.getByRole("textbox").fill(FAITHFUL);
  await press(page, "Use this table");
  await press(page, "2 columns");
  await assertFaithful(page);
});

pageTest("an option's error stands beside it in the service's words, until it is mended", async (page, service) => {
  const refusal = await fetch(`${service.url}/v1/gmm/fit?components=900`, { method: "POST", body: FAITHFUL });
  const { detail } = await refusal.json();
  await upload(page, FAITHFUL);
  const field = page.getByLabel("Components", { exact: true });
  await field.fill("900");
  await press(page, "Fit");
  assert.equal(await textOf(page, '[data-notices~="components"] [role="alert"]'), `Error: ${detail}`);
  assert.equal(await field.getAttribute("aria-invalid"), "true");

  await field.fill("2");
  await press(page, "Fit");
  assert.equal(await page.locator('[role="alert"], [aria-invalid]').count(), 0);
});

pageTest("a bad cell's error stands beside the columns, and the rest can still be fitted", async (page) => {
  await upload(page, FAITHFUL.replace("1.8,54", "1.8,soon"));
  assert.match(await textOf(page, "#columns .notice"), /^Error: .*line 3.*"waiting".*"soon"/);
  assert.match(await textOf(page, "#preview"), /soon/);
  await page.getByRole("checkbox", { name: "waiting" }).uncheck();
  await press(page, "Fit");
  assert.equal(await page.locator("#columns .notice").count(), 0);
  assert.equal(await fact(page, "Rows"), 272);
});

pageTest("a file that cannot be read replaces the last result, and a reading option mends it", async (page) => {
  await press(page, /^Iris/);
  await upload(page, Buffer.from(faithfulWith("durée,attente"), "latin1"));
  assert.match(await textOf(page, '#data [role="alert"]'), /UTF-8/);
  assert.equal(await page.locator("#result").isVisible(), false);
  await choose(page, "Charset", "windows-1252");
  await assertFaithful(page);
  assert.match(await textOf(page, "#parameters"), /durée/);
});

pageTest("warnings stand beside their causes", async (page) => {
  await upload(page, exampleFile("iris").replace("\n4.9,", "\n\n4.9,"));
  assert.match(await textOf(page, "#columns .notice"), /"Species"/);
  assert.match(await textOf(page, "#data .warning"), /empty/);

  await page.locator("summary:visible", { hasText: "More options" }).click();
  await page.getByLabel("Components", { exact: true }).fill("5");
  await page.getByLabel("Most iterations").fill("1");
  await press(page, "Fit");
  assert.equal(await page.locator('[data-notices="history"] .warning').count(), 1);
});

pageTest("the model and the labelled rows download, and the service takes that model back", async (page, service) => {
  await upload(page, exampleFile("iris"), "flowers.csv");
  await choose(page, "Covariance", "full");
  await press(page, "Fit");
  const model = await download(page, "Download model");
  assert.equal(model.name, "flowers-model.json");
  const body = `{"model": ${model.text}, "data": [[5, 3.4, 1.5, 0.2], [6.3, 2.9, 5, 1.7]]}`;
  assert.deepEqual(
    (await (await fetch(`${service.url}/v1/gmm/predict`, { method: "POST", body })).json()).labels,
    [0, 1],
  );

  const rows = await download(page, "Download labelled CSV");
  const [header, ...lines] = rows.text.trim().split(/\r?\n/);
  assert.equal(rows.name, "flowers-labelled.csv");
  assert.match(header, /^Sepal.Length,.*,Species,label,responsibility_0,responsibility_1/);
  assert.equal(lines.length, 150);
  assert.ok(lines.every((line) => line.split(",")[5] === (line.includes("setosa") ? "0" : "1")));

  await predictColumn(page, "Species");
  assert.match(
    (await download(page, "Download labelled CSV")).text.split("\n")[1],
    /^5.1,3.5,1.4,0.2,setosa,0,setosa,/,
  );
});

pageTest(
  "an example's curl command fetches its file and repeats the fit",
  async (page) => {
    await press(page, /^Old Faithful/);
    const reply = await runCopiedCommand(page, {});
    assert.deepEqual(reply.model, JSON.parse((await download(page, "Download model")).text));
    assert.deepEqual(reply.trace[0].means, [
      [2, 82],
      [5, 58],
    ]);
  },
  CLIPBOARD,
);

pageTest(
  "the curl command survives names that mean something to a shell or to curl",
  async (page) => {
    const [name, text] = ["Ann's data; v2, $HOME.csv", faithfulWith(`"it's $(echo x), ""long""",@wait;type=x`)];
    await upload(page, text, name);
    await predictColumn(page, "@wait;type=x");
    const { model } = await runCopiedCommand(page, { [name]: text });
    assert.deepEqual(model.columns, [`it's $(echo x), "long"`]);
    assert.deepEqual(model, JSON.parse((await download(page, "Download model")).text));
  },
  CLIPBOARD,
);

pageTest("columns whose names hold a line break, repeat or are numbers can be chosen", async (page) => {
  await upload(page, faithfulWith('"eruption\n(min)","wait\n(min)"'), "broken.csv");
  await assertFaithful(page);

  await upload(page, faithfulWith("1,0"), "numbers.csv");
  await page.getByText("Reading options").click();
  await choose(page, "Header", "first line");
  await assertFaithful(page);

  await upload(page, faithfulWith("minutes,minutes"), "repeated.csv");
  assert.match(await textOf(page, "#columns"), /more than one column is named "minutes"/);
  await page.getByRole("checkbox", { name: "minutes (column 0)" }).uncheck();
  await page.getByRole("checkbox", { name: "minutes (column 1)" }).check();
  await press(page, "Fit");
  assertNear(parseFloat((await parameters(page))[0][2]), 54.6, 0.1);
  assert.match((await download(page, "Download labelled CSV")).text, /^3\.6,79,1,/m);
});

pageTest(
  "markup in a name, a cell or a file's name stays text",
  async (page) => {
    const markup = "<img src=x onerror=document.title=1>";
    const text = exampleFile("iris").replace("Sepal.Length", markup).replaceAll("setosa", `${markup}!`);
    await upload(page, text, `${markup}.csv`);
    await page.getByText("The table as fitd reads it").click();
    for (const part of ["#source-name", "#column-list", "#x-axis", "#parameters", "#preview"]) {
      assert.ok((await textOf(page, part)).includes(markup), part);
    }
    const injected = page.locator('img[src="x"]');
    assert.equal(await injected.count(), 0);

    await predictColumn(page, "Species");
    assert.ok((await textOf(page, "#legend")).includes(markup));
    await predictColumn(page, markup);
    assert.ok((await textOf(page, "#result-title")).includes(markup));
    assert.equal(await injected.count(), 0);

    await upload(page, text.replace("\n4.9,", "\nsoon,"));
    await predictColumn(page, "Species");
    assert.ok((await page.getByRole("alert").innerText()).includes(markup));
    assert.equal(await injected.count(), 0);
    assert.equal(await page.title(), "fitd");
  },
  // The page's own care is on test here, without the policy behind it.
  { bypassCSP: true },
);
