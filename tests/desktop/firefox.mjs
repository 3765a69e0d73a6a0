// Debian's own Firefox beside the real binary. Playwright drives only its own build, so this uses WebDriver BiDi.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { until, withService } from "../support/service.mjs";

/** @typedef {{page: import("puppeteer-core").Page, folder: string}} Visit `folder` holds uploads and downloads. */

const OWN_FOLDER = 2;

/**
 * Opens the page in a fresh profile. It is a failure if the page throws.
 * @param {(visit: Visit) => Promise<void>} use
 */
export async function withFirefox(use) {
  const folder = mkdtempSync(join(tmpdir(), "fitd-desktop-"));
  const browser = await launch({
    browser: "firefox",
    executablePath: execFileSync("sh", ["-c", "command -v firefox-esr"], { encoding: "utf8" }).trim(),
    defaultViewport: { width: 1400, height: 900 },
    extraPrefsFirefox: { "browser.download.folderList": OWN_FOLDER, "browser.download.dir": folder },
  });
  try {
    await withService({}, async ({ url }) => {
      const page = await browser.newPage();
      /** @type {unknown[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error));
      await page.goto(url);
      await use({ page, folder });
      assert.deepEqual(faults, []);
    });
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}

/**
 * Waits until an element is on show with these words in it.
 * @param {Visit} visit
 * @param {string} selector
 * @param {string} words
 */
export async function see({ page }, selector, words) {
  await page.waitForFunction(
    (where, what) =>
      [...document.querySelectorAll(where)].some((each) => each.checkVisibility() && each.textContent?.includes(what)),
    {},
    selector,
    words,
  );
}

/**
 * Chooses a file, and waits for its fit.
 * @param {Visit} visit
 * @param {string} name
 * @param {string} text
 */
export async function upload(visit, name, text) {
  writeFileSync(join(visit.folder, name), text);
  await (await visit.page.$("input#file"))?.uploadFile(join(visit.folder, name));
  await see(visit, "#source-name", name);
  await see(visit, "body:not(.working) #result-title", "component");
}

/**
 * @param {Visit} visit
 * @param {string} name The name that the page gives the file.
 */
export async function downloadRows({ page, folder }, name) {
  const path = join(folder, name);
  await page.click("#download-rows");
  await until("the download", async () => existsSync(path) && statSync(path).size > 0 && !existsSync(`${path}.part`));
  return { path, text: readFileSync(path, "utf8") };
}
